# Small behaviours for a side view. They agree through `facing`, so any mix of them works:
# `machines: [walk, turn_at_walls, turn_at_ledges]`.
machines:
  walk:
    params:
      walk_speed: 40
      grip: 12   # How fast it gets back to its own speed, after a turn or a knock.
    states:
      walking:
        tick: accelerate(vec((facing * walk_speed - velocity.x) * grip, 0))

  turn_at_walls:
    states:
      feeling_ahead:
        transitions:
          # A floor's normal has no x, and `facing = 0` changes nothing.
          - {signal: bump, do: facing = signal.vector.x}

  turn_at_ledges:
    states:
      looking_down:
        tick: |
          let next_step = position + mirror(size / 2 + vec(1, 1))
          if grounded and not solid_at(next_step) { facing = -facing }
