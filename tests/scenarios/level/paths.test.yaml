- name: a way goes by the corners of the wall, grown by the asker
  game: &maze
    format: 2
    world: {bounds: {min: [-100, -100], max: [200, 50]}, solids: [{min: [35, -35], max: [45, 50]}, {min: [150, -100], max: [160, 50]}]}
    machines:
      ask:
        vars: {goal: [0, 0], way: [0, 0], far: 0}
        states: {asking: {tick: way = path_toward(goal); far = path_distance(goal)}}
    kinds: {scout: {machines: [ask], size: [10, 10]}}
    entities:
      - {kind: scout, vars: {goal: [80, 0]}}
      - {kind: scout, vars: {goal: [38, 0]}}
      - {kind: scout, vars: {goal: [180, 0]}}
  expect: [{at 1: [entity(1).far == 50 + 20 + 50, "entity(1).way == unit(vec(30, -40))"]}]

- name: a goal in a wall is the nearest place that fits
  game: *maze
  expect: [{at 1: [entity(2).far == 30, "entity(2).way == vec(1, 0)"]}]

- name: with no way there is no direction, and the largest distance
  game: *maze
  expect: [{at 1: [entity(3).far == 2147483647, "entity(3).way == vec(0, 0)"]}]

- name: a body gets through a gap of exactly its own width
  game:
    format: 2
    world: {bounds: {min: [0, 0], max: [200, 100]}, solids: [{min: [90, 0], max: [110, 40]}, {min: [90, 56], max: [110, 100]}]}
    machines: {chase: {states: {chasing: {tick: "velocity = path_toward(vec(180, 20)) * 170"}}}}
    kinds: {rat: {machines: [chase], size: [16, 16]}}
    entities: [{kind: rat, at: [82, 90]}]
  expect: [{by 1s: "length(first(rat).position - vec(180, 20)) < 3"}]

- name: a solid that moves is no obstacle until it stops
  game:
    format: 2
    machines:
      ask: {vars: {far: 0}, states: {asking: {tick: "far = path_distance(vec(80, 0))"}}}
      halt: {states: {sliding: {tick: "if now == 2 { velocity.y = 0 }"}}}
    kinds: {scout: {machines: [ask], size: [10, 10]}, block: {machines: [halt], size: [10, 70], solid: true}}
    entities: [{kind: scout}, {kind: block, at: [40, -1], velocity: [0, 60]}]
  expect: [{at 2: first(scout).far == 80}, {at 3: first(scout).far == 120}]

- name: in three dimensions a way lies on the floor, and passes under what is overhead
  game:
    format: 2
    dimensions: 3
    world:
      gravity: [0, -10, 0]
      solids: [{min: [-99, -9, -99], max: [99, 0, 99]}, {min: [35, 0, -35], max: [45, 4, 60]}, {min: [0, 2, -99], max: [20, 3, 99]}]
    machines: {ask: {vars: {way: [0, 0, 0], far: 0}, states: {asking: {tick: "way = path_toward(vec(80, 50, 0)); far = path_distance(vec(80, 50, 0))"}}}}
    kinds: {scout: {machines: [ask], size: [10, 2, 10]}}
    entities: [{kind: scout, at: [0, 1, 0]}]
  expect: [{at 1: [first(scout).far == 120, "first(scout).way == unit(vec(30, 0, -40))"]}]

# One solid has 4 corners and 8 legs, so its map counts 4096 + 64 * 9 = 4672, and a search 9 more.
- name: askers who share a goal share its cost
  game:
    format: 2
    limits: {paths: 4681}
    world: {solids: [{min: [35, -35], max: [45, 35]}]}
    machines: {chase: {states: {chasing: {tick: "velocity = path_toward(vec(80, 0))"}}}}
    kinds: {rat: {machines: [chase], size: [10, 10]}}
    entities: [{kind: rat, count: 50, spread: [9, 9]}]
  expect: [{at 3: count(rat) == 50}]

- name: one less passes the limit
  game:
    format: 2
    limits: {paths: 4680}
    world: {solids: [{min: [35, -35], max: [45, 35]}]}
    machines: {chase: {states: {chasing: {tick: "velocity = path_toward(vec(80, 0))"}}}}
    kinds: {rat: {machines: [chase], size: [10, 10]}}
    entities: [{kind: rat}]
  expect: [{at 1: {stop: paths}}]
