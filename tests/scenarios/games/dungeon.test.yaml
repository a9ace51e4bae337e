game: dungeon
let: {me: first(hero)}
inputs: [at 1: {join: ann}]
scenarios:
  - name: a class can be changed in the camp, and nowhere else
    alone: []
    inputs:
      - at 5: {signal: pick, label: mage}
      - at 10: {entity: me, edit: {position: [240, 200]}}
      - at 15: {signal: pick, label: rogue}
    expect: [at 20: [me.kind == mage, me.health == 7], 1 times: {event: not_here}]

  - # The door's face is at x = 480.
    alone: {kind: door, zone: Hall, at: [496, 320], size: [32, 64]}
    inputs: [at 2: [{entity: me, edit: {position: [440, 320]}}, {set: {move: [1, 0]}}]]
    scenarios:
      - name: a door stops a hero who has no key
        expect: [at 1s: [me.position.x == 470, first(door).solid]]
      - name: a door takes one key and opens, and the way leads into the next room
        inputs: [at 2: {entity: me, edit: {vars.bag: [key, potion, key]}}]
        expect:
          - at 1s: [me.position.x > 520, len(me.bag) == 2, "me.bag[0] == potion"]
          - at 2.5s: me.zone == Crypt

  - with: {kinds: {dummy: {tags: [target], health: 20, size: [20, 20], machines: [poisonable]}}}
    alone:
      - {kind: dummy, zone: Hall, at: [140, 300]}
      - {kind: dummy, zone: Hall, at: [140, 330]}
      - {kind: dummy, zone: Hall, at: [100, 340]}   # At right angles to the aim.
      - {kind: dummy, zone: Hall, at: [230, 300]}   # Behind the wall.
    inputs:
      - at 5: {entity: me, edit: {position: [100, 300]}}
      - at 10: {set: {aim: [1, 0], attack: true}}
      - at 12: {set: {attack: false}}
    scenarios:
      - name: the knight's cone hits all that are ahead
        expect: [at 20: [entity(1).health == 17, entity(2).health == 17, entity(3).health == 20]]
      - name: the mage's beam hits only the first on its line
        inputs: [at 2: {signal: pick, label: mage}]
        expect: [at 20: [entity(1).health == 17.5, entity(2).health == 20, entity(4).health == 20]]
      - name: a wall stops the beam
        inputs: [at 2: {signal: pick, label: mage}, at 3: {entity: 1, edit: {position: [60, 60]}}]
        expect: [at 20: entity(4).health == 20]
      - name: the rogue's dart does 1, and three doses of poison
        inputs: [at 2: {signal: pick, label: rogue}]
        expect: [at 30: entity(1).health == 19, at 5s: entity(1).health == 16]

  - name: a potion heals and is used up, and a full bag leaves the next one lying
    alone: []
    inputs:
      - at 2: {entity: me, edit: {position: [240, 200], health: 2, vars.bag: [potion, key, key, key, key, key]}}
      - at 5: {spawn: potion, zone: Hall, at: [240, 200]}
      - at 20: {signal: drink}
    expect: [at 19: count(potion) == 1, at 30: [me.health == 8, count(potion) == 0, "me.bag[5] == potion"]]

  - name: loot falls as often as its weight says
    alone: {kind: skeleton, zone: Hall, at: [600, 200]}
    inputs: [at 2: {entity: 1, edit: {health: 0}}]
    seeds: 1..600
    expect:
      - {at 5: count(potion) == 1, share: 6%..14%}
      - {at 5: count(coin) == 0, share: 44%..56%}

  - name: a crowd comes round a pillar, and does not pile up
    alone: {kind: guard, zone: Hall, at: [440, 176], count: 8}
    inputs:
      - at 2: {entity: me, edit: {position: [250, 176]}}
      - every 1s in 2..: {entity: me, edit: {health: 14}}
      - at 3: {entity: 1, send: alarm}
    expect:
      - at 6s: count(guard within 70 of me.position) == 8
      - at 6s: all(g in guard, count(guard within 4 of g.position) == 1)

  - name: the lich summons at two thirds, cannot be hurt behind its guard, and then rages
    alone: {kind: lich, zone: Hall, at: [600, 200]}
    inputs:
      - at 10: {entity: 1, edit: {health: 61}}
      - at 20: {entity: 1, edit: {health: 60}}
      - every 1 in 40..50: {entity: first(guard), edit: {health: 0}, when: count(guard) > 0}
    expect:
      - first at 20: {enter: summoning}
      - at 30: [count(guard) == 6, entity(1).immortal]
      - at 50: ["in_state(entity(1), raging)", not entity(1).immortal]

  - name: the lich's end wins, and 6 s later the dungeon is full again
    inputs:
      - at 2: {entity: first(skeleton), edit: {health: 0}}
      - at 5: {spawn: lich, zone: Hall, at: [600, 200]}
      - at 10: {entity: first(lich), edit: {health: 0}}
    expect:
      - at 20: [outcome == won, count(skeleton where other.zone == Hall) == 13]
      - at 7s: [outcome == none, count(skeleton where other.zone == Hall) == 14]
