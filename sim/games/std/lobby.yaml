# Teams, and matches between them. The game supplies a table `teams`, with a row for each team's name.
# It places one entity that runs `lobby`, and each kind that a player can be runs `team_member`, with
# `keep: [team, ready]`. Its own scripts set `ready`, and end a match by setting `shared.winner`.
# The lobby's entity and every player's hear `match_begins`.
format: 2

constants:
  team_size: 2   # Further players wait for a place, with no team.

shared: {in_match: false, winner: {name: none}}
public: [winner]

functions:
  members(side): count(players where other.team == side)

  smallest_team(): |
    let smallest = team
    for row in teams {
      if smallest == none or members(row.name) < members(smallest) { smallest = row.name }
    }
    smallest

  every_team_is_manned(): all(row in teams, members(row.name) > 0)

  all_are_ready(): every_team_is_manned() and all(p in players, p.ready or p.team == none)

machines:
  # Only one player chooses a team in a tick. Four who joined together would otherwise all see the
  # same one as the smallest.
  team_member:
    vars: {team: {name: none}, ready: false}
    public: [team]
    states:
      enrolled:
        tick: |
          let newcomer = first(players where other.team == none)
          if newcomer.player == player {
            if members(smallest_team()) < team_size { team = smallest_team() }
          } else if newcomer.player == 0 and not shared.in_match {
            # Players have left, so the last to join the largest team changes sides.
            let spare = best(players, members(other.team) * 1000 + other.player)
            if spare.player == player and members(team) > members(smallest_team()) + 1 {
              team = smallest_team()
            }
          }

  lobby:
    params: {countdown: 3s, intermission: 5s}
    initial: gathering
    states:
      gathering:
        transitions:
          - {when: all_are_ready(), to: counting_down}
      counting_down:
        tick: if every(1s) { emit(countdown, position, ceil((countdown - ticks) / 1s)) }
        transitions:
          - {when: not all_are_ready(), to: gathering}
          - {after: countdown, to: playing}
      playing:
        enter: |
          shared.in_match = true
          send(self, match_begins)
          for member in players { send(member, match_begins) }
        exit: shared.in_match = false
        transitions:
          - {when: shared.winner != none, to: decided}
          - {when: not every_team_is_manned(), to: gathering}
      decided:
        enter: win()
        exit: shared.winner = none; play_on()
        transitions:
          - {after: intermission, to: gathering}
