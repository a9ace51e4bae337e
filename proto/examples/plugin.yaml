# A boss whose pattern is written in C. It needs --plugin, with the library built from plugin.c.
name: eight
functions:
  eight(turn, size): {host_version: 1, takes: [number, number], gives: vec}

machines:
  dancer:
    states:
      dancing:
        tick: position = eight(ticks, 100)

kinds:
  boss: {machines: [dancer], size: [24, 24]}

entities:
  - {kind: boss}
