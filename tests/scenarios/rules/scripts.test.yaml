game:
  kinds:
    actor: {machines: [act]}
    stone: {tags: [thing]}
    crate: {tags: [thing], health: 4, size: [2, 6]}
alone: {kind: actor}
let: {it: entity(1)}
scenarios:
  - name: every form of assignment, to vars, lets and components
    with:
      machines:
        act:
          vars: {total: 1, way: [1, 1]}
          states:
            only:
              enter: |
                let part = 2; part *= 3  # 6
                total += part; total *= 2; total -= 4
                way.y = total; way += vec(1, 1); way *= 2
                position.x = 7; velocity.y -= 60
    expect:
      - at 1:
          - it.total == 10 and it.way == vec(4, 22)
          - it.position == vec(7, -1)

  - name: a vec is read whole before it is assigned, and a let is a copy
    with:
      machines:
        act:
          vars: {way: [1, 2], turned: [3, 4], kept: [0, 0], scaled: [2, 3]}
          states:
            only:
              enter: |
                let before = way
                way = vec(way.y, way.x)
                turned = perp(turned)
                scaled *= scaled.x
                kept = before
    expect:
      - at 1:
          - it.way == vec(2, 1) and it.kept == vec(1, 2)
          - it.turned == vec(-4, 3) and it.scaled == vec(4, 6)

  - name: each entity of a batch takes its own branch
    with:
      machines:
        act:
          vars: {got: 0}
          states:
            only:
              enter: |
                let x = position.x
                if x < 0 { got = 1; x = 5 } else if x == 0 { got = 2 } else { got = 3 }
                if x == 5 { got += 10 }
    alone: [{kind: actor, at: [1, 0]}, {kind: actor, at: [-1, 0]}, {kind: actor}]
    expect:
      - at 1: it.got == 3 and entity(2).got == 11 and entity(3).got == 2

  - name: and and or stop early
    with:
      functions:
        counted(answer): calls += 1; answer
      machines:
        act:
          vars: {calls: 0, got: false}
          states:
            only:
              enter: |
                got = counted(false) and counted(true)
                got = counted(true) or counted(true)
                got = counted(false) or counted(true)
    expect:
      - at 1: it.calls == 4 and it.got

  - name: operands are evaluated left to right, and an argument once
    with:
      functions:
        next(): calls += 1; calls
        twice(x): x + x
      machines:
        act:
          vars: {calls: 0, pair: [0, 0], doubled: 0, sum: 0}
          states:
            only:
              enter: |
                pair = vec(next(), next())
                doubled = twice(next())
                sum = calls + next()
    expect:
      - at 1: [it.pair.x == 1, it.pair.y == 2, it.doubled == 6, it.sum == 7]

  - name: a function takes any type that fits, calls others and sees the machine's params
    with:
      functions:
        scaled(x): x * gain
        halved(x): |
          let whole = scaled(x)
          whole / 2
      machines:
        act:
          params: {gain: 6}
          vars: {amount: 0, way: [0, 0]}
          states:
            only:
              enter: amount = halved(5); way = halved(vec(1, 2))
    expect:
      - at 1: it.amount == 15 and it.way == vec(3, 6)

  - name: a range stops before its end, and its bounds may differ between entities
    with:
      machines:
        act:
          vars: {log: 0, passes: 0}
          states:
            only:
              enter: |
                for i in 1..position.x { log = log * 10 + i }
                for i in 0..3 { for k in 0..i { passes += 1 } }
    alone: [{kind: actor, at: [5, 0]}, {kind: actor, at: [2, 0]}, {kind: actor, at: [-3, 0]}]
    expect:
      - at 1: it.log == 1234 and entity(2).log == 1 and entity(3).log == 0 and it.passes == 3

  - name: a loop in a branch that nobody takes leaves its lets alone
    with:
      machines:
        act:
          vars: {got: 0}
          states:
            only:
              enter: |
                let kept = position.x + 7
                if position.x > 0 { for i in 0..3 { kept += i } }
                got = kept
    expect:
      - at 1: it.got == 7

  - name: a loop over a group goes in id order across kinds, and leaves out self
    with:
      machines:
        act:
          vars: {log: 0, all_right: false, any_far: false, vacuous: false}
          states:
            only:
              enter: |
                for e in thing { log = log * 10 + e.position.x }
                for e in actor { log = 0 }
                all_right = all(e in thing, e.position.x > 0)
                any_far = any(e in thing, e.position.x > 3)
                vacuous = all(e in actor, false) and not any(e in actor, true)
    alone:
      - {kind: actor}
      - {kind: stone, at: [3, 0]}
      - {kind: crate, at: [1, 0]}
      - {kind: stone, at: [2, 0]}
    expect:
      - at 1: it.log == 312 and it.all_right and not it.any_far and it.vacuous

  - name: queries of groups
    with:
      machines:
        act:
          vars: {near: none, lowest: none, count: 0, peer: none, far: 0, way: [0, 0]}
          states:
            only:
              tick: |
                near = nearest(thing); lowest = first(thing); count = count(thing)
                peer = nearest(actor); far = distance(near); way = toward(near)
    scenarios:
      - name: a tie for nearest goes to the lower id, and a group never holds the asker
        alone:
          - {kind: actor}
          - {kind: stone, at: [9, 0]}
          - {kind: stone, at: [0, -5]}
          - {kind: crate, at: [3, 4]}
        expect:
          - at 1:
              - it.near == entity(3) and it.lowest == entity(2) and it.count == 3
              - it.peer == none and it.far == 5 and it.way == vec(0, -1)
      - name: nearest tells apart distances that truncate alike
        alone: [{kind: actor}, {kind: stone, at: [1000000, 0.00002]}, {kind: stone, at: [1000000, 0]}]
        expect: [{at 1: it.near == entity(3)}]
      - name: nearest tells apart distances that saturate alike
        alone:
          - {kind: actor, at: [-2147483647, 0]}
          - {kind: stone, at: [2147483647, 0]}
          - {kind: stone, at: [2147483646, 0]}
        expect: [{at 1: it.near == entity(3) and it.far == 2147483647}]
      - name: nobody is as far away as can be, in no direction
        expect:
          - at 1: it.near == none and it.far == 2147483647 and it.way == vec(0, 0)

  - name: an entity reads its own fields and another's
    with:
      machines:
        act:
          vars: {right: false}
          states:
            only:
              tick: |
                let box = first(crate)
                let mine = kind == actor and owner == none and player == 0 and max_health == 0
                let theirs = box.size == vec(2, 6) and box.max_health == 4 and box.facing == 1
                right = mine and theirs and pace == 1 and clock == now and zone == none
    alone: [{kind: actor}, {kind: crate}]
    expect:
      - always 1..3: it.right

  - name: a game's own name hides a built-in value
    with:
      machines:
        act:
          vars: {now: 40, size: 0}
          states:
            only: {tick: size = now + 2}
    expect:
      - at 1: it.size == 42

  - name: even the words before a dot, and those of a loop, can be a game's own names
    with:
      machines:
        act:
          vars: {signal: [1, 2], input: [30, 40], for: 500, in: 0}
          states:
            only: {tick: for += signal.x; in = for + input.y}
    expect:
      - at 1: it.in == 541

  - name: a time before the state began is reached on entry, and only then
    with:
      machines:
        act:
          vars: {times: 0}
          states:
            only: {tick: "if at(-1t) { times += 1 }"}
    expect:
      - at 1: it.times == 1
      - at 3: it.times == 1

  - name: random draws are uniform and keep to their range
    with:
      machines:
        act:
          vars: {plain: 0, ranged: 0, again: 0, lucky: false, sure: false}
          states:
            only:
              tick: |
                plain = random(); again = random(); ranged = random(-3, 5)
                lucky = chance(0.25); sure = chance(1) and not chance(0)
    run: 1000
    expect: # The bounds are four standard deviations.
      - always 1..: it.plain >= 0 and it.plain < 1 and it.ranged >= -3 and it.ranged < 5 and it.sure
      - 195..305 ticks: it.lucky
      - 314..436 ticks: it.ranged < 0
      - 437..563 ticks: it.plain < it.again
