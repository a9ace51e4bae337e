# Score, lives, winning, losing and starting over. Put one `referee` among the entities of a room
# that has `start: on_entry`. Resetting the room replaces it, so each match has a fresh one.
constants:
  endless: 2147483647   # For `waves_to_win`.

shared: {score: 0, lives: 0}
public: [score, lives]

machines:
  referee:
    params:
      waves_to_win:
      spare_lives: 2     # The team starts with these, and one more for each player.
      wave_healing: 2
      intermission: 5s
    initial: open
    states:
      open:
        transitions:
          - {when: players == 0, to: starting_over}   # The room then sleeps until someone joins.
        initial: playing
        states:
          playing:
            vars: {most_players: 0, waves_rewarded: 0}
            enter: |
              shared.score = 0
              shared.lives = spare_lives
            tick: |
              if players > most_players {   # So leaving and joining again earns nothing.
                shared.lives += players - most_players
                most_players = players
              }
              if cleared(zone) > waves_rewarded {
                waves_rewarded += 1
                for survivor in hero { heal(survivor, wave_healing) }
                emit(wave_cleared, position, waves_rewarded)
              }
            transitions:
              - {when: cleared(zone) >= waves_to_win, do: win(), to: decided}
              - {when: shared.lives <= 0, do: lose(), to: decided}
          decided:
            transitions:
              - {after: intermission, to: starting_over}
      starting_over:
        enter: |
          for survivor in hero { heal(survivor, survivor.max_health) }
          play_on()
          reset(zone)

  # For heroes.
  costs_a_life:
    states:
      living:
        transitions:
          - {signal: died, when: shared.lives > 0, do: shared.lives -= 1}

  # For enemies.
  bounty:
    params: {points: 10}
    states:
      wanted:
        transitions:
          - {signal: died, do: shared.score += points}
