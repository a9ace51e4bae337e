# A telegraphed attack. The reaper winds up in plain view, which leaves the hero two answers: get
# out of reach, or hit it first. It flies, so it suits a view from the side or from above.
include: [std/reactions.yaml, std/match.yaml]

constants:
  scythe_reach: 56

machines:
  reaper:
    params:
      sight: 220
      escape_range: 320   # More than `sight`, or a hero on the edge would make it dither.
      attack_range: 44
      pacing_thrust: 160
      pacing_time: 2s
      chasing_thrust: 520
      prepare_time: 0.6s
      attack_time: 0.3s
      cool_down_time: 1.5s
      scythe_damage: 2
    vars: {target: none}
    initial: idle
    states:
      idle:
        tick: |
          if ticks > 0 and every(pacing_time) { facing = -facing }
          accelerate(mirror(vec(pacing_thrust, 0)))
        transitions:
          - when: distance(nearest(hero)) < sight
            do: target = nearest(hero)
            to: chasing
      chasing:
        tick: |
          facing = toward(target).x
          accelerate(toward(target) * chasing_thrust)
        transitions:
          - {when: distance(target) > escape_range, to: idle}
          - {when: distance(target) < attack_range, to: prepare}
      prepare:
        enter: velocity = vec(0, 0)
        transitions:
          - {signal: hurt, to: chasing}
          - {after: prepare_time, to: attack}
      attack:
        enter: strike(hero, position, scythe_reach, scythe_damage); emit(scythe)
        transitions:
          - {signal: landed, to: cool_down}
          - {after: attack_time, to: chasing}
      cool_down:
        transitions:
          - {after: cool_down_time, to: idle}

kinds:
  reaper:
    machines: [reaper, knockback, bounty]
    params: {knock: 160, points: 100}
    tags: [enemy]
    health: 8
    size: [24, 36]
    flying: true
    drag: 4
    look:
      color: "#8d99b8"
      shape: reaper
      states:
        chasing: {color: "#dfe6f7"}
        prepare: {color: "#ffcf4d", ring: 56}
        attack: {color: "#ff5468", ring: 56}
        cool_down: {color: "#525b73"}
