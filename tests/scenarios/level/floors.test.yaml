- name: a drop lets go of one floor, and the next holds
  game:
    format: 2
    world:
      gravity: [0, 900]
      solids: [{min: [-50, 0], max: [50, 4], type: one_way}, {min: [-50, 6], max: [50, 10], type: one_way}]
    machines: {hero: {states: {standing: {tick: "if now == 5 { drop_through() }"}}}}
    kinds: {hero: {machines: [hero], size: [8, 8]}}
    entities: [{kind: hero, at: [0, -4]}]
  expect: [{at 4: first(hero).position.y == -4}, {at 5: first(hero).position.y == -3.75}, {at 1s: first(hero).position.y == 2}]

- name: a one-way floor is felt, but stops no line and nothing from the side
  game:
    format: 2
    world: {solids: [{min: [10, -2], max: [20, 2], type: one_way}]}
    kinds: {ball: {size: [8, 8]}}
    entities: [{kind: ball, velocity: [60, 0]}]
  expect: [{at 30: [first(ball).position.x == 30, "solid_at(vec(15, 0))", "clear_line(vec(15, -9), vec(15, 9))"]}]

- name: with y up, a floor holds from that side
  game:
    format: 2
    world: {gravity: [0, -900], solids: [{min: [-50, 0], max: [50, 4], type: one_way}]}
    kinds: {hero: {size: [8, 8]}}
    entities: [{kind: hero, at: [0, -10], velocity: [0, 300]}]
  expect: [{at 2s: first(hero).position.y == 8 and first(hero).grounded}]

- name: a box lands on a slope by the middle of its base, even beside the plateau
  game:
    format: 2
    world: {gravity: [0, 900], solids: [{min: [0, -20], max: [40, 0], type: rising}, {min: [40, -20], max: [80, 0]}]}
    kinds: {box: {size: [16, 16]}}
    entities: [{kind: box, at: [10, -60]}, {kind: box, at: [36, -60]}]
  expect: [{at 1s: ["entity(1).position == vec(10, -13)", "entity(2).position == vec(36, -26)"]}]

- name: a wall at the top of a slope stops a walker
  game:
    format: 2
    world:
      gravity: [0, 900]
      solids: [{min: [-50, 0], max: [90, 9]}, {min: [0, -20], max: [40, 0], type: rising}, {min: [40, -60], max: [80, 0]}]
    machines: {walk: {states: {walking: {tick: velocity.x = 180}}}}
    kinds: {hero: {machines: [walk], size: [16, 16]}}
    entities: [{kind: hero, at: [-20, -8]}]
  expect: [{at 1s: "first(hero).position == vec(32, -24)"}, {by 1s: {signal: bump, who: hero}}]

- name: a slope's back is a wall, and its floor stops what flies
  game:
    format: 2
    world: {gravity: [0, 900], solids: [{min: [0, -32], max: [32, 0], type: rising}]}
    kinds: {shot: {size: [4, 4], flying: true}}
    entities: [{kind: shot, at: [-20, -12], velocity: [600, 0]}, {kind: shot, at: [60, -12], velocity: [-600, 0]}]
  expect: [{at 9: [entity(1).position.x == 10, entity(2).position.x == 34, entity(1).velocity.x == 0]}]

- name: a slope needs two dimensions
  game: {format: 2, dimensions: 3, world: {solids: [{min: [0, 0, 0], max: [1, 1, 1], type: rising}]}}
  refused: two dimensions

- name: a solid's type needs format 2
  game: {world: {solids: [{min: [0, 0], max: [1, 1], type: one_way}]}}
  refused: "format: 2"

- name: each zone has its own regions, which hold their low edges
  game:
    format: 2
    machines:
      swim:
        vars: {here: false, edge: false, held: false, wanted: {name: water}}
        states: {asking: {tick: "here = in_region(water); edge = in_region(water, vec(10, 5)); held = in_region(wanted)"}}
    kinds: {fish: {machines: [swim]}}
    zones:
      pond: {bounds: {min: [0, 0], max: [50, 50]}, regions: {water: [{min: [0, 0], max: [10, 10]}]}, entities: [{kind: fish}]}
      yard: {bounds: {min: [0, 0], max: [50, 50]}, entities: [{kind: fish}]}
  expect: [{at 1: [entity(1).here, entity(1).held, not entity(1).edge, not entity(2).here]}]

- name: a misspelt region is refused
  game:
    format: 2
    world: {regions: {water: []}}
    machines: {swim: {vars: {wet: false}, states: {asking: {tick: wet = in_region(watr)}}}}
    kinds: {fish: {machines: [swim]}}
  refused: no region "watr"
