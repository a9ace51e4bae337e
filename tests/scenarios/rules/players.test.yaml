game:
  tick_rate: 1
  inputs:
    move: {type: vec, max: 2}
    tilt: {type: number, max: 1}
    crouch: bool
    shoot: {type: signal, max: 3}
    jump: {type: signal, buffer: 3t}
    quit: signal
    concede: signal
  player: {kind: hero, at: [5, 0], respawn: 3t}
  machines:
    hero:
      vars: {way: [0, 0], lean: 0, low: false, log: 0, aim: [0, 0], ready: 0, jumps: 0, steps: 0}
      states:
        only:
          tick: way = input.move; lean = input.tilt; low = input.crouch; steps += 1
          transitions:
            - {signal: shoot, do: log = log * 10 + signal.value; aim = signal.vector}
            - {signal: echo, do: log = log * 10 + 9}
            - {signal: call, do: "send(self, echo)"}
            - {signal: jump, when: now >= ready, do: jumps += 1; log = log * 10 + 8}
            - {signal: quit, do: despawn()}
            - {signal: concede, do: lose()}
  kinds:
    hero: {machines: [hero]}
inputs:
  - at 2: {join: ann}
let: {ann: entity(1)}
scenarios:
  - name: a player's entity steps in the tick of its join, with its inputs at zero
    expect:
      - at 1: count(hero) == 0 and players == 0
      - at 2:
          - ann.steps == 1 and ann.player == 1 and ann.position == vec(5, 0) and players == 1
          - ann.way == vec(0, 0) and ann.lean == 0 and not ann.low

  - name: held inputs stay until they change, and max caps them
    inputs:
      - at 3: {set: {move: [0, -50], tilt: -4, crouch: true}}
      - at 6: [{set: {tilt: 0.25}}, {set: {tilt: 0.5}}]
    expect:
      - always 3..5: ann.way == vec(0, -2) and ann.lean == -1 and ann.low
      - at 6: ann.lean == 0.5 and ann.way == vec(0, -2)

  - name: each player drives only their own entity
    with: {entities: [{kind: hero}]}
    inputs:
      - at 3: [{join: bob, player: 2}, {set: {tilt: 1}, player: 2}]
    expect:
      - at 3: [entity(1).lean == 0, entity(2).lean == 0, entity(3).lean == 1, entity(3).player == 2]

  - name: presses are capped, and join the back of the queue in order
    inputs:
      - at 2: {entity: 1, send: call}
      - at 3: [{signal: shoot, value: 2}, {signal: shoot, value: 7, vector: [40, 0]}]
    expect:
      - at 3: ann.log == 923 and ann.aim == vec(3, 0)

  - name: a second join and the inputs of strangers are ignored
    inputs:
      - at 1: [{set: {tilt: 1}}, {signal: shoot, value: 1}]
      - at 3: [{join: again}, {leave: true, player: 2}]
    expect:
      - at 3: count(hero) == 1 and players == 1 and ann.lean == 0 and ann.log == 0

  - name: leaving removes the entity at once, and joining again makes a new one
    inputs:
      - at 3: {set: {tilt: 1}}
      - at 4: [{leave: true}, {join: ann}]
    expect:
      - at 4: not exists(ann) and entity(2).player == 1 and entity(2).lean == 0

  - name: several can leave in a row, strangers among them
    inputs:
      - at 3: [{join: bob, player: 2}, {join: cy, player: 3}]
      - at 4: [{leave: true}, {leave: true, player: 3}, {leave: true, player: 9}, {join: ann}]
    expect:
      - at 4: count(hero) == 2 and entity(2).player == 2 and entity(4).player == 1

  - name: a buffered press waits for as long as its buffer, and is used once
    inputs:
      - at 3: [{entity: 1, edit: {vars.ready: 6}}, {signal: jump}]
      - at 6: {signal: shoot, value: 1}
    expect:
      - first at 6: ann.jumps == 1
      - at 9: ann.log == 81

  - name: a buffered press is lost a tick later
    inputs:
      - at 3: [{entity: 1, edit: {vars.ready: 7}}, {signal: jump}]
    expect:
      - always ..9: ann.jumps == 0

  - name: a player gets a new entity after the respawn time, and is not heard in between
    inputs:
      - at 3: [{set: {tilt: 1}}, {signal: quit}]
      - at 5: [{set: {crouch: true}}, {signal: shoot, value: 1}]
    expect:
      - always 3..5: count(hero) == 0 and players == 1
      - at 6: entity(2).player == 1 and entity(2).steps == 0
      - at 7: entity(2).lean == 0 and not entity(2).low and entity(2).log == 0

  - name: nobody respawns after an outcome
    inputs:
      - at 3: [{signal: concede}, {signal: quit}]
    expect:
      - always 3..9: count(hero) == 0

  - name: a player without an entity can still leave
    inputs:
      - at 3: {signal: quit}
      - at 4: {leave: true}
    expect:
      - always 4..9: count(hero) == 0 and players == 0
