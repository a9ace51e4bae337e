"""How players get from one bounded zone to another."""

from fractions import Fraction

from .shapes import Box
from .solids import Solids
from .values import add, sign, subtract


def crossing(world, entity, start):
    """The zone and the place at which a player's entity comes out, or None."""
    entered = [(moment, number) for number, (box, _, _) in enumerate(entity.space.portals)
               if (moment := moment_of_entry(world.game, entity, start, box)) is not None]
    if entered:
        box, zone, at = entity.space.portals[min(entered)[1]]
        place = add(at, subtract(entity.position, box.centre))
        if world.game.is_format_2 and entity.kind.has_box:
            solids = Solids(world.game, world.game.zones[zone], world.entities, [entity.id])
            place = add(place, solids.way_out(Box.around(place, entity.reach)))
        return zone, place
    for zone, offset in entity.space.neighbours if entity.pace else []:
        for axis in (1, 0, 2)[:len(start)]:
            if place := place_beyond(
                world, entity, zone, offset, axis, sign(entity.velocity[axis])
            ):
                return zone, place
    return None


def moment_of_entry(game, entity, start, portal):
    end = entity.position
    if not game.is_format_2:
        is_in = [portal.touches(Box(point, point)) for point in (start, end)]
        return 0 if is_in == [False, True] else None
    if portal.touches(Box.around(start, entity.reach)):
        return None
    first, last = 0, 1
    for low, high, a, b in zip(*portal.grown(entity.reach), start, end):
        if a != b:
            near, far = sorted(Fraction(edge - a, b - a) for edge in (low, high))
            first, last = max(first, near), min(last, far)
        elif not low <= a <= high:
            return None
    return first if first <= last else None


def place_beyond(world, entity, zone, offset, axis, direction):
    """Where it comes out in a neighbour, if it can by that side."""
    bounds, there, box = entity.space.bounds, world.game.zones[zone], entity.box
    past = box.high[axis] - bounds.high[axis] if direction > 0 else bounds.low[axis] - box.low[axis]
    if not direction or past < 0:
        return None
    outside = box.moved(axis, direction * max(2 * entity.reach[axis] - past, 0))
    centre = subtract(outside.centre, offset)
    if not there.bounds.touches(Box(centre, centre)):
        return None
    place = add(centre, Box.around(centre, entity.reach).way_into(there.bounds))
    solids = Solids(world.game, there, world.entities, [entity.id])
    fits = not entity.kind.has_box or solids.is_clear(Box.around(place, entity.reach))
    return place if fits else None


def forgive_open_sides(world, entity, stops):
    for axis, direction in list(stops) if entity.player else []:
        if any(place_beyond(world, entity, zone, offset, axis, direction)
               for zone, offset in entity.space.neighbours):
            del stops[axis, direction]
