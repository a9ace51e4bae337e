- name: a bump from a solid entity names it, and one from the level names nobody
  game:
    format: 2
    world: {solids: [{min: [-40, -20], max: [-30, 20]}]}
    machines:
      feel: {vars: {by: none, bumps: 0}, states: {moving: {transitions: [{signal: bump, do: by = signal.sender; bumps += 1}]}}}
    kinds: {ball: {machines: [feel], size: [4, 4]}, gate: {size: [10, 40], solid: true}}
    entities: [{kind: gate, at: [35, 0]}, {kind: ball, velocity: [600, 0]}, {kind: ball, velocity: [-600, 0]}]
  expect:
    - at 5:
        - entity(2).position.x == 28 and entity(2).by == entity(1)
        - entity(3).position.x == -28 and entity(3).by == none and entity(3).bumps == 1

- name: others see a gate open only from the next tick, but motion knows at once
  game:
    format: 2
    machines:
      gate: {states: {waiting: {tick: "if now == 3 { solid = false }"}}}
      watch: {vars: {sees: false}, states: {looking: {tick: "velocity.x = 60; sees = clear_line(position, vec(50, 0))"}}}
    kinds: {gate: {machines: [gate], size: [10, 40], solid: true}, guard: {machines: [watch], size: [4, 4]}}
    entities: [{kind: gate, at: [7, 0]}, {kind: guard}]
  expect:
    - at 2: first(guard).position.x == 0
    - at 3: first(guard).position.x == 1 and not first(guard).sees
    - at 4: first(guard).sees

- name: a solid entity is not in its own way
  game:
    format: 2
    world: {solids: [{min: [50, -20], max: [60, 20]}]}
    machines:
      probe:
        vars: {inside: true, room: 0, hit: 0}
        states: {looking: {tick: "inside = solid_at(position); room = clearance(vec(1, 0)); hit = ray(position, vec(99, 0)).point.x"}}
    kinds: {crate: {machines: [probe], size: [20, 20], solid: true}}
    entities: [{kind: crate}]
  expect: [{at 1: [not first(crate).inside, first(crate).room == 40, first(crate).hit == 50, "solid_at(vec(0, 0))"]}]

- name: a hero on a crate on a lift goes with both, whatever their ids
  game:
    format: 2
    world: {gravity: [0, 900]}
    kinds: {lift: {size: [64, 8], solid: true, flying: true}, crate: {size: [16, 16], solid: true}, hero: {size: [8, 8]}}
    entities: [{kind: hero, at: [2, -24]}, {kind: crate, at: [0, -12]}, {kind: lift, velocity: [120, -180]}]
  expect:
    - at 10: ["first(lift).position == vec(20, -30)", "first(crate).position == vec(20, -42)", "first(hero).position == vec(22, -54)"]
    - always 1..10: first(hero).grounded and first(crate).grounded

- name: a box across two lifts is carried once
  game:
    format: 2
    world: {gravity: [0, 900]}
    kinds: {lift: {size: [20, 8], solid: true, flying: true}, hero: {size: [16, 8]}}
    entities: [{kind: lift, at: [11, 0], velocity: [60, 0]}, {kind: lift, at: [-11, 0], velocity: [60, 0]}, {kind: hero, at: [0, -8]}]
  expect: [{at 10: first(hero).position.x == 10}]

- name: a wall scrapes a rider off and does not crush it
  game:
    format: 2
    world: {gravity: [0, 900], solids: [{min: [10, -40], max: [20, -4]}]}
    kinds: {lift: {size: [64, 8], solid: true, flying: true}, hero: {size: [8, 8]}}
    entities: [{kind: lift, velocity: [60, 0]}, {kind: hero, at: [0, -8]}]
  expect: [{at 20: first(hero).position.x == 6 and first(lift).position.x == 20}, {never: {signal: crushed}}]

- name: a lift crushes its rider against a ceiling, and stops flush
  game:
    format: 2
    world: {gravity: [0, 900], solids: [{min: [-50, -40], max: [50, -22]}]}
    machines:
      victim:
        vars: {by: none, way: [0, 0], times: 0}
        states: {standing: {transitions: [{signal: crushed, do: by = signal.sender; way = signal.vector; times += 1}]}}
    kinds: {lift: {size: [64, 8], solid: true, flying: true}, hero: {machines: [victim], size: [8, 8]}}
    entities: [{kind: lift, velocity: [0, -240]}, {kind: hero, at: [0, -8]}]
  expect:
    - at 3: first(lift).position.y == -10 and first(lift).velocity.y == 0 and first(hero).times == 0
    - at 9: [first(hero).by == first(lift), "first(hero).way == vec(0, -1)", first(hero).times == 1]

- name: a solid is stopped by another, and does not push it
  game:
    format: 2
    kinds: {block: {size: [10, 10], solid: true}}
    entities: [{kind: block, velocity: [180, 0]}, {kind: block, at: [20, 0]}]
  expect: [{at 9: entity(1).position.x == 10 and entity(2).position.x == 20}]

- name: without gravity nothing rides
  game:
    format: 2
    kinds: {block: {size: [40, 10], solid: true}, hero: {size: [10, 10]}}
    entities: [{kind: block, velocity: [60, 0]}, {kind: hero, at: [0, -10]}]
  expect: [{at 9: first(hero).position.x == 0}]

- name: a door that shuts on a hero puts it out by the nearest way, and stays where it is
  game:
    format: 2
    world: {solids: [{min: [-5, 18], max: [5, 40]}]}
    machines: {door: {states: {waiting: {tick: "if now == 2 { solid = true }"}}}}
    kinds: {door: {machines: [door], size: [10, 40], solid: false}, hero: {size: [8, 8]}}
    entities: [{kind: door}, {kind: hero, at: [2, 0]}]
  expect:
    - at 1: first(hero).position.x == 2
    - at 2: ["first(hero).position == vec(9, 0)", "first(door).position == vec(0, 0)"]

- name: a box in the very middle of a solid is put out upward
  game:
    format: 2
    world: {solids: [{min: [-10, -10], max: [10, 10]}]}
    kinds: {box: {size: [4, 4]}}
    entities: [{kind: box}]
  expect: [{at 1: "first(box).position == vec(0, -12)"}]

- name: a rising one-way lift picks up a box above it, and passes one beside it
  game:
    format: 2
    kinds: {lift: {size: [40, 4], solid: one_way}, box: {size: [8, 8]}}
    entities: [{kind: lift, velocity: [60, -60]}, {kind: box, at: [0, -10]}, {kind: box, at: [26, 0]}]
  expect: [{at 10: ["entity(2).position == vec(0, -16)", "entity(3).position == vec(26, 0)"]}]

- name: riders count toward the limit on effects
  game:
    format: 2
    limits: {effects: 20}
    world: {gravity: [0, 900]}
    kinds: {lift: {size: [64, 8], solid: true, flying: true}, mouse: {size: [2, 2]}}
    entities: [{kind: lift, velocity: [60, 0]}, {kind: mouse, at: [0, -5], count: 30}]
  expect: [{at 1: {stop: effects}}]

- name: a door feels who ends flush with it, but not who only passes its corner
  game:
    format: 2
    machines: {door: {vars: {felt: none}, states: {shut: {transitions: [{signal: touched, do: felt = signal.sender}]}}}}
    kinds: {door: {machines: [door], size: [10, 10], solid: true, touch: {group: hero}}, hero: {size: [10, 10]}}
    entities: [{kind: door}, {kind: hero, at: [-14, 0], velocity: [120, 0]}, {kind: hero, at: [10, 10]}]
  expect: [{at 2: first(door).felt == none}, {at 3: first(door).felt == entity(2)}]

- name: a shot that a crate stops hits it
  game:
    format: 2
    kinds:
      crate: {size: [10, 10], solid: true, health: 5}
      shot: {size: [2, 2], touch: {group: crate, damage: 2, once: true}}
    entities: [{kind: crate}, {kind: shot, at: [-20, 0], velocity: [600, 0]}]
  expect: [{at 9: first(crate).health == 3 and count(shot) == 0}]
