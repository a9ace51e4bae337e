- name: a pair's overlap halves on each tick, and their velocities stay
  game:
    format: 2
    kinds: {mob: {size: [20, 20], apart: mob}}
    entities: [{kind: mob}, {kind: mob, at: [16, 0]}]
  expect: [{at 1: [entity(1).position.x == -1, entity(2).position.x == 17, entity(1).velocity.x == 0]}]

- name: the lighter goes further, and one without `apart` does not go at all
  game:
    format: 2
    kinds:
      rat: {size: [20, 20], apart: beast, tags: [beast]}
      bear: {size: [20, 20], apart: beast, tags: [beast], mass: 3}
      stump: {size: [20, 20], tags: [beast]}
    entities: [{kind: rat}, {kind: bear, at: [16, 0]}, {kind: rat, at: [0, 100]}, {kind: stump, at: [16, 100]}]
  expect:
    - at 1: [entity(1).position.x == -1.5, entity(2).position.x == 16.5, entity(3).position.x == -1, entity(4).position.x == 16]

- name: nobody is moved into a wall
  game:
    format: 2
    world: {solids: [{min: [-30, -30], max: [-10.25, 30]}]}
    kinds: {mob: {size: [20, 20], apart: mob}}
    entities: [{kind: mob}, {kind: mob, at: [16, 0]}]
  expect: [{always 1..30: entity(1).position.x == -0.25}, {never: {signal: bump}}]

- name: in three dimensions bodies part on the floor, unless one is above the other
  game:
    format: 2
    dimensions: 3
    kinds: {mob: {size: [20, 10, 20], apart: mob}}
    entities: [{kind: mob}, {kind: mob, at: [0, 4, 16]}, {kind: mob, at: [0, 14, 1]}]
  expect: [{at 1: ["entity(1).position == vec(0, 0, -1)", "entity(2).position == vec(0, 4, 17)", "entity(3).position == vec(0, 14, 1)"]}]

- name: a body yields only to those who pass its condition
  game:
    format: 2
    machines: {side: {vars: {team: 0}, states: {idle: {}}}}
    kinds: {mob: {machines: [side], size: [20, 20], apart: mob where other.team == team}}
    entities: [{kind: mob}, {kind: mob, at: [16, 0]}, {kind: mob, at: [-16, 0], vars: {team: 1}}]
  expect: [{at 1: [entity(1).position.x == -1, entity(3).position.x == -16]}]
