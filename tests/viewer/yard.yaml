# Nothing here moves or changes unless a test makes it.
name: yard
tick_rate: 50
inputs:
  move: {type: vec, max: 1}
  punch: signal
  throw: {type: signal, look: {aim: true, power: 7, label: Throw a stone}}
shared: {punches: 0}
public: [punches]
world: {bounds: {min: [-200, -100], max: [200, 100]}}
player: {kind: hero, at: [-100, 0]}

machines:
  hero:
    vars: {thrown: [0, 0], leaning: 0}
    states:
      alive:
        tick: |
          velocity = input.move * 50
          leaning = input.move.x
        transitions:
          - signal: punch
            do: |
              strike(ogre, position, 1000, 1)
              shared.punches += 1
          - {signal: throw, do: thrown = signal.vector}
  temper:
    vars: {grudge: 0}
    initial: asleep
    states:
      asleep:
        transitions: [{signal: hurt, do: grudge = 42, to: angry}]
      awake:
        initial: angry
        transitions: [{signal: soothe, do: grudge = 7, to: asleep}, {signal: yield, do: win()}]
        states:
          angry: {}

kinds:
  hero: {machines: [hero], health: 5, size: [20, 20], look: {shape: box, color: "#00ff00"}}
  ogre: {machines: [temper], health: 2, size: [20, 20], look: {shape: box, color: "#ff0000"}}

zones:
  lawn:
    waves:
      - entities: [{kind: ogre, at: [100, 0]}]
