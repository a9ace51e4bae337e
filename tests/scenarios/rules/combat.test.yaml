# docs/combat.md: on_damage, labels, origins and spend.
- game:
    format: 2
    machines:
      halved: {on_damage: 'if label == "fire" { amount *= 0.5 }', states: {idle: {}}}
      padded:
        vars: {last: none}
        on_damage: amount -= 2; last = attacker
        states: {idle: {}}
      striker:
        states:
          ready:
            transitions:
              - {signal: hit, do: "damage(entity(2), signal.value, label: signal.label)"}
              - {signal: frame, do: "damage(entity(2), signal.value, by: entity(3))"}
    kinds:
      striker: {machines: [striker]}
      half_first: {machines: [halved, padded], health: 20}
      pad_first: {machines: [padded, halved], health: 20}
      graced: {machines: [padded], health: 20, grace: 1s, size: [8, 8]}
      thorn: {size: [8, 8], touch: {group: graced, damage: 2}}
      spike: {size: [8, 8], touch: {group: graced, damage: 5}}
  scenarios:
    - name: on_damage scripts run in the order of the kind's machines
      inputs: [at 1: {entity: 1, send: hit, value: 10, label: fire}]
      scenarios:
        - name: halved, then padded
          alone: [{kind: striker}, {kind: half_first}]
          expect: [at 1: entity(2).health == 17, 1 times: {signal: hurt, value: 3, label: fire}]
        - name: padded, then halved
          alone: [{kind: striker}, {kind: pad_first}]
          expect: [at 1: entity(2).health == 16, 1 times: {signal: landed, value: 4, label: fire}]

    - name: a blow that ends at 0 sends nothing
      alone: [{kind: striker}, {kind: half_first}]
      inputs: [at 1: {entity: 1, send: hit, value: 2}]
      expect: [at 2: [entity(2).health == 20, entity(2).last == entity(1)], never: {signal: hurt}]

    - name: a touch that ends at 0 starts no grace
      alone: [{kind: thorn}, {kind: graced}, {kind: spike}]
      expect: [at 1: entity(2).health == 17]

    - name: by credits another entity
      alone: [{kind: striker}, {kind: half_first}, {kind: striker}]
      inputs: [at 1: {entity: 1, send: frame, value: 5}]
      expect: [at 1: entity(2).last == entity(3), 1 times: {signal: landed, who: 3}]

    - name: died carries the label of its blow
      alone: [{kind: striker}, {kind: half_first}]
      inputs: [at 1: {entity: 1, send: hit, value: 99, label: fire}]
      expect: [at 1: {signal: died, label: fire}]

- name: on_damage has no actions
  game:
    format: 2
    machines: {m: {on_damage: despawn(), states: {s: {}}}}
    kinds: {k: {machines: [m], health: 1}}
  refused: on_damage

- name: health never stays above max_health, and a script may set its size
  game:
    format: 2
    machines: {m: {states: {s: {enter: "max_health = 4; size = vec(2, 6)"}}}}
    kinds: {k: {machines: [m], health: 10, size: [1, 1]}}
  alone: {kind: k}
  expect: [at 1: [entity(1).health == 4, "entity(1).size == vec(2, 6)"]]

- name: a kill is traced through a chain of spawns, though all of it is gone
  game:
    format: 2
    player: {kind: hero}
    machines:
      relay:
        params: {next: }
        states: {passing: {enter: "spawn(next, position); despawn()"}}
      blast: {states: {going_off: {enter: "strike(victim, position, 9, 1); despawn()"}}}
      witness:
        vars: {origin_was: none, player_was: 0}
        states:
          waiting:
            transitions:
              - {signal: hurt, do: origin_was = signal.origin; player_was = signal.player}
    kinds:
      hero: {machines: [relay], params: {next: grenade}}
      grenade: {machines: [relay], params: {next: blast}}
      blast: {machines: [blast]}
      victim: {machines: [witness], health: 5}
    entities: [{kind: victim}]
  inputs: [at 1: {join: ann, player: 3}]
  let: {v: entity(1)}
  expect:
    - at 1: [v.origin == v, first(grenade).origin == first(grenade).owner]
    - at 4: ["v.origin_was == was(first(grenade).owner, 1)", v.player_was == 3]

- name: two buyers cannot spend one coin, and the lower id gets it
  game:
    format: 2
    shared: {gold: 70}
    machines: {buyer: {states: {shopping: {enter: "spend(shared.gold, 50, paid, 8)"}}}}
    kinds: {buyer: {machines: [buyer]}}
  alone: {kind: buyer, count: 2}
  expect:
    - at 2: shared.gold == 20
    - 1 times: [{signal: paid}, {signal: paid, who: 1, value: 8}]
