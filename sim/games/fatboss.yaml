# One fight, against the boss of parts.
name: fatboss
format: 2
include: [std/pilot.yaml, enemies/fatboss.yaml]

look:
  title: Fatboss
  about: Shoot the guns off a boss's arms, or go straight for its heart.
  view: top
  background: "#140b10"
  events:
    blast: {effect: burst, color: "#ff8a4d", radius: 70, shake: 0.4}

player: {kind: hero, zone: hangar, at: [0, 200], respawn: 2s, predict: true}

kinds:
  referee:
    machines: [referee]
    params: {waves_to_win: 1}
    look: {shape: none}

zones:
  hangar:
    bounds: {min: [-480, -300], max: [480, 300]}
    start: on_entry
    look: {color: "#21141c"}
    entities: [{kind: referee}]
    waves:
      - entities: [{kind: fatboss, at: [0, -250]}]

invariants:
  no gun outlives its boss: all(g in gun, g.owner == none or exists(g.owner))
  no gun comes loose: all(g in gun, g.owner == none or length(g.position - g.owner.position) < 120)
  the boss always arrives: all(b in fatboss, time_in(b, moving) < 10s)
