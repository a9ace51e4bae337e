# docs/games.md: each rule that format 2 changes, beside what format 1 does. Those about solids are
# in ../level.
- game:
    shared: {paid: 0}
    machines:
      coin:
        states:
          lying:
            transitions:
              - {signal: touched, do: shared.paid += 1; despawn()}
    kinds:
      coin: {machines: [coin], size: [4, 4], touch: {group: hero}}
      hero: {size: [4, 4]}
    entities: [{kind: coin}, {kind: hero, count: 2}]
  scenarios:
    - name: in format 1 a coin that two heroes touch pays twice
      expect: [at 3: shared.paid == 2]
    - name: in format 2 it reads no signal after despawn
      with: {format: 2}
      expect: [at 3: shared.paid == 1]

- game:
    inputs: {jump: {type: signal, buffer: 3t}}
    player: {kind: hero}
    machines:
      hero:
        vars: {jumps: 0}
        states:
          standing:
            transitions:
              - {signal: jump, do: jumps += 1}
      caster:
        states:
          ready:
            transitions:
              - {signal: cast, do: "slow(first(hero), signal.value, signal.vector.x * 1t)"}
    kinds: {hero: {machines: [hero]}, caster: {machines: [caster]}}
    entities: [{kind: caster}]
  inputs: [at 1: {join: ann}]
  let: {h: first(hero)}
  scenarios:
    - inputs:
        - at 2: {entity: 1, send: cast, value: 0.25, vector: [5, 0]}
        - at 3: {entity: 1, send: cast, value: 0.5, vector: [10, 0]}
      scenarios:
        - name: in format 1 the latest slow replaces the rest
          expect: [at 5: h.pace == 0.5]
        - name: in format 2 the slowest holds, and each lasts its own time
          with: {format: 2}
          expect: [at 5: h.pace == 0.25, at 9: h.pace == 0.5, at 15: h.pace == 1]
        - name: in format 2 a pace of 1 ends them all
          with: {format: 2}
          inputs: [at 4: {entity: 1, send: cast, value: 1, vector: [1, 0]}]
          expect: [always 5..12: h.pace == 1]

    - name: a fifth slow drops the one that ends soonest
      with: {format: 2}
      inputs:
        - at 2:
            - {entity: 1, send: cast, value: 0.125, vector: [10, 0]}
            - {entity: 1, send: cast, value: 0.25, vector: [20, 0]}
            - {entity: 1, send: cast, value: 0.5, vector: [30, 0]}
            - {entity: 1, send: cast, value: 0.625, vector: [40, 0]}
            - {entity: 1, send: cast, value: 0.75, vector: [50, 0]}
      expect: [at 5: h.pace == 0.25, at 47: h.pace == 0.75]

    - inputs:
        - at 2: {entity: 1, send: cast, value: 0, vector: [20, 0]}
        - at 5: {signal: jump}
      scenarios:
        - name: in format 1 a press fires after the thaw
          expect: [at 30: h.jumps == 1]
        - name: in format 2 it expires on time
          with: {format: 2}
          expect: [at 30: h.jumps == 0]

- name: return leaves a function, and break a loop
  game:
    format: 2
    functions:
      first_square_over(n): |
        for i in 0..100 {
          if i * i > n { return i }
        }
        0
    machines:
      m:
        vars: {passes: 0}
        states:
          s:
            enter: |
              for i in 0..10 {
                if i == 3 { break }
                passes += 1
              }
    kinds: {k: {machines: [m]}}
  alone: {kind: k}
  expect: [at 1: [first_square_over(50) == 8, entity(1).passes == 3]]

- name: ceil, pow and round
  game: {format: 2}
  expect:
    - at 1:
        - ceil(1.25) == 2 and ceil(-1.75) == -1
        - pow(1.5, 3) == 3.375 and pow(2, -2) == 0.25 and pow(0, 0) == 1
        - round(2.5) == 3 and round(-2.5) == -3 and round(2.49) == 2

- name: True and FALSE load in either format
  game: {constants: {on: True, off: FALSE}}
  expect: [at 1: on and not off]
