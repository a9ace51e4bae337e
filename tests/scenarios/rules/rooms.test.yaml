# A hero starts in the hall, and at one tick a second its input is the move of one tick. Each
# scenario gives the cave that lies through the hall's portal.
game:
  tick_rate: 1
  inputs: {pace_x: number, go_home: signal, blast: signal}
  player: {kind: hero, at: [0, 1], zone: hall}
  machines:
    hero:
      vars: {seen: 0, far: 0}
      states:
        only:
          tick: velocity.x = input.pace_x; seen = count(bat); far = distance(entity(1))
          transitions:
            - {signal: go_home, do: "travel(self, hall, vec(0, 0))"}
            - {signal: blast, do: "strike(bat, position, 1000, 1)"}
    bat:
      vars: {steps: 0, greeted: none}
      states:
        only:
          tick: steps += 1
          transitions: [{signal: welcome, do: greeted = signal.sender}]
  kinds:
    hero: {machines: [hero], size: [2, 2], health: 9}
    bat: {machines: [bat], health: 5}
    spikes: {size: [90, 90], touch: {group: hero, damage: 1}}
  zones:
    hall:
      bounds: {min: [-20, -20], max: [20, 20]}
      portals: [{min: [8, -4], max: [12, 4], to: cave, at: [-30, 10]}]
inputs:
  - at 1: [{join: ann}, {set: {pace_x: 3}}] # At x = 9, in the portal, after tick 3.
let: {ann: first(hero), foe: first(bat)}
scenarios:
  - name: a portal keeps the traveller's offset and velocity, and each room has its own walls
    with:
      zones:
        cave:
          bounds: {min: [-50, -50], max: [50, 50]}
          solids: [{min: [2, -50], max: [4, 50]}]
    expect:
      - at 2: ann.zone == hall and ann.position.x == 6
      - at 3: ann.zone == cave and ann.position == vec(-31, 11) and ann.velocity.x == 3
      - at 20: ann.position.x == 1

  - name: arriving inside a portal does not go through it
    with:
      zones:
        cave:
          bounds: {min: [-50, -50], max: [50, 50]}
          portals: [{min: [-40, 0], max: [-20, 20], to: hall, at: [0, 0]}]
    expect:
      - always 3..12: ann.zone == cave

  - name: only players use portals, and a room's bounds stop the rest
    with:
      entities: [{kind: crate, zone: hall, velocity: [3, 0]}]
      kinds: {crate: {size: [2, 2]}}
      zones:
        cave: {bounds: {min: [-50, -50], max: [50, 50]}}
    expect:
      - at 10: entity(1).zone == hall and entity(1).position.x == 19

  - name: groups, distances, strikes and touches do not reach into another room
    with:
      zones:
        cave:
          bounds: {min: [-50, -50], max: [50, 50]}
          entities: [{kind: bat, at: [-31, 15]}, {kind: spikes}]
    inputs: [{"at 2, 4": {signal: blast}}]
    expect:
      - at 3: ann.seen == 0 and ann.far == 2147483647 and ann.health == 9 and foe.health == 5
      - at 4: ann.seen == 1 and ann.far == 4 and ann.health == 8 and foe.health == 4

  - name: a room that starts on entry times its waves from then
    with:
      zones:
        cave:
          bounds: {min: [-50, -50], max: [50, 50]}
          start: on_entry
          entities: [{kind: bat}]
          waves: [{delay: 2t, entities: [{kind: bat}]}]
    expect:
      - first at 3: count(bat) == 1
      - first at 5: count(bat) == 2

  - name: an entry signal goes to all in the room, from the player
    with:
      entities: [{kind: bat, zone: hall}]
      zones:
        cave: {bounds: {min: [-50, -50], max: [50, 50]}, on_entry: welcome, entities: [{kind: bat}]}
    expect:
      - first at 4: entity(2).greeted != none
      - at 5: entity(2).greeted == ann and entity(1).greeted == none

  - name: leaving and coming back
    inputs:
      - at 4: {signal: blast}
      - at 5: {signal: go_home} # And through the portal again in tick 8.
    scenarios:
      - name: a room is kept as it was, and goes on while empty
        with:
          zones:
            cave: {bounds: {min: [-50, -50], max: [50, 50]}, entities: [{kind: bat}]}
        expect:
          - at 5: ann.zone == hall and ann.position == vec(0, 0)
          - at 9: ann.zone == cave and foe.health == 4 and foe.steps == 9
      - name: a room that resets on entry is made anew
        with:
          zones:
            cave: {bounds: {min: [-50, -50], max: [50, 50]}, on_entry: reset, entities: [{kind: bat}]}
        expect:
          - at 7: foe.health == 4
          - at 8: foe.health == 5 and foe.steps == 0 and count(bat) == 1 and ann.zone == cave
      - name: a room that pauses runs only while a player is in it
        with:
          zones:
            cave: {bounds: {min: [-50, -50], max: [50, 50]}, on_exit: pause, entities: [{kind: bat}]}
        run: 10
        expect:
          - only at 4, 5, 9, 10: foe.steps > was(foe.steps)
      - name: a room that clears brings its wave again on entry, without counting it
        with:
          zones:
            cave:
              bounds: {min: [-50, -50], max: [50, 50]}
              on_exit: clear
              waves: [{entities: [{kind: bat}]}]
        expect:
          - always 5..7: count(bat) == 0
          - at 8: foe.health == 5 and cleared(cave) == 0

  - name: a room is not reset under a player who is already there
    with:
      zones:
        cave: {bounds: {min: [-50, -50], max: [50, 50]}, on_entry: reset, entities: [{kind: bat}]}
    inputs:
      - at 4: [{signal: blast}, {join: bob, player: 2}, {set: {pace_x: 3}, player: 2}]
    expect:
      - at 7: all(e in hero, e.zone == cave) and count(hero) == 2 and foe.health == 4
