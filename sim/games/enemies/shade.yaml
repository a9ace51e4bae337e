# The enemies of `portals`. Their health runs from 1 to 0, and `impact` says how much of it a blow
# takes for each metre a second between hand and enemy.
machines:
  shade:
    params:
      materialize_time: 1s
      destroy_time: 0.75s
      sight: 7
      thrust: 6
      claw_range: 1.1
      claw_reach: 1.2
      claw_damage: 0.125
      wind_up: 0.75s
      reel_time: 0.5s
      repel_speed: 9
    initial: materializing
    states:
      materializing:
        enter: immortal = true
        exit: immortal = false
        transitions:
          - {after: materialize_time, to: core}

      core:
        transitions:
          - {signal: died, to: destroying}
          - {signal: hurt, to: reeling}
          - signal: repel
            do: push(self, -toward(signal.sender) * repel_speed)
            to: reeling
        initial: waiting
        states:
          waiting:
            transitions:
              - {signal: alarm, to: closing_in}
              - {when: distance(nearest(hero)) < sight, to: closing_in}
          closing_in:
            tick: accelerate(toward(nearest(hero)) * thrust)
            transitions:
              - {when: distance(nearest(hero)) < claw_range, to: winding_up}
          winding_up:
            transitions:
              - after: wind_up
                do: strike(hero, position, claw_reach, claw_damage); emit(claw)
                to: reeling
          reeling:
            transitions:
              - {after: reel_time, to: closing_in}

      destroying:
        tick: if at(destroy_time) { despawn() }

kinds:
  shade:
    machines: [shade]
    tags: [enemy]
    health: 1
    impact: 0.125   # So a blow at 8 m/s, or two at 4, destroys it.
    size: [0.7, 0.9, 0.7]
    drag: 3
    look:
      color: "#b58cff"
      shape: ghost
      states: &phases
        materializing: {alpha: 0.35}
        winding_up: {color: "#ffcf4d", ring: 1.2}
        destroying: {color: "#ffffff", alpha: 0.35}

  golem:
    machines: [shade]
    params: {thrust: 8, claw_damage: 0.25, wind_up: 1s}
    tags: [enemy]
    health: 1
    impact: 0.03125
    size: [1.1, 1.6, 1.1]
    drag: 6
    look: {color: "#ff7ad9", shape: crystal, states: *phases}
