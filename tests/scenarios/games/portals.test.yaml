# The hero joins in the atrium at (0, 0.9, -4). An enemy takes 1 s to materialize.
game: portals
let: {me: first(hero)}

scenarios:
  - # One shade alone, at rest 1.5 in front of the hero, and in `core` from tick 61.
    alone: {kind: shade, zone: atrium, at: [0, 0.9, -2.5]}
    let: {foe: entity(1)}
    inputs:
      - at 1: {join: ann}
    scenarios:
      - name: an enemy cannot be hurt while it materializes
        inputs:
          - at 30: {signal: left_hand, vector: [1, 0, 0]}
        expect:
          - always: foe.health == 1
          - first at 61: {enter: core, from: materializing}

      - # Drag leaves 0.95 of the push after that tick's motion.
        name: a gentle push moves it and does little
        inputs:
          - at 61: {signal: left_hand, vector: [0.5, 0, 0]}
        expect:
          - at 61: [foe.health == 1 - 0.5 / 8, abs(foe.velocity.x - 0.475) < 0.001]

      - name: damage follows the hand's speed relative to the enemy
        inputs:
          - at 61:
              - {entity: 1, edit: {velocity: [0, 0, 3]}}
              - {signal: left_hand, vector: [0, 0, 5]}
        expect:
          - at 61: foe.health == 1 - 2 / 8

      - name: a hand that only keeps up with it does nothing
        inputs:
          - at 61:
              - {entity: 1, edit: {velocity: [0, 0, 5]}}
              - {signal: left_hand, vector: [0, 0, 5]}
        expect:
          - at 61: foe.health == 1

      - name: a hard blow kills at once, and the enemy goes through destroying and is gone
        inputs:
          - at 61: {signal: right_hand, vector: [0, 0, 8]}
        expect:
          - first at 61: foe.health == 0
          - first at 62: {enter: destroying}
          - first at 62+0.75s: not exists(foe)

      - name: two hands at half that speed kill at once too
        inputs:
          - at 61:
              - {signal: left_hand, vector: [0, 0, 4]}
              - {signal: right_hand, vector: [0, 0, 4]}
        expect:
          - at 61: foe.health == 0
          - 1 times: {signal: died}
        run: 2s

      - # Each hand is 1 faster than the enemy, so each takes an eighth.
        name: every punch counts once, in its own tick
        inputs:
          - at 70, 71, 72, 80: {signal: left_hand, vector: "foe.velocity + vec(1, 0, 0)"}
          - at 80: {signal: right_hand, vector: "foe.velocity + vec(1, 0, 0)"}
        expect:
          - only at 70..72: foe.health == was(foe.health) - 1 / 8
          - only at 80: foe.health == was(foe.health) - 2 / 8
          - 5 times: {signal: hurt, who: shade}
          - at 3s: foe.health == 3 / 8

      - name: a hand does not reach an enemy over 2 away
        inputs:
          - at 61:
              - {entity: 1, edit: {position: [0, 0.9, -1.9]}}
              - {signal: left_hand, vector: [0, 0, 8]}
        expect:
          - at 61: foe.health == 1

      - name: an enemy's claws take an eighth of the hero's health
        expect:
          - by 4s: me.health == 0.875
          - at 1: me.health == 1

      - name: spells cost mana, are refused without it, and mana comes back
        inputs:
          - at 10, 11, 12: {signal: slow_time}
        expect:
          - at 9: me.mana == 1
          - at 10: abs(me.mana - 0.5) < 0.01
          - at 12: abs(me.mana) < 0.01
          - 2 times: {event: spell}
          - at 12+4s: abs(me.mana - 0.25) < 0.01

  - alone:
      - {kind: shade, zone: atrium, at: [0, 0.9, 1]}
      - {kind: shade, zone: atrium, at: [4, 0.9, 1]}
      - {kind: shade, zone: gallery, at: [0, 0.9, 0]}
    let: {near: entity(1), far: entity(2), elsewhere: entity(3)}
    inputs:
      - at 1: {join: ann}
    scenarios:
      - name: one enemy can be paused while the rest runs on
        inputs:
          - at 80: {signal: hold}
        expect:
          - always 81..260: [near.position == was(near.position), near.clock == 80]
          - always: [far.clock == now, me.clock == now]
          - at 270: near.clock == 90

      - name: a zone can be slowed while its players and other zones run on
        inputs:
          - at 80: {signal: slow_time}
        expect:
          - at 260: [near.clock == 80 + 45, far.clock == 80 + 45]
          - at 100: length(near.position - was(near.position) - near.velocity / 240) < 0.0001
          - always: [elsewhere.clock == now, me.clock == now]
          - at 270: near.clock == 135

  - name: one enemy runs alone, with no player and no waves, driven by signals
    alone: {kind: shade, zone: gallery, at: [0, 1, 0]}
    inputs:
      - at 2s: {entity: 1, send: alarm}
      - at 3s: {entity: 1, send: repel}
    expect:
      - only at 61..119: in_state(entity(1), waiting)
      - first at 2s: {enter: closing_in, from: waiting}
      - only at 3s..3.5s-1: in_state(entity(1), reeling)
      - always: count(enemy) == 1
    run: 5s

  - name: the gallery shows its first wave before anyone enters, and the others do not
    expect:
      - always 0..5s:
          - count(enemy) == 3
          - all(e in enemy, e.zone == gallery)

  - with:
      functions:
        anyone_in(room): any(e in enemy, e.zone == room)
    inputs:
      - at 1: {join: ann}
    scenarios:
      - # The first wave appears on tick 61 and is in `core` from 122. It is gone on 131 + 45.
        name: a wave materializes when the one before is destroyed, and the zone counts it
        inputs:
          - at 130:
              - {entity: me, edit: {position: [2, 0.9, 0.5]}}
              - {signal: left_hand, vector: [0, 0, 12]}
        expect:
          - first at 61: anyone_in(atrium)
          - first at 176: cleared(atrium) == 1
          - never 176..235: anyone_in(atrium)
          - at 237:
              - count(enemy) == 3 + 2
              - all(e in enemy, e.zone != atrium or in_state(e, materializing))

      - # From z = 4.6 at 4 / 60 a tick, its box touches the portal after two steps: at z = 4.7333,
        # which is 0.7667 short of the portal's centre.
        inputs:
          - at 100: [{entity: me, edit: {position: [0.5, 0.9, 4.6]}}, {set: {move: [0, 0, 1]}}]
        scenarios:
          - name: crossing a portal changes room and position in one tick, and no velocity
            expect:
              - at 100: [me.zone == atrium, me.position.z > 4.6]
              - at 101:
                  - me.zone == gallery
                  - length(me.position - vec(0.5, 0.9, -4.2667)) < 0.001
              - always 100..130: me.velocity == vec(0, 0, 4)

          - name: entering the gallery raises the alarm
            expect:
              - first at 102: any(e in enemy, e.zone == gallery and in_state(e, closing_in))

          - name: enemies go with their zone when it is left, and come again with it
            inputs:
              - at 110: {set: {move: [0, 0, -1]}}
            expect:
              - at 100: anyone_in(atrium)
              - always 101..120: not anyone_in(atrium)
              - at 200: [me.zone == atrium, anyone_in(atrium), not anyone_in(gallery)]
