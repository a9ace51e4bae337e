# The hero stands on the ground at (0, -14), facing right.
game: reaper
with:
  player: {kind: hero, zone: graveyard, at: [0, -14]}
let: {me: first(hero), foe: entity(1)}
inputs:
  - at 1: {join: ann}

scenarios:
  - name: with no hero in sight it paces to and fro in the air
    alone: {kind: reaper, zone: graveyard, at: [0, -300]}
    expect:
      - always:
          - in_state(foe, idle)
          - foe.position.y == -300
      - at 2s, 6s: foe.velocity.x > 30
      - at 4s, 8s: foe.velocity.x < -30

  - name: a hero within sight starts a chase
    alone: {kind: reaper, zone: graveyard, at: [0, -230]}
    expect:
      - first at 2: {enter: chasing, from: idle}
      - always 2..1s: length(foe.position - me.position) < was(length(foe.position - me.position))

  - name: a hero who gets away ends it
    alone: {kind: reaper, zone: graveyard, at: [0, -230]}
    inputs:
      - at 10: {entity: me, edit: {position: [300, -14]}}
    expect:
      - first at 10: {enter: idle, from: chasing}

  - # It is very close from the start: it sees the hero on tick 2 and prepares from 3 to 39.
    alone: {kind: reaper, zone: graveyard, at: [40, -20]}
    scenarios:
      - name: an attack that lands leads to cool_down, and from there to idle
        expect:
          - first at 3: {enter: prepare, from: chasing}
          - first at 39: [{enter: attack, from: prepare}, me.health == 4]
          - first at 40: {enter: cool_down, from: attack}
          - first at 40+1.5s: {enter: idle, from: cool_down}

      - name: the wind-up gives time to dodge, and after a miss it chases again
        inputs:
          - at 3+0.25s: {set: {run: -1}}
        expect:
          - first at 39: {enter: attack}
          - first at 39+0.3s: {enter: chasing, from: attack}
          - never: [{enter: cool_down}, {signal: hurt, who: hero}]

      - name: a hit while it prepares cancels the attack, even on the last tick
        inputs:
          - at 38: {signal: slash}
        expect:
          - first at 39: {enter: chasing, from: prepare}
          - never ..39+0.6s: [{enter: attack}, {signal: hurt, who: hero}]

      - name: a hit one tick later is too late
        inputs:
          - at 39: {signal: slash}
        expect:
          - at 39: [me.health == 4, foe.health == 7]
          - at 40: in_state(foe, cool_down)
