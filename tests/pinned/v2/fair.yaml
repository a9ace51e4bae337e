# A small game in which everything that clients can see keeps changing. Whatever they must not see
# is called secret.
name: fair
format: 2

inputs:
  move: {type: vec, max: 1}
  brace: bool
  retire: signal

player: {kind: hero, at: [0, 0], zone: yard, respawn: 3t, keep: [braced, luck], predict: true}
shared: {score: 0, secret_tally: 0}
public: [score]
animations:
  flap: {frames: 4, frame_time: 2.5t, loop: true}

machines:
  hero:
    vars: {braced: false, secret_code: 0, luck: 7, bag: {list: name, max: 2}}
    public: [braced, bag]
    personal: [luck]
    states:
      alive:
        enter: append(bag, drop)
        tick: |
          velocity = input.move * 120
          braced = input.brace
          secret_code = random()
        transitions:
          - {signal: retire, do: despawn()}

  bird:
    vars: {friend: none, heading: [0, 0]}
    public: [friend, heading]
    initial: aloft
    states:
      aloft:
        initial: left
        enter: play(flap)
        tick: |
          heading = vec(random(-900, 900), random(-900, 900))
          accelerate(heading)
        transitions:
          - {after: 25t, to: perched}
        states:
          left:
            enter: facing = -1; friend = nearest(bird)
            transitions: [{after: 7t, to: right}]
          right:
            enter: facing = 1; friend = none
            transitions: [{after: 4t, to: left}]
      perched:
        enter: |
          position = vec(random(-100, 100), 50)
          slow(self, 0.5, 4t)
          damage(self, 1)
        transitions: [{after: 3t, to: aloft}]

  fountain:
    states:
      playing:
        tick: |
          if every(3t) {
            spawn(drop, position, vec(random(-70, 70), -90))
            emit("splash", position, now)
            shared.score += 1
            shared.secret_tally += 7
          }

  drop:
    states:
      falling:
        tick: if ticks >= 10t { despawn() }

kinds:
  hero: {machines: [hero], health: 5, size: [8, 8]}
  bird: {machines: [bird], health: 2, drag: 2}
  fountain: {machines: [fountain], size: [4, 4], solid: true}
  drop: {machines: [drop], seen_by: distance(other) < 40}
  statue: {}

zones:
  yard:
    bounds: {min: [-5000, -5000], max: [5000, 5000]}
    portals: [{min: [-60, -20], max: [-20, 20], to: cellar, at: [1000, 0]}]
    repeat: true
    entities: [{kind: fountain, at: [30, 0]}, {kind: statue, at: [300, 0]}]
    waves:
      - {delay: 2t, entities: [{kind: bird, at: [0, 80], count: 3, spread: [60, 10]}]}
  cellar:
    bounds: {min: [-5000, -5000], max: [5000, 5000]}
    entities: [{kind: fountain, at: [900, 0]}]
invariants: {modest: shared.score < 9000}
