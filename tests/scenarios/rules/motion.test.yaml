# At one tick a second, a velocity is the move of one tick.
game:
  tick_rate: 1
  machines:
    thrust:
      vars: {force: [0, 0]}
      states:
        only: {tick: accelerate(force / 2); accelerate(force / 2)}
    feel:
      vars: {bumps: 0, normal: [0, 0]}
      states:
        only:
          transitions: [{signal: bump, do: bumps += 1; normal = signal.vector}]
  kinds:
    mote: {machines: [thrust]}
    car: {machines: [thrust], max_speed: 10}
    box: {machines: [thrust, feel], size: [2, 2]}
    bird: {machines: [thrust], size: [2, 2], flying: true}
    leaf: {drag: 0.5}
    diver: {max_fall: 5}
let: {one: entity(1), two: entity(2)}
scenarios:
  - name: forces are divided by the tick rate, and the new velocity moves the body
    with: {tick_rate: 4, world: {gravity: [0, 32]}}
    alone: {kind: mote, vars: {force: [16, 0]}}
    expect:
      - at 3: one.velocity == vec(12, 24) and one.position == vec(6, 12)

  - name: drag acts after gravity
    with: {world: {gravity: [0, 8]}}
    alone: {kind: leaf, velocity: [16, 0]}
    expect:
      - at 2: one.velocity == vec(4, 6) and one.position == vec(12, 10)

  - name: mirrored motion truncates alike
    with: {tick_rate: 60}
    alone: [{kind: leaf, velocity: [7.3, 0]}, {kind: leaf, velocity: [-7.3, 0]}]
    expect:
      - always 1..60: one.position.x > 0 and one.position == -two.position

  - name: max_speed holds back acceleration
    alone: {kind: car, vars: {force: [4, 0]}}
    expect:
      - at 2: one.velocity.x == 8
      - at 3, 4: one.velocity.x == 10

  - name: above max_speed a body may brake but not gain
    alone:
      - {kind: car, velocity: [30, 0], vars: {force: [4, 0]}}
      - {kind: car, velocity: [30, 0], vars: {force: [-4, 0]}}
    expect:
      - at 2: one.velocity.x == 30 and two.velocity.x == 22

  - name: max_speed does not hold back a fall, and max_fall does
    with: {world: {gravity: [0, 4]}}
    alone: [{kind: car}, {kind: diver, velocity: [9, 0]}, {kind: diver, velocity: [0, 20]}]
    expect:
      - at 5: [one.velocity.y == 20, two.velocity.x == 9, two.velocity.y == 5]
      - at 5: entity(3).velocity.y == 20 # Gravity did not take it there.

  - name: a position saturates
    alone: {kind: mote, at: [2147483640, 0], velocity: [100, 0]}
    expect:
      - at 2: one.position.x == 2147483647

  - name: on a floor
    with: {world: {gravity: [0, 2], solids: [{min: [-50, 7], max: [50, 8]}]}}
    scenarios:
      - name: a box that arrives exactly flush is stopped only by its next move, and bumps once
        alone: {kind: box}
        expect:
          - at 2: one.position.y == 6 and one.velocity.y == 4
          - first at 3: one.grounded
          - first at 4: one.bumps == 1
          - at 9: one.bumps == 1 and one.normal == vec(0, -1) and one.velocity.y == 0
      - name: an entity without size falls through
        alone: {kind: mote}
        expect: [{at 3: one.position.y == 12 and not one.grounded}]
      - name: a flier has no weight and is never grounded
        alone: [{kind: bird}, {kind: bird, vars: {force: [0, 10]}}]
        expect:
          - always 1..3: one.position.y == 0 and two.position.y == 6 and not two.grounded
      - name: a ceiling does not ground
        alone: {kind: box, at: [0, 12], velocity: [0, -20]}
        expect:
          - at 1: one.position.y == 9 and not one.grounded
          - at 2: one.normal == vec(0, 1)
      - name: a box that only shares the floor's edge falls past it
        alone: [{kind: box, at: [51, 0]}, {kind: box, at: [50.99998, 0]}]
        expect: [{at 3: one.position.y == 12 and two.position.y == 6}]
      - name: a solid that a box already overlaps does not stop it
        alone: {kind: box, at: [0, 6.5]}
        expect: [{at 2: one.position.y == 12.5 and one.bumps == 0}]
      - name: walking off the end is not grounded from the next tick
        alone: {kind: box, at: [45, 6], velocity: [4, 0]}
        run: 4
        expect: [{"only at 1, 2": one.grounded}]
      - name: assigning a position ignores solids, and a script can take off
        with:
          machines:
            blink:
              states:
                only: {enter: position.y = 20; flying = true}
          kinds:
            wizard: {machines: [blink], size: [2, 2]}
        alone: {kind: wizard}
        expect: [{at 2: one.position.y == 20}]

  - name: a box moves along y before x
    with: {world: {solids: [{min: [5, -5], max: [6, 5]}]}}
    alone: [{kind: box, velocity: [10, 10]}, {kind: box, at: [0, -10], velocity: [10, 10]}]
    expect:
      - at 1: one.position == vec(10, 10) and two.position == vec(4, 0)

  - name: the fastest box stops at the first of two thin walls
    with:
      world:
        solids: [{min: [-900, -5], max: [-899, 5]}, {min: [-100.00002, -5], max: [-100, 5]}]
    alone: {kind: box, velocity: [-2147483647, 0]}
    expect:
      - at 1: one.position.x == -99 and one.velocity.x == 0
      - at 2: one.normal == vec(1, 0)

  - name: a flush box is stopped by a velocity too small to move it
    with: {tick_rate: 60, world: {solids: [{min: [1, -5], max: [2, 5]}]}}
    alone: {kind: box, velocity: [0.00002, 0]}
    expect:
      - at 2: one.velocity.x == 0 and one.bumps == 1

  - name: a corner bumps on y and then on x, and bounds are walls
    with: {world: {bounds: {min: [-10, -10], max: [10, 10]}}}
    alone: {kind: box, vars: {force: [50, 50]}}
    expect:
      - at 5: one.position == vec(9, 9) and one.bumps == 2 and one.normal == vec(-1, 0)

  - name: half a size is truncated
    with:
      world: {solids: [{min: [10, -5], max: [11, 5]}]}
      kinds:
        odd: {size: [2.00002, 2]}
    alone: {kind: odd, velocity: [50, 0]}
    expect:
      - at 1: one.position.x == 9

  - name: in three dimensions z moves last, and gravity may point up the axis
    game:
      tick_rate: 1
      dimensions: 3
      world:
        gravity: [0, -5, 0]
        solids: [{min: [-50, -2, -50], max: [50, -1, 50]}, {min: [8, -1, 5], max: [12, 9, 6]}]
      kinds:
        box: {size: [2, 2, 2]}
    alone: {kind: box, velocity: [10, 0, 10]}
    expect:
      - at 1: one.position == vec(10, 0, 4) and one.velocity == vec(10, 0, 0) and one.grounded

  - name: scripts can ask about solids
    with:
      world:
        bounds: {min: [-30, -40], max: [30, 40]}
        solids: [{min: [10, -5], max: [12, 5]}]
      machines:
        survey:
          vars: {edges: false, lines: false, gaps: [0, 0], corner: [0, 0]}
          states:
            only:
              tick: |
                edges = solid_at(vec(10, -5)) and not solid_at(vec(12, 0))
                lines = clear_line(vec(0, 5), vec(20, 5)) and not clear_line(position, vec(20, 0))
                gaps = vec(clearance(vec(3, 1)), clearance(vec(0, -1)))
                corner = vec(bounds.min.x, bounds.max.y)
      kinds:
        surveyor: {machines: [survey], size: [2, 2]}
    alone: {kind: surveyor}
    expect:
      - at 1: [one.edges, one.lines, one.gaps.x == 9, one.gaps.y == 39, one.corner.x == -30, one.corner.y == 40]
