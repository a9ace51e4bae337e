# A hero seen from the side, who runs, jumps and climbs. The game supplies gravity, a region called
# `ladder`, and a kind with `machines: [jump_button, climber]`.
format: 2

inputs:
  run: {type: number, max: 1, look: {label: Run, keys: [KeyA, KeyD, ArrowLeft, ArrowRight]}}
  climb: {type: number, max: 1, look: {label: Climb or drop, keys: [KeyW, KeyS, ArrowUp, ArrowDown]}}
  jump: {type: bool, look: {label: Jump, keys: [Space]}}   # Held, since letting go cuts it short.

animations:
  hero_stand: {frames: 4, frame_time: 0.15s, loop: true, look: {sheet: hero/stand.png}}
  hero_run: {frames: 8, frame_time: 0.075s, loop: true, look: {sheet: hero/run.png}}
  hero_leap: {frames: 2, frame_time: 0.1s, loop: true, look: {sheet: hero/leap.png}}
  hero_climb: {frames: 4, frame_time: 0.12s, loop: true, look: {sheet: hero/climb.png}}

functions:
  holds_up(): input.climb < -0.5
  holds_down(): input.climb > 0.5
  ladder_underfoot(): in_region(ladder, position + vec(0, size.y / 2))
  grabs_ladder(): holds_up() and in_region(ladder) or holds_down() and ladder_underfoot()

  leans_on(box): |
    let gap = box.position - position
    gap.x * input.run > 0 and abs(gap.y) < (size.y + box.size.y) / 2

machines:
  # Makes each press one wish to jump, which lasts a moment: a press just before landing still counts.
  jump_button:
    params: {jump_buffer: 0.1s}
    vars: {wants_jump: false}
    initial: released
    states:
      released:
        transitions:
          - {when: input.jump, to: pressed}
      pressed:
        enter: wants_jump = true
        tick: if at(jump_buffer) { wants_jump = false }
        exit: wants_jump = false
        transitions:
          - {when: not input.jump, to: released}

  climber:
    params:
      run_speed: 150
      climb_speed: 90
      jump_speed: 380
      jump_cut: 0.4        # The share of its upward speed that is left when the button is let go.
      coyote_time: 0.1s    # How long after running off an edge it can still jump.
    vars: {wants_jump: false}
    initial: on_foot
    states:
      on_foot:
        tick: |
          velocity.x = input.run * run_speed
          facing = input.run
          if holds_down() { drop_through() }
        initial: falling
        states:
          able_to_jump:
            transitions:
              - {when: wants_jump, to: jumping}
              - {when: grabs_ladder(), to: climbing}
            initial: standing
            states:
              standing:
                tick: if input.run == 0 { play(hero_stand) } else { play(hero_run) }
                transitions:
                  - {when: not grounded, to: just_off_the_edge}
              just_off_the_edge:
                transitions:
                  - {when: grounded, to: standing}
                  - {after: coyote_time - 1t, to: falling}   # The jump is tried before this timer.

          jumping:
            enter: velocity.y = -jump_speed; wants_jump = false; play(hero_leap)
            transitions:
              - {when: velocity.y >= 0, to: falling}
              - {when: not input.jump, do: velocity.y *= jump_cut, to: falling}

          falling:
            enter: play(hero_leap)
            transitions:
              - {when: grounded, to: standing}
              - {when: grabs_ladder(), to: climbing}

      climbing:
        enter: flying = true; play(hero_climb)
        tick: |
          velocity = vec(input.run, input.climb) * climb_speed
          if holds_down() { drop_through() }
        exit: flying = false; velocity.y = 0
        transitions:
          - {when: wants_jump, to: jumping}
          - {when: not ladder_underfoot() and (holds_down() or not in_region(ladder)), to: falling}

  # Shoves a crate by walking into it. Give the kind `touch: {group: crate, label: shove}`.
  shover:
    params: {shove_speed: 60}
    states:
      ready:
        transitions:
          - signal: touched
            when: signal.label == "shove" and leans_on(signal.sender)
            do: push(signal.sender, vec(input.run * shove_speed, 0))
