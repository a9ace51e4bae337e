game: duel
inputs: [at 1: {join: ann}]
let: {gap: first(ghoul).position - first(hero).position}
scenarios:
  - name: clearing both waves wins, and a new round begins 3 s later
    inputs:
      - every 1: {set: {move: unit(gap)}}
      - every 0.2s: {signal: punch, when: length(gap) < 45}
    run: 30s
    until: was(outcome == won) and outcome != won
    expect:
      - 180 ticks: outcome == won
      - at end: [cleared(crypt) == 0, count(ghoul) == 1, first(hero).health == 5]

  - name: a fallen hero is back 2 s after its removal
    alone: []
    inputs: [at 10: {entity: 1, edit: {health: 1}}, at 11: {spawn: ghoul, at: [10, 0]}]
    run: 4s
    expect:
      - 121 ticks in 2..: count(hero) == 0   # It lies dead for one tick first.

  - name: a shout throws back the ghouls that are near
    alone: [{kind: ghoul, at: [70, 0]}, {kind: ghoul, at: [200, 0]}]
    inputs: [at 2: {signal: shout}]
    expect:
      - at 3: [entity(1).velocity.x > 300, entity(2).velocity.x < 0]
