game:
  tick_rate: 1
  machines:
    act:
      vars: {log: 0, from: none, amount: 0, way: [0, 0]}
      states:
        only:
          enter: begin()
          transitions:
            - {signal: ping, do: heard(signal.value)}
            - {signal: hurt, do: heard(1)}
            - {signal: landed, do: heard(2)}
            - {signal: died, do: heard(3)}
    listen:
      vars: {log: 0, from: none, amount: 0, way: [0, 0]}
      states:
        only:
          transitions:
            - {signal: ping, do: heard(signal.value)}
            - {signal: hurt, do: heard(1)}
            - {signal: died, do: heard(3), to: only}
  functions:
    heard(digit): |
      log = log * 10 + digit
      from = signal.sender; amount = signal.value; way = signal.vector
  kinds:
    actor: {machines: [act], health: 10, impact: 1}
    dummy: {machines: [listen], health: 10, impact: 0.5, tags: [target]}
    crate: {health: 10, size: [4, 4], tags: [target]}
    ghost: {machines: [listen], tags: [target]}
    idol: {machines: [listen], health: 10, immortal: true, tags: [target]}
let: {one: entity(1), two: entity(2), three: entity(3), four: entity(4)}
scenarios:
  - name: a signal is read in the next tick, with its sender, value and vector
    with: {functions: {begin(): "send(first(dummy), ping, 7, vec(1, 2))"}}
    alone: [{kind: actor}, {kind: dummy}]
    expect:
      - first at 2: two.log == 7
      - at 3: two.log == 7 and two.from == one and two.way == vec(1, 2)

  - name: signals queue by their sender's id, then in the order sent
    with:
      functions:
        begin(): send(first(dummy), ping, position.x); broadcast(dummy, ping, position.x + 1)
    alone: [{kind: actor, at: [5, 0]}, {kind: dummy}, {kind: actor, at: [1, 0]}]
    expect:
      - at 2: two.log == 5612

  - name: a broadcast passes over its sender, and a signal to nobody is harmless
    with: {functions: {begin(): "broadcast(actor, ping, position.x); send(none, ping)"}}
    alone: [{kind: actor, at: [1, 0]}, {kind: actor, at: [2, 0]}]
    expect:
      - at 2: one.log == 2 and two.log == 1

  - name: an entity sees its own changes at once, and others as they stood
    with:
      functions:
        begin(): |
          position.x += 100; log = 5
          way = vec(self.position.x, first(actor).position.x)
          amount = self.log * 10 + first(actor).log
    alone: [{kind: actor, at: [1, 0]}, {kind: actor, at: [2, 0]}]
    expect:
      - at 1: one.way == vec(101, 2) and two.way == vec(102, 1)
      - at 1: one.amount == 50 and two.amount == 50

  - name: an action on oneself waits for the effects
    with: {functions: {begin(): "damage(self, 4); amount = self.health"}}
    alone: {kind: actor}
    expect:
      - at 1: one.amount == 10 and one.health == 6
      - at 2: one.log == 12

  - name: damage tells the victim and the attacker, with the amount
    with: {functions: {begin(): "damage(first(dummy), 2.5)"}}
    alone: [{kind: actor}, {kind: dummy}]
    expect:
      - at 1: two.health == 7.5
      - at 2:
          - two.log == 1 and two.from == one and two.amount == 2.5 and two.way == vec(0, 0)
          - one.log == 2 and one.from == two and one.amount == 2.5

  - name: damage does nothing without health, to an immortal, or when it is not positive
    with:
      functions:
        begin(): |
          damage(first(ghost), 1); damage(first(idol), 1)
          damage(first(dummy), 0); damage(first(dummy), -1); heal(first(dummy), -1)
    alone: [{kind: actor}, {kind: dummy}, {kind: ghost}, {kind: idol}]
    expect:
      - at 2:
          - two.health == 10 and four.health == 10
          - one.log + two.log + three.log + four.log == 0

  - name: a script can make itself immortal
    with: {functions: {begin(): "immortal = true; damage(self, 4)"}}
    alone: {kind: actor}
    expect:
      - at 2: one.health == 10 and one.immortal

  - name: healing stops at max_health, and lands in order with damage
    with: {functions: {begin(): "let e = first(dummy); damage(e, 3); heal(e, 50); damage(e, 1)"}}
    alone: [{kind: actor}, {kind: dummy}]
    expect:
      - at 1: two.health == 9

  - name: the dead are in no group, take no more damage and cannot be healed, but move and listen
    with:
      functions:
        begin(): |
          let victim = first(dummy)
          damage(victim, 99); damage(victim, 1); heal(victim, 5)
          push(victim, vec(3, 0)); send(victim, ping, 7)
    alone: [{kind: actor}, {kind: dummy}]
    expect:
      - at 1: two.health == 0 and exists(two) and count(dummy) == 0
      - at 3: two.log == 137 and one.log == 2 and two.position == vec(9, 0)

  - name: two who kill each other both land their blows, and go in the tick they read of it
    with: {functions: {begin(): "damage(first(actor), 10)"}}
    alone: [{kind: actor}, {kind: actor}]
    expect:
      - at 1: one.health == 0 and two.health == 0 and exists(one) and exists(two)
      - at 2: not exists(one) and not exists(two)

  - name: an entity without machines goes in the tick after its death
    with: {functions: {begin(): "damage(first(crate), 10)"}}
    alone: [{kind: actor}, {kind: crate}]
    expect:
      - first at 2: not exists(two)

  - name: a machine that takes no transition on died stops, while another plays the end
    with:
      functions: {begin(): "damage(first(mortal), 1)"}
      machines:
        beat:
          vars: {beats: 0}
          states:
            beating: {tick: beats += 1}
        fall:
          initial: standing
          states:
            standing: {transitions: [{signal: died, to: falling}]}
            falling:
              tick: if at(3t) { despawn() }
      kinds:
        mortal: {machines: [beat, fall], health: 1}
    alone: [{kind: actor}, {kind: mortal}]
    expect:
      - at 4: two.beats == 1
      - first at 5: not exists(two)

  - name: a strike reaches boxes and points at exactly its radius, and no further
    with: {functions: {begin(): "strike(target, vec(0, 0), 5, 1); strike(target, vec(3, 4), -1, 1)"}}
    alone:
      - {kind: actor}
      - {kind: dummy, at: [3, 4]}
      - {kind: crate, at: [-5, -6]}
      - {kind: dummy, at: [5, 0.00002]}
    expect:
      - at 1: two.health == 9 and three.health == 9 and four.health == 10
      - at 2: one.log == 22 and one.from == three

  - name: a strike spares its striker, and uses the positions that the machines saw
    with: {functions: {begin(): "strike(actor, vec(0, 0), 1, 1); position.x = 500"}}
    alone: [{kind: actor}, {kind: actor}, {kind: actor, at: [50, 0]}]
    expect:
      - at 1: one.health == 8 and two.health == 8 and three.health == 10 # Each by the other two.

  - name: a broadcast reaches one who died earlier in the same phase
    with: {functions: {begin(): "damage(first(dummy), 10); broadcast(dummy, ping, 7)"}}
    alone: [{kind: actor}, {kind: dummy}]
    expect:
      - at 2: two.log == 137

  - name: a hit pushes, and hurts by the relative speed times the victim's impact
    with: {functions: {begin(): "hit(first(dummy), vec(4, 4)); hit(first(crate), vec(4, 4))"}}
    alone: [{kind: actor}, {kind: dummy, velocity: [1, 0]}, {kind: crate}]
    expect:
      - at 1:
          - two.health == 7.5 and two.velocity == vec(5, 4)
          - three.health == 10 and three.velocity == vec(4, 4)

  - name: a hit on oneself uses the velocity from before the step
    with: {functions: {begin(): "velocity = vec(50, 0); hit(self, vec(3, 0))"}}
    alone: {kind: actor, velocity: [1, 0]}
    expect:
      - at 1: one.health == 8 and one.velocity == vec(53, 0)

  - name: pushes are summed from zero before they meet the velocity
    with: {functions: {begin(): "push(self, vec(10, 0)); push(self, vec(-10, 0))"}}
    alone: {kind: actor, velocity: [2147483647, 0]}
    expect:
      - at 1: one.velocity.x == 2147483647

  - name: spawns take ids in the order of the effects, and first move in the next tick
    with:
      functions:
        begin(): |
          spawn(dummy, position, vec(2, 0), amount: 6)
          spawn(crate, position)
    alone: [{kind: actor, at: [10, 0], facing: -1}, {kind: actor, at: [20, 0]}]
    expect:
      - at 1:
          - three.kind == dummy and three.owner == one and three.position.x == 10
          - three.amount == 6 and three.facing == -1 and three.health == 10
          - four.kind == crate and entity(5).owner == two
      - at 2: three.position.x == 12

  - name: despawn does not end the script, and an id is never used again
    with: {functions: {begin(): "despawn(); spawn(crate, position); damage(first(dummy), 1)"}}
    alone: [{kind: dummy}, {kind: actor}]
    expect:
      - at 1: not exists(two) and three.kind == crate and one.health == 9
      - at 2: one.from != none and not exists(one.from) and three.owner != three

  - name: removal runs no exit
    with:
      functions: {begin(): log = 0}
      shared: {exits: 0}
      machines:
        vanish:
          states:
            only: {enter: despawn(), exit: shared.exits += 1}
      kinds:
        mist: {machines: [vanish]}
    alone: {kind: mist}
    expect:
      - at 2: not exists(one) and shared.exits == 0

  - name: shared vars are read as the tick began, and changed in the order of the effects
    with:
      shared: {score: 5, last: 0, spot: [0, 0]}
      functions:
        begin(): |
          shared.score += 10; shared.score -= 1
          shared.last = position.x; shared.spot += position
          amount = shared.score
    alone: [{kind: actor, at: [8, 1]}, {kind: actor, at: [3, 1]}]
    expect:
      - at 1:
          - one.amount == 5 and two.amount == 5
          - shared.score == 23 and shared.last == 3 and shared.spot == vec(11, 2)

  - name: the first outcome holds
    with: {functions: {begin(): "if position.x > 0 { lose() } else { win() }"}}
    alone: [{kind: actor, at: [1, 0]}, {kind: actor}]
    expect:
      - at 0: outcome == none
      - always 1..3: outcome == lost

  - name: play_on clears the outcome for another
    with: {functions: {begin(): lose(); play_on(); win()}}
    alone: {kind: actor}
    expect:
      - at 1: outcome == won

  - name: an event lasts one tick and carries its value
    with: {functions: {begin(): "emit(boom, position, 3); emit(boom)"}}
    alone: {kind: actor}
    run: 3
    expect:
      - only at 1: {event: boom, who: actor, value: 3}
      - 2 times: {event: boom}
