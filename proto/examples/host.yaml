# A boss whose pattern is written in C. host.c lends the function, and plays it.
functions:
  rose(turn, size): {host_version: 1, takes: [number, number], gives: vec}

machines:
  dancer:
    states:
      dancing:
        tick: velocity = (rose(ticks, 100) - position) * 60

kinds:
  boss: {machines: [dancer]}

entities:
  - {kind: boss, at: [100, 0]}
