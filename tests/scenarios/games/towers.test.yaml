game: towers
inputs: [at 1: {join: ann}]
let: {here: "vec(-200, -130)", built: first(tower)}
scenarios:
  - name: a click on a plot buys a tower from the shared gold
    inputs: [at 10: {signal: build, label: cannon, vector: "here + vec(20, 20)"}]
    expect:
      - at 9: shared.gold == 160
      - at 20: [shared.gold == 80, built.kind == cannon, built.position == here, count(plot) == 10]

  - name: a click beside every plot costs nothing, and says so
    inputs: [at 10: {signal: build, label: archer, vector: "here + vec(0, 37)"}]
    expect: [1 times: {event: missed}, at 20: [shared.gold == 160, count(tower) == 0]]

  - name: two builders cannot spend the same gold
    set: {starting_gold: 90}
    inputs:
      - at 2: {player: 2, join: bo}
      - at 10:
          - {signal: build, label: archer, vector: here}
          - {player: 2, signal: build, label: archer, vector: [-80, -140]}
    expect: [1 times: {event: too_dear}, at 20: [shared.gold == 40, count(tower) == 1]]

  - name: two clicks on one plot pay once
    inputs:
      - at 2: {player: 2, join: bo}
      - at 10: [{signal: build, label: archer, vector: here}, {player: 2, signal: build, label: frost, vector: here}]
    expect: [at 20: [shared.gold == 110, count(archer) == 1, count(tower) == 1]]

  - name: an upgrade keeps the targeting, and selling gives back half of all that was paid
    inputs:
      - at 10: {signal: build, label: archer, vector: here}
      - at 20: {signal: target, label: strongest, vector: here}
      - at 30: {signal: upgrade, vector: here}
      - at 40: {signal: upgrade, vector: here}   # A viper has none.
      - at 50: {signal: sell, vector: here}
    expect:
      - at 49: [built.kind == viper, built.targeting == strongest, shared.gold == 160 - 50 - 70]
      - at 60: [count(plot) == 11, shared.gold == 40 + 60]

  - name: the first wave is the first row of the CSV file, and with no towers each creep takes a life
    expect:
      - first at 8s+1: count(creep) == 8
      - at 50s: shared.lives == 10 - 8
      - 8 times in ..50s: {event: breach}

  - name: the ogre's breach loses the match, though it ends the last wave
    inputs:
      - every 1s: {entity: first(creep where other.kind != ogre), edit: {health: 0}, when: count(creep) > count(ogre)}
      - every 1: {entity: first(creep where other.walked > 0 and other.kind != ogre), edit: {health: 0},
                  when: count(creep where other.walked > 0 and other.kind != ogre) > 0}
    run: 5m
    until: outcome != none
    expect: [at end: [outcome == lost, cleared(valley) >= 7]]

  - with:
      machines: {dummy: {vars: {walked: 0}, states: {standing: {}}}}
      kinds: {dummy: {machines: [dummy], tags: [creep], health: 20}, big_dummy: {extends: dummy, health: 50}}
    let: {prey: first(arrow).prey}
    scenarios:
      - name: foremost is whoever has walked furthest
        alone: &targets
          - {kind: archer, zone: valley}
          - {kind: dummy, zone: valley, at: [120, 0], vars: {walked: 9}}
          - {kind: big_dummy, zone: valley, at: [0, 110], vars: {walked: 2}}
          - {kind: dummy, zone: valley, at: [-100, 0], vars: {walked: 1}}
          - {kind: big_dummy, zone: valley, at: [0, -131], vars: {walked: 99}}   # Out of reach.
        expect: [at 5: prey == entity(2), at 25: entity(2).health == 17]
      - name: strongest is whoever has most health
        alone: *targets
        inputs: [at 1: {entity: 1, send: retarget, label: strongest}]
        expect: [at 5: prey == entity(3)]
      - name: closest is whoever is nearest
        alone: *targets
        inputs: [at 1: {entity: 1, send: retarget, label: closest}]
        expect: [at 5: prey == entity(4)]
