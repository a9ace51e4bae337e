# tests/e2e/test_built_in_games.py compares two whole fights, to show that the sides mirror.
game: fatboss
with:
  kinds:
    sniper: {machines: [sniper]}
  machines:
    sniper:
      states:
        waiting:
          transitions:
            - {signal: snipe, do: "damage(entity(signal.value), 9999)"}
            - {signal: graze, do: "damage(first(fatboss), 10)"}
alone:
  - {kind: fatboss, zone: hangar, at: [0, -130]}
  - {kind: sniper, zone: hangar}
let: {me: first(hero), boss: entity(1), left_cannon: entity(2), right_stinger: entity(5)}
inputs:
  - at 1: {join: ann}
  - every 1 in 2..: {entity: me, edit: {health: 6}}

scenarios:
  - name: its four guns are entities, each with its own health
    expect:
      - at 1:
          - count(gun) == 4
          - all(g in gun, g.owner == boss)
          - all(g in cannon, g.health == 20)
          - all(g in stinger, g.health == 10)

  - # It starts fighting on tick 2, and a quarter of a swing later each joint is at 28 degrees.
    name: the guns ride on the bones of its moving skeleton
    let:
      elbow: vec(30, 0) + rotate(vec(40, 0), -28)
      hand: elbow + rotate(vec(26, 30), -56)
    expect:
      - at 1: right_stinger.position - boss.position == vec(96, 30)
      - at 47: length(right_stinger.position - boss.position - hand) < 0.01

  - name: destroying one gun leaves the boss whole and the rest working
    inputs:
      - at 10: {entity: first(sniper), send: snipe, value: 2}
    expect:
      - always 11..: [not exists(left_cannon), count(gun) == 3, boss.health == 220]
      - sometime 2s..8s:
          - {signal: fired, who: 3}
          - {signal: fired, who: 4}
          - {signal: fired, who: 5}

  - name: destroying the boss silences the guns, and then removes them all with it
    inputs:
      - at 10: {entity: first(sniper), send: snipe, value: 1}
    expect:
      - first at 11+1.5s: [not exists(boss), count(gun) == 0]
      - never 14..: {signal: fired}

  - name: a blow does half as much when there are three players
    inputs:
      - at 10, 30: {entity: first(sniper), send: graze}
      - at 20: [{player: 2, join: bo}, {player: 3, join: cy}]
    expect:
      - at 20: boss.health == 210
      - at 40: boss.health == 205

  - # Both start pointing down, at 90, and turn from tick 3 toward a hero who is far to the right.
    name: the two types of gun run one state, and turn at their own speeds
    inputs:
      - at 2: {entity: me, edit: {position: [450, -130]}}
    expect:
      - always: all(g in gun, in_state(g, tracking))
      - at 32: [abs(left_cannon.angle - 75) < 0.1, abs(right_stinger.angle - 30) < 0.1]

  - # Each of three attacks is a rest of 1 s and then 3 s long.
    name: it makes three attacks in the middle, then moves to a side, and comes back
    seeds: 1..10
    expect:
      - only at 2..61, 242..301, 482..541, 722: in_state(boss, brooding) and now < 20s
      - first at 723: {enter: moving, from: brooding}
      - at 20s: in_state(boss, side)
      - sometime: in_state(boss, side) and abs(abs(boss.position.x) - 330) < 1
      - at 38s:
          - in_state(boss, middle)
          - abs(boss.position.x) < 12

  - # A shot that a gun asked for on its last tick of fighting comes out two ticks later.
    name: while it moves it does nothing else
    seeds: 1..10
    expect:
      - always 724..723+2s:
          - in_state(boss, moving)
          - boss.left_arm == was(boss.left_arm)
      - never 726..723+2s: [{spawn: pellet}, {spawn: red_bug}]

  - name: the first attack at each place is any of three, and the side is either
    seeds: 1..120
    expect:
      - {at 62: "in_state(boss, rings)", share: 20%..47%}
      - {at 62: "in_state(boss, spiral)", share: 20%..47%}
      - {at 62: "in_state(boss, hatch)", share: 20%..47%}
      - {at 18s: "in_state(boss, sweep)", share: 20%..47%}
      - {at 18s: "in_state(boss, salvo)", share: 20%..47%}
      - {at 18s: "in_state(boss, ram)", share: 20%..47%}
      - {at 18s: boss.position.x < 0, share: 36%..64%}

  - name: it never makes the same attack twice running
    seeds: 1..30
    expect:
      - at 302:
          - not (in_state(boss, rings) and was(in_state(boss, rings), 62))
          - not (in_state(boss, spiral) and was(in_state(boss, spiral), 62))
          - not (in_state(boss, hatch) and was(in_state(boss, hatch), 62))
