# One reaper, then two, then three. `foliot graph reaper reaper` draws the machine.
name: reaper
format: 2
include: [std/platformer.yaml, std/match.yaml, enemies/reaper.yaml]

look:
  title: Reaper
  about: When a reaper raises its scythe, get out of the ring or strike first.
  view: side
  background: "#0c1118"
  events:
    swing: {effect: slash, color: "#e8f4ff", radius: 30}
    scythe: {effect: slash, color: "#ff5468", radius: 56, shake: 0.3}
    wave_cleared: {effect: text, text: Wave cleared, color: "#ffcf4d"}

world: {gravity: [0, 1200]}
player: {kind: hero, zone: graveyard, at: [-340, -14], respawn: 2s, predict: true}

kinds:
  hero:
    machines: [runner, sword, costs_a_life]
    health: 6
    size: [16, 28]
    max_fall: 540
    look: {color: "#7fd8ff", shape: hero, states: {dashing: {color: "#ffffff"}}}

  referee:
    machines: [referee]
    params: {waves_to_win: 3}
    flying: true
    look: {shape: none}

zones:
  graveyard:
    bounds: {min: [-400, -360], max: [400, 32]}
    solids:
      - {min: [-400, 0], max: [400, 32]}        # The ground.
      - {min: [-400, -80], max: [-320, -68]}    # A ledge on each wall.
      - {min: [320, -80], max: [400, -68]}
    start: on_entry
    look: {color: "#131c28"}
    entities: [{kind: referee, at: [0, -200]}]
    waves:
      - entities:
          - {kind: reaper, at: [0, -130], facing: -1}
      - delay: 2s
        entities:
          - {kind: reaper, at: [-220, -150]}
          - {kind: reaper, at: [220, -150], facing: -1}
      - delay: 2s
        entities:
          - {kind: reaper, at: [-260, -150]}
          - {kind: reaper, at: [0, -190]}
          - {kind: reaper, at: [260, -150], facing: -1}

invariants:
  no hero sinks into the ground: all(h in hero, h.position.y < 0)
  a reaper does not hold its scythe up for ever: all(r in reaper, time_in(r, prepare) < 1s)
