# At one tick a second, a velocity is the move of one tick.
game:
  tick_rate: 1
  machines:
    pose:
      vars: {lift: 0, reach: [0, 0], ahead: [0, 0]}
      states:
        only:
          tick: reach = bone(hand); ahead = mirror(vec(3, 4))
          transitions:
            - {signal: raise, do: lift = signal.value}
            - {signal: turn, do: facing = signal.value}
            - {signal: vanish, do: despawn()}
            - {signal: dawdle, do: "slow(self, 0.5)"}
    grip:
      vars: {side: 0}
      states:
        only: {}
  kinds:
    giant:
      machines: [pose]
      bones:
        shoulder: {at: [10, -20], angle: lift}
        elbow: {parent: shoulder, at: [8, 0], angle: 90}
        hand: {parent: elbow, at: [4, 0]}
      parts:
        - {kind: fist, bone: hand, vars: {side: 7}}
        - {kind: pad, bone: shoulder}
    fist:
      machines: [grip]
      size: [2, 2]
      touch: {group: sheep, damage: 1}
      bones:
        knuckle: {at: [1, 0]}
      parts: [{kind: pad, bone: knuckle}]
    pad: {}
    sheep: {health: 9}
alone: {kind: giant, at: [100, 0]}
let: {body: entity(1), glove: first(fist)}
scenarios:
  - name: parts are made with their owner, on their bones, with their vars
    expect:
      - at 0:
          - glove == entity(2) and glove.owner == body and glove.side == 7 and count(pad) == 2
          - glove.position == vec(118, -16)
      - at 1: body.reach == vec(118, -16)

  - name: a bone is turned by the angles of all the bones above it
    inputs: [{at 1: {entity: 1, send: raise, value: 90}}]
    expect:
      - at 1: glove.position == vec(106, -12) and body.reach == vec(106, -12)

  - name: parts of parts follow in the same tick, and feel no gravity of their own
    with: {world: {gravity: [0, 2]}}
    alone: {kind: giant, velocity: [5, 0]}
    expect:
      - at 2:
          - glove.position == vec(28, -10)
          - any(e in pad, e.owner == glove and e.position == vec(29, -10))

  - name: facing takes a sign, zero leaves it, and the skeleton and mirror follow it
    inputs:
      - at 1: {entity: 1, send: turn, value: -0.5}
      - at 2: {entity: 1, send: turn, value: 0}
    expect:
      - at 1, 2:
          - body.facing == -1 and glove.facing == -1 and body.ahead == vec(-3, 4)
          - glove.position == vec(82, -16)

  - name: the two facings mirror exactly at any angle
    alone: [{kind: giant}, {kind: giant, facing: -1}]
    let: {twin: entity(5), twins: entity(6).position}
    inputs:
      - every 1: [{entity: 1, send: raise, value: now * 7.3}, {entity: 5, send: raise, value: now * 7.3}]
    expect:
      - always 1..60: twin.kind == giant and twins == vec(-glove.position.x, glove.position.y)

  - name: a part touches along the line that its bone swung it through
    alone: [{kind: giant, at: [100, 0]}, {kind: sheep, at: [112, -14]}]
    inputs: [{at 2: {entity: 1, send: raise, value: 90}}]
    run: 3
    expect:
      - only at 2: first(sheep).health < was(first(sheep).health)

  - name: parts take their owner's pace
    inputs: [{at 1: {entity: 1, send: dawdle}}]
    expect:
      - at 2: glove.pace == 0.5 and all(e in pad, e.pace == 0.5)

  - name: parts go in the same tick as their owner
    inputs: [{at 2: {entity: 1, send: vanish}}]
    expect:
      - at 1: count(fist) + count(pad) == 3
      - at 2: count(fist) + count(pad) == 0

  - name: a kind may not be part of itself
    with:
      kinds:
        doll:
          bones: {core: {at: [0, 0]}}
          parts: [{kind: doll, bone: core}]
    refused: doll
