"""Phase 4: forces and solids."""

from .values import NONE, ONE, add, divide, length, limit, multiply, replace, sign, subtract


def move(world, entity):
    game = world.game
    entity.velocity = next_velocity(game, entity)
    entity.acceleration = entity.pushes = game.zero
    stops = set()
    for axis in (1, 0, 2)[:len(game.zero)]:
        direction = sign(entity.velocity[axis])
        if move_along(game, entity, axis, direction):
            entity.velocity = replace(entity.velocity, axis, 0)
            stops.add((axis, direction))
            if (axis, direction) not in entity.stops:
                normal = replace(game.zero, axis, -direction * ONE)
                world.signal(entity.id, "bump", NONE, 0, normal)
    entity.stops = stops
    entity.grounded = not entity.kind.flying and any(
        direction == sign(game.gravity[axis]) for axis, direction in stops)


def next_velocity(game, entity):
    kind, rate = entity.kind, game.tick_rate * ONE
    v = add(entity.velocity, entity.pushes)
    a = add(v, divide(entity.acceleration, rate))
    if kind.max_speed is not None:
        if length(v) <= kind.max_speed:
            a = limit(a, kind.max_speed)
        elif length(a) >= length(v):
            a = v
    gravity = game.zero if kind.flying else game.gravity
    return multiply(add(a, divide(gravity, rate)), subtract(ONE, divide(kind.drag, rate)))


def move_along(game, entity, axis, direction):
    """Returns whether a solid stopped it."""
    way = abs(divide(entity.velocity[axis], game.tick_rate * ONE))
    room = min(gaps_ahead(game, entity, axis, direction), default=None)
    stopped = room is not None and (room < way or room == 0)
    end = add(entity.position[axis], direction * (room if stopped else way))
    entity.position = replace(entity.position, axis, end)
    return stopped


def gaps_ahead(game, entity, axis, direction):
    """How far the box is from each solid in its way."""
    if not entity.kind.has_box or not direction:
        return
    low = [at - reach for at, reach in zip(entity.position, entity.kind.reach)]
    high = [at + reach for at, reach in zip(entity.position, entity.kind.reach)]
    for least, most in game.solids:
        gap = least[axis] - high[axis] if direction > 0 else low[axis] - most[axis]
        if gap >= 0 and all(low[other] < most[other] and high[other] > least[other]
                            for other in range(len(low)) if other != axis):
            yield gap
