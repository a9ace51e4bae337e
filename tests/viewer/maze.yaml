# A scout looks along two lines, and asks the way round a wall to a flag. It never moves.
format: 2
world:
  bounds: {min: [-200, -200], max: [200, 200]}
  solids: [{min: [-10, -50], max: [10, 200]}]
machines:
  scouting:
    vars: {sees: false, steps: 0}
    states:
      looking:
        tick: |
          sees = ray(position, vec(100, 0)).found
          sees = ray(position, vec(-100, 150)).found
          steps = path_distance(vec(100, 0))
kinds:
  scout: {machines: [scouting], size: [20, 20]}
  flag: {}
entities:
  - {kind: scout, at: [-100, 0]}
  - {kind: flag, at: [100, 0]}
