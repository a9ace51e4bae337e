game:
  constants: {step: 0.00002, top: 2147483647, blink: 0.075s, quarter: 250ms, padded: 010, way: [1, 2]}
  kinds:
    stone: {}
scenarios:
  - name: decimal text rounds to the nearest 1/65536, halves away from zero
    expect:
      - at 0:
          - 0.1 * 65536 == 6554
          - 0.00000762939453125 == step
          - 0.00000762939453124 == 0
          - -0.00000762939453125 == -step
          - padded == 10

  - name: products and quotients truncate toward zero
    expect:
      - at 0:
          - 5 / 7 * 65536 == 46811
          - -5 / 7 * 65536 == -46811
          - step * 0.9 == 0 and step * -0.9 == 0

  - name: results saturate at both ends
    expect:
      - at 0:
          - top + 1 == top and -top - top == -top
          - top + 1 - 1 == 2147483646
          - 50000 * 50000 == top and top * -top == -top
          - top / step == top
          - length(vec(top, top)) == top

  - name: impossible sums give zero, and a remainder takes the sign of its left side
    expect:
      - at 0:
          - 3 / 0 == 0 and 3 % 0 == 0 and sqrt(-4) == 0
          - vec(3, 4) / 0 == vec(0, 0) and unit(vec(0, 0)) == vec(0, 0)
          - -9 % 4 == -1 and 9 % -4 == 1 and 5.5 % 2 == 1.5

  - name: a duration is a number of ticks, not rounded to a whole one
    expect:
      - at 0: [blink == 4.5, quarter == 15, 0.4s == 24, 7t == 7, 0.1t * 65536 == 6553]

  - name: durations follow the tick rate
    with: {tick_rate: 1000}
    expect:
      - at 0: [blink == 75, quarter == 250, tick_rate == 1000]

  - name: operators bind in the stated order
    expect:
      - at 0:
          - 2 + 3 * 4 == 14 and 10 - 3 - 2 == 5 and 24 / 4 / 2 == 3 and 2 * 7 % 4 == 2
          - -2 + 5 == 3
          - true or false and false
          - not 1 > 2
          - not (not false and false)

  - name: the functions of numbers
    expect:
      - at 0:
          - floor(-0.5) == -1 and floor(2.9) == 2 and floor(-3) == -3
          - sign(-step) == -1 and sign(0) == 0 and abs(-top) == top
          - min(2, -3) == -3 and max(2, -3) == 2
          - clamp(5, 0, 3) == 3 and clamp(-5, 0, 3) == 0 and clamp(1, 4, 2) == 2
          - sqrt(2) * 65536 == 92681 # 92681.9
          - choose(1 < 2, 7, 8) == 7 and choose(false, way, -way) == vec(-1, -2)

  - name: the functions of vectors
    expect:
      - at 0:
          - way + way * 2 - way / 2 == vec(2.5, 5) and way.y == 2 and way != vec(1, 3)
          - length(vec(-5, 12)) == 13 and length(vec(step, step)) == step
          - unit(vec(3, 4)) * 65536 == vec(39321, 52428)
          - limit(vec(3, 4), 5) == vec(3, 4)
          - limit(vec(6, 8), 5) * 65536 == vec(196605, 262140)
          - perp(way) == vec(-2, 1)
          - dot(vec(step, step), vec(0.5, 0.5)) == step # Each half alone would be lost.

  - name: angles are degrees, and turn x toward y
    expect:
      - at 0:
          - sin(30) == 0.5 and cos(180) == -1 and sin(-450) == -1
          - sin(45) * 65536 == 46341 # 46340.95
          - atan2(1, 1) == 45 and atan2(-1, 0) == -90 and atan2(0, 0) == 0
          - rotate(vec(10, 0), 90) == vec(0, 10)

  - name: vectors in three dimensions
    game: {dimensions: 3}
    expect:
      - at 0:
          - length(vec(2, 3, 6)) == 7 and dot(vec(1, 2, 3), vec(4, 5, 6)) == 32
          - vec(1, 2).z == 0 and perp(vec(1, 2, 3)) == vec(-2, 1, 0)
          - rotate(vec(1, 0, 5), 90) == vec(0, 1, 5)

  - name: the fields of none and of a gone entity read as zero
    alone: {kind: stone, at: [4, 5]}
    expect:
      - at 0:
          - entity(1).position == vec(4, 5) and entity(1).health == 0
          - not exists(entity(2)) and entity(2).position == vec(0, 0)
          - not exists(none) and entity(2).kind == none

  - name: names compare by their text
    alone: {kind: stone}
    expect:
      - at 0:
          - entity(1).kind == stone and entity(1).kind == "stone" and entity(1).kind != won
          - outcome == none and won != lost
