- name: a placement links to one that is written later, and to a list of them
  game:
    format: 2
    machines: {lever: {vars: {gate: none, lamps: {list: entity, max: 4}}, states: {idle: {}}}}
    kinds: {lever: {machines: [lever]}, gate: {}, lamp: {}}
    entities:
      - {kind: lever, links: {gate: east, lamps: [red, green]}}
      - {kind: gate}
      - {kind: gate, id: east}
      - {kind: lamp, id: green}
      - {kind: lamp, id: red}
  expect:
    - at 1: [entity(1).gate == entity(3), len(entity(1).lamps) == 2, "entity(1).lamps[0] == entity(5)", "entity(1).lamps[1] == entity(4)"]

- name: a link to a zone that has not started is set when it starts
  game:
    format: 2
    player: {kind: hero, zone: vault, at: [5, 5], links: {gate: inner}}
    machines: {holder: {vars: {gate: none}, states: {idle: {}}}}
    kinds: {hero: {machines: [holder]}, lever: {machines: [holder]}, gate: {}}
    entities: [{kind: lever, links: {gate: inner}}]
    zones: {vault: {bounds: {min: [0, 0], max: [9, 9]}, start: on_entry, entities: [{kind: gate, id: inner}]}}
  inputs: [{at 3: {join: ann}}]
  expect: [{at 2: first(lever).gate == none}, {at 3: [first(lever).gate == entity(3), first(hero).gate == entity(3)]}]

- name: a link to nothing is refused
  game:
    format: 2
    machines: {lever: {vars: {gate: none}, states: {idle: {}}}}
    kinds: {lever: {machines: [lever]}, gate: {}}
    entities: [{kind: lever, links: {gate: est}}, {kind: gate, id: east}]
  refused: no placement has the id "est"

- name: an id is for one entity
  game: {format: 2, kinds: {gate: {}}, entities: [{kind: gate, id: east, count: 2}]}
  refused: placement of one entity
