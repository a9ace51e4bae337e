# Creeps, for a tower defence. They wait where they appear until a gate lets them go, one by one.
# The game supplies the table `route` and the shared vars `gold` and `lives`.
format: 2
include: [std/match.yaml, std/armour.yaml, std/poison.yaml]

machines:
  gate:
    initial: shut
    states:
      shut:
        transitions:
          - {when: "count(creep where in_state(other, waiting)) > 0", to: letting_one_go}
      letting_one_go:
        vars: {next: none}
        enter: |
          next = first(creep where in_state(other, waiting))
          send(next, march)
        transitions:
          - {after: next.gap - 1t, to: shut}

  marcher:
    params:
      speed: 60
      reward: 6   # In gold.
      toll: 1     # In lives.
    vars:
      gap: 1s     # Before the next creep sets out. A column of the waves sets it.
      stop: 0
      walked: 0   # For towers that shoot the foremost.
    initial: alive
    states:
      alive:
        transitions:
          - {signal: died, do: shared.gold += reward}
        initial: waiting
        states:
          waiting:
            transitions:
              - {signal: march, to: marching}
          marching:
            tick: |
              if distance(route[stop]) < 2 { stop += 1 }
              velocity = toward(route[stop]) * speed
              walked += speed * pace / tick_rate
            transitions:
              - {when: stop == len(route), to: breaking_in}
          breaking_in:
            enter: |
              for life in 0..toll { spend(shared.lives, 1, life_taken) }
              emit(breach)
            tick: if at(1t) { despawn() }   # So the last life is lost before the last wave is cleared.

kinds:
  gate: {machines: [gate], look: {shape: none}}

  creep:
    machines: [marcher, poisonable, bounty]
    health: 10
    look: {color: "#ff7a90", shape: blob, radius: 11, states: {poisoned: {color: "#9be564"}}}
  runner:
    extends: creep
    health: 7
    params: {speed: 110, reward: 4}
    look: {color: "#ffe27a", shape: bug, radius: 9}
  beetle:   # Arrows do little to it, and shells and poison a lot.
    extends: creep
    machines: [marcher, poisonable, bounty, armoured]
    health: 30
    params: {speed: 45, armour: 2, reward: 9, points: 30}
    look: {color: "#b9a3ff", shape: bug, radius: 14}
  wraith:   # Its shield comes back between towers that stand far apart.
    extends: creep
    machines: [marcher, poisonable, bounty, shielded]
    health: 20
    params: {speed: 75, full_shield: 15, shield_delay: 2s, reward: 8, points: 30}
    look: {color: "#dfe6f7", shape: ghost, radius: 12}
  ogre:
    extends: beetle
    health: 450
    params: {speed: 35, reward: 100, toll: 10, points: 500}
    look: {color: "#e5484d", shape: demon, radius: 22, boss: true, label: The ogre}
