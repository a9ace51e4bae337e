# A game whose every event can be worked out by hand. The hero stands at [10, 20].
name: ambush
inputs: {stab: signal, trip: signal}
world:
  bounds: {min: [0, 0], max: [200, 100]}
  solids: [{min: [100, 40], max: [140, 60]}]
player: {kind: hero, at: [10, 20]}
machines:
  hero:
    states:
      standing:
        transitions:
          - {signal: stab, do: "damage(first(rat), 2)"}
          - {signal: trip, do: "spawn(bomb, position)"}
          - {signal: died, do: "broadcast(referee, mourn); despawn()"}
  rat:
    initial: lurking
    states:
      lurking:
        transitions:
          - {signal: hurt, to: squealing}
      squealing:
        enter: emit(squeal, position, 7)
      fleeing: {}
  bomb:
    states:
      bursting: {enter: "strike(hero, position, 5, 9); despawn()"}
  referee:
    initial: watching
    states:
      watching:
        transitions:
          - {when: cleared(cellar) == 2, do: win(), to: waiting}
          - {signal: mourn, do: lose(), to: waiting}
      waiting:
        transitions:
          - {after: 10t, do: reset(cellar); play_on(), to: watching}
kinds:
  hero: {machines: [hero], health: 3}
  rat: {machines: [rat], health: 3, tags: [vermin]}
  bomb: {machines: [bomb]}
  referee: {machines: [referee]}
entities: [{kind: referee}]
zones:
  cellar:
    waves:
      - entities: [{kind: rat, at: [50, 20]}]
      - entities: [{kind: rat, at: [150, 80.5]}]
