game:
  machines:
    act:
      states:
        only:
          transitions:
            - {signal: vanish, do: despawn()}
            - {signal: breed, do: "spawn(egg, position)"}
            - {signal: smite, do: "strike(imp, position, 1000, 1)"}
            - {signal: restart, do: reset(pit)}
  kinds:
    imp: {machines: [act], health: 1}
    egg: {}
    judge: {machines: [act]}
  entities: [{kind: judge}]
scenarios:
  - name: tick 0 has the entities in written order, then the zones in name order
    with:
      zones:
        pit: {waves: [{entities: [{kind: imp, at: [3, 0]}]}]}
        Vault: {waves: [{entities: [{kind: imp, at: [2, 0]}]}]}
    expect:
      - at 0: entity(1).kind == judge and entity(2).position.x == 2 and entity(3).zone == pit

  - name: a wave waits its delay from the end of the one before
    with:
      zones:
        pit:
          waves:
            - {delay: 2t, entities: [{kind: imp}, {kind: imp}]}
            - {delay: 2.5t, entities: [{kind: imp}]}
    inputs:
      - at 4: {entity: 2, send: vanish}
      - at 6: {entity: 3, send: vanish}
    run: 10
    expect:
      - only at 2..5, 9, 10: count(imp) > 0
      - first at 6: cleared(pit) == 1

  - name: a wave does not count what it spawns, and the next appears after that tick's spawns
    with:
      zones:
        pit: {waves: [{entities: [{kind: imp}]}, {entities: [{kind: imp}]}]}
    inputs:
      - at 3: [{entity: 2, send: breed}, {entity: 2, send: vanish}]
    expect:
      - at 3: cleared(pit) == 1 and entity(3).kind == egg and entity(4).kind == imp

  - name: an empty wave is destroyed as it appears
    with:
      zones:
        pit: {waves: [{entities: []}, {delay: 3t, entities: []}, {entities: [{kind: imp}]}]}
    expect:
      - at 0, 2: cleared(pit) == 1
      - at 3: cleared(pit) == 2 and count(imp) == 1

  - name: three killing blows on the last enemy make one death and one advance
    with:
      entities: [{kind: judge}, {kind: judge}]
      zones:
        pit:
          waves: [{entities: [{kind: imp}]}, {entities: [{kind: imp}]}, {entities: [{kind: imp}]}]
    inputs:
      - at 2: [{entity: 1, send: smite}, {entity: 2, send: smite}, {entity: 3, send: smite}]
    run: 6
    expect:
      - 1 times: [{signal: died}, {signal: landed}]
      - at 2: cleared(pit) == 0 # Dead, but not yet removed.
      - always 3..: cleared(pit) == 1 and count(imp) == 1

  - name: a repeating zone counts rounds, and its placements grow
    with:
      zones:
        pit:
          repeat: true
          waves: [{delay: 1t, entities: [{kind: imp, count: 2, growth: 1.5}]}]
    inputs:
      - at 2, 5: {entity: 1, send: smite}
    expect:
      - at 1: count(imp) == 2 and round(pit) == 0
      - at 4: count(imp) == 3 and round(pit) == 1
      - at 7: count(imp) == 5 and round(pit) == 2 and cleared(pit) == 2

  - name: a repeating zone of empty waves is refused
    with:
      zones:
        pit: {repeat: true, waves: [{entities: []}]}
    refused: never end

  - name: spread scatters copies within its reach
    with:
      zones:
        pit: {entities: [{kind: imp, at: [100, 7], count: 50, spread: [10, 0]}]}
    expect:
      - at 0:
          - all(e in imp, abs(e.position.x - 100) <= 10 and e.position.y == 7)
          - any(e in imp, e.position.x < 95) and any(e in imp, e.position.x > 105)

  - name: a reset removes what is in a zone and starts it again
    with:
      zones:
        pit:
          waves: [{entities: [{kind: imp}]}, {entities: [{kind: imp, at: [9, 0]}]}]
    inputs:
      - at 1: {entity: 2, send: vanish}
      - at 2: {entity: 3, send: breed}
      - at 4: {entity: 1, send: restart}
    expect:
      - at 3: first(imp).position.x == 9 and first(egg).zone == pit
      - at 4: count(imp) == 1 and first(imp).position.x == 0 and count(egg) == 0
