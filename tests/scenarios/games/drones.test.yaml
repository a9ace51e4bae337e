game: drones
let: {me: first(hero), foe: entity(1)}

scenarios:
  - with:
      player: {kind: hero, zone: sky, at: [0, 200]}
    inputs:
      - at 1: {join: ann}
      - every 1 in 2..: {entity: me, edit: {health: 6}}
    scenarios:
      - # It asks to fire on tick 91. The weapon hears that on 92, and then needs 0.4 s each time.
        # The drone hears of the third shot on 141.
        name: the blue drone alternates moving and shooting, and its weapon sets the pace
        alone: {kind: blue_drone, zone: sky, at: [0, -200]}
        expect:
          - only at 91, 231: {enter: shooting, from: moving}
          - only at 92, 116, 140, 232, 256, 280: {spawn: pellet}
          - only at 141, 281: {enter: moving, from: shooting}
          - at 92: dot(unit(first(pellet).velocity), unit(me.position - foe.position)) > 0.9999

      - name: a transition counts shots and not time, so a slower weapon makes a longer burst
        with:
          kinds:
            slow_drone:
              machines: [blue_drone, weapon]
              params: {bullet: pellet, cool_down: 0.8s}
        alone: {kind: slow_drone, zone: sky}
        expect:
          - only at 92, 140, 188: {spawn: pellet}
          - first at 189: {enter: moving, from: shooting}

      - name: the red bug only chases
        alone: {kind: red_bug, zone: sky, at: [-300, -200]}
        expect:
          - always: in_state(foe, chasing)
          - always ..2s: dot(unit(foe.velocity), unit(me.position - foe.position)) > 0.99
          - never: {spawn: pellet}
          - by 6s: {signal: hurt, who: hero, from: red_bug}

      - name: the squid goes through five states, and inks all round
        alone: {kind: squid, zone: sky, at: [0, -100]}
        expect:
          - by 6s:
              - {enter: coiling, from: stalking}
              - {enter: lunging, from: coiling}
              - {enter: inking, from: lunging}
              - {enter: resting, from: inking}
              - {enter: stalking, from: resting}
              - count(pellet) == 8

      - # The hardest thrust is the squid's 2200, and drag takes 2.5 times its top speed of 880.
        # Together they are under 75 a tick. Only a wall stops one faster.
        name: all motion is smooth
        with:
          functions:
            is_smooth(e, old_place, old_speed): |
              let corner = vec(abs(e.position.x), abs(e.position.y)) + e.size / 2
              let is_at_wall = corner.x == 480 or corner.y == 270
              let leap = length(e.position - old_place - e.velocity / 60)
              is_at_wall or (length(e.velocity - old_speed) < 75 and leap < 0.01)
        alone:
          - {kind: blue_drone, zone: sky}
          - {kind: red_bug, zone: sky}
          - {kind: squid, zone: sky}
        inputs:
          - every 1 in 2..: {entity: me, edit: {position: [0, 60]}}
        expect:
          - always 2..8s:
              - is_smooth(entity(1), was(entity(1).position), was(entity(1).velocity))
              - is_smooth(entity(2), was(entity(2).position), was(entity(2).velocity))
              - is_smooth(entity(3), was(entity(3).position), was(entity(3).velocity))

      - # It glows for 0.8 s, lingers for 1.6 and fades for 0.4.
        name: the wisp, as the exception, teleports
        alone: {kind: wisp, zone: sky}
        expect:
          - only at 169, 337: foe.position != was(foe.position)
          - always: foe.velocity == vec(0, 0)

  - # Two heroes, on either side of the drone. Each shoots at a butt just below it.
    with:
      kinds:
        butt: {tags: [enemy], health: 100, size: [20, 20]}
      functions:
        shots_to(side): any(p in pellet, sign(p.velocity.x) == side)
    alone:
      - {kind: blue_drone, zone: sky}
      - {kind: butt, zone: sky, at: [-460, 250]}
      - {kind: butt, zone: sky, at: [460, 250]}
    inputs:
      - at 1:
          - {player: 1, join: ann}
          - {player: 2, join: bo}
      - at 2:
          - {entity: 4, edit: {position: [-460, 200]}}
          - {entity: 5, edit: {position: [460, 200]}}
    seeds: 1..600
    scenarios:
      - # Three standard deviations of 600 draws at 3 to 1 are 5.3%.
        name: a player who does three times the damage is picked three times as often
        inputs:
          - at 10, 20, 30: {player: 1, set: {shoot: true}}
          - at 11, 21, 31: {player: 1, set: {shoot: false}}
          - at 20: {player: 2, set: {shoot: true}}
          - at 21: {player: 2, set: {shoot: false}}
        expect:
          - at 90: [entity(2).health == 97, entity(3).health == 99]
          - at 92: shots_to(-1)
            share: 70%..80%

      - name: players who have done no damage are picked evenly
        expect:
          - at 92: shots_to(-1)
            share: 44%..56%

      - name: the target is picked once, on entry, and forgotten on leaving
        seeds: 1..10
        inputs:
          - at 90: {entity: 4, edit: {vars.threat: 10000}}
          - at 95:
              - {entity: 4, edit: {vars.threat: 0}}
              - {entity: 5, edit: {vars.threat: 10000}}
        expect:
          - at 140: shots_to(-1)
          - never ..231: shots_to(1)
          - at 232: shots_to(1)

  - name: threat is recent, and falls to about a third in 10 s
    alone: []
    inputs:
      - at 1: {join: ann}
      - at 2: {entity: me, edit: {vars.threat: 100}}
    expect:
      - at 1+10s: abs(me.threat - 36.8) < 0.1

  - with:
      machines:
        scourge: {states: {killing: {tick: "strike(enemy, position, 9000, 99)"}}}
      kinds:
        scourge: {machines: [scourge]}
    inputs:
      - at 1: {join: ann}
      - at 2: {spawn: scourge, zone: sky}
    scenarios:
      - name: waves go on without end, and grow
        expect:
          - sometime: round(sky) == 0 and cleared(sky) == 0 and count(blue_drone) == 3
          - sometime: round(sky) == 1 and cleared(sky) == 4 and count(blue_drone) == 5
          - sometime: round(sky) == 20 and cleared(sky) == 80 and count(blue_drone) == 43
          - always: outcome == none
        run: 100s

      - # 6 drones at 30, 12 bugs at 10, 2 squid at 60 and 2 wisps at 50.
        name: each kill scores
        expect:
          - sometime: cleared(sky) == 4 and shared.score == 520
        run: 10s

  - name: a player who does nothing loses three lives and the game
    inputs:
      - at 1: {join: ann}
    expect:
      - by 2m: outcome == lost
      - always: outcome != lost or was(outcome) == lost or shared.lives == 0
      - at 2: shared.lives == 3
