# The Foothills' ground is at y = 320, so the hero, who is 28 high, stands at 306.
game: ascent
let: {me: first(hero)}
inputs: [at 1: {join: ann}]
scenarios:
  - # 380 a second against a gravity of 1,200 lifts it by 57, in 19 ticks.
    name: a held jump reaches its full height
    inputs: [at 10: {set: {jump: true}}]
    expect: [sometime ..1s: me.position.y < 250, never ..1s: me.position.y < 248, 1 times in ..1s: {enter: jumping}]

  - name: a jump that is let go is cut short
    inputs: [at 10: {set: {jump: true}}, at 13: {set: {jump: false}}]
    expect: [sometime ..1s: me.position.y < 288, never ..1s: me.position.y < 280]

  - # It runs left off the ledge at x = 560, 2.5 a tick: clear of it on tick 17, and told so on tick 19.
    inputs: [at 2: {entity: me, edit: {position: [570, 226]}}, at 10: {set: {run: -1}}]
    run: 40
    scenarios:
      - name: it can still jump just after running off an edge
        inputs: [at 22: {set: {jump: true}}]
        expect: [at 21: not me.grounded, at 22: {enter: jumping}]
      - name: but not after the coyote time
        inputs: [at 26: {set: {jump: true}}]
        expect: [never ..30: {enter: jumping}]

  - name: it runs up and down the hill at its own speed, with its feet on the ground
    inputs: [at 10: {set: {run: 1}}]
    expect:
      - always 12..2s+10: [me.grounded, me.position.x - was(me.position.x) == 2.5]
      - sometime: me.position.y == 272 - 14

  - name: spikes send it back to the last flag
    inputs: [at 10: {entity: me, edit: {position: [390, 322]}}]
    expect: [at 1s: [me.falls == 1, me.position.x == 40]]

  - name: it shoves the crate, which goes home when it is left alone
    inputs:
      - at 2: [{entity: me, edit: {position: [450, 306]}}, {set: {run: 1}}]
      - at 3s: [{entity: me, edit: {position: [40, 306]}}, {set: {run: 0}}]
    expect: [at 3s: first(crate).position.x == 560 - 16, at 14s: first(crate).position.x == 488]

  - inputs:
      - at 2: [{entity: me, edit: {position: [620, 226]}}, {set: {run: 1}}]
      - at 20: {set: {run: 0}}
    scenarios:
      - name: the Foothills lead into the Mine at the same height
        expect: [at 20: [me.zone == Mine, me.position.y == 226]]
      - name: the lever opens the gate that it names
        inputs: [at 30: {entity: me, edit: {position: [600, 322]}}]
        expect: [at 29: first(gate).solid, at 35: not first(gate).solid]
      - name: the ferry carries it over the spikes
        inputs: [at 30: {entity: me, edit: {position: [120, 226]}}]
        expect: [always 32..8s: me.position.x == first(ferry).position.x, sometime: me.position.x == 296]
      - name: down drops it through a plank
        inputs: [at 30: {entity: me, edit: {position: [430, 226]}}, at 40: {set: {climb: 1}}, at 42: {set: {climb: 0}}]
        expect: [at 39: me.position.y == 226, at 70: me.position.y == 288 - 14]
      - name: a ladder leads up into the Summit
        inputs: [at 30: [{entity: me, edit: {position: [584, 226]}}, {set: {climb: -1}}]]
        expect: [at 1s: "in_state(me, climbing)", at 4s: [me.zone == Summit, me.position.y == 306]]
