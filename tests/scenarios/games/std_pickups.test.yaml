# std/pickups.yaml. A touch in tick 1 is read by the pickup in tick 2, and its gift by the taker in 3.
game:
  format: 2
  include: [std/pickups.yaml]
  kinds:
    hero: {machines: [collector], health: 10, size: [10, 10]}
    coin: {machines: [pickup], params: {gift_amount: 5}, size: [4, 4], touch: {group: hero}}
    medkit:
      machines: [pickup]
      params: {gift: {name: health}, gift_amount: 3}
      size: [4, 4]
      touch: {group: hero where other.health < other.max_health}
    mint: {machines: [dispenser], params: {stock: coin, restock_time: 1s}}
    miser: {machines: [drops_loot], params: {loot: coin}, health: 1}
    beggar: {extends: miser, params: {loot_chance: 0.25}}
    trap: {size: [4, 4], touch: {group: miser, damage: 1}}

scenarios:
  - name: a coin that two heroes touch pays the first, once
    alone: [{kind: hero}, {kind: hero}, {kind: coin}]
    expect:
      - first at 2: count(coin) == 0
      - always 3..1s: [entity(1).gold == 5, entity(2).gold == 0]
      - 1 times: {event: picked_up, value: 5}
  - name: a medkit waits for a hero who is hurt
    alone: [{kind: hero}, {kind: medkit}]
    inputs: [at 30: {entity: 1, edit: {health: 4}}]
    expect:
      - first at 31: count(medkit) == 0
      - at 32: [entity(1).health == 7, entity(1).gold == 0]
  - name: a dispenser offers another pickup a second after it hears that the last was taken
    alone: [{kind: hero}, {kind: mint}]
    expect:   # Spawned in 1, touched in 2, taken in 3, and heard of in 4.
      - only at 1, 64, 127: {spawn: coin}
      - at 130: entity(1).gold == 15
  - name: loot falls where its bearer dies
    alone: [{kind: miser, at: [50, 0]}, {kind: trap, at: [50, 0]}]
    expect: [at 2: [count(miser) == 0, count(coin) == 1, "first(coin).position == vec(50, 0)"]]
  - name: loot falls as often as its chance says
    alone: [{kind: beggar}, {kind: trap}]
    seeds: 1..400
    expect:
      - at 2: count(coin) == 1
        share: 18%..32%
