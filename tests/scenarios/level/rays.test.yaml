- name: a ray meets a slope's floor, with its normal
  game:
    format: 2
    world: {solids: [{min: [0, -30], max: [40, 0], type: rising}]}
  expect:
    - at 1: ["ray(vec(20, -50), vec(20, 10)).point == vec(20, -15)", "length(ray(vec(20, -50), vec(20, 10)).normal - vec(-0.6, -0.8)) < 0.0001"]

- name: a ray names a solid entity, and never hits its asker
  game:
    format: 2
    machines:
      laser:
        vars: {first: none, second: none, inside: [1, 1]}
        states:
          firing:
            tick: |
              first = ray(position, vec(99, 0)).entity
              second = ray(position, vec(99, 0), body).entity
              inside = ray(vec(50, 0), vec(99, 0)).normal
    kinds:
      laser: {machines: [laser], size: [8, 8], tags: [body]}
      foe: {size: [8, 8], tags: [body]}
      door: {size: [8, 8], solid: true}
    entities: [{kind: laser}, {kind: foe, at: [30, 0]}, {kind: door, at: [50, 0]}]
  expect: [{at 1: [entity(1).first == entity(3), entity(1).second == entity(2), "entity(1).inside == vec(0, 0)"]}]

- name: a line does not pass where two solids meet at a corner, but may graze one
  game:
    format: 2
    world: {solids: [{min: [0, 0], max: [10, 10]}, {min: [10, 10], max: [20, 20]}]}
  expect:
    - at 1: ["ray(vec(0, 20), vec(20, 0)).point == vec(10, 10)", "clear_line(vec(-5, 5), vec(5, -5))", "clear_line(vec(-5, 0), vec(30, 0))"]

- name: in format 1 it does
  game:
    world: {solids: [{min: [0, 0], max: [10, 10]}, {min: [10, 10], max: [20, 20]}]}
  expect: [{at 1: "clear_line(vec(0, 20), vec(20, 0))"}]

- name: a ray is read by its fields
  game:
    format: 2
    machines: {eye: {vars: {far: 0}, states: {looking: {tick: "let hit = ray(position, vec(9, 0)); far = hit + 1"}}}}
    kinds: {eye: {machines: [eye]}}
  refused: .found

- name: a ray passes the members that fail its condition
  game:
    format: 2
    machines:
      side: {vars: {team: 0}, states: {idle: {}}}
      laser:
        vars: {victim: none, spot: [0, 0]}
        states: {firing: {tick: "let hit = ray(position, vec(99, 0), foe where other.team == 2); victim = hit.entity; spot = hit.point"}}
    kinds: {laser: {machines: [laser]}, foe: {machines: [side], size: [8, 8]}}
    entities:
      - {kind: laser}
      - {kind: foe, at: [20, 0], vars: {team: 1}}
      - {kind: foe, at: [90, 0], vars: {team: 2}}
      - {kind: foe, at: [60, 3], vars: {team: 2}}
      - {kind: foe, at: [40, 9], vars: {team: 2}}
  expect: [{at 1: [first(laser).victim == entity(4), "first(laser).spot == vec(56, 0)"]}]

- name: a ray with a condition reaches across the whole range of numbers
  game:
    format: 2
    machines:
      laser:
        vars: {along: none, across: none}
        states:
          firing:
            tick: |
              along = ray(vec(-2000000000, 0), vec(2000000000, 0), foe where true).entity
              across = ray(vec(-2000000000, -2000000000), vec(2000000000, 2000000000), foe where true).entity
    kinds: {laser: {machines: [laser]}, foe: {size: [8, 8]}}
    entities:
      - {kind: laser}
      - {kind: foe, at: [1999999990, 0]}
      - {kind: foe, at: [1999999990, 1999999990]}
  expect: [{at 1: [first(laser).along == entity(2), first(laser).across == entity(3)]}]
