"""Bodies that keep apart."""

from . import luck, values
from .scripts import Script
from .shapes import floor_axes
from .values import ONE, add, divide, multiply, replace


def move_apart(world, bodies):
    ways = [(body, way_of(world, body)) for body in bodies if body.kind.apart]
    for body, way in ways:
        for axis in (1, 0, 2)[:len(way)]:
            if direction := values.sign(way[axis]):
                gone, _ = world.solids_around(body).room(body.box, axis, direction, abs(way[axis]))
                body.shift(axis, direction * gone)


def way_of(world, body):
    game = world.game
    first, second = floor_axes(game)
    _, name, *conditions = body.kind.apart

    def radius(each):
        return min(each.size[first] // 2, 8192 * ONE)

    def away_from(other):
        return tuple(values.subtract(body.position[axis], other.position[axis])
                     if axis in (first, second) else 0 for axis in range(len(game.zero)))

    def overlaps(other):
        level = game.down[0]
        is_level = len(game.zero) == 2 or (body.box.low[level] < other.box.high[level]
                                           and body.box.high[level] > other.box.low[level])
        return is_level and values.square(away_from(other)) < (radius(body) + radius(other))**2

    nearest = sorted(filter(overlaps, world.members(world.entities, name, body)),
                     key=lambda other: (values.square(away_from(other)), other.key, other.id))[:6]
    total = game.zero
    for other in Script(world, world.entities, body).keep(nearest, *conditions):
        away = away_from(other)
        apart = values.length(away)
        share = ONE // 2 if other.kind.mass == body.kind.mass else divide(
            other.kind.mass, add(body.kind.mass, other.kind.mass))
        amount = divide(multiply(radius(body) + radius(other) - apart, share), 2 * ONE)
        if not apart:
            angle = luck.mix(*sorted((body.key, other.key))) % (360 * ONE)
            away = replace(replace(game.zero, first, values.cos(angle)), second, values.sin(angle))
            away = away if (body.key, body.id) < (other.key, other.id) else values.negate(away)
            apart = ONE
        total = add(total, multiply(away, divide(amount, apart)))
    return multiply(values.limit(total, radius(body) // 2), body.pace)
