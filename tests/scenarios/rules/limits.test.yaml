game:
  kinds:
    actor: {machines: [act]}
    stone: {size: [2, 2]}
alone: {kind: actor}
run: 10
scenarios:
  - name: a world may hold exactly its limit of entities, and the next names the state to blame
    with:
      limits: {entities: 4}
      machines:
        act:
          states:
            breeding: {tick: "spawn(stone, position)"}
    expect:
      - at 3: count(stone) == 3
      - at 4: [{stop: entities}, {stop: breeding}]

  - name: removals make room for the spawns of the same tick
    with:
      limits: {entities: 1}
      machines:
        act:
          states:
            only: {enter: "despawn(); spawn(actor, position)"}
    expect:
      - at 10: first(actor) == entity(11)

  - name: too many effects stop the world, naming the state that caused most
    with:
      limits: {effects: 100}
      machines:
        act:
          states:
            murmuring: {tick: "push(self, vec(0, 0))"}
        loud:
          states:
            shouting:
              tick: for i in 0..now * 40 { push(self, vec(0, 0)) }
      kinds:
        crier: {machines: [act, loud]}
    alone: {kind: crier}
    expect:
      - at 3: [{stop: effects}, {stop: shouting}]

  - name: each signal of a broadcast counts as an effect
    with:
      limits: {effects: 100}
      machines:
        act:
          states:
            only:
              tick: broadcast(actor, ping)
              transitions: [{signal: ping, do: velocity.x = 0}]
    alone: {kind: actor, count: 12}
    expect:
      - at 1: {stop: effects}

  - name: each touch counts as an effect
    with:
      limits: {effects: 100}
      machines: {act: {states: {only: {}}}}
      kinds:
        burr: {size: [2, 2], touch: {group: stone}}
    alone: [{kind: burr, count: 11}, {kind: stone, count: 11}]
    expect:
      - at 1: {stop: effects}

  - name: the passes of all loops in a tick are counted together
    with:
      limits: {loops: 600}
      machines:
        act:
          vars: {total: 0}
          states:
            spinning:
              tick: for i in 0..now * 100 { total += 1 }
    alone: {kind: actor, count: 2}
    expect:
      - at 3: entity(1).total == 600
      - at 4: [{stop: loops}, {stop: spinning}]

  - name: an invariant is checked from tick 1, and stops the world after the tick that breaks it
    with:
      machines:
        act:
          vars: {steps: 0}
          states:
            only: {tick: steps += 1}
      invariants:
        steps_stay_few: all(e in actor, e.steps > 0 and e.steps < 4)
    expect:
      - at 4: [{stop: steps_stay_few}, entity(1).steps == 4]
