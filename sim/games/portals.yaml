# Three rooms joined by portals, in three dimensions. Units are metres and y is up. Each room has
# its own coordinates, with the middle of its floor at the origin.
name: portals
format: 2
dimensions: 3
include: [enemies/shade.yaml]

look:
  title: Portals
  about: Punch your way through three rooms, and spend mana to bend time.
  background: "#0a0d1c"
  step: 0.00390625
  events:
    punch: {effect: burst, color: "#ffffff", radius: 0.5}
    spell: {effect: ring, color: "#5ee6ff", radius: 4}
    claw: {effect: slash, color: "#ff5468", radius: 1.2}

inputs:
  move: {type: vec, max: 1, look: {label: Move}}
  # A hand's vector is its velocity, in metres a second.
  left_hand:
    type: signal
    max: 12
    look: {label: Left hand, keys: [Mouse0, KeyJ], aim: true, power: 5}
  right_hand:
    type: signal
    max: 12
    look: {label: Right hand, keys: [Mouse2, KeyK], aim: true, power: 5}
  hold: {type: signal, look: {label: Hold one enemy, keys: [KeyQ]}}
  slow_time: {type: signal, look: {label: Slow the room, keys: [KeyE]}}
  shout: {type: signal, look: {label: Shout them back, keys: [Space]}}

player: {kind: hero, zone: atrium, at: [0, 0.9, -4], respawn: 2s, predict: true}
entities: [{kind: keeper}]   # In no room, so that it outlasts them all.

functions:
  punch(hand_velocity): |
    let foe = nearest(enemy within reach)
    if exists(foe) {
      hit(foe, hand_velocity)
      emit(punch, foe.position, length(hand_velocity))
    }

  cast(cost): mana -= cost; emit(spell)

machines:
  brawler:
    params: {walk_speed: 4, reach: 2}
    states:
      standing:
        tick: velocity = vec(input.move.x, 0, input.move.z) * walk_speed
        transitions:
          - {signal: left_hand, do: punch(signal.vector)}
          - {signal: right_hand, do: punch(signal.vector)}

  mage:
    params:
      refill_time: 16s
      minor_cost: 0.25
      major_cost: 0.5
      spell_time: 3s
      slowed_pace: 0.25
    vars: {mana: 1}
    public: [mana]
    states:
      gathering:
        tick: mana = min(mana + 1 / refill_time, 1)
        transitions:
          - signal: hold
            when: mana >= minor_cost and count(enemy) > 0
            do: cast(minor_cost); freeze(nearest(enemy), spell_time)
          - signal: shout
            when: mana >= minor_cost
            do: cast(minor_cost); broadcast(enemy, repel)
          - signal: slow_time   # A zone's pace never applies to players.
            when: mana >= major_cost
            do: cast(major_cost); slow(zone, slowed_pace, spell_time)

  keeper:
    params: {waves_in_all: 7, intermission: 5s}
    initial: watching
    states:
      watching:
        transitions:
          - when: cleared(atrium) + cleared(gallery) + cleared(sanctum) == waves_in_all
            do: win()
            to: resting
      resting:
        transitions:
          - after: intermission
            do: reset(atrium); reset(gallery); reset(sanctum); play_on()
            to: watching

kinds:
  hero:
    machines: [brawler, mage]
    health: 1
    size: [0.6, 1.8, 0.6]
    look: {color: "#5ee6ff", shape: hero, bars: {mana: 1}}

  keeper: {machines: [keeper], look: {shape: none}}

# Each portal comes out just clear of the one that leads back.
zones:
  atrium:
    bounds: &room {min: [-6, 0, -6], max: [6, 4, 6]}
    start: on_entry
    on_exit: clear
    look: {color: "#1b2447"}
    portals:
      - {min: [-1, 0, 5], max: [1, 3, 6], to: gallery, at: [0, 1.5, -3.5], look: {color: "#4de0a8"}}
    waves:
      - delay: 1s
        entities: [{kind: shade, at: [2, 1.2, 2]}]
      - delay: 1s
        entities: [{kind: shade, count: 2, at: [0, 1.2, 3], spread: [4, 0, 1]}]

  gallery:   # Its first wave is there from the start, and waits for the alarm.
    bounds: *room
    on_entry: alarm
    on_exit: clear
    look: {color: "#15382f"}
    solids:
      - {min: [-4, 0, -0.5], max: [-3, 4, 0.5]}
      - {min: [3, 0, -0.5], max: [4, 4, 0.5]}
    portals:
      - {min: [-1, 0, -6], max: [1, 3, -5], to: atrium, at: [0, 1.5, 3.5], look: {color: "#6f8cff"}}
      - {min: [-1, 0, 5], max: [1, 3, 6], to: sanctum, at: [0, 1.5, -3.5], look: {color: "#ff7ad9"}}
    waves:
      - entities: [{kind: shade, count: 3, at: [0, 1.2, 4], spread: [2.5, 0, 0.5]}]
      - delay: 1s
        entities:
          - {kind: golem, at: [0, 1.2, 3]}
          - {kind: shade, count: 2, at: [0, 1.2, -3], spread: [2.5, 0, 1]}

  sanctum:
    bounds: *room
    start: on_entry
    on_exit: clear
    look: {color: "#3a1738"}
    portals:
      - {min: [-1, 0, -6], max: [1, 3, -5], to: gallery, at: [0, 1.5, 3.5], look: {color: "#4de0a8"}}
    waves:
      - delay: 1s
        entities: [{kind: shade, count: 4, at: [0, 1.2, 3], spread: [5, 0, 2]}]
      - delay: 1s
        entities: [{kind: golem, count: 2, at: [0, 1.2, 3], spread: [4, 0, 1]}]
      - delay: 2s
        entities:
          - {kind: golem, count: 2, at: [0, 1.2, 3], spread: [4, 0, 1]}
          - {kind: shade, count: 4, at: [0, 1.2, 0], spread: [5, 0, 5]}

invariants:
  mana stays between 0 and 1: all(h in hero, h.mana >= 0 and h.mana <= 1)
  nothing is hurt while it materializes: |
    all(e in enemy, e.health == 1 or not in_state(e, materializing))
  no hero leaves the floor: all(h in hero, h.position.y == 0.9)
