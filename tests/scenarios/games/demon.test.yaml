# The boss fight. The Lair's inside runs from (16, 16) to (624, 352), and the demon starts at
# (424, 256), facing left. The hero joins there on tick 1, so the demon's first step is tick 2.
game: demon
with:
  player: {kind: hero, zone: Lair, at: [200, 338]}
  functions:
    near(a, b): length(a - b) < 0.02
let:
  me: first(hero)
  boss: first(demon)
  way: unit(me.position - boss.position)
inputs:
  - at 1: {join: ann}

scenarios:
  - name: the demon is a flying 32 x 64 box with 30 health
    expect:
      - at 1:
          - boss.size == vec(32, 64)
          - boss.health == 30
          - boss.flying

  - # Its top is 208 from the ceiling. The 144 that it must climb are 86.4 steps of 100 / 60.
    name: searching climbs at 100 until it is 64 below the ceiling
    expect:
      - only at 2..88: boss.velocity.y == -100
      - always 88..301: [boss.position.y - 32 - 16 <= 64, boss.position.y - 32 - 16 > 64 - 100 / 60]
    run: 301

  - # Its left side is 392 from the wall. The 328 that it must fly are 131.2 steps of 2.5.
    name: searching flies at 150 and turns 64 from the left wall
    expect:
      - always 2..133: [boss.velocity.x == -150, boss.facing == -1]
      - always 134..301: [boss.velocity.x == 150, boss.facing == 1]

  - # Its right side is 84 from the wall, which is 8 steps from the turn.
    name: searching turns 64 from the right wall too
    inputs:
      - at 2: {entity: boss, edit: {position: [524, 256], facing: 1}}
    expect:
      - first at 10: boss.velocity.x == -150
      - at 9: boss.position.x + 16 == 624 - 64

  - name: it searches for 5 s, then fires exactly 6 orbs half a second apart, and swoops after 3 s
    expect:
      - first at 302: {enter: long_breath, from: searching}
      - only at 302, 332, 362, 392, 422, 452: {spawn: orb}
      - 6 times: {spawn: orb}
      - first at 482: {enter: swooping, from: long_breath}
    run: 700

  - name: every search lasts 5 s, not only the first
    inputs:
      - every 1 in 2..: {entity: me, edit: {health: 12}}
    expect:
      - always: time_in(boss, searching) < 5s
      - 3.. times: time_in(boss, searching) == 5s - 1
      - always: not was(time_in(boss, searching) == 5s - 1) or in_state(boss, long_breath)
    run: 60s

  - name: an orb leaves its head at 350, straight at the hero's centre
    let:
      head: was(boss.position) - vec(0, 20)
    expect:
      - at 302:
          - first(orb).position == head
          - near(first(orb).velocity, unit(me.position - head) * 350)
          - first(orb).size == vec(16, 16)
      - always 303..330: first(orb).velocity == was(first(orb).velocity)

  - name: it keeps drifting through the long breath, and the level's wall stops it
    expect:
      - always 302..330: boss.velocity == vec(150, 0)
      - at 481: boss.position.x + 16 == 624

  - name: an orb deals 2, once
    inputs:
      - at 303: {entity: boss, edit: {slow: 0}}
    expect:
      - 1 times: {signal: hurt, who: hero}
      - at end: [me.health == 10, count(orb) == 0]
    run: 400

  - name: an orb that misses ends on the floor
    inputs:
      - at 303:
          - {entity: boss, edit: {slow: 0}}
          - {entity: me, edit: {position: [600, 338]}}
    expect:
      - sometime: first(orb).position.y + 8 == 352
      - at end: [me.health == 12, count(orb) == 0]
    run: 400

  - name: an orb cannot be hurt
    with:
      machines:
        vandal: {states: {smashing: {tick: "strike(orb, position, 1000, 99)"}}}
      kinds:
        vandal: {machines: [vandal], flying: true}
    inputs:
      - at 2: {spawn: vandal, at: [320, 100], zone: Lair}
    expect:
      - always 302..330: count(orb) == 1
      - never: {signal: hurt, who: orb}

  - name: it faces the hero in every state but searching
    inputs:
      - every 1 in 2..: {entity: me, edit: {health: 12}}
    expect:
      - always 2..: in_state(boss, searching) or was(way.x) == 0 or boss.facing == sign(was(way.x))
      - sometime: in_state(boss, searching) and boss.facing != sign(way.x)
    run: 30s

  - # From here on the demon begins its swoop on tick 482 from a place of our choosing.
    inputs:
      - every 1 in 2..481: {entity: me, edit: {health: 12, position: [200, 338]}}
    scenarios:
      - # The way to the hero is (-0.6, 0.8), and (-0.8, -0.6) is at right angles to it.
        name: swooping accelerates 250 toward the hero and 100 across
        inputs:
          - at 482: {entity: boss, edit: {position: [350, 138], velocity: [0, 0]}}
        expect:
          - at 482: near(boss.velocity, vec(-150 - 80, 200 - 60) / 60)

      - name: it does not sink once its feet are within 32 of the floor
        inputs:
          - at 482: {entity: boss, edit: {position: [560, 288], velocity: [0, 90]}}
        expect:
          - always 482..540: boss.position.y <= 288

      - name: near the hero but not yet low, it swoops on
        inputs:
          - at 483: {entity: boss, edit: {position: [200, 280], velocity: [0, 0]}}
        expect:
          - at 483: in_state(boss, swooping)

      - name: low but just over 100 away, it swoops on
        inputs:
          - at 483: {entity: boss, edit: {position: [287, 288], velocity: [0, 0]}}
        expect:
          - at 483: in_state(boss, swooping)

      - name: a hero who stays high makes it give up, and retreat
        inputs:
          - every 1 in 482..: {entity: me, edit: {position: [320, 40], velocity: [0, 0]}}
        expect:
          - first at 482+6s: {enter: retreating, from: swooping}
          - never: {enter: short_breath}

      - # Low, and (-60, 45) from the hero: 75 away, with -0.8 as the x of the direction.
        inputs:
          - at 483: {entity: boss, edit: {position: [260, 293], velocity: [-200, 0]}}
        scenarios:
          - name: within 100 and low, it stops dead and plays attack
            expect:
              - first at 483: {enter: short_breath, from: swooping}
              - always 483..652: boss.position == vec(260, 293)
              - only at 483..532: boss.animation == attack

          - # 0.600, 0.675 and 0.750 s are 36, 40.5 and 45 ticks.
            name: three breaths come on their ticks, and all three land
            expect:
              - only at 519, 524, 528: {signal: hurt, who: hero, from: demon, value: 1}
              - 3 times: {event: flame}
            run: 700

          - # 11 frames of 4.5 ticks end at 49.5.
            name: when the animation ends it hovers, playing fly, for 2 s
            expect:
              - at 532: boss.frame == 10
              - first at 533: {enter: hovering, from: short_breath}
              - always 533..: boss.animation == fly
              - first at 653: {enter: retreating, from: hovering}

          - # Its top is 245 from the ceiling. The 181 to climb are 86.9 steps of 125 / 60.
            name: it retreats at 125 up and 125 away until 64 below the ceiling, then searches
            expect:
              - always 653..739: boss.velocity == vec(125, -125)
              - first at 740: {enter: searching, from: retreating}

          - # Level with the demon, the direction's x is -1: the circle reaches 35 + 65 from its
            # centre, to x = 160. The hero's box reaches 8 from its own.
            name: a breath reaches 65 from a point 35 toward the hero, and no further
            inputs:
              - at 519: {entity: me, edit: {position: [152, 293], velocity: [0, 0]}}
              - at 524: {entity: me, edit: {position: [151.9, 293], velocity: [0, 0]}}
            expect:
              - at 519: {signal: hurt, who: hero, from: demon, value: 1}
              - never 520..527: {signal: hurt, who: hero, from: demon, value: 1}

  - # A frame is 4.5 ticks, so a loop is 27. Rounding each frame up to 5 would be far out by now.
    name: fly loops over 6 frames of 0.075 s without drifting
    expect:
      - always 2..301: boss.frame == floor((now - 2) / 4.5) % 6

  - name: killing the demon wins, and the game plays on afterwards
    inputs:
      - at 2: {entity: boss, edit: {health: 1, position: [230, 310]}}
      - at 2: {signal: slash}
    expect:
      - first at 3: outcome == won
      - at 3s: count(demon) == 0
      - at 6s: outcome == none
