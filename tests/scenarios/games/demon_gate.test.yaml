# The hero and the ordinary enemies. The Gate's floor is at y = 352, and has a block from x = 192 to
# 240 and another from 400 to 448. A plank runs from x = 480 to 576 at y = 240.
game: demon
let: {me: first(hero)}
inputs:
  - at 1: {join: ann}

scenarios:
  - alone: []
    scenarios:
      - name: the hero starts where the level says, and runs at 180 the way that it faces
        inputs:
          - at 11: {set: {run: 1}}
          - at 21: {set: {run: -1}}
        expect:
          - at 10:
              - me.zone == Gate
              - me.position == vec(56, 338)
              - me.animation == hero_stand
          - at 20: [me.position.x == 86, me.facing == 1, me.animation == hero_run]
          - at 25: [me.position.x == 71, me.facing == -1]

      - # Gravity adds 20 a tick, so 540 takes 27 ticks.
        name: a fall speeds up to a terminal velocity
        inputs:
          - at 2: {entity: me, edit: {position: [240, 40], velocity: [0, 0]}}
        expect:
          - first at 28: me.velocity.y == 540
          - always 28..36: me.velocity.y == 540

      - # 460 + 440 + ... + 20 = 5520, which over 60 is 92.
        name: a jump rises 92, and a press in mid-air does nothing
        inputs:
          - at 10, 20: {signal: jump}
        expect:
          - at 33: abs(me.position.y - (338 - 92)) < 0.01
          - always 60..90: me.grounded

      - name: a jump pressed just before landing happens on landing
        inputs:
          - at 10, 54: {signal: jump}
        expect:
          - 2 times: me.velocity.y == -460
        run: 90

      - name: there is no gravity during a dash
        inputs:
          - at 10: {signal: jump}
          - at 20: {signal: dash}
        expect:
          - only at 20..31: me.velocity == vec(480, 0)
          - always 20..31: me.position.y == was(me.position.y)
          - at 32: me.velocity.y == 20

  - let: {foe: entity(1)}
    scenarios:
      - name: a slash hurts what is ahead, and not what is behind
        alone:
          - {kind: walker, zone: Gate, at: [86, 342]}
          - {kind: walker, zone: Gate, at: [26, 342], facing: -1}
        inputs:
          - at 2: {signal: slash}
        expect:
          - at 2: [foe.health == 2, entity(2).health == 3]

      - name: a walker turns at walls
        alone: {kind: walker, zone: Gate, at: [320, 342]}
        expect:
          - sometime: foe.position.x == 390
          - sometime: foe.position.x == 250
          - 2 times: {becomes: foe.facing == -1}
        run: 12s

      - name: a walker turns at ledges
        alone: {kind: walker, zone: Gate, at: [520, 230]}
        expect:
          - always: foe.position.y == 230
          - sometime: foe.position.x > 560
          - sometime: foe.position.x < 496
        run: 12s

      - name: a crawler, which lacks that behaviour, walks off
        alone: {kind: crawler, zone: Gate, at: [520, 233]}
        expect:
          - by 3s: foe.position.y == 345

      - name: a hit knocks a walker back, and then it walks on
        alone: {kind: walker, zone: Gate, at: [100, 342], facing: -1}
        inputs:
          - at 10: {signal: slash}
        expect:
          - first at 11: foe.velocity.x > 200
          - at 40: foe.velocity.x < -35

      - # It reads `hurt` on tick 11, and is frozen for the next 0.3 s.
        name: a hit freezes a bat, and its animation too
        alone: {kind: bat, zone: Gate, at: [90, 320]}
        inputs:
          - at 10: {signal: slash}
        expect:
          - only at 12..29: foe.position == was(foe.position) and now > 1
          - always 12..29: foe.frame == was(foe.frame)
          - sometime 30..34: foe.frame != was(foe.frame)

      - name: a flying bat does not fall
        alone: {kind: bat, zone: Gate, at: [300, 200]}
        expect:
          - always ..5s: foe.position.y == 200

      - name: an immortal saw shrugs off a slash, and still cuts
        alone: {kind: saw, zone: Gate, at: [100, 343], facing: -1}
        inputs:
          - at 10: {signal: slash}
        expect:
          - always: foe.health == 1
          - by 1s: me.health == 10

  - name: entering the Lair again resets the fight
    inputs:
      - at 2: [{entity: me, edit: {position: [900, 338]}}, {set: {run: 1}}]
      - at 20: [{entity: first(demon), edit: {health: 7}}, {set: {run: -1}}]
      - at 60: {set: {run: 1}}
    expect:
      - never ..7: count(demon) > 0   # Its box is 20 from the door, at 3 a tick.
      - at 20: [me.zone == Lair, first(demon).health == 7]
      - at 59: [me.zone == Gate, first(demon).health == 7]
      - at 100: [me.zone == Lair, first(demon).health == 30, count(demon) == 1]
      - at 100: time_in(first(demon), searching) < 40
