"""The solids of one space, and what they do to one box."""

from .shapes import Slope, Solid
from .values import NONE, add, replace


class Solids:
    def __init__(self, game, place, entities, without=()):
        """`entities` are those of any space, and `without` the ids of some to leave out."""
        self.game, self.place = game, place
        walls = place.bounds.walls() if place.bounds else []
        self.all = place.solids + [Solid(wall, "solid", NONE) for wall in walls] + [
            Solid(each.box, each.kind.solid_type, each.id) for each in entities.values()
            if each.is_solid and each.space is place and each.id not in without]
        self.slopes = [Slope(solid, game.down[1]) for solid in self.all if solid.is_slope]

    def is_buried(self, solid, box):
        return any(slope.buries(solid.box, box) for slope in self.slopes)

    def gaps(self, box, axis, direction, drops=False):
        for solid in self.all:
            gap = box.gap(solid.box, axis, direction)
            if solid.is_slope:
                slope = Slope(solid, self.game.down[1])
                if (own := slope.gap(box, axis, direction)) is not None:
                    yield own, NONE
                if (axis, direction) != (0, -slope.uphill):
                    continue
            elif solid.type == "one_way":
                if (axis, direction) != self.game.down or (drops and gap == 0):
                    continue
            if gap is not None and not self.is_buried(solid, box.moved(axis, gap * direction)):
                yield gap, solid.id

    def room(self, box, axis, direction, most, drops=False):
        """How far a box can shift, and who stops it then: None if nobody does."""
        gap, _, id = min(
            ((gap, id == NONE, id) for gap, id in self.gaps(box, axis, direction, drops)),
            default=(None, None, None),
        )
        return (gap, id) if gap is not None and (gap < most or gap == 0) else (most, None)

    def is_clear(self, box):
        return not any(solid.type == "solid" and box.overlaps(solid.box) for solid in self.all)

    def way_out(self, box):
        """The move that puts a box out."""
        zero = self.game.zero
        if not any(solid.type == "solid" and box.overlaps(solid.box)
                   and not self.is_buried(solid, box) for solid in self.all):
            return zero
        if way := self.nearest_clear_place(box):
            return way
        if self.place.bounds:
            inward = box.way_into(self.place.bounds)
            for axis in box.axes:
                box = box.moved(axis, inward[axis])
            if way := zero if self.is_clear(box) else self.nearest_clear_place(box):
                return add(inward, way)
        return zero

    def nearest_clear_place(self, box):
        down_axis, down = self.game.down
        ways = [(down_axis, -down),
                *((axis, way) for axis in box.axes if axis != down_axis for way in (-1, 1)),
                (down_axis, down)]
        found = [(abs(by), rank, replace(self.game.zero, axis, by))
                 for rank, (axis, way) in enumerate(ways) for solid in self.all
                 for by in [solid.box.high[axis] - box.low[axis] if way > 0
                            else solid.box.low[axis] - box.high[axis]]
                 if by * way > 0 and abs(by) < 2**50 and self.is_clear(box.moved(axis, by))]
        return min(found)[2] if found else None

    def holds(self, point):
        def is_under_floor(solid):
            slope = Slope(solid, self.game.down[1])
            return slope.up(point[1]) <= slope.floor(slope.along(point[0]))
        return any(solid.box.holds(point) and (not solid.is_slope or is_under_floor(solid))
                   for solid in self.all)
