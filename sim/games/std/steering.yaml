# Smooth flight, by acceleration alone. Give the kind some `drag`, or it never settles.
functions:
  # Eases off over the last stretch, so that it stops at `point` and does not orbit it.
  steer_to(point, most_thrust): accelerate(limit((point - position) * 5, most_thrust))

  # A random point at least `inset` from the walls.
  somewhere(inset): |
    let x = random(bounds.min.x + inset, bounds.max.x - inset)
    let y = random(bounds.min.y + inset, bounds.max.y - inset)
    vec(x, y)
