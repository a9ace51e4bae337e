game: arena
let: {me: first(hero)}

scenarios:
  - name: nothing happens until a player joins
    inputs:
      - at 10s: {join: ann}
    expect:
      - first at 10s: [count(referee) == 1, count(bug_rift) == 2]
      - never: {spawn: enemy}

  - name: the first enemies reach a new player within four seconds
    seeds: 1..20
    inputs:
      - at 1: {join: ann}
    expect:
      - by 4s: {signal: touched, from: hero}

  - name: the arena empties when the last player leaves, and starts afresh for the next
    inputs:
      - at 1: [{join: ann}, {set: {shoot: true}}]
      - at 10s: {leave: true}
      - at 20s: {join: bo}
    expect:
      - at 10s-1: shared.score > 0
      - always 10s+1..20s-1: count(enemy) + count(bug_rift) + count(bolt) + count(referee) == 0
      - at 20s+1: [shared.score == 0, cleared(arena) == 0, count(bug_rift) == 2]

  - # A rift is open for 20 s. Alone, a bug comes every 1.25 s; with eight, 4.5 times as often,
    # which is every 17 ticks.
    with:
      machines:
        scourge: {states: {killing: {tick: "strike(enemy, position, 9000, 999)"}}}
      kinds:
        scourge: {machines: [scourge]}
    inputs:
      - at 1: {join: ann}
      - at 2: {spawn: scourge, zone: arena}
    scenarios:
      - name: one player meets 16 bugs from each rift of the first wave
        expect:
          - 32 times in ..22s: {spawn: red_bug}

      - name: eight players meet over four times as many
        inputs:
          - at 1:
              - {player: 2, join: b}
              - {player: 3, join: c}
              - {player: 4, join: d}
              - {player: 5, join: e}
              - {player: 6, join: f}
              - {player: 7, join: g}
              - {player: 8, join: h}
        expect:
          - 142 times in ..22s: {spawn: red_bug}
          - at 1s: [count(hero) == 8, shared.lives == 4 + 8]

      - name: every enemy appears, the boss is last, and 5 s after a win it starts over
        expect:
          - sometime:
              - {spawn: blue_drone}
              - {spawn: squid}
              - {spawn: wisp}
              - {spawn: reaper}
          - always: count(fatboss) == 0 or cleared(arena) == 7
          - 300 ticks: outcome == won
          - at 4m: [outcome == none, cleared(arena) < 2, shared.score < 2000]

  - name: a fallen hero costs a life, and is back in 2 s behind a shield
    alone: {kind: referee, zone: arena}
    inputs:
      - at 1: {join: ann}
      - at 5s: {entity: me, edit: {health: 1}}
      - at 5s: {spawn: pellet, at: me.position, zone: arena}
    expect:
      - at 5s: shared.lives == 5
      - at 5s+1: shared.lives == 4
      - only at 5s..7s: count(hero) == 0
      - always 7s+2..9s: [me.health == 6, me.immortal]
      - at 9s+2: not me.immortal

  - name: 5 s after a loss it starts over
    inputs:
      - at 1: [{join: ann}, {set: {shoot: true}}]
      - at 1s: {edit: {shared.lives: 0}}
    expect:
      - only at 1s..6s-1: outcome == lost
      - at 6s+2: [shared.lives == 5, count(enemy) == 0, count(bug_rift) == 2]

  - name: a dash passes through danger
    alone: {kind: pellet, zone: arena, at: [60, 0]}
    with:
      player: {kind: hero, zone: arena}
    inputs:
      - at 1: {join: ann}
      - at 3s: [{set: {move: [1, 0]}}, {signal: dash}]
    expect:
      - at 3s+10: [me.position.x > 100, me.health == 6]
      - sometime: {signal: touched, from: hero}
