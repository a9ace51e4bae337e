# The default game: one to eight players hold a room against seven waves and then a boss. It sleeps
# while nobody is there, and starts over by itself after a win or a loss.
name: arena
format: 2
include:
  - std/pilot.yaml
  - enemies/drones.yaml
  - enemies/reaper.yaml
  - enemies/fatboss.yaml

look:
  title: Arena
  about: Hold the arena against seven waves and a boss, alone or with up to seven friends.
  view: top
  background: "#0d1020"
  events:
    blast: {effect: burst, color: "#ff8a4d", radius: 70, shake: 0.4}
    blink: {effect: ring, color: "#ffe27a", radius: 24}
    scythe: {effect: slash, color: "#ff5468", radius: 56}
    wave_cleared: {effect: text, text: Wave cleared, color: "#6ef3c5"}

constants:
  north: [0, -240]
  south: [0, 240]
  east: [420, 0]
  west: [-420, 0]
  north_east: [400, -230]
  north_west: [-400, -230]
  south_east: [400, 230]
  south_west: [-400, 230]

player: {kind: hero, zone: arena, at: [0, 60], spread: [60, 30], respawn: 2s, predict: true}

machines:
  # Waves are made of rifts, and enemies come out of those. So nothing appears without warning, and
  # a wave grows with the number of players.
  rift:
    params:
      brood:
      interval:   # Between enemies, for one player. Each further player adds half of that rate.
      warning: 1s
    vars: {open_for: 20s}
    initial: opening
    states:
      opening:
        transitions:
          - {after: warning, to: open}
      open:
        transitions:
          - {after: open_for, to: closing}
        states:
          spawning:
            enter: spawn(brood, position)
            transitions:
              - {after: interval * 2 / (players + 1), to: spawning}
      closing:   # A wave lasts as long as its rifts, so they wait for the last enemy.
        tick: if count(enemy) == 0 { despawn() }

kinds:
  referee:
    machines: [referee]
    params: {waves_to_win: 8, spare_lives: 4}
    look: {shape: none}

  rift:
    machines: [rift]
    params: {brood: red_bug, interval: 1.25s}
    look: {shape: ring, radius: 22, states: {closing: {alpha: 0.2}}}
  bug_rift: {extends: rift, look: {color: "#ff5468"}}
  drone_rift: {extends: rift, params: {brood: blue_drone, interval: 4.5s}, look: {color: "#4d9fff"}}
  squid_rift: {extends: rift, params: {brood: squid, interval: 8s}, look: {color: "#b377ff"}}
  wisp_rift: {extends: rift, params: {brood: wisp, interval: 7s}, look: {color: "#ffe27a"}}
  reaper_rift: {extends: rift, params: {brood: reaper, interval: 8s}, look: {color: "#dfe6f7"}}

zones:
  arena:
    bounds: {min: [-480, -300], max: [480, 300]}
    start: on_entry
    look: {color: "#161b33"}
    entities: [{kind: referee}]
    waves:
      - entities:
          - {kind: bug_rift, at: north}
          - {kind: bug_rift, at: south}
      - delay: 3s
        entities:
          - {kind: drone_rift, at: east}
          - {kind: drone_rift, at: west}
          - {kind: bug_rift, at: north}
      - delay: 3s
        entities:
          - {kind: squid_rift, at: north_east, vars: {open_for: 25s}}
          - {kind: squid_rift, at: south_west, vars: {open_for: 25s}}
          - {kind: bug_rift, at: south_east, vars: {open_for: 25s}}
      - delay: 3s
        entities:
          - {kind: reaper_rift, at: [-160, -160], vars: {open_for: 25s}}
          - {kind: reaper_rift, at: [160, 160], vars: {open_for: 25s}}
          - {kind: wisp_rift, at: north_east, vars: {open_for: 25s}}
          - {kind: wisp_rift, at: south_west, vars: {open_for: 25s}}
      - delay: 3s   # The swarm.
        entities:
          - {kind: bug_rift, at: north_east, vars: {open_for: 25s}}
          - {kind: bug_rift, at: north_west, vars: {open_for: 25s}}
          - {kind: bug_rift, at: south_east, vars: {open_for: 25s}}
          - {kind: bug_rift, at: south_west, vars: {open_for: 25s}}
      - delay: 3s
        entities:
          - {kind: drone_rift, at: north_west, vars: {open_for: 30s}}
          - {kind: drone_rift, at: north_east, vars: {open_for: 30s}}
          - {kind: wisp_rift, at: north, vars: {open_for: 30s}}
          - {kind: squid_rift, at: south, vars: {open_for: 30s}}
      - delay: 3s   # Everything at once.
        entities:
          - {kind: bug_rift, at: north, vars: {open_for: 35s}}
          - {kind: drone_rift, at: east, vars: {open_for: 35s}}
          - {kind: squid_rift, at: west, vars: {open_for: 35s}}
          - {kind: wisp_rift, at: south, vars: {open_for: 35s}}
          - {kind: reaper_rift, at: [0, 0], vars: {open_for: 35s}}
      - delay: 4s
        entities:
          - {kind: fatboss, at: [0, -250]}

invariants:
  no hero leaves the arena: all(h in hero, abs(h.position.x) < 480 and abs(h.position.y) < 300)
  no gun outlives its boss: all(g in gun, g.owner == none or exists(g.owner))
  the boss always arrives: all(b in fatboss, time_in(b, moving) < 10s)
