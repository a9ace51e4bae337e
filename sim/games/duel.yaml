# One hero against two waves of ghouls: the smallest game worth playing. A win starts a new round.
name: duel
format: 2
look: {about: "The smallest game worth playing, as a start for your own."}

inputs:
  move: {type: vec, max: 1}
  punch: signal
  shout: signal

player: {kind: hero, at: [0, 0], respawn: 2s, predict: true}

machines:
  hero:
    initial: alive
    states:
      alive:
        tick: velocity = input.move * 120
        transitions:
          - signal: punch
            do: strike(ghoul, position, 40, 1)
          - signal: shout
            do: broadcast(ghoul within 80, scare)
          - when: cleared(crypt) == 2
            to: cheering
      cheering:
        enter: win(); heal(self, max_health); velocity = vec(0, 0)
        transitions:
          - {when: cleared(crypt) == 0, to: alive}   # Another hero has begun the new round.
          - after: 3s
            do: play_on(); reset(crypt)
            to: alive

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

  # A shout sends `scare`. So can you, to a ghoul selected in the debugger.
  timid:
    states:
      wary:
        transitions:
          - signal: scare
            do: push(self, -toward(nearest(hero)) * 400)

kinds:
  hero: {machines: [hero], health: 5, size: [16, 24]}
  ghoul:
    machines: [stalker, timid]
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
