# A platformer. The hero crosses the Foothills, climbs through the Mine, and rings the bell on the
# Summit. The three rooms are levels of ascent.ldtk, and adjoin as they do in its world.
format: 2
name: ascent
include: [std/climber.yaml, std/mechanisms.yaml, std/walking.yaml]

look:
  title: Ascent
  about: Run, jump and climb to the bell on the summit. Hold the jump to go higher.
  won: The next climb begins in a moment.
  background: "#10131f"
  events:
    fell: {effect: burst, color: "#ff6b6b", radius: 30, shake: 0.3}
    flag_reached: {effect: text, text: Checkpoint, color: "#6ef3c5"}
    lever_pulled: {effect: text, text: A gate opens, color: "#ffcf4d"}
    gate_opened: {effect: burst, color: "#c9ced6", radius: 32}
    bell_rung: {color: "#ffcf4d", radius: 160}

world: {gravity: [0, 1200]}
player: {kind: hero, keep: [falls], predict: true}

levels:
  file: ascent.ldtk
  adjoin: true
  solids:
    Terrain:
      rock: solid
      grass: solid
      snow: solid
      plank: one_way
      ladder_top: one_way
      ramp_up: rising
      ramp_down: falling
  regions:
    Terrain: {ladder: ladder, ladder_top: ladder, spikes: spikes}
  tiles: all
  player: Start
  entities: {Flag: flag, Crate: crate, Ferry: ferry, Lift: lift, Lever: lever, Gate: gate,
             Beetle: beetle, Bell: bell}

zones:
  Foothills: {look: {color: "#27406b"}}
  Mine: {look: {color: "#1b1626"}}
  Summit: {look: {color: "#34508a"}}

animations:
  flutter: {frames: 4, frame_time: 0.15s, loop: true, look: {sheet: props/flag.png}}
  shuffle: {frames: 4, frame_time: 0.125s, loop: true, look: {sheet: vermin/shuffle.png, tint: true}}

machines:
  # Nobody dies here. A mishap sends the hero back to the last flag that it touched.
  checkpoints:
    params: {daze_time: 0.5s}
    vars: {falls: 0, last_room: {name: none}, last_spot: [0, 0]}
    public: [falls]
    initial: safe
    states:
      safe:
        transitions:
          - signal: touched
            when: signal.label == checkpoint and is_news(signal.sender)
            do: last_room = zone; last_spot = signal.sender.position; emit(flag_reached)
          - {signal: touched, when: signal.label == sting, to: dazed}
          - {signal: crushed, to: dazed}
          - {when: in_region(spikes), to: dazed}
      dazed:
        enter: falls += 1; emit(fell); freeze(self, daze_time)
        transitions:
          - {to: going_back}   # As soon as it thaws.
      going_back:   # Deaf for one tick, to what touched it where it fell.
        enter: travel(self, last_room, last_spot); velocity = vec(0, 0)
        transitions:
          - {to: safe}

  flag:
    states:
      flying: {enter: play(flutter)}

  beetle:
    states:
      alive: {enter: play(shuffle)}

  bell:
    vars: {start: none}
    initial: silent
    states:
      silent:
        transitions:
          - {signal: touched, do: emit(bell_rung); win(), to: ringing}
      ringing:
        transitions:
          - {after: 5s, to: starting_over}
      starting_over:
        enter: |
          for p in players { travel(p, start.zone, start.position) }
          reset(Mine)
          play_on()
        transitions:
          - {to: silent}

functions:
  is_news(reached): zone != last_room or reached.position != last_spot

kinds:
  hero:
    machines: [jump_button, climber, shover, checkpoints]
    size: [14, 28]
    max_fall: 480
    touch:
      - {group: flag, label: checkpoint}
      - {group: crate, label: shove}
      - {group: beetle, label: sting}
    look: {color: "#7fd8ff", shape: hero, states: {dazed: {color: "#ff6b6b"}}}

  flag: {machines: [flag], size: [16, 32], flying: true, look: {color: "#6ef3c5", shape: diamond}}

  crate:
    machines: [crate]
    solid: true
    size: [32, 32]
    touch: {group: hero}
    look: {color: "#c9a15e", shape: box, sheet: props/crate.png}

  lift:
    machines: [lift]
    solid: true
    size: [48, 16]
    flying: true
    look: {color: "#9aa7c7", shape: box, sheet: props/lift.png}

  ferry: {extends: lift, solid: one_way, look: {color: "#8a6a4a", sheet: props/ferry.png}}

  lever:
    machines: [lever]
    size: [16, 16]
    touch: {group: hero}
    look:
      color: "#ffcf4d"
      shape: triangle
      sheet: props/lever.png
      states: {pulled: {sheet: props/lever_pulled.png}}

  gate:
    machines: [gate]
    solid: true
    size: [16, 64]
    flying: true
    look: {color: "#c9ced6", shape: box, sheet: props/gate.png, states: {opened: {alpha: 0.15}}}

  beetle:
    machines: [walk, turn_at_walls, beetle]
    size: [20, 16]
    look: {color: "#e0a458", shape: bug}

  bell:
    machines: [bell]
    size: [32, 32]
    touch: {group: hero}
    look: {color: "#ffcf4d", shape: star, sheet: props/bell.png}

invariants:
  no hero is inside a wall: all(h in hero, h.position.y < 336 or abs(h.position.x - 584) < 8)
  a hero who has fallen has somewhere to go back to: all(h in hero, h.falls == 0 or h.last_room != none)
