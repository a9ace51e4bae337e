# A hero seen from above, who moves, shoots and dashes through danger.
include: [weapon.yaml, aggro.yaml, match.yaml]

inputs:
  move: {type: vec, max: 1, look: {label: Move}}
  aim: {type: vec, max: 1, look: {label: Aim, aim: true}}
  shoot: {type: bool, look: {label: Shoot, keys: [Space, Mouse0]}}
  dash: {type: signal, buffer: 0.15s, look: {label: Dash, keys: [ShiftLeft, ShiftRight]}}

machines:
  pilot:
    params:
      move_speed: 220
      dash_speed: 650
      dash_time: 0.18s
      dash_rest: 0.5s
      shield_time: 2s
    initial: steering
    states:
      steering:
        tick: velocity = input.move * move_speed
        initial: shielded
        states:
          shielded:   # A hero may well appear in the thick of it.
            enter: immortal = true
            exit: immortal = false
            transitions:
              - {signal: dash, when: length(input.move) > 0, to: dashing}
              - {after: shield_time, to: fresh}
          fresh:
            transitions:
              - {signal: dash, when: length(input.move) > 0, to: dashing}
          winded:
            transitions:
              - {after: dash_rest, to: fresh}
      dashing:
        enter: |
          velocity = unit(input.move) * dash_speed
          immortal = true
        exit: immortal = false
        transitions:
          - {after: dash_time, to: winded}

  gunner:
    vars: {angle: -90}
    public: [angle]
    states:
      aiming:
        tick: |
          # A player without a pointer aims at the nearest enemy.
          let way = input.aim
          if length(way) == 0 and input.shoot { way = toward(nearest(enemy)) }
          if length(way) > 0 {
            angle = atan2(way.y, way.x)
            if input.shoot { try_to_fire(way) }
          }

kinds:
  hero:
    machines: [pilot, gunner, weapon, menace, costs_a_life]
    params: {bullet: bolt, bullet_speed: 640, cool_down: 0.15s}
    health: 6
    grace: 1s
    size: [20, 20]
    look:
      color: "#6ef3c5"
      shape: ship
      radius: 14
      angle: angle
      states:
        shielded: {ring: 22, alpha: 0.6}
        dashing: {color: "#ffffff"}

  bolt:
    machines: [projectile]
    size: [7, 7]
    touch: {group: enemy, damage: 1, once: true}
    look: {color: "#d4fff0", shape: bolt}
