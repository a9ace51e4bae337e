# A platformer boss. The hero crosses the Gate and fights the demon in its Lair; both rooms are in
# demon.ldtk. Leaving the Lair, or dying there, resets the fight.
name: demon
format: 2
include: [std/platformer.yaml, enemies/demon.yaml, enemies/vermin.yaml]

look:
  title: Demon
  about: Run, jump and dash to the lair, and cut down the demon when it swoops.
  view: side
  background: "#170d18"
  events:
    swing: {effect: slash, color: "#e8f4ff", radius: 30}
    flame: {effect: burst, color: "#ff7a45", radius: 65, shake: 0.3}

world: {gravity: [0, 1200]}
player: {kind: hero, respawn: 2s, predict: true}

levels:
  file: demon.ldtk
  solids: {Walls: all}
  player: Start
  entities: {Demon: demon, Walker: walker, Crawler: crawler, Bat: bat, Saw: saw}
  portals: {Door: Destination}
  ignore: [Doorstep]
  on_entry: OnEntry

zones:
  Gate: {look: {color: "#1d1730"}}
  Lair: {start: on_entry, look: {color: "#2b1119"}}

entities: [{kind: usher}]   # In neither room, so that no reset removes it.

machines:
  # Nobody respawns while there is an outcome, so a win is taken down again after a while.
  usher:
    initial: waiting
    states:
      waiting:
        transitions:
          - {when: outcome == won, to: applauding}
      applauding:
        transitions:
          - {after: 5s, do: play_on(), to: waiting}

kinds:
  hero:
    machines: [runner, sword]
    health: 12
    grace: 1s
    size: [16, 28]
    max_fall: 540
    look: {color: "#7fd8ff", shape: hero, states: {dashing: {color: "#ffffff"}}}

  usher: {machines: [usher], flying: true, look: {shape: none}}

invariants:
  no hero falls through the floor: all(h in hero, h.position.y < 352)
  a swoop always ends: all(d in demon, time_in(d, swooping) <= longest_swoop)
  the demon is never stuck retreating: all(d in demon, time_in(d, retreating) < 5s)
