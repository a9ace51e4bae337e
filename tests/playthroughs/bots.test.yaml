# A scripted player for each built-in game. `remake.py` plays these and keeps what they press.
seed: 1
let: {me: first(hero)}
inputs:
  - at 1: {join: bot}
with:
  functions:
    key(x): choose(abs(x) > 0.38, sign(x), 0)

scenarios:
  - # The shooters' bot circles the room, shies away from danger and lets the gun aim itself.
    with:
      functions:
        shun(who, danger, span): |
          let away = who.position - danger.position - danger.velocity * 0.25
          unit(away) * max(0, span - length(away)) / span
        evade(who): |
          let way = perp(unit(who.position)) * 0.4 - who.position / 900
          for e in enemy { way += shun(who, e, 150) * 2 }
          for p in pellet { way += shun(who, p, 80) * 3 }
          vec(key(unit(way).x), key(unit(way).y))
    inputs:
      - every 0.25s: {set: {move: evade(me), shoot: true}}
    scenarios:
      - name: arena
        game: arena
        expect:
          - by 5m: outcome == won
      - name: drones
        game: drones
        expect:
          - by 1m: cleared(sky) == 5
      - name: fatboss
        game: fatboss
        expect:
          - by 1m: outcome == won

  - # It knows the way: for each room, which way to run and where to jump, by where its feet are.
    name: ascent
    game: ascent
    until: outcome == won
    let: {x: me.position.x, feet: me.position.y + 14}
    with:
      functions:
        near(at, low, high): at >= low and at <= high
        waits_for_the_ferry(x, feet): |
          let deck = first(ferry).position.x
          feet <= 240 and (near(x, 85, 99) and deck > 125 or near(x, 120, 320) and deck < 295)
        way_in_the_mine(x, feet): |
          if waits_for_the_ferry(x, feet) { return 0 }
          if first(gate).solid { return choose(near(x, 420, 440) and feet < 336, 0, 1) }
          let bug = first(beetle)
          if feet > 320 and bug.velocity.x < 0 and near(x - bug.position.x, 0, 110) { return 0 }
          if feet > 240 { return choose(x > 440, -1, 0) }
          choose(x < 582, 1, 0)
        way_on_the_summit(x, feet): |
          let deck = first(lift where other.zone == Summit).position.y - 8
          if x > 480 { return choose(feet > 320 or x < 495 and deck < 320, 0, -1) }
          if x > 432 and feet > 192 { return choose(x > 456, -1, 0) }
          choose(x < 250 and feet > 144 and x > 200, 0, -1)
        jumps(room, x, feet): |
          if room == Foothills { return near(x, 350, 368) or x > 519 }
          if room == Summit { return near(x, 310, 325) or near(x, 200, 250) }
          let beetle_is_near = feet > 300 and abs(first(beetle).position.x - x) < 45
          near(x, 305, 320) or beetle_is_near or feet > 240 and x < 445 and not first(gate).solid
    inputs:
      - every 2:
          set:
            run: >-
              choose(me.zone == Foothills, 1,
                     choose(me.zone == Mine, way_in_the_mine(x, feet), way_on_the_summit(x, feet)))
            climb: choose(first(gate).solid, choose(me.zone == Mine and x > 400, 1, 0), -1)
            jump: me.velocity.y < 0 and not me.flying or me.grounded and jumps(me.zone, x, feet)
    expect:
      - by 1m: outcome == won
      - always: me.falls == 0

  - # It fights what is awake, and otherwise goes for a key, the door, or the way on.
    name: dungeon
    game: dungeon
    until: outcome == won
    let:
      foe: >-
        best(monster where other.zone == me.zone and not other.immortal and not in_state(other, sleeping),
             -length(other.position - me.position))
    with:
      machines:
        guide:   # Paths can be asked for only by a machine, so a ghost at the hero's side does that.
          vars: {way: [0, 0]}
          states:
            guiding:
              tick: |
                let ward = first(players).entity
                if ward.zone != zone { travel(self, ward.zone, ward.position) }
                position = ward.position
                let exit = choose(zone == Hall, vec(694, 320), vec(512, 10))
                let goal = choose(zone == Sanctum, first(lich).position, exit)
                if first(door).solid {
                  let front = first(door).position + choose(zone == Hall, vec(-26, 0), vec(0, 26))
                  goal = choose(contains(ward.bag, key), front, first(pedestal).position)
                }
                way = choose(distance(goal) < 3, choose(zone == Hall, vec(1, 0), vec(0, -1)), path_toward(goal))
      kinds:
        guide: {machines: [guide], size: [20, 20]}
      entities: [{kind: guide, zone: Hall, at: [80, 144]}]
    inputs:
      - every 3:
          set:
            move: choose(exists(foe) and length(foe.position - me.position) < 55, vec(0, 0), first(guide).way)
            aim: unit(foe.position - me.position)
            attack: exists(foe) and length(foe.position - me.position) < 68
      - every 1s: {signal: drink, when: me.health < 6}
    expect:
      - by 3m: outcome == won

  - # It builds from the middle of the valley outward, and upgrades before it builds on.
    name: towers
    game: towers
    until: outcome == won
    let:
      free: best(plot, -length(other.position - vec(0, 90)))
      basic: first(tower where other.upgrade_price > 0)
      upgrades: exists(basic) and (count(tower) >= 4 or not exists(free))
    inputs:
      - every 1s:
          - {signal: build, label: archer, vector: free.position, when: exists(free) and not upgrades and count(tower) % 2 == 0}
          - {signal: build, label: cannon, vector: free.position, when: exists(free) and not upgrades and count(tower) % 2 == 1}
          - {signal: upgrade, vector: basic.position, when: upgrades}
    expect:
      - by 6m: outcome == won

  - # A ranger crosses to the red base and shoots. The other three stand where they are.
    name: rivals
    game: rivals
    until: outcome == won
    let:
      ann: first(fighter where other.player == 1)
      mark: best(fighter where other.team != ann.team, -length(other.position - ann.position))
    inputs:
      - at 1: [{player: 2, join: bo}, {player: 3, join: cy}, {player: 4, join: di}]
      - at 10:
          - {signal: pick, label: ranger}
          - {player: 2, signal: pick, label: witch}
          - {player: 3, signal: pick, label: knight}
          - {player: 4, signal: pick, label: ranger}
      - every 6:
          set:
            move: >-
              choose(ann.position.y < 100, vec(0, 1), vec(choose(ann.position.x > -390, -1, 0), 0))
            aim: unit(mark.position - ann.position)
            attack: ann.position.x < -340 and exists(mark) and not mark.immortal
    expect:
      - by 2m: [outcome == won, shared.winner == "blue"]

  - name: demon
    game: demon
    let: {boss: first(demon)}
    with:
      functions:
        threatened(who, span): |
          any(e in enemy, e.zone == who.zone and length(e.position - who.position) < span)
        # Keep moving under the orbs, stay out of the flames, then close in.
        footwork(who, foe): |
          let side = sign(foe.position.x - who.position.x)
          let way = 0
          if in_state(foe, long_breath) { way = choose(time_in(foe, long_breath) % 2s < 1s, 1, -1) }
          if in_state(foe, short_breath) { way = -side }
          if in_state(foe, hovering) and abs(foe.position.x - who.position.x) > 30 { way = side }
          let to_middle = 320 - who.position.x
          if in_state(foe, searching) and abs(to_middle) > 30 { way = sign(to_middle) }
          way
    inputs:
      - every 0.1s:
          - set: {run: "choose(me.zone == Gate, 1, footwork(me, boss))"}
          - signal: jump
            when: me.zone == Gate and me.grounded and (threatened(me, 70) or me.velocity.x == 0)
          - signal: slash
            when: threatened(me, 66) and not in_state(me, swinging)
    expect:
      - by 2m: outcome == won

  - name: reaper
    game: reaper
    with:
      functions:
        to_nearest(who): |
          let best = vec(1000, 0)
          for e in enemy {
            if length(e.position - who.position) < length(best) { best = e.position - who.position }
          }
          best
    inputs:
      - every 0.1s:
          - set:
              run: choose(count(enemy) > 0, key(to_nearest(me).x / 50), 0)
          - signal: slash
            when: length(to_nearest(me)) < 60 and not in_state(me, swinging)
    expect:
      - by 1m: outcome == won

  - name: portals
    game: portals
    with:
      functions:
        to_nearest(who): |
          let best = vec(100, 0, 0)
          for e in enemy {
            let way = e.position - who.position
            if e.zone == who.zone and length(way) < length(best) { best = way }
          }
          best
        is_clear(room): cleared(room) == 2 and room != sanctum
        # It waits in the middle of each room, and then walks straight on through the portal.
        route(who): |
          let way = -who.position.z
          if is_clear(who.zone) { way = 1 }
          vec(0, 0, key(way))
    inputs:
      - every 0.2s:
          - set: {move: route(me)}
          - signal: left_hand
            vector: unit(to_nearest(me)) * 5
            when: length(to_nearest(me)) < 1.9
          - signal: right_hand
            vector: unit(to_nearest(me)) * 5
            when: length(to_nearest(me)) < 1.9
          - signal: slow_time
            when: me.mana == 1 and length(to_nearest(me)) < 1.9
    expect:
      - by 90s: outcome == won
