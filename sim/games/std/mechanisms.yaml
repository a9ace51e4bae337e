# The moving parts of a level. Give a lift, a gate or a crate a `size` and `solid: true`.
format: 2

machines:
  # Goes to each of its `stops` in turn, and round again. Its kind should be `flying`.
  lift:
    params: {lift_speed: 60, lift_pause: 1s}
    vars: {stops: {list: vec, max: 8}, next_stop: 0}
    initial: waiting
    states:
      waiting:
        enter: velocity *= 0
        transitions:
          - {after: lift_pause, when: len(stops) > 0, to: moving}
      moving:
        tick: velocity = limit((stops[next_stop] - position) * tick_rate, lift_speed)
        transitions:
          - when: position == stops[next_stop]
            do: next_stop = (next_stop + 1) % len(stops)
            to: waiting

  # Opens its `gate` for whoever its kind's `touch` accepts.
  lever:
    vars: {gate: none}
    initial: raised
    states:
      raised:
        transitions:
          - {signal: touched, do: "send(gate, open)", to: pulled}
      pulled:
        enter: emit(lever_pulled)

  gate:
    initial: shut
    states:
      shut:
        transitions:
          - {signal: open, to: opened}
      opened:
        enter: solid = false; emit(gate_opened)

  # Moves only while it is shoved, and goes back to its place when it has been left alone, so that
  # shoving it into a corner spoils no puzzle. Its kind's `touch` says whose company keeps it there.
  crate:
    params: {crate_patience: 10s}
    vars: {home: [0, 0]}
    states:
      placed:
        enter: home = position
        tick: velocity.x = 0
        states:
          left_alone:
            transitions:
              - {signal: touched, to: left_alone}
              - {after: crate_patience, when: position != home, do: position = home, to: left_alone}
