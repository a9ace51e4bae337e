"""Boxes, as the words of docs/solids.md have them."""

from typing import NamedTuple

from .values import Id, replace

FAR = 2**60  # Where the walls outside a space's bounds end.


def floor_axes(game):
    return [axis for axis in range(len(game.zero)) if len(game.zero) == 2 or axis != game.down[0]]


class Box(NamedTuple):
    low: tuple
    high: tuple

    @classmethod
    def around(cls, centre, reach):
        return cls(centre, centre).grown(reach)

    @property
    def axes(self):
        return range(len(self.low))

    @property
    def centre(self):
        return tuple(low + (high - low) // 2 for low, high in zip(*self))

    def grown(self, reach):
        return Box(tuple(x - r for x, r in zip(self.low, reach)),
                   tuple(x + r for x, r in zip(self.high, reach)))

    def moved(self, axis, by):
        return Box(*(replace(corner, axis, corner[axis] + by) for corner in self))

    def overlaps(self, other, apart_from=None):
        return all(self.low[axis] < other.high[axis] and self.high[axis] > other.low[axis]
                   for axis in self.axes if axis != apart_from)

    def touches(self, other):
        return all(self.low[axis] <= other.high[axis] and self.high[axis] >= other.low[axis]
                   for axis in self.axes)

    def holds(self, point):
        """With its low edges, and not its high ones."""
        return all(low <= x < high for low, high, x in zip(*self, point))

    def gap(self, other, axis, direction):
        """How far it can go before it is flush with `other`; None if that is not in its way."""
        gap = other.low[axis] - self.high[axis] if direction > 0 else (
            self.low[axis] - other.high[axis])
        return gap if gap >= 0 and self.overlaps(other, apart_from=axis) else None

    def is_flush_with(self, other):
        return any(self.gap(other, axis, way) == 0 for axis in self.axes for way in (-1, 1))

    def way_into(self, bounds):
        """The least move that brings it inside."""
        return tuple(max(bounds.low[axis] - self.low[axis],
                         min(bounds.high[axis] - self.high[axis], 0)) for axis in self.axes)

    def walls(self):
        everything = Box((-FAR,) * len(self.low), (FAR,) * len(self.low))
        for axis in self.axes:
            yield everything._replace(high=replace(everything.high, axis, self.low[axis]))
            yield everything._replace(low=replace(everything.low, axis, self.high[axis]))


class Solid(NamedTuple):
    box: Box
    type: str
    id: Id  # NONE for the level's.

    @property
    def is_slope(self):
        return self.type in ("rising", "falling")


class Slope:
    """Measures from a slope's low end toward its high end, and up from its base."""

    def __init__(self, solid, down):
        self.box, self.down = solid.box, down
        self.uphill = 1 if solid.type == "rising" else -1
        self.width, self.height = (high - low for low, high in zip(*solid.box))

    def along(self, x):
        return x - self.box.low[0] if self.uphill > 0 else self.box.high[0] - x

    def up(self, y):
        return self.box.high[1] - y if self.down > 0 else y - self.box.low[1]

    def measure(self, box):
        """A box's middle, base and top."""
        return self.along(box.centre[0]), *sorted((self.up(box.low[1]), self.up(box.high[1])))

    def floor(self, a):
        return min(max(a, 0), self.width) * self.height // self.width

    def gap(self, box, axis, direction):
        """Leaves out where it stops a box as a full solid would."""
        a, e, top = self.measure(box)
        if axis == 1 and direction == self.down:
            return e - self.floor(a) if 0 <= a <= self.width and e >= self.floor(a) else None
        if axis == 1:
            return -top if 0 < a < self.width and e < 0 and top <= 0 else None
        if e >= self.height or (e < 0 and top <= 0):
            return None
        if direction != self.uphill:
            gap = a - self.width
        else:
            gap = (((e + 1) * self.width - 1) // self.height if e >= 0 else 0) - a
        return gap if gap >= 0 else None

    def buries(self, other, box):
        a, e, _ = self.measure(box)
        is_on_it = (0 <= e <= self.height and a <= self.width and e >= self.floor(a)
                    and box.low[0] <= self.box.high[0] and box.high[0] >= self.box.low[0])
        top = self.measure(other)[2]
        side = min(self.along(other.low[0]), self.along(other.high[0]))
        return is_on_it and top > 0 and top * self.width <= side * self.height
