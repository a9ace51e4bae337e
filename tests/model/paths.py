"""The shortest way round the solids, from corner to corner."""

import itertools
import math
from fractions import Fraction
from typing import NamedTuple

from .shapes import Box, floor_axes
from .values import LARGEST, sign


class Corner(NamedTuple):
    point: tuple
    quadrant: tuple  # The signs of the way into its obstacle.

    def side_of(self, point):
        """Which of its two sides a point is in, or None."""
        x, y = (sign(b - a) * inward for a, b, inward in zip(self.point, point, self.quadrant))
        return None if (x, y) == (0, 0) else 0 if x >= 0 >= y else 1 if x <= 0 <= y else None

    def can_turn(self, before, after):
        sides = self.side_of(before), self.side_of(after)
        if sides[0] == sides[1]:
            return False
        ends = (before, after) if sides[0] == 0 else (after, before)
        (ax, ay), (bx, by) = (
            [(b - a) * inward for a, b, inward in zip(self.point, end, self.quadrant)]
            for end in ends
        )
        return ax * by - ay * bx >= 0


class Way(NamedTuple):
    """The best sorts first."""
    length: int
    less_first_leg: int
    next: tuple
    corner: object = ()


def leg_length(a, b):
    square = (a[0] - b[0])**2 + (a[1] - b[1])**2
    return math.isqrt(square - 1) + 1 if square else 0


class Map:
    """The floor, as one asker finds it."""

    def __init__(self, game, asker, entities):
        self.axes = floor_axes(game)
        reach = [asker.reach[axis] or 1 for axis in self.axes]
        boxes = [solid.box for solid in asker.space.solids if solid.type != "one_way"] + [
            each.box for each in entities.values()
            if each.is_solid and each.kind.solid_type == "solid" and each.space is asker.space
            and not any(each.velocity) and not each.kind.asks_for_paths]
        if len(game.zero) == 3:
            level, down = game.down
            low, high = asker.box.low[level], asker.box.high[level]
            low, high = (low, high) if low < high else sorted((low, low - down))
            boxes = [box for box in boxes if box.low[level] < high and box.high[level] > low]
        self.obstacles = [self.flat(box).grown(reach) for box in boxes]
        bounds = asker.space.bounds
        self.bounds = bounds and self.flat(bounds).grown([-each for each in reach])

    def flat(self, box):
        return Box(*map(self.on_floor, box))

    def on_floor(self, point):
        return tuple(point[axis] for axis in self.axes)

    def is_free(self, point):
        spot = Box(point, point)
        return (
            not self.bounds or all(low <= x <= high for low, high, x in zip(*self.bounds, point))
        ) and not any(spot.overlaps(obstacle) for obstacle in self.obstacles)

    def nearest_free(self, point):
        boxes = self.obstacles + [self.bounds] * bool(self.bounds)
        lines = [
            {point[axis], *(corner[axis] for box in boxes for corner in box)} for axis in (0, 1)
        ]
        places = sorted(itertools.product(*lines),
                        key=lambda p: ((p[0] - point[0])**2 + (p[1] - point[1])**2, p))
        return next(filter(self.is_free, places), None)

    def is_leg(self, start, end):
        def enters(obstacle):
            first, last = 0, 1
            for low, high, a, b in zip(*obstacle, start, end):
                if max(a, b) <= low or min(a, b) >= high:
                    return False
                if a != b:
                    near, far = sorted(Fraction(edge - a, b - a) for edge in (low, high))
                    first, last = max(first, near), min(last, far)
            return first < last
        return not any(map(enters, self.obstacles))

    def way_by(self, start, corner, own):
        """From a point to a corner, and on by that corner's own way; or None."""
        if corner.side_of(start) is None or not corner.can_turn(start, own.next) or (
                not self.is_leg(start, corner.point)):
            return None
        leg = leg_length(start, corner.point)
        return Way(leg + own.length, -leg, corner.point, corner)

    def own_ways(self, goal):
        waiting = {corner for box in self.obstacles
                   for (x, east), (y, south) in itertools.product(
                       *(((low, 1), (high, -1)) for low, high in zip(*box)))
                   if self.is_free((x, y)) for corner in [Corner((x, y), (east, south))]}
        best = {corner: Way(leg, -leg, goal) for corner in waiting
                if corner.side_of(goal) is not None and self.is_leg(corner.point, goal)
                for leg in [leg_length(corner.point, goal)]}
        while reached := waiting & best.keys():
            settled = min(reached, key=best.get)
            waiting.remove(settled)
            for corner in waiting:
                if corner.side_of(settled.point) is not None and (
                        way := self.way_by(corner.point, settled, best[settled])):
                    best[corner] = min(way, best.get(corner, way))
        return best

    def way(self, start, goal):
        """From a free point to a free point, or None."""
        if self.is_leg(start, goal):
            return Way(leg_length(start, goal), -leg_length(start, goal), goal)
        return min(filter(None, (self.way_by(start, corner, own)
                                 for corner, own in self.own_ways(goal).items())), default=None)

    def first_leg(self, start, goal):
        """Where it ends, the length of the rest, and the corner that is there; or None."""
        start = self.on_floor(start)
        free, goal = self.nearest_free(start), self.nearest_free(self.on_floor(goal))
        way = free and goal and self.way(free, goal)
        if not way or (way.corner and way.length > LARGEST):
            return None
        if free != start:
            return free, way.length, None
        return way.next, way.length + way.less_first_leg, way.corner
