name: warden
tick_rate: 20
inputs: {punch: signal}
player: {kind: hero, at: [30, 0]}

machines:
  fists:
    states:
      ready:
        transitions:
          - signal: punch
            do: strike(warden, position, 40, 1)
  guard:
    vars: {daze: 0}
    initial: watching
    states:
      watching:
        tick: heal(self, 1)
        transitions:
          - {signal: hurt, to: dazed}
      dazed:
        enter: daze = 40
        tick: daze -= 1
        transitions:
          - {signal: hurt, do: daze -= 10} # A second blow wakes it sooner.
          - {when: daze == 0, to: watching}

kinds:
  hero: {machines: [fists]}
  warden: {machines: [guard], health: 1000}

entities:
  - {kind: warden}
