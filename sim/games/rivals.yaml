# Two against two. The lobby gives each player a team, each picks a class, and the first team to
# five kills wins. A player is sent only the rivals that it can see.
name: rivals
format: 2
include: [std/lobby.yaml, std/weapon.yaml, std/armour.yaml, std/poison.yaml, std/pickups.yaml]

look:
  title: Rivals
  about: Two against two. Pick a class, hide in the brush, and be the first team to five kills.
  view: top
  background: "#0e1018"
  teams: {red: "#ff6b6b", blue: "#5ea8ff"}
  regions: {brush: {color: "#4ade80"}}
  events:
    countdown: {effect: text, color: "#ffffff"}
    swing: {effect: slash, color: "#e8f4ff", radius: 44}
    picked_up: {effect: ring, color: "#6ef3c5", radius: 30}

constants:
  kills_to_win: 5
  rustle_range: 70   # The brush hides nobody from a rival this near.

tables:
  teams: {red: {base: [-400, 0]}, blue: {base: [400, 0]}}

shared: {red: 0, blue: 0}
public: [red, blue]

inputs:
  move: {type: vec, max: 1, look: {label: Move}}
  aim: {type: vec, max: 1, look: {label: Aim, aim: true}}
  attack: {type: bool, look: {label: Attack, keys: [Mouse0, Space]}}
  pick: {type: signal, options: [knight, ranger, witch], look: {label: Class}}

player: {kind: recruit, respawn: 3s, keep: [team, ready, class, kills, deaths], predict: true}

entities:
  - {kind: umpire, at: [0, -70]}
  - {kind: shrine, at: [0, -215]}
  - {kind: shrine, at: [0, 215]}

world:
  bounds: {min: [-460, -260], max: [460, 260]}
  solids:
    - {min: [-30, -50], max: [30, 50]}
    - {min: [-320, -70], max: [-296, 70]}
    - {min: [296, -70], max: [320, 70]}
    - {min: [-200, -150], max: [-100, -126]}
    - {min: [100, 126], max: [200, 150]}
  regions:
    brush:
      - {min: [-220, 90], max: [-90, 200]}
      - {min: [90, -200], max: [220, -90]}

functions:
  is_in_sight_of(rival): |
    let is_covered = in_region(brush) and not in_state(self, attacking)
    clear_line(position, rival.position) and (not is_covered or distance(rival) <= rustle_range)

machines:
  # What a player is, whatever its class. One picked during a match is taken up with the next life.
  contender:
    vars: {team: {name: none}, ready: false, class: {name: none}, kills: 0, deaths: 0}
    public: [class, kills, deaths]
    states:
      entered:
        tick: if team != none and class != kind and (kind == recruit or not shared.in_match) { become(class) }
        transitions:
          - {signal: pick, do: class = signal.label; ready = true}
          - signal: died
            when: shared.in_match
            do: |
              deaths += 1
              credit(signal.player, kills, 1)
              if team == "red" { shared.blue += 1 } else { shared.red += 1 }

  fighter:
    params: {speed: 150, safe_time: 1.5s}
    vars: {team: {name: none}, class: {name: none}}
    states:
      alive:
        tick: velocity = input.move * speed
        transitions:
          - {signal: match_begins, to: arriving}
          - {signal: picked_up, do: "heal(self, signal.value)"}
        initial: arriving
        states:
          arriving:
            enter: |
              position = teams[team].base + vec(0, random(-40, 40))
              immortal = true
              heal(self, max_health)
              if class != kind { become(class) }
            exit: immortal = false
            transitions:
              - {after: safe_time, to: fighting}
          fighting:
            transitions:
              - {when: not shared.in_match, to: warming_up}
          warming_up: {}

  attacker:
    params:
      shot: {name: none}   # Without one, it swings a sword.
      shot_speed: 420
      sword_reach: 52
      sword_damage: 3
      recovery: 0.5s
      effort: 1            # The stamina that an attack takes. One comes back each second.
    vars: {team: {name: none}, stamina: 5}
    personal: [stamina]
    states:
      armed:
        tick: stamina = min(stamina + 1 / tick_rate, 5)
        initial: poised
        states:
          poised:
            transitions:
              - {when: input.attack and stamina >= effort, to: attacking}
          attacking:
            enter: |
              let way = choose(length(input.aim) > 0, unit(input.aim), mirror(vec(1, 0)))
              stamina -= effort
              facing = way.x
              if shot == none {
                strike(fighter where other.team != team and dot(toward(other), way) >= 0,
                       position, sword_reach, sword_damage)
                emit(swing, position + way * 16)
              } else {
                spawn(shot, position, way * shot_speed, team: team)
              }
            transitions:
              - {after: recovery, to: poised}

  # A shot remembers its side, since it may outlive whoever fired it.
  partisan:
    vars: {team: {name: none}}
    public: [team]
    states:
      loyal: {}

  scorekeeper:
    initial: between_matches
    states:
      between_matches:
        transitions:
          - {signal: match_begins, to: counting}
      counting:
        enter: |
          shared.red = 0
          shared.blue = 0
          for p in players {
            credit(p.player, kills, -p.kills)
            credit(p.player, deaths, -p.deaths)
          }
        transitions:
          - {when: not shared.in_match, to: between_matches}
          - when: max(shared.red, shared.blue) >= kills_to_win and shared.red != shared.blue
            do: shared.winner = choose(shared.red > shared.blue, red, blue)
            to: between_matches

kinds:
  umpire: {machines: [lobby, scorekeeper], look: {shape: none}}

  recruit:
    machines: [team_member, contender]
    seen_by: "false"
    look: {shape: none, states: {entered: {hint: "Pick a class with 1, 2 or 3."}}}

  fighter:
    machines: [team_member, contender, fighter, attacker, poisonable]
    health: 10
    size: [22, 22]
    seen_by: other.team == team or is_in_sight_of(other)
    look:
      shape: hero
      radius: 15
      bars: {stamina: 5}
      states:
        arriving: {ring: 26, alpha: 0.6}
        poisoned: {color: "#9be564"}
        warming_up: {hint: The match begins when each team has a player and all have a class.}
  knight:
    extends: fighter
    machines: [team_member, contender, fighter, attacker, poisonable, armoured]
    params: {speed: 175, armour: 0.5, effort: 0.75}
    health: 12
    look: {shape: mech}
  ranger:
    extends: fighter
    params: {shot: arrow, shot_speed: 520}
  witch:
    extends: fighter
    machines: [team_member, contender, fighter, attacker, poisonable, shielded]
    params: {shot: hex, shot_speed: 340, recovery: 0.7s, effort: 1.5}
    health: 7
    look: {shape: reaper}

  arrow:
    machines: [projectile, partisan]
    params: {lifetime: 1s}
    size: [6, 6]
    touch: {group: fighter where other.team != team, damage: 2, once: true}
    look: {shape: bolt}
  hex:
    extends: arrow
    size: [12, 12]
    touch: {group: fighter where other.team != team, damage: 1, label: venom, once: true}
    look: {shape: orb}

  shrine:
    machines: [dispenser]
    params: {stock: heart}
    look: {color: "#6ef3c5", shape: ring, radius: 18}
  heart:
    machines: [pickup]
    params: {gift: {name: health}, gift_amount: 5}
    size: [18, 18]
    touch: {group: fighter where other.health < other.max_health}
    look: {color: "#6ef3c5", shape: heart}

invariants:
  no team is overfull: all(row in teams, members(row.name) <= team_size)
  every fighter has a team: all(f in fighter, f.team != none)
  nobody is poisoned by a friend: all(f in fighter, f.doses_left == 0 or f.poisoner.team != f.team or not shared.in_match)
