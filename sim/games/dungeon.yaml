# A dungeon for one to four friends, seen from above. They choose classes in the camp, find a key for
# each door, and destroy the lich. The three rooms are levels of dungeon.ldtk.
name: dungeon
format: 2
include: [enemies/undead.yaml]

look:
  title: Dungeon
  about: Choose a class in the camp, find a key for each door, and destroy the lich.
  won: The dead rise again in a moment.
  view: top
  background: "#0b0a12"
  regions: {camp: {color: "#6ef3c5"}}
  events:
    swing: {effect: slash, color: "#e8f4ff", radius: 40}
    beam: {effect: beam, color: "#7fd8ff", radius: 4}
    stare: {effect: beam, color: "#7f1d2d", radius: 1}
    glare: {effect: beam, color: "#ff5468", radius: 8, shake: 0.3}
    summons: {color: "#c084fc", radius: 140}
    picked_up: {color: "#ffcf4d", radius: 24}
    unlocked: {effect: text, text: Unlocked, color: "#ffcf4d"}
    not_here: {effect: text, text: Change class in the camp, color: "#c9d4e5"}

tables:
  classes:
    knight: {speed: 140, attack: cone,  power: 3,   recovery: 0.45s, reach: 60}
    mage:   {speed: 130, attack: beam,  power: 2.5, recovery: 0.6s,  reach: 320}
    rogue:  {speed: 175, attack: darts, power: 1,   recovery: 0.3s}

inputs:
  move: {type: vec, max: 1, look: {label: Move}}
  aim: {type: vec, max: 1, look: {label: Aim, aim: true}}
  attack: {type: bool, look: {label: Attack, keys: [Mouse0, Space]}}
  drink: {type: signal, look: {label: Potion, keys: [KeyQ]}}
  pick: {type: signal, options: [knight, mage, rogue], look: {label: Class}}

player: {kind: knight, respawn: 3s, spread: [24, 24], keep: [bag, gold, extra_armour], predict: true}

levels:
  file: dungeon.ldtk
  adjoin: true
  solids: {Terrain: {wall: solid}}
  regions: {Terrain: {camp: camp}}
  player: Start
  entities: {Skeleton: skeleton, Spider: spider, Champion: champion, Lich: lich, Pedestal: pedestal,
             Door: door, Chest: chest}

zones:
  Hall: {look: {color: "#1d1a2b"}}
  Crypt: {start: on_entry, look: {color: "#16211f"}}
  Sanctum: {start: on_entry, look: {color: "#241427"}}

entities:
  - {kind: campfire, zone: Hall, at: [96, 272]}

machines:
  adventurer:
    params: {potion_healing: 6}
    vars: {bag: {list: name, max: bag_size}, doses_left: 0, extra_armour: 0}
    states:
      exploring:
        tick: |
          velocity = input.move * classes[kind].speed
          if in_region(camp) and every(0.5s) { heal(self, 1) }
        transitions:
          - {signal: pick, do: "if in_region(camp) { become(signal.label) } else { emit(not_here) }"}
          - signal: drink   # It cures poison too.
            when: contains(bag, potion)
            do: use_up(potion); heal(self, potion_healing); doses_left = 0
          - {signal: picked_up, when: signal.label == mail, do: use_up(mail); extra_armour = 0.25}

  attacker:
    params: {dart_speed: 480}
    initial: poised
    states:
      poised:
        transitions:
          - {when: input.attack, to: attacking}
      attacking:
        enter: |
          let class = classes[kind]
          let way = choose(length(input.aim) > 0, unit(input.aim), mirror(vec(1, 0)))
          facing = way.x
          if class.attack == "cone" {
            strike(target where dot(toward(other), way) > 0.5 and clear_line(position, other.position),
                   position, class.reach, class.power)
            emit(swing, position + way * 20)
          } else if class.attack == "beam" {
            let struck = ray(position, position + way * class.reach, target)
            damage(struck.entity, class.power)
            emit(beam, struck.point)
          } else {
            spawn(dart, position, way * dart_speed)
          }
        transitions:
          - {after: "classes[kind].recovery - 1t", to: poised}

  # Starts the dungeon again after a win. What the heroes have found stays theirs.
  campfire:
    initial: burning
    states:
      burning:
        transitions:
          - {when: outcome == won, to: celebrating}
      celebrating:
        transitions:
          - after: 6s
            do: |
              for p in players { travel(p, Hall, position) }
              reset(Hall); reset(Crypt); reset(Sanctum)
              play_on()
            to: burning

kinds:
  hero:
    machines: [adventurer, attacker, collector, carrier, poisonable, armoured]
    params: {armour: 0, poison_damage: 0.5}
    health: 10
    grace: 0.7s
    size: [20, 20]
    apart: hero
    look: {color: "#7fd8ff", shape: hero, radius: 14, states: {poisoned: {color: "#9be564"}}}
  knight: {extends: hero, health: 14, params: {armour: 0.25}, look: {shape: mech}}
  rogue: {extends: hero}
  mage:
    extends: hero
    machines: [adventurer, attacker, collector, carrier, poisonable, shielded, armoured]
    health: 7
    look: {shape: reaper, bars: {shield: 3}}
  dart:
    machines: [projectile]
    size: [6, 6]
    touch: {group: target, damage: "classes[rogue].power", label: venom, once: true}
    look: {color: "#9be564", shape: bolt}

  campfire: {machines: [campfire], look: {color: "#ffb45e", shape: star, radius: 12}}
  door:
    machines: [locked_door]
    solid: true
    size: [32, 32]
    touch: {group: 'hero where contains(other.bag, key)'}
    look: {color: "#c9a15e", shape: box, states: {unlocked: {alpha: 0.15}}}
  chest:
    machines: [hoarder]
    params: {scrap_rolls: 0, treasure_rolls: 3}
    tags: [target]
    health: 1
    size: [24, 20]
    look: {color: "#b07a3c", shape: box}
  pedestal:   # It offers another key, in case the first one's bearer leaves the game.
    machines: [dispenser]
    params: {stock: key, restock_time: 60s}
    look: {color: "#ffcf4d", shape: ring, radius: 16}

  coin:
    machines: [pickup]
    params: {gift_amount: 5}
    size: [16, 16]
    touch: {group: hero}
    look: {color: "#ffcf4d", shape: circle, radius: 5}
  potion:
    extends: coin
    params: {gift: {name: potion}, gift_amount: 1}
    touch: {group: hero where has_room(other)}
    look: {color: "#ff7a90", shape: heart, radius: 8}
  key: {extends: potion, params: {gift: {name: key}}, look: {color: "#ffcf4d", shape: crystal, radius: 10}}
  mail: {extends: potion, params: {gift: {name: mail}}, look: {color: "#9aa7c7", shape: hexagon}}

invariants:
  no monster leaves its room: all(m in monster, m.position.x >= 10 and m.position.x <= 694)
  the lich is out of reach only behind its guard: all(l in lich, not l.immortal or in_state(l, summoning))
