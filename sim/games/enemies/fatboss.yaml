# A boss of parts. Its four guns are entities of their own, carried on two swinging arms. It expects
# a room whose middle is at x = 0.
#
# Each side attack is written once, as if the boss stood on the left and faced right. `mirror` turns
# that round when it faces left, and as arithmetic rounds toward zero the sides match exactly.
include:
  - std/weapon.yaml
  - std/steering.yaml
  - std/reactions.yaml
  - std/match.yaml
  - drones.yaml   # For its pellets and its bugs.

constants:
  middle_post: [0, -130]
  side_post: [-330, 0]
  ahead: [1, 0]
  down: [0, 1]

functions:
  has_arrived(): distance(mirror(post)) < 12
  spray(heading, pellets, spacing): fan_out(pellet, mirror(heading), pellet_speed, pellets, spacing)

machines:
  fatboss:
    params:
      thrust: 500
      ram_thrust: 1500
      pellet_speed: 170
      attacks_at_a_place: 3
      attack_time: 3s
      rest_time: 1s
      swing: 28          # Degrees, at each of an arm's two joints.
      swing_time: 3s
      death_time: 1.5s
    vars: {post: middle_post, left_arm: 0, right_arm: 0}
    initial: alive
    states:
      alive:
        transitions:
          - {signal: died, to: exploding}
        initial: moving
        states:
          moving:   # Nothing else happens on the way: the arms are still and the guns are quiet.
            tick: steer_to(mirror(post), thrust)
            transitions:
              - {when: post == middle_post and has_arrived(), to: middle}
              - {when: post == side_post and has_arrived(), to: side}

          fighting:
            vars: {attacks: 0}
            tick: |
              steer_to(mirror(post), thrust)
              left_arm = swing * sin(360 * ticks / swing_time)
              right_arm = -left_arm
            initial: middle
            states:
              middle:
                exit: |
                  post = side_post
                  if chance(0.5) { facing = -facing }
                initial: brooding
                states:
                  brooding:
                    exit: attacks += 1
                    transitions:
                      - {when: attacks == attacks_at_a_place, to: moving}
                      - {after: rest_time, to: [rings, spiral, hatch], repeat: false}
                  rings:
                    tick: if every(1s) { spray(down, 18, 20) }
                    transitions: [{after: attack_time, to: brooding}]
                  spiral:
                    tick: if every(0.15s) { spray(rotate(down, ticks * 1.5), 3, 120) }
                    transitions: [{after: attack_time, to: brooding}]
                  hatch:
                    tick: if every(1s) { fan_out(red_bug, down, 300, 2, 90) }
                    transitions: [{after: attack_time, to: brooding}]

              side:
                exit: post = middle_post
                initial: glaring
                states:
                  glaring:
                    exit: attacks += 1
                    transitions:
                      - {when: attacks == attacks_at_a_place, to: moving}
                      - {after: rest_time, to: [sweep, salvo, ram], repeat: false}
                  sweep:
                    tick: if every(0.12s) { spray(rotate(ahead, ticks * 0.7 - 63), 1, 0) }
                    transitions: [{after: attack_time, to: glaring}]
                  salvo:
                    tick: if every(0.75s) { spray(ahead, 7, 16) }
                    transitions: [{after: attack_time, to: glaring}]
                  ram:   # It waits a second as a warning, charges for one, and is drawn back.
                    tick: if ticks >= 1s and ticks < 2s { accelerate(mirror(ahead) * ram_thrust) }
                    transitions: [{after: attack_time, to: glaring}]

      exploding:
        tick: |
          if every(0.15s) { emit(blast, position + mirror(vec(random(-60, 60), random(-40, 40)))) }
          if at(death_time) { despawn() }   # Its parts go with it.

  turret:
    params:
      turn_speed:     # Degrees a second.
      tolerance: 5    # It fires when it points within this many degrees of the hero.
    vars: {barrel: down, angle: 90}
    public: [angle]
    states:
      tracking:
        tick: |
          let prey = nearest(hero)
          if exists(prey) and in_state(owner, fighting) {
            let error = atan2(dot(perp(barrel), toward(prey)), dot(barrel, toward(prey)))
            let step = turn_speed / tick_rate
            barrel = unit(rotate(barrel, clamp(error, -step, step)))
            angle = atan2(barrel.y, barrel.x)
            if abs(error) < tolerance { try_to_fire(barrel) }
          }

kinds:
  fatboss:
    machines: [fatboss, toughness, bounty]
    params: {points: 2000}
    tags: [enemy]
    health: 220
    size: [96, 80]
    drag: 3
    touch: {group: hero, damage: 1}
    bones:
      left_shoulder: {at: [-30, 0], angle: left_arm}
      left_elbow: {parent: left_shoulder, at: [-40, 0], angle: left_arm}
      left_hand: {parent: left_elbow, at: [-26, 30]}
      right_shoulder: {at: [30, 0], angle: right_arm}
      right_elbow: {parent: right_shoulder, at: [40, 0], angle: right_arm}
      right_hand: {parent: right_elbow, at: [26, 30]}
    parts:
      - {kind: cannon, bone: left_elbow}
      - {kind: cannon, bone: right_elbow}
      - {kind: stinger, bone: left_hand}
      - {kind: stinger, bone: right_hand}
    look:
      color: "#d1495b"
      shape: mech
      boss: true
      label: Fatboss
      states:
        moving: {color: "#8c3a48"}
        ram: {color: "#ffcf4d", ring: 70}
        exploding: {color: "#ffffff"}

  # The two guns differ only in their numbers.
  cannon:
    machines: [turret, weapon, bounty]
    params: {turn_speed: 30, bullet: pellet, bullet_speed: 150, cool_down: 3s, barrels: 3,
             points: 200}
    tags: [enemy, gun]
    health: 20
    size: [30, 30]
    look: {color: "#f08a4b", shape: gun, angle: angle}

  stinger:
    machines: [turret, weapon, bounty]
    params: {turn_speed: 120, bullet: pellet, bullet_speed: 260, cool_down: 2s, points: 100}
    tags: [enemy, gun]
    health: 10
    size: [22, 22]
    look: {color: "#f9c74f", shape: gun, angle: angle}
