# A shoot-'em-up's small enemies. Each is a passive body: its states only accelerate it, and `drag`
# does the braking, so all motion is smooth. The wisp, which teleports, is the exception.
include: [std/weapon.yaml, std/aggro.yaml, std/steering.yaml, std/match.yaml]

constants:
  wall_margin: 60

machines:
  blue_drone:
    params: {thrust: 420, moving_time: 1.5s, burst: 3}
    initial: moving
    states:
      moving:
        vars: {goal: [0, 0]}
        enter: goal = somewhere(wall_margin)
        tick: steer_to(goal, thrust)
        transitions:
          - {after: moving_time, to: shooting}
      shooting:
        # These are the state's own vars, so it forgets them on leaving.
        vars: {target: none, shots: 0}
        enter: target = pick_target()
        tick: if exists(target) { try_to_fire(toward(target)) }
        transitions:
          - {signal: fired, do: shots += 1}
          - {when: shots == burst, to: moving}
          - {when: not exists(target), to: moving}

  red_bug:
    params: {laziest: 260, keenest: 440}
    states:
      chasing:
        vars: {target: none, thrust: 0}
        enter: |
          target = pick_target()
          thrust = random(laziest, keenest)   # Or a swarm would merge into one bug.
        tick: accelerate(toward(target) * thrust)
        transitions:
          - {when: not exists(target) and count(hero) > 0, to: chasing}

  squid:
    params:
      thrust: 200
      lunge_range: 240
      lunge_thrust: 2200
      coil_time: 0.6s
      lunge_time: 0.4s
      rest_time: 1.2s
    vars: {target: none}
    initial: stalking
    states:
      stalking:
        enter: target = pick_target()
        tick: accelerate(toward(target) * thrust)
        transitions:
          - {when: distance(target) < lunge_range, to: coiling}
          - {after: 3s, to: stalking}   # Think again about whom to hunt.
      coiling:   # Backing off is the warning.
        tick: accelerate(-toward(target) * thrust)
        transitions:
          - {after: coil_time, to: lunging}
      lunging:
        vars: {line: [0, 0]}
        enter: line = toward(target)   # Fixed now, so a step aside is enough.
        tick: accelerate(line * lunge_thrust)
        transitions:
          - {after: lunge_time, to: inking}
      inking:
        tick: try_to_fire(vec(0, 1))   # Its barrels point all round.
        transitions:
          - {signal: fired, to: resting}
      resting:
        transitions:
          - {after: rest_time, to: stalking}

  wisp:
    params: {glow_time: 0.8s, linger_time: 1.6s, fade_time: 0.4s}
    initial: glowing
    states:
      glowing:
        transitions:
          - after: glow_time
            do: if count(hero) > 0 { try_to_fire(toward(pick_target())) }
            to: lingering
      lingering:
        transitions:
          - {after: linger_time, to: fading}
      fading:
        transitions:
          - after: fade_time
            do: emit(blink); position = somewhere(wall_margin)
            to: glowing

kinds:
  blue_drone:
    machines: [blue_drone, weapon, bounty]
    params: {bullet: pellet, bullet_speed: 210, cool_down: 0.4s, points: 30}
    tags: [enemy]
    health: 3
    size: [24, 24]
    drag: 3
    look: {color: "#4d9fff", shape: drone, states: {shooting: {color: "#b5d8ff"}}}

  red_bug:
    machines: [red_bug, bounty]
    tags: [enemy]
    health: 1
    size: [16, 16]
    drag: 2
    touch: {group: hero, damage: 1}
    look: {color: "#ff5468", shape: bug, radius: 11}

  squid:
    machines: [squid, weapon, bounty]
    params: {bullet: pellet, bullet_speed: 130, barrels: 8, barrel_gap: 45, points: 60}
    tags: [enemy]
    health: 7
    size: [32, 32]
    drag: 2.5
    touch: {group: hero, damage: 1}
    look:
      color: "#b377ff"
      shape: squid
      states:
        coiling: {color: "#ffd6fb", ring: 28}
        lunging: {color: "#ff7af0"}
        resting: {color: "#7650b0"}

  wisp:
    machines: [wisp, weapon, bounty]
    params: {bullet: pellet, bullet_speed: 180, barrels: 3, barrel_gap: 18, points: 50}
    tags: [enemy]
    health: 3
    size: [22, 22]
    look:
      color: "#ffe27a"
      shape: ghost
      states: {glowing: {ring: 22}, fading: {alpha: 0.3}}

  pellet:
    machines: [projectile]
    size: [9, 9]
    touch: {group: hero, damage: 1, once: true}
    look: {color: "#ffa04d", shape: orb}
