# At one tick a second, a velocity is the move of one tick.
game:
  tick_rate: 1
  machines:
    feel:
      vars: {touches: 0, last: none, steps: 0, attacker: none, is_known: false, credits: 0}
      states:
        only:
          tick: steps += 1
          transitions:
            - {signal: touched, do: touches += 1; last = signal.sender}
            - {signal: hurt, do: attacker = signal.sender; is_known = exists(attacker)}
            - {signal: landed, do: credits += 1}
            - {signal: fire, do: "spawn(shot, position, signal.vector)"}
            - {signal: vanish, do: despawn()}
  kinds:
    thorn: {machines: [feel], size: [2, 2], touch: {group: prey, damage: 1}}
    needle: {machines: [feel], touch: {group: prey, damage: 1}}
    shot: {machines: [feel], touch: {group: prey, damage: 1, once: true}}
    lance: {machines: [feel], touch: {group: prey, damage: 1, pierce: 2}}
    sheep: {machines: [feel], tags: [prey], health: 9, size: [2, 2]}
    flea: {tags: [prey], health: 9}
    knight: {tags: [prey], health: 9, size: [2, 2], grace: 3t}
    wasp: {tags: [prey], health: 1, size: [2, 2], touch: {group: prey, damage: 1}}
let: {one: entity(1), two: entity(2), three: entity(3), four: entity(4)}
scenarios:
  - name: an overlap touches on every tick, in id order, and a shared edge does not
    alone:
      - {kind: thorn}
      - {kind: sheep, at: [1.99998, 0]}
      - {kind: sheep, at: [-1, 0]}
      - {kind: sheep, at: [2, 0]}
    expect:
      - at 3:
          - two.health == 6 and three.health == 6 and four.health == 9
          - one.touches == 4 and one.last == three and one.credits == 4 and two.attacker == one

  - name: a point touches a box that it is strictly inside, and never another point
    alone: [{kind: needle}, {kind: sheep}, {kind: sheep, at: [1, 0]}, {kind: flea}]
    expect:
      - at 1: two.health == 8 and three.health == 9 and four.health == 9

  - name: a fast toucher meets all that it passes through
    alone:
      - {kind: thorn, velocity: [1000000, 0]}
      - {kind: flea, at: [500, 0]}
      - {kind: sheep, at: [900000, 0]}
    expect:
      - at 1: two.health == 8 and three.health == 8

  - name: crossing paths touch only if both are there at once
    alone:
      - {kind: thorn, velocity: [100, 0]}
      - {kind: sheep, at: [50, -50], velocity: [0, 100]}
      - {kind: sheep, at: [20, -80], velocity: [0, 100]}
      - {kind: sheep, at: [10, 0], velocity: [100, 0]}
    expect:
      - at 1: two.health == 8 and three.health == 9 and four.health == 9

  - name: a teleport sweeps nothing
    alone: [{kind: thorn}, {kind: sheep, at: [50, 0]}]
    inputs:
      - at 2: {entity: 1, edit: {position: [100, 0]}}
    expect:
      - at 3: one.position.x == 100 and two.health == 9

  - name: grace spares the victim from all touchers, who still feel the touch
    alone: [{kind: thorn}, {kind: thorn}, {kind: knight}]
    run: 8
    expect:
      - only at 1, 4, 7: three.health < was(three.health)
      - at 8: three.health == 6 and two.touches == 7 and two.credits == 0

  - name: those alive as the phase begins all take part, and none touches itself
    alone: [{kind: wasp}, {kind: wasp}, {kind: wasp, at: [50, 0]}]
    expect:
      - at 1: one.health == 0 and two.health == 0 and three.health == 1

  - name: a despawned entity neither touches nor is touched
    alone: [{kind: thorn}, {kind: sheep}, {kind: thorn, at: [50, 0]}, {kind: sheep, at: [50, 0]}]
    inputs:
      - at 1: [{entity: 1, send: vanish}, {entity: 4, send: vanish}]
    expect:
      - at 2: two.health == 9 and three.touches == 0

  - name: a shot takes only the earliest, then steps once more without moving
    alone:
      - {kind: shot, velocity: [100, 0]}
      - {kind: sheep, at: [50.00002, 0]}
      - {kind: sheep, at: [50, 0]}
      - {kind: sheep, at: [150, 0]}
    expect:
      - at 1: exists(one)
      - at 2: not exists(one) and two.health == 9 and three.health == 8 and four.health == 9
      - at 2: three.attacker != none and three.is_known # Without an owner, the shot attacks.

  - name: a shot that meets two at once takes the lower id
    alone: [{kind: shot, velocity: [100, 0]}, {kind: sheep, at: [50, 0.5]}, {kind: knight, at: [50, 0]}]
    expect:
      - at 2: two.health == 8 and three.health == 9

  - name: a spent shot can explode
    with:
      machines:
        fuse:
          states:
            only:
              transitions: [{signal: touched, do: "strike(prey, position, 20, 3)"}]
      kinds:
        bomb: {machines: [fuse], touch: {group: prey, once: true}}
    alone: [{kind: bomb, velocity: [10, 0]}, {kind: sheep, at: [5, 0]}]
    expect:
      - at 1: two.health == 9
      - at 2: two.health == 6 and not exists(one)

  - name: a spent shot can still be touched in its last tick
    with:
      kinds:
        dart: {tags: [darts], touch: {group: prey, once: true}}
        net: {machines: [feel], size: [2, 2], touch: {group: darts}}
    alone: [{kind: dart, velocity: [10, 0]}, {kind: sheep, at: [5, 0]}, {kind: net, at: [10, 0]}]
    expect:
      - at 2: not exists(one) and three.touches == 1
      - at 4: three.touches == 2

  - name: a shot passes over its owner, who counts as the attacker
    alone: [{kind: sheep}, {kind: sheep, at: [5, 0]}]
    inputs:
      - at 1: {entity: 1, send: fire, vector: [10, 0]}
    expect:
      - first at 2: two.health == 8
      - at 3: one.health == 9 and one.credits == 1 and two.attacker == one

  - name: an owner that is gone is still the attacker
    alone: [{kind: sheep}, {kind: sheep, at: [5, 0]}]
    inputs:
      - at 1: [{entity: 1, send: fire, vector: [10, 0]}, {entity: 1, send: vanish}]
    expect:
      - at 3: two.attacker != none and not two.is_known # The shot was still there to be known.

  - name: a piercing shot passes through two in the order met, and the third spends it
    alone:
      - {kind: lance, velocity: [100, 0]}
      - {kind: sheep, at: [80, 0]}
      - {kind: sheep, at: [60, 0]}
      - {kind: sheep, at: [40, 0]}
      - {kind: sheep, at: [20, 0]}
    expect:
      - at 2:
          - two.health == 9 and not exists(one)
          - three.health == 8 and four.health == 8 and entity(5).health == 8

  - name: a piercing shot hurts a victim once, however long it stays inside
    alone: [{kind: lance, velocity: [0.125, 0]}, {kind: sheep}]
    expect:
      - at 5: two.health == 8 and exists(one)

  - name: in three dimensions a touch needs all three axes
    game:
      tick_rate: 1
      dimensions: 3
      kinds:
        dart: {touch: {group: cube, damage: 1}}
        cube: {health: 9, size: [2, 2, 2]}
    alone:
      - {kind: dart, velocity: [10, 0, 10]}
      - {kind: cube, at: [5, 0, 5]}
      - {kind: cube, at: [5, 0, 0]}
    expect:
      - at 1: two.health == 8 and three.health == 9
