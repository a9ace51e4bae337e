# What lives in the dungeon. The game supplies the group `hero`, and the kinds that they drop.
format: 2
include: [std/armour.yaml, std/poison.yaml, std/inventory.yaml, std/weapon.yaml]

tables:
  scraps: [{item: none, weight: 5}, {item: coin, weight: 4}, {item: potion, weight: 1}]
  treasure: [{item: coin, weight: 3}, {item: potion, weight: 2}, {item: mail, weight: 1}]

functions:
  prey(): nearest(hero where not in_region(camp, other.position))

machines:
  # Sleeps until it sees a hero, is hurt or hears a neighbour wake. Then it comes round any wall.
  prowler:
    params: {speed: 70, sight: 200, earshot: 100}
    initial: sleeping
    states:
      sleeping:
        tick: velocity = vec(0, 0)
        transitions:
          - {signal: hurt, to: hunting}
          - {signal: alarm, to: hunting}
          - {when: "distance(prey()) < sight and clear_line(position, prey().position)", to: hunting}
      hunting:
        enter: broadcast(monster within earshot, alarm)
        tick: |
          velocity = path_toward(prey()) * speed
          facing = velocity.x
        transitions:
          - {when: prey() == none, to: sleeping}

  hoarder:
    params: {scrap_rolls: 1, treasure_rolls: 0}
    states:
      hoarding:
        transitions:
          - signal: died
            do: |
              for i in 0..scrap_rolls { spawn(roll(scraps), position) }
              for i in 0..treasure_rolls { spawn(roll(treasure), position + rotate(vec(12, 0), i * 120)) }

  # Its three phases follow its health, and it never goes back to an earlier one.
  lich:
    params: {drift_speed: 45, keep_off: 140, bolt_speed: 170, gaze_range: 600, gaze_damage: 3}
    vars: {gaze: [0, 1]}
    initial: alive
    states:
      alive:
        transitions:
          - {signal: died, to: destroyed}
        initial: casting
        states:
          casting:
            tick: |
              velocity = path_toward(prey()) * choose(distance(prey()) > keep_off, drift_speed, 0)
              if every(1.5s) and exists(prey()) { fan_out(curse, toward(prey()), bolt_speed, 3, 20) }
            transitions:
              - {when: health <= max_health * 2 / 3, to: summoning}

          summoning:   # Nothing hurts it while its guard stands.
            enter: |
              velocity = vec(0, 0)
              immortal = true
              for i in 0..4 + 2 * players { spawn(guard, position) }
              emit(summons)
            exit: immortal = false
            transitions:
              - {when: count(guard) == 0, to: raging}

          raging:
            initial: chasing
            states:
              chasing:
                tick: |
                  velocity = path_toward(prey()) * drift_speed * 2
                  if at(1s) { fan_out(curse, vec(1, 0), bolt_speed, 10, 36) }
                transitions:
                  - {after: 2s, when: exists(prey()), to: staring}
              staring:   # It has chosen its line, so step aside, or behind a pillar.
                enter: velocity = vec(0, 0); gaze = toward(prey())
                tick: |
                  let seen = ray(position, position + gaze * gaze_range, hero)
                  if every(0.1s) { emit(stare, seen.point) }
                  if at(0.8s) { damage(seen.entity, gaze_damage); emit(glare, seen.point) }
                transitions:
                  - {after: 1s, to: chasing}

      destroyed:
        enter: |
          velocity = vec(0, 0)
          win()
          despawn()

kinds:
  skeleton:
    machines: [prowler, poisonable, hoarder]
    tags: [monster, target]
    health: 4
    size: [20, 20]
    apart: monster
    touch: {group: hero, damage: 1}
    look: {color: "#dfe6f7", shape: ghost, radius: 12, states: {poisoned: {color: "#9be564"}}}
  spider:
    extends: skeleton
    health: 2
    params: {speed: 115}
    touch: {group: hero, damage: 0.5, label: venom}
    look: {color: "#b5e853", shape: bug}
  guard:
    extends: skeleton
    params: {sight: 1000}
    look: {color: "#d8b4fe"}
  champion:   # An elite. It shoulders the others aside.
    extends: skeleton
    machines: [prowler, poisonable, hoarder, shielded, armoured]
    params: {speed: 85, full_shield: 4, armour: 0.5, scrap_rolls: 0, treasure_rolls: 3}
    health: 14
    size: [28, 28]
    mass: 5
    touch: {group: hero, damage: 2}
    look: {color: "#ffb45e", shape: mech, radius: 18}

  lich:
    machines: [lich, poisonable]
    tags: [monster, target]
    health: 90
    size: [28, 28]
    mass: 20
    touch: {group: hero, damage: 1}
    look:
      color: "#c084fc"
      shape: reaper
      radius: 24
      boss: true
      label: The lich
      states: {summoning: {alpha: 0.5, ring: 40}, raging: {color: "#ff5468"}}
  curse:
    machines: [projectile]
    size: [8, 8]
    touch: {group: hero, damage: 1, once: true}
    look: {color: "#c084fc", shape: orb, radius: 7}
