# One hero against two waves of ghouls: the smallest game worth playing.
name: duel
look: {about: "The smallest game worth playing, as a start for your own."}

inputs:
  move: {type: vec, max: 1}
  punch: signal

player: {kind: hero, at: [0, 0]}

machines:
  hero:
    states:
      alive:
        tick: velocity = input.move * 120
        transitions:
          - signal: punch
            do: strike(ghoul, position, 40, 1)

  stalker:
    params: {sight: 300, windup: 0.4s}
    vars: {target: none}
    initial: idle
    states:
      idle:
        tick: target = nearest(hero)
        transitions:
          - when: distance(target) < sight
            to: chase
      chase:
        tick: accelerate(toward(target) * 300)
        transitions:
          - when: distance(target) > sight
            to: idle
          - when: distance(target) < 30
            to: prepare
      prepare:
        transitions:
          - {signal: hurt, to: idle}
          - after: windup
            do: strike(hero, position, 40, 1)
            to: idle

kinds:
  hero: {machines: [hero], health: 5, size: [16, 24]}
  ghoul:
    machines: [stalker]
    health: 3
    size: [16, 24]
    drag: 3
    look: {states: {prepare: {color: "#ffcf4d", ring: 40}}}

zones:
  crypt:
    waves:
      - entities: [{kind: ghoul, at: [250, 0]}]
      - delay: 1s
        entities: [{kind: ghoul, at: [250, 0]}, {kind: ghoul, at: [-250, 0]}]
