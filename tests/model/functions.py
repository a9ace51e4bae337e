"""The built-in functions, and the actions that act at once."""

import math

from . import values
from .paths import Map
from .rays import Line
from .solids import Solids
from .values import LARGEST, NONE, ONE, Id, List

PURE = {
    "abs": abs, "min": min, "max": max, "clamp": values.clamp, "dot": values.dot,
    "length": values.length, "unit": values.unit, "limit": values.limit, "sin": values.sin,
    "cos": values.cos, "atan2": values.atan2, "rotate": values.rotate, "pow": values.power,
    "floor": lambda x: x // ONE * ONE,
    "ceil": lambda x: -(-x // ONE) * ONE,
    "round": lambda x: values.sign(x) * ((abs(x) + ONE // 2) // ONE) * ONE,
    "sign": lambda x: values.sign(x) * ONE,
    "sqrt": lambda x: math.isqrt(max(x, 0) * ONE),
    "perp": lambda v: (-v[1], v[0], 0)[:len(v)],
    "len": lambda items: len(items) * ONE,
    "contains": List.__contains__,
}


class Functions:
    """A part of Script. `call_NAME` is a function, and `do_NAME` an action."""

    def call_vec(self, *components):
        return (*components, 0)[:len(self.game.zero)]

    def call_mirror(self, v):
        return values.replace(v, 0, values.multiply(v[0], self.me.facing))

    def call_at(self, duration):
        ticks = self.ticks()
        return ticks >= duration and (ticks == 0 or ticks - self.me.pace < duration)

    def call_every(self, duration):
        ticks = self.ticks()
        return duration <= 0 or ticks == 0 or ticks // duration > (ticks - self.me.pace) // duration

    def call_random(self, start=0, end=ONE):
        return self.me.luck.between(start, end)

    def call_chance(self, odds):
        return self.call_random() < odds

    # Entities

    def call_nearest(self, group):
        return min(
            (
                (values.square([a - b for a, b in zip(other.position, self.me.position)]), other.id)
                for other in self.members(group)
            ),
            default=(0, NONE),
        )[1]

    def call_first(self, group):
        return next(map(self.value_of, self.members(group)), NONE)

    def call_best(self, group, score):
        best = max(self.members(group), key=lambda each: self.judge(score, each), default=None)
        return self.value_of(best) if best else NONE

    def call_count(self, group):
        return len(self.members(group)) * ONE

    def call_exists(self, id):
        return self.find(id) is not None

    def call_in_state(self, id, name):
        return self.call_exists(id) and self.find(id).is_in(name)

    def point_of(self, target):
        if not isinstance(target, Id):
            return target
        entity = self.find(target)
        return entity.position if entity and entity.space is self.me.space else None

    def way_to(self, target):
        point = self.point_of(target)
        return point and values.subtract(point, self.me.position)

    def call_distance(self, target):
        way = self.way_to(target)
        return values.length(way) if way else LARGEST

    def call_toward(self, target):
        return values.unit(self.way_to(target) or self.game.zero)

    # Surroundings

    def solids(self):
        return Solids(self.game, self.me.space, self.seen, [self.me.id])

    def call_solid_at(self, point):
        return self.solids().holds(point)

    def call_in_region(self, name, point=None):
        return any(
            box.holds(point or self.me.position) for box in self.me.space.regions.get(name, [])
        )

    def call_clearance(self, way):
        axis = max(range(len(way)), key=lambda axis: abs(way[axis]))
        if not way[axis]:
            return LARGEST
        return self.solids().room(self.me.box, axis, values.sign(way[axis]), LARGEST)[0]

    def call_ray(self, start, end, group=None):
        return Line(self.solids(), start, end).cast(
            self.members(group) if group else [], takes_one=group and group[0] == "group")

    def call_clear_line(self, start, end):
        return not self.call_ray(start, end)["found"]

    def path_to(self, target):
        """The first leg as a vec, the length of the rest, and what a narrow gap needs; or None."""
        goal, floor, start = (
            self.point_of(target),
            Map(self.game, self.me, self.seen),
            self.me.position,
        )
        found = goal and floor.first_leg(start, goal)
        if not found:
            return None
        end, (point, rest, corner) = list(start), found
        end[floor.axes[0]], end[floor.axes[1]] = point
        leg, gap = values.subtract(tuple(end), start), None
        for index, (axis, across) in enumerate((floor.axes, floor.axes[::-1])):
            if corner and not leg[across]:
                gap = axis, across, end, corner.quadrant[1 - index]
        return leg, rest, gap

    def call_path_toward(self, target):
        leg, _, self.me.corner = self.path_to(target) or (self.game.zero, 0, None)
        return values.unit(leg)

    def call_path_distance(self, target):
        path = self.path_to(target)
        return values.add(values.length(path[0]), path[1]) if path else LARGEST

    # Actions

    def do_accelerate(self, push):
        self.me.acceleration = values.add(self.me.acceleration, push)

    def do_despawn(self):
        self.me.despawned = self.me.leaving = True

    def do_drop_through(self):
        self.me.drops = True

    def do_play(self, name):
        me, animation = self.me, self.game.animations[name]
        if me.animation is not animation or me.animation_done:
            me.animation, me.played = animation, 0

    def do_append(self, items, item):
        if len(items) < items.most:
            items.append(item)

    def do_remove(self, items, index):
        if 0 <= index < len(items) * ONE:
            del items[index // ONE]

    def do_clear(self, items):
        items.clear()
