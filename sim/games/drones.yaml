# A shoot-'em-up. Its four waves come round again and again, larger each time, until the players run
# out of lives.
name: drones
format: 2
include: [std/pilot.yaml, enemies/drones.yaml]

look:
  title: Drones
  about: Shoot down waves that never end, for the highest score.
  view: top
  background: "#070b1a"
  events:
    blink: {effect: ring, color: "#ffe27a", radius: 24}
    wave_cleared: {effect: text, text: Wave cleared, color: "#6ef3c5"}

constants:
  top_edge: [0, -240]
  along_it: [420, 10]

player: {kind: hero, zone: sky, at: [0, 180], spread: [80, 0], respawn: 2s, predict: true}

kinds:
  referee:
    machines: [referee]
    params: {waves_to_win: endless, wave_healing: 1}
    look: {shape: none}

zones:
  sky:
    bounds: {min: [-480, -270], max: [480, 270]}
    start: on_entry
    repeat: true
    look: {color: "#0d1430"}
    entities: [{kind: referee}]
    waves:
      - delay: 1s
        entities:
          - {kind: blue_drone, count: 3, growth: 2, at: top_edge, spread: along_it}
      - delay: 1s
        entities:
          - {kind: red_bug, count: 8, growth: 4, at: top_edge, spread: along_it}
      - delay: 1s
        entities:
          - {kind: squid, count: 2, growth: 1, at: top_edge, spread: along_it}
          - {kind: red_bug, count: 4, growth: 2, at: top_edge, spread: along_it}
      - delay: 1s
        entities:
          - {kind: wisp, count: 2, growth: 1, at: top_edge, spread: along_it}
          - {kind: blue_drone, count: 3, growth: 2, at: top_edge, spread: along_it}

invariants:
  no enemy leaves the sky: all(e in enemy, abs(e.position.x) < 480 and abs(e.position.y) < 270)
  a burst always ends: all(d in blue_drone, time_in(d, shooting) < 3s)
  the score is never negative: shared.score >= 0
