"""Lines through solids, in exact fractions."""

import itertools
import math
from fractions import Fraction

from .shapes import Box, Slope, Solid
from .values import NONE, ONE, replace, sign, unit


class Line:
    def __init__(self, solids, start, end):
        self.solids, self.game, self.start = solids, solids.game, start
        self.way = tuple(b - a for a, b in zip(start, end))

    def faces(self, solid):
        """Each as (how far out the start is, how fast the line goes out, its axis or None)."""
        for axis, (low, high) in enumerate(zip(*solid.box)):
            yield low - self.start[axis], -self.way[axis], axis
            yield self.start[axis] - high, self.way[axis], axis
        if solid.is_slope:
            slope = Slope(solid, self.game.down[1])
            out = slope.up(self.start[1]) * slope.width - slope.along(self.start[0]) * slope.height
            yield out, (-slope.down * self.way[1] * slope.width
                        - slope.uphill * self.way[0] * slope.height), None

    def span(self, solid, inside):
        """The part of the line that is inside a solid, or that touches it; or None."""
        first, last = Fraction(0), Fraction(1)
        for out, rate, _ in self.faces(solid):
            if rate < 0:
                first = max(first, Fraction(-out, rate))
            elif rate > 0:
                last = min(last, Fraction(-out, rate))
            elif out > 0 or (inside and out == 0):
                return None
        return (first, last) if first < last or (first == last and not inside) else None

    def corners(self, solid):
        points = list(itertools.product(*zip(*solid.box)))
        if solid.is_slope:
            slope = Slope(solid, self.game.down[1])
            return [p for p in points if slope.along(p[0]) or not slope.up(p[1])]
        return points

    def side(self, solid, u, v):
        """In the view that shows two axes: 1 or -1 if it is wholly on one side, else 0."""
        sides = {sign(self.way[u] * (p[v] - self.start[v]) - self.way[v] * (p[u] - self.start[u]))
                 for p in self.corners(solid)} - {0}
        return sides.pop() if len(sides) == 1 else 0

    def passes_between(self, a, b):
        """The moment at which it begins to, or None."""
        first, last = zip(self.span(a, False), self.span(b, False))
        first, last = max(first), min(last)
        views = [self.side(a, *axes) * self.side(b, *axes)
                 for axes in itertools.combinations(range(len(self.way)), 2)]
        shares = first <= last and last > 0 and first < 1
        return first if shares and -1 in views and 1 not in views else None

    def cast(self, members=(), takes_one=False):
        solids = [solid for solid in self.solids.all if solid.type != "one_way"]
        boxes = [Solid(each.box, "solid", each.id) for each in members]
        boxes = sorted((box for box in boxes if self.span(box, True)),
                       key=lambda box: (self.span(box, True)[0], box.id))
        targets = solids + (boxes[:1] if takes_one else boxes)
        stops = [(span[0], [solid]) for solid in targets if (span := self.span(solid, True))]
        grazed = [
            solid for solid in solids if self.span(solid, False) and not self.span(solid, True)
        ]
        for pair in itertools.combinations(grazed, 2) if self.game.is_format_2 else []:
            if (moment := self.passes_between(*pair)) is not None:
                stops.append((moment, pair))
        moment = min((moment for moment, _ in stops), default=1)
        met = [solid for when, pair in stops if when == moment for solid in pair]
        point = tuple(at + math.trunc(way * moment) for at, way in zip(self.start, self.way))
        return {"found": bool(met), "point": point, "normal": self.normal(met, moment, point),
                "entity": min((solid.id for solid in met if solid.id != NONE), default=NONE)}

    def normal(self, met, moment, point):
        entered = [(axis, solid) for solid in met for out, rate, axis in self.faces(solid)
                   if rate < 0 and Fraction(-out, rate) == moment]
        for axis, solid in entered:
            if axis is None:
                slope = Slope(solid, self.game.down[1])
                return unit((-slope.uphill * slope.height, -slope.down * slope.width))
        axes = sorted({axis for axis, _ in entered})
        if not axes:
            return self.game.zero
        axis = next((axis for axis in axes if not self.is_covered(point, axis)), axes[0])
        return replace(self.game.zero, axis, -sign(self.way[axis]) * ONE)

    def is_covered(self, point, face):
        step = [at + sign(way) * (-1 if axis == face else 1)
                for axis, (at, way) in enumerate(zip(point, self.way))]
        return not self.solids.is_clear(
            Box(tuple(map(min, point, step)), tuple(map(max, point, step)))
        )
