# The game that fuzzed scripts, inputs and messages meet. It has the names that random games use.
name: stage
format: 2
tick_rate: 1 # So that a short recording has keyframes.
world: {gravity: [0, 9], solids: [{min: [-90, 20], max: [90, 22]}]}
inputs: {move: {type: vec, max: 9}, tilt: number, duck: bool, fire: {type: signal, buffer: 2t}}
player: {kind: hero, respawn: 2t, zone: hall, keep: [alpha, bag, mood]}
shared: {score: 0}
public: [score]
functions: {"blend(p, q)": let sum = p + q; sum / 2}
animations:
  wave: {frames: 3, frame_time: 1.5t, loop: true, events: [{frame: 1, signal: ping}]}
  jab: {frames: 2, frame_time: 2t}
kinds:
  hero: {machines: [mind], health: 20, size: [8, 12], grace: 3t}
  grunt: {tags: [foe], health: 3, size: [6, 6], drag: 0.5, impact: 0.01}
  boss: {machines: [mind], health: 50, bones: {arm: {at: [4, 0]}}, parts: [{kind: shot, bone: arm}]}
  shot: {touch: {group: foe, damage: 1}}
  lance: {machines: [mind], touch: {group: foe, damage: 1, pierce: 2}}
entities: [{kind: grunt, count: 3, spread: [30, 9]}, {kind: boss}, {kind: lance, velocity: [3, 0]}]
zones:
  field: {repeat: true, waves: [{delay: 1t, entities: [{kind: grunt}]}]}
  hall:
    bounds: {min: [-40, -30], max: [40, 30]}
    portals: [{min: [5, -30], max: [40, 30], to: cave, at: [0, 0]}]
  cave: {bounds: {min: [-40, -30], max: [40, 30]}, on_exit: pause, entities: [{kind: boss}]}
machines:
  mind:
    params: {gain: 2}
    vars: {alpha: 1, beta: -2, way: [3, 4], flag: false, target: none, mood: {name: calm},
           bag: {list: number, max: 3}}
    public: [way, target, mood]
    initial: idle
    states:
      busy:
        vars: {heat: 1}
        enter: play(wave); slow(self, 0.5, 3t); send(self, pong); emit(flash)
        transitions: [{after: 2t, to: [idle, busy], repeat: false}, {signal: ping, do: heat += 1}]
      idle:
        transitions:
          - {signal: fire, to: busy}
          - {signal: pong, do: beta = 0}
          - {after: 2t, to: busy}
        # The script target writes on from here.
        tick:
