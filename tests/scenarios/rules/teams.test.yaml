# docs/players.md: options, kept vars and the group of players.
game:
  format: 2
  inputs:
    pick: {type: signal, options: [knight, mage]}
    quit: signal
    tip: signal
  player: {kind: knight, respawn: 10t, keep: [team, gold]}
  machines:
    member:
      vars: {team: 0, gold: 0, mood: 0}
      states:
        playing:
          enter: if team == 0 { team = 1 + count(players where other.team == 1) % 2 }
          transitions:
            - {signal: pick, do: become(signal.label)}
            - {signal: quit, do: mood = 5; despawn()}
            - {signal: tip, do: "credit(signal.value, gold, 3)"}
  kinds:
    knight: {machines: [member]}
    mage: {machines: [member]}
inputs:
  - at 1: {join: ann, vars: {gold: 40}}
  - at 2: {join: bob, player: 2}
let: {ann: first(players), bob: first(players where other.player == 2)}
scenarios:
  - name: a join gives a kept var its first value
    expect: [at 2: [ann.gold == 40, bob.gold == 0]]

  - name: the group of players balances teams
    expect: [at 2: [ann.team == 1, bob.team == 2]]

  - name: an option arrives as the signal's label
    inputs: [at 3: {signal: pick, label: mage}]
    expect: [at 3: [first(mage).player == 1, first(mage).gold == 40]]

  - name: kept vars outlive an entity, and others do not
    inputs: [at 3: {signal: quit}]
    expect:
      - at 5: [ann.entity == none, ann.gold == 40, count(players) == 2]
      - at 15: [ann.entity.gold == 40, ann.entity.mood == 0]

  - name: credit reaches a player who has no entity
    inputs: [at 3: {signal: quit}, at 5: {signal: tip, value: 1, player: 2}]
    expect: [at 5: ann.gold == 43, at 15: ann.entity.gold == 43]

  - name: credit to nobody does nothing
    inputs: [at 3: {signal: tip, value: 7}]
    expect: [at 4: [ann.gold == 40, bob.gold == 0]]

  - name: one who leaves is out of the group
    inputs: [at 3: {leave: true}]
    expect: [at 3: [count(players) == 1, first(players).player == 2]]
