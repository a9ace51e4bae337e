# Each `log` gains one digit a script, so its value spells out the order in which they ran.
game:
  functions:
    note(digit): log = log * 10 + digit
  kinds:
    actor: {machines: [act]}
alone: {kind: actor}
let: {it: entity(1)}
scenarios:
  - name: an entity is in its initial states before it enters them on its first step
    with:
      machines:
        act:
          vars: {log: 0}
          states:
            outer:
              enter: note(1)
              tick: note(3)
              initial: inner
              states:
                aside: {}
                inner: {enter: note(2), tick: note(4)}
    expect:
      - at 0: it.log == 0 and in_state(it, outer) and in_state(it, inner) and not in_state(it, aside)
      - at 1: it.log == 1234
      - at 2: it.log == 123434

  - name: a transition runs exits outward, then do, then enters inward, and the new state ticks
    with:
      machines:
        act:
          vars: {log: 0}
          initial: left
          states:
            left:
              exit: note(2)
              states:
                low:
                  exit: note(1)
                  transitions: [{do: note(3), to: right}]
            right:
              enter: note(4)
              states:
                high: {enter: note(5), tick: note(6)}
    expect:
      - at 1: it.log == 0 # A state entered in this step is not left in it.
      - at 2: it.log == 123456

  - name: only what is below the nearest state that holds both ends is left
    with:
      machines:
        act:
          vars: {log: 0}
          states:
            top:
              enter: note(1)
              exit: note(9)
              initial: one
              transitions:
                - {signal: inward, to: two}
                - {signal: again, to: top}
              states:
                one: {enter: note(2), exit: note(3), transitions: [{signal: again_one, to: one}]}
                two: {enter: note(4), exit: note(5), transitions: [{signal: outward, to: top}]}
    scenarios:
      - name: a transition to its own state restarts it
        inputs: [{at 2: {entity: 1, send: again_one}}]
        expect: [{at 2: it.log == 1232}]
      - name: a transition to a state inside its own stays in its own
        inputs: [{at 2: {entity: 1, send: inward}}]
        expect: [{at 2: it.log == 1234}]
      - name: a signal restarts a target that is already active
        inputs: [{"at 2, 3": {entity: 1, send: inward}}]
        expect: [{at 3: it.log == 123454}]
      - name: restarting an outer state starts its initial child
        inputs: [{at 2: [{entity: 1, send: inward}, {entity: 1, send: again}]}]
        expect: [{at 2: it.log == 12345912}]
      - name: a transition to an enclosing state leaves that state too
        inputs: [{at 2: [{entity: 1, send: inward}, {entity: 1, send: outward}]}]
        expect: [{at 2: it.log == 12345912}]

  - name: a state left by a timer ticks that many times, rounded up
    with:
      machines:
        act:
          vars: {whole: 0, part: 0}
          initial: one
          states:
            one: {tick: whole += 1, transitions: [{after: 5t, to: two}]}
            two: {tick: part += 1, transitions: [{after: 2.25t, to: three}]}
            three: {}
    expect:
      - first at 6: in_state(it, two)
      - first at 9: in_state(it, three)
      - at 12: it.whole == 5 and it.part == 3 and time_in(it, three) == 3 and time_in(it, one) == 0

  - name: a timer is worked out once, after enter, and then waits for its condition
    with:
      machines:
        act:
          vars: {wait: 1t, gate: 0}
          initial: one
          states:
            one:
              enter: wait = 4t
              tick: wait = 100t
              transitions: [{after: wait, when: now >= gate, to: two}]
            two: {}
    alone: [{kind: actor}, {kind: actor, vars: {gate: 9}}]
    expect:
      - first at 5: in_state(it, two)
      - first at 9: in_state(entity(2), two)

  - name: outer transitions come first, then written order, and only one is taken a step
    with:
      machines:
        act:
          vars: {log: 0}
          initial: outer
          states:
            outer:
              transitions:
                - {when: "false", do: note(7), to: next}
                - {do: note(1), to: next}
                - {do: note(8), to: next}
              states:
                inner: {transitions: [{do: note(9), to: last}]}
            next: {transitions: [{do: note(2), to: last}]}
            last: {}
    expect:
      - at 2: it.log == 1
      - at 3: it.log == 12

  - name: a condition whose target is inside and already active is passed over
    with:
      machines:
        act:
          vars: {log: 0}
          states:
            outer:
              initial: calm
              transitions: [{when: now >= 2, to: wild}]
              states:
                calm: {}
                wild: {enter: note(1), transitions: [{after: 3t, do: note(2), to: calm}]}
    expect:
      - at 4: it.log == 1
      - at 5: it.log == 12
      - at 6: it.log == 121

  - name: a timer into its own state is taken once for each entry
    with:
      machines:
        act:
          states:
            outer:
              initial: calm
              transitions: [{after: 2t, to: wild}, {after: 10t, to: outer}]
              states:
                calm: {}
                wild: {transitions: [{to: calm}]}
    run: 15
    expect:
      - only at 3, 13: in_state(it, wild)

  - name: a signal runs each match without a target, and stops at the first with one
    with:
      machines:
        act:
          vars: {log: 0}
          states:
            outer:
              initial: one
              transitions:
                - {signal: ping, do: note(1)}
                - {signal: ping, when: signal.value > 0, do: note(2)}
              states:
                one:
                  transitions:
                    - {signal: ping, do: note(3), to: two}
                    - {signal: ping, do: note(9)}
                two:
                  transitions: [{signal: ping, do: note(4)}, {do: note(5), to: three}]
                three: {}
    inputs:
      - at 1: [{entity: 1, send: ping}, {entity: 1, send: ping, value: 1}]
    expect:
      - at 1: it.log == 13124
      - at 2: it.log == 131245

  - name: a signal that nothing matches is not kept
    with:
      machines:
        act:
          initial: one
          states:
            one: {transitions: [{signal: ping, after: 3t, to: two}]}
            two: {}
    inputs:
      - at 3, 7: {entity: 1, send: ping}
    expect:
      - first at 7: in_state(it, two)

  - name: an outer state may still act in the step in which a signal moved its child
    with:
      machines:
        act:
          initial: outer
          states:
            outer:
              initial: one
              transitions: [{when: "in_state(self, two)", to: away}]
              states:
                one: {transitions: [{signal: ping, to: two}]}
                two: {}
            away: {}
    inputs:
      - at 3: {entity: 1, send: ping}
    expect:
      - first at 3: in_state(it, away)

  - name: do sees its state's vars and ticks as they were, and entering resets them
    with:
      machines:
        act:
          vars: {seen: 0, age: 0, afresh: 0}
          states:
            outer:
              vars: {tally: 10}
              enter: afresh = tally
              transitions: [{after: 3t, do: seen = tally; age = ticks, to: outer}]
              states:
                inner: {tick: tally += 1}
    expect:
      - at 4, 7: it.seen == 13 and it.age == 3 and it.afresh == 10

  - name: ticks belongs to the state that holds the script
    with:
      machines:
        act:
          vars: {long: 0, short: 0}
          states:
            outer:
              tick: long = ticks
              states:
                inner: {tick: short = ticks, transitions: [{after: 4t, to: inner}]}
    expect:
      - at 7: it.long == 6 and it.short == 2

  - name: at and every fire on the tick that first reaches their time
    with:
      machines:
        act:
          vars: {once: false, start: false, often: false, always: false, rapid: false}
          states:
            only:
              tick: |
                once = at(2.5t); start = at(0t)
                often = every(2.5t); always = every(0t); rapid = every(0.25t)
    run: 11
    expect:
      - only at 4: it.once
      - only at 1: it.start
      - only at 1, 4, 6, 9, 11: it.often
      - always 1..: it.always and it.rapid

  - name: machines step in the kind's order, share vars by name, and each sees every signal
    with:
      machines:
        act:
          vars: {log: 0}
          states:
            only: {tick: note(2), transitions: [{signal: ping, do: note(1)}]}
        other:
          vars: {log: 0}
          states:
            only: {tick: note(4), transitions: [{signal: ping, do: note(3)}]}
      kinds:
        both: {machines: [other, act]}
    alone: {kind: both}
    inputs:
      - at 1: {entity: 1, send: ping}
    expect:
      - at 1: it.log == 3412

  - name: a kind overrides params, a placement overrides vars, and a missing var reads as zero
    with:
      machines:
        act:
          params: {gain: 2}
          vars: {total: 1}
          states:
            only: {tick: total *= gain}
      kinds:
        strong: {machines: [act], params: {gain: 5}}
        stone: {}
    alone: [{kind: actor}, {kind: strong}, {kind: strong, vars: {total: 3}}, {kind: stone}]
    expect:
      - at 2: [it.total == 4, entity(2).total == 25, entity(3).total == 75, entity(4).total == 0]

  - name: random targets
    with:
      machines:
        act:
          initial: hub
          states:
            hub:
              transitions:
                - {signal: even, to: [red, green, blue]}
                - {signal: loaded, to: {red: 1, green: 3, blue: 0}}
                - {signal: varied, to: [red, green], repeat: false}
            red: {transitions: [{to: hub}]}
            green: {transitions: [{to: hub}]}
            blue: {transitions: [{to: hub}]}
    run: 1200
    scenarios: # 600 draws each, and bounds of four standard deviations.
      - name: a list is chosen from evenly
        inputs: [{every 2: {entity: 1, send: even}}]
        expect:
          - 154..246 times: [{enter: red}, {enter: green}, {enter: blue}]
      - name: a map is chosen from by weight
        inputs: [{every 2: {entity: 1, send: loaded}}]
        expect:
          - 408..492 times: {enter: green}
          - never: {enter: blue}
      - name: a choice that may not repeat alternates between two
        inputs: [{every 2: {entity: 1, send: varied}}]
        expect:
          - 300 times: [{enter: red}, {enter: green}]
          - never 3..: in_state(it, red) and was(was(in_state(it, red)))
