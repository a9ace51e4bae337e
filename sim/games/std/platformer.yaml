# A hero seen from the side, who runs, jumps, dashes and slashes. The game supplies gravity, and a
# kind with `machines: [runner, sword]`.
inputs:
  run: {type: number, max: 1, look: {label: Run}}
  # A jump pressed just before landing is kept until the landing.
  jump: {type: signal, buffer: 0.1s, look: {label: Jump, keys: [Space, KeyW, ArrowUp]}}
  dash: {type: signal, look: {label: Dash, keys: [ShiftLeft, KeyK]}}
  slash: {type: signal, buffer: 0.1s, look: {label: Slash, keys: [KeyJ, Mouse0]}}

animations:
  hero_stand: {frames: 4, frame_time: 0.15s, loop: true, look: {sheet: hero/stand.png}}
  hero_run: {frames: 8, frame_time: 0.075s, loop: true, look: {sheet: hero/run.png}}
  hero_leap: {frames: 2, frame_time: 0.1s, loop: true, look: {sheet: hero/leap.png}}
  hero_dash: {frames: 3, frame_time: 0.05s, look: {sheet: hero/dash.png}}

machines:
  runner:
    params:
      run_speed: 180
      jump_speed: 480
      dash_speed: 480
      dash_time: 0.2s
      dash_rest: 0.4s
    initial: on_foot
    states:
      on_foot:
        tick: |
          velocity.x = input.run * run_speed
          facing = input.run
          if not grounded { play(hero_leap) }
          else if input.run == 0 { play(hero_stand) }
          else { play(hero_run) }
        transitions:
          - {signal: jump, when: grounded, do: velocity.y = -jump_speed}
        initial: fresh
        states:
          fresh:
            transitions:
              - {signal: dash, to: dashing}
          winded:   # Until it lands, or dashes could carry it across any gap.
            transitions:
              - {after: dash_rest, when: grounded, to: fresh}
      dashing:
        enter: |
          flying = true
          velocity = mirror(vec(dash_speed, 0))
          play(hero_dash)
        exit: flying = false
        transitions:
          - {after: dash_time, to: winded}

  sword:
    params: {blade_offset: 20, blade_radius: 30, swing_time: 0.3s}
    initial: sheathed
    states:
      sheathed:
        transitions:
          - {signal: slash, to: swinging}
      swinging:
        enter: |
          let blade = position + mirror(vec(blade_offset, 0))
          strike(enemy, blade, blade_radius, 1)
          emit(swing, blade)
        transitions:
          - {after: swing_time, to: sheathed}
