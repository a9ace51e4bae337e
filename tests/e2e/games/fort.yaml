# Format 2's inputs and credit, for the tools that must follow them.
name: fort
format: 2
world:
  bounds: {min: [0, 0], max: [2000, 2000]}
  regions:
    hill: [{min: [1500, 1500], max: [1510, 1510]}]
shared: {hill_towers: 0}
inputs:
  pick: {type: signal, options: [knight, mage]}
  build: {type: signal, options: [wall, tower], look: {aim: point}}
  throw: signal
player: {kind: recruit, at: [10, 10], keep: [gold, built]}
machines:
  purse:
    vars: {gold: 0, built: {list: name, max: 4}}
    states:
      carrying: {}
  choosing:
    states:
      waiting:
        transitions:
          - {signal: pick, do: become(signal.label)}
  casting:
    vars: {built: {list: name, max: 4}}
    states:
      ready:
        transitions:
          - {signal: throw, do: "spawn(grenade, position)"}
          - signal: build
            do: |
              append(built, signal.label)
              if signal.label == tower and in_region(hill, signal.vector) { shared.hill_towers += 1 }
  grenade:
    states:
      bursting:
        enter: 'strike(dummy, position, 50, 2, label: "fire"); despawn()'
kinds:
  recruit: {machines: [purse, choosing]}
  knight: {machines: [purse]}
  mage: {machines: [purse, casting]}
  grenade: {machines: [grenade]}
  dummy: {health: 2}
  wall: {}
  tower: {}
entities: [{kind: dummy, at: [30, 10]}]
