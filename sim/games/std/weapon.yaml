# Guns and bullets. Another machine only aims and pulls the trigger, with `try_to_fire`. The weapon
# decides whether a shot comes out, and says so with the signal `fired`.
functions:
  try_to_fire(direction): send(self, fire, 0, direction)

  # Bullets `gap` degrees apart, centred on `direction`. Facing left mirrors their order too.
  fan_out(shot_kind, direction, shot_speed, how_many, gap): |
    for i in 0..how_many {
      let turn = (i - (how_many - 1) / 2) * gap * facing
      spawn(shot_kind, position, rotate(unit(direction), turn) * shot_speed)
    }

machines:
  weapon:
    params:
      bullet:             # Each kind says what it shoots.
      bullet_speed: 300
      cool_down: 0.5s
      barrels: 1
      barrel_gap: 12      # Degrees between barrels.
    initial: ready
    states:
      ready:
        transitions:
          - signal: fire
            do: fan_out(bullet, signal.vector, bullet_speed, barrels, barrel_gap)
            to: cooling
      cooling:
        enter: send(self, fired)
        transitions:
          # The trigger is read before this timer, so a held trigger fires on the tick after it.
          - {after: cool_down - 1t, to: ready}

  # Give a bullet's kind a `size`, so that solids stop it, and `touch: {once: true}`.
  projectile:
    params: {lifetime: 6s}
    states:
      in_flight:
        tick: if at(lifetime) { despawn() }
        transitions:
          - {signal: bump, do: despawn()}
