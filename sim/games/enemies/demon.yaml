# The demon. Its fight is one loop, in the order written: it searches under the ceiling, spits orbs,
# swoops, breathes fire, hovers within reach of a sword, and retreats.
include: [std/weapon.yaml]

constants:
  up: [0, -1]
  down: [0, 1]
  longest_swoop: 6s

animations:
  fly:
    frames: 6
    frame_time: 0.075s
    loop: true
    look: {sheet: demon/fly.png, offset: [-8, -16], flipped_offset: [8, -16]}
  attack:
    frames: 11
    frame_time: 0.075s
    events:
      - {at: 0.600s, signal: breathe}
      - {at: 0.675s, signal: breathe}
      - {at: 0.750s, signal: breathe}
    look: {sheet: demon/attack.png, offset: [24, -8], flipped_offset: [-24, -8], tint: "#ffd0b0"}

functions:
  prey(): nearest(hero)
  is_high(): clearance(up) <= keep_off
  is_low(): clearance(down) <= skim_height

machines:
  demon:
    params:
      keep_off: 64       # How far it stays from the ceiling and the walls.
      climb_speed: 100
      search_speed: 150
      orb_speed: 350
      swoop_pull: 250
      swoop_curl: 100    # At right angles to the pull, which bends the dive into an arc.
      skim_height: 32
      breath_range: 100
      breath_shift: 35
      breath_radius: 65
      retreat_speed: 125
    initial: alive
    states:
      alive:
        enter: play(fly)
        transitions:
          - {signal: died, to: falling}
        initial: searching
        states:
          searching:
            tick: |
              if clearance(vec(facing, 0)) <= keep_off { facing = -facing }
              velocity.x = facing * search_speed
              velocity.y = choose(is_high(), 0, -climb_speed)
            transitions:
              - {after: 5s, to: long_breath}

          facing_the_hero:
            tick: facing = toward(prey()).x
            initial: long_breath
            states:
              long_breath:   # Nothing here sets its velocity, so it drifts on.
                tick: |
                  if every(0.5s) {
                    spawn(orb, bone(head), unit(prey().position - bone(head)) * orb_speed)
                  }
                transitions:
                  - {after: 3s, to: swooping}

              swooping:
                tick: |
                  let pull = toward(prey()) * swoop_pull + perp(toward(prey())) * swoop_curl
                  if is_low() {
                    velocity.y = min(velocity.y, 0)
                    pull.y = min(pull.y, 0)
                  }
                  accelerate(pull)
                transitions:
                  - when: is_low() and distance(prey()) <= breath_range
                    do: velocity = vec(0, 0)
                    to: short_breath
                  # A hero who stays high would otherwise keep it here for ever.
                  - {after: longest_swoop, to: retreating}

              short_breath:
                enter: play(attack)
                transitions:
                  - signal: breathe
                    do: |
                      let fire = position + vec(toward(prey()).x * breath_shift, 0)
                      strike(hero, fire, breath_radius, 1)
                      emit(flame, fire)
                  - {when: animation_done, to: hovering}

              hovering:
                enter: play(fly)
                transitions:
                  - {after: 2s, to: retreating}

              retreating:
                tick: velocity = vec(-facing, -1) * retreat_speed
                transitions:
                  - {when: is_high(), to: searching}

      falling:
        enter: flying = false; velocity = vec(0, 0); win()
        tick: if at(1.5s) { despawn() }

kinds:
  demon:
    machines: [demon]
    tags: [enemy]
    health: 30
    size: [32, 64]
    flying: true
    bones: {head: {at: [0, -20]}}
    look:
      color: "#e5484d"
      shape: demon
      boss: true
      label: The demon
      states:
        long_breath: {color: "#c86bff"}
        short_breath: {color: "#ff9b45", ring: 65}
        falling: {alpha: 0.4}

  orb:   # It has no health, so nothing can hurt it.
    machines: [projectile]
    size: [16, 16]
    flying: true
    touch: {group: hero, damage: 2, once: true}
    look: {color: "#c86bff", shape: orb}
