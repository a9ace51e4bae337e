- name: a fast player cannot jump a thin portal
  game:
    format: 2
    player: {kind: hero, zone: shaft, at: [20, 10], velocity: [0, 3000]}
    kinds: {hero: {size: [8, 8]}}
    zones:
      shaft: {bounds: {min: [0, 0], max: [40, 400]}, portals: [{min: [0, 80], max: [40, 80], to: cave, at: [20, 100]}]}
      cave: {bounds: {min: [0, 0], max: [40, 400]}}
  inputs: [{at 1: {join: ann}}]
  expect: [{at 1: first(hero).zone == shaft}, {at 2: [first(hero).zone == cave, first(hero).position.y == 130]}]

- name: one who comes out on a portal is not sent back
  game:
    format: 2
    player: {kind: hero, zone: west, at: [20, 10]}
    machines: {walk: {states: {walking: {tick: velocity.x = 60}}}}
    kinds: {hero: {machines: [walk], size: [8, 8]}}
    zones:
      west: {bounds: {min: [0, 0], max: [40, 20]}, portals: [{min: [32, 0], max: [40, 20], to: east, at: [4, 10]}]}
      east: {bounds: {min: [0, 0], max: [40, 20]}, portals: [{min: [0, 0], max: [8, 20], to: west, at: [36, 10]}]}
  inputs: [{at 1: {join: ann}}]
  # It touches at x = 28, which is 8 before the centre. At -4 it is past the bounds, and is put out.
  expect: [{at 8: [first(hero).zone == east, first(hero).position.x == 4]}, {always 8..40: first(hero).zone == east}]

- name: a fall into the neighbour below keeps its speed and its place
  game:
    format: 2
    player: {kind: hero, zone: top, at: [30, 10], velocity: [0, 180]}
    kinds: {hero: {size: [8, 8]}}
    zones:
      top: {bounds: {min: [0, 0], max: [40, 20]}, neighbours: [{zone: pit, offset: [10, 20]}]}
      pit: {bounds: {min: [0, 0], max: [40, 40]}, neighbours: [{zone: top, offset: [-10, -20]}]}
  inputs: [{at 1: {join: ann}}]
  expect:
    - at 2: [first(hero).zone == pit, "first(hero).position == vec(20, 4)"]
    - at 3: [first(hero).position.y == 7, first(hero).velocity.y == 180]
    - never ..9: {signal: bump}

- name: the edge is still a wall where the neighbour has one, or where there is no neighbour
  game:
    format: 2
    player: {kind: hero, zone: west, at: [30, 10]}
    machines: {walk: {states: {walking: {tick: "velocity = choose(ticks < 20, vec(60, 0), vec(0, -60))"}}}}
    kinds: {hero: {machines: [walk], size: [8, 8]}}
    zones:
      west: {bounds: {min: [0, 0], max: [40, 20]}, neighbours: [{zone: east, offset: [40, 0]}]}
      east: {bounds: {min: [0, 0], max: [40, 20]}, solids: [{min: [0, 0], max: [8, 20]}]}
  inputs: [{at 1: {join: ann}}]
  expect: [{at 40: [first(hero).zone == west, "first(hero).position == vec(36, 4)"]}]
