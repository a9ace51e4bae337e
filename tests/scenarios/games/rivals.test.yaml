game: rivals
let:
  ann: first(players where other.player == 1)
  bo: first(players where other.player == 2)
  cy: first(players where other.player == 3)
inputs:
  - at 1: [{join: ann}, {player: 2, join: bo}, {player: 3, join: cy}, {player: 4, join: di}]
scenarios:
  - name: four who join together are two against two, and a fifth waits for a place
    inputs: [at 2: {player: 5, join: ed}, at 20: {player: 2, leave: true}]
    expect:
      - at 19:
          - count(players where other.team == red) == 2 and count(players where other.team == blue) == 2
          - count(players where other.team == none) == 1
      - at 22: count(players where other.team == none) == 0

  - name: when one team leaves, the other is split
    inputs: [at 20: [{player: 2, leave: true}, {player: 4, leave: true}]]
    expect: [at 19: ann.team == cy.team, at 25: ann.team != cy.team]

  - name: no match begins while someone has no class
    inputs: [at 10: [{signal: pick, label: knight}, {player: 2, signal: pick, label: witch}]]
    expect: [never ..5s: shared.in_match, at 20: [ann.kind == knight, bo.kind == witch, cy.kind == recruit]]

  - inputs:
      - at 10:
          - {signal: pick, label: ranger}
          - {player: 2, signal: pick, label: witch}
          - {player: 3, signal: pick, label: ranger}
          - {player: 4, signal: pick, label: knight}
      - at 6s:   # In a row: ann, her friend cy, and her rival bo.
          - {entity: ann.entity, edit: {position: [100, 0]}}
          - {entity: cy.entity, edit: {position: [140, 0]}}
          - {entity: bo.entity, edit: {position: [200, 0]}}
    scenarios:
      - name: the match begins 3 s after the last class is picked
        expect: [first at 3s+10..3s+13: shared.in_match]

      - name: an arrow passes a friend and hits the rival behind, whose shield takes it
        inputs: [at 6s+1: {set: {aim: [1, 0], attack: true}}, at 6s+3: {set: {attack: false}}]
        expect: [at 7s: [cy.health == 10, bo.health == 7, bo.shield == 1]]

      - name: a kill is credited to the shooter and her team, and kept across the victim's respawn
        inputs: [at 6s+1: {set: {aim: [1, 0], attack: true}}, at 9s: {set: {attack: false}}]
        expect:
          - at 13s: [ann.kills == 1, bo.deaths == 1, bo.kind == witch, shared.blue == 1, shared.red == 0]

      - name: the last kill wins, and the next match starts from nothing
        set: {kills_to_win: 1}
        inputs: [at 6s+1: {set: {aim: [1, 0], attack: true}}, at 9s: {set: {attack: false}}]
        expect:
          - at 10s: [outcome == won, shared.winner == blue]
          - at 18s: [shared.in_match, outcome == none, ann.kills == 0, shared.blue == 0]
