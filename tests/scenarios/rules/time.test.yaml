# At one tick a second, a velocity is the move of one tick.
game:
  tick_rate: 1
  animations:
    swing: {frames: 4, frame_time: 1.5t, events: [{at: 2.5t, signal: cue}, {frame: 3, signal: cue}]}
    spin: {frames: 2, frame_time: 2t, loop: true, events: [{at: 1t, signal: cue}]}
    buzz: {frames: 1, frame_time: 0.5t, loop: true, events: [{at: 0.25t, signal: cue}]}
  machines:
    dance:
      vars: {cues: 0, shown: 0, done: false}
      states:
        only:
          tick: shown = frame; done = animation_done
          transitions:
            - {signal: cue, do: cues += 1}
            - {signal: start_swing, do: play(swing)}
            - {signal: start_spin, do: play(spin)}
            - {signal: start_buzz, do: play(buzz)}
    wait:
      vars: {steps: 0, age: 0, beats: 0, pings: 0}
      states:
        running:
          initial: early
          tick: |
            steps += 1; age = ticks
            if every(2t) { beats += 1 }
          transitions:
            - {signal: ping, do: pings += 1}
            - {signal: hurt, do: pings += 10}
          states:
            early: {transitions: [{after: 6t, to: late}]}
            late: {}
    cast:
      states:
        only:
          transitions:
            - {signal: slow_a_while, do: "slow(entity(1), 0.5, 4t)"}
            - {signal: slow_for_good, do: "slow(entity(1), signal.value)"}
            - {signal: freeze_a_while, do: "freeze(entity(1), 3t)"}
            - {signal: freeze_yard, do: "freeze(yard, 3t)"}
            - {signal: slow_yard, do: "slow(yard, 0.5)"}
            - {signal: shove, do: "push(entity(1), vec(0, 5)); damage(entity(1), 1)"}
  kinds:
    walker: {machines: [wait, dance], health: 9, size: [2, 2]}
    wizard: {machines: [cast]}
    thorn: {size: [2, 2], touch: {group: walker, damage: 1}}
  zones:
    yard: {}
  player: {kind: walker, velocity: [1, 0], zone: yard}
alone: [{kind: walker, velocity: [1, 0]}, {kind: wizard}]
let: {it: entity(1)}
scenarios:
  - name: an animation's frames and events follow its time, and it rests on its last frame
    inputs: [{at 1: {entity: 1, send: start_swing}}]
    run: 10
    expect:
      - at 1, 2: it.shown == 0 and it.animation == swing
      - at 3: it.shown == 1
      - at 4, 5: it.shown == 2
      - at 6, 10: it.shown == 3
      - only at 4, 6: it.cues > was(it.cues)
      - only at 7..10: it.done

  - name: playing an unfinished animation changes nothing, and a finished one starts again
    inputs: [{"at 1, 3, 9": {entity: 1, send: start_swing}}]
    run: 15
    expect:
      - only at 4, 6, 12, 14: it.cues > was(it.cues)

  - name: a looping animation repeats its events and is never done
    inputs: [{at 1: {entity: 1, send: start_spin}}]
    run: 11
    expect:
      - only at 2, 6, 10: it.cues > was(it.cues)
      - only at 3, 4, 7, 8, 11: it.shown == 1
      - never: it.done

  - name: a loop shorter than a tick drops none of its events
    inputs: [{at 1: {entity: 1, send: start_buzz}}]
    expect:
      - at 4: it.cues == 6

  - name: another animation cancels the events still to come
    inputs: [{at 1: {entity: 1, send: start_swing}}, {at 2: {entity: 1, send: start_spin}}]
    run: 6
    expect:
      - only at 3: it.cues > was(it.cues)

  - name: a slowed entity steps on every tick while its time and motion lag
    inputs: [{at 2: {entity: 2, send: slow_a_while}}]
    expect:
      - at 2: it.position.x == 2
      - at 6: it.position.x == 4 and it.velocity.x == 1 and it.steps == 6
      - at 8: it.position.x == 6 and it.age == 5 and it.clock == 6 and it.pace == 1
      - first at 9: in_state(it, late)
      - at 9: it.beats == 4 # At 0, 2, 4 and 6 of its own ticks, once each.

  - name: slowing lasts until it is changed, and a pace is held between 0 and 1
    inputs:
      - at 1: {entity: 2, send: slow_for_good, value: 0.25}
      - at 9: {entity: 2, send: slow_for_good, value: 7}
      - at 11: {entity: 2, send: slow_for_good, value: -1}
    expect:
      - at 9: it.position.x == 3
      - at 11, 13: it.position.x == 5

  - name: slowed gravity builds speed at the slowed pace
    with: {world: {gravity: [0, 4]}}
    inputs: [{at 1: {entity: 2, send: slow_for_good, value: 0.5}}]
    expect:
      - at 3: it.velocity.y == 8 and it.position.y == 11 # 4, then 6 / 2, then 8 / 2.

  - name: an animation slows with its entity
    inputs:
      - at 1: {entity: 2, send: slow_for_good, value: 0.5}
      - at 3: {entity: 1, send: start_swing}
    run: 14
    expect:
      - only at 8, 12: it.cues > was(it.cues)

  - name: a frozen entity neither steps nor moves, and its signals and pushes wait
    inputs:
      - at 2: {entity: 2, send: freeze_a_while}
      - at 3: [{entity: 1, send: ping}, {entity: 2, send: shove}]
    expect:
      - always 3..5: it.steps == 2 and it.position == vec(2, 0) and it.pings == 0 and it.health == 8
      - at 6: it.steps == 3 and it.age == 2 and it.pings == 11 and it.position == vec(3, 5)
      - first at 10: in_state(it, late)

  - name: a frozen entity does not touch
    alone: [{kind: thorn}, {kind: wizard}, {kind: walker}]
    inputs: [{at 1: {entity: 2, send: freeze_a_while}}]
    run: 6
    expect:
      - only at 1, 5, 6: entity(3).health < was(entity(3).health)

  - name: a frozen entity can be touched
    alone: [{kind: walker}, {kind: wizard}, {kind: thorn}]
    inputs: [{at 1: {entity: 2, send: freeze_a_while}}]
    expect:
      - at 4: it.health == 5

  - name: a zone's pace holds for those in it, and not for players or outsiders
    alone:
      - {kind: walker, velocity: [1, 0], zone: yard}
      - {kind: wizard}
      - {kind: walker, velocity: [1, 0]}
    inputs:
      - at 1: [{join: ann}, {entity: 2, send: freeze_yard}]
      - at 6: {entity: 2, send: slow_yard}
    expect:
      - at 6: it.position.x == 3
      - at 10: [it.position.x == 5, entity(3).position.x == 10, entity(4).position.x == 10]
