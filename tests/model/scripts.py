"""Runs parsed scripts by walking their trees."""

import math
import operator
from collections import ChainMap

from . import values
from .values import LARGEST, NONE, ONE, Id

OPERATORS = {
    "+": values.add, "-": values.subtract, "*": values.multiply, "/": values.divide,
    "%": values.remainder, "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}
PURE = {
    "abs": abs, "min": min, "max": max, "clamp": values.clamp, "dot": values.dot,
    "length": values.length, "unit": values.unit, "limit": values.limit, "sin": values.sin,
    "cos": values.cos, "atan2": values.atan2, "rotate": values.rotate,
    "floor": lambda x: x // ONE * ONE,
    "sign": lambda x: values.sign(x) * ONE,
    "sqrt": lambda x: math.isqrt(max(x, 0) * ONE),
    "perp": lambda v: (-v[1], v[0], 0)[:len(v)],
}
# The arguments that are a group, a kind, a state or a signal, and not a value.
NAMED = {"nearest": [0], "first": [0], "count": [0], "in_state": [1], "send": [1],
         "broadcast": [0, 1], "strike": [0], "spawn": [0]}


class Script:
    """One run of one script. An invariant's has no entity, and so only the first two arguments."""

    def __init__(self, world, seen, me=None, run=None, visits=(), signal=None):
        """`visits` goes from the outermost state to the one that holds the script."""
        self.world, self.game, self.seen = world, world.game, seen
        self.me, self.run, self.visits, self.signal = me, run, visits, signal
        self.lets = ChainMap()

    def execute(self, statements):
        self.lets = self.lets.new_child()
        for tag, *parts in statements:
            if tag == "let":
                self.lets[parts[0]] = self.evaluate(parts[1])
            elif tag == "if":
                self.execute(parts[1] if self.evaluate(parts[0]) else parts[2])
            elif tag == "assign":
                self.assign(parts[0], self.evaluate(parts[1]))
            else:
                self.act(parts[0], self.arguments(*parts))
        self.lets = self.lets.parents

    def act(self, name, arguments):
        if name == "accelerate":
            self.me.acceleration = values.add(self.me.acceleration, *arguments)
        elif name == "despawn":
            self.me.despawned = self.me.leaving = True
        else:
            self.world.note(self.me, name, arguments)

    def assign(self, target, value):
        if target[0] == "field":
            whole = values.replace(self.evaluate(target[1]), "xyz".index(target[2]), value)
            self.assign(target[1], whole)
        elif home := self.home(target[1]):
            home[target[1]] = value
        else:
            setattr(self.me, target[1], value)

    def home(self, name):
        """The map that holds one of the game's own names, or None for a built-in."""
        if self.run and name in self.run.machine.vars:
            return self.me.vars
        homes = [*self.lets.maps, *(visit.vars for visit in self.visits),
                 self.run.params if self.run else {}, self.game.constants]
        return next((home for home in homes if name in home), None)

    def evaluate(self, node):
        return getattr(self, "evaluate_" + node[0])(*node[1:])

    def evaluate_literal(self, value):
        return value

    def evaluate_unary(self, symbol, operand):
        value = self.evaluate(operand)
        return not value if symbol == "not" else values.negate(value)

    def evaluate_binary(self, symbol, left, right):
        if symbol == "and":
            return self.evaluate(left) and self.evaluate(right)
        if symbol == "or":
            return self.evaluate(left) or self.evaluate(right)
        return OPERATORS[symbol](self.evaluate(left), self.evaluate(right))

    def evaluate_name(self, name):
        if home := self.home(name):
            return home[name]
        if name == "now":
            return self.world.tick * ONE
        if name == "ticks":
            return self.ticks()
        if name == "self":
            return self.me.id
        return self.built_in_field(self.me, name)

    def evaluate_field(self, subject, name):
        if subject == ("name", "signal") and not self.home("signal"):
            return getattr(self.signal, name)
        if subject == ("name", "input") and not self.home("input"):
            blanks = {"number": 0, "bool": False, "vec": self.game.zero}
            return self.me.held.get(name, blanks[self.game.inputs[name]["type"]])
        value = self.evaluate(subject)
        if values.is_vec(value):
            return value["xyz".index(name)]
        entity = self.find(value)
        if name in self.game.blank_vars:
            return (entity.vars if entity else {}).get(name, self.game.blank_vars[name])
        return self.built_in_field(entity, name)

    def built_in_field(self, entity, name):
        if not entity:
            zero = self.game.zero
            return {"position": zero, "velocity": zero, "health": 0, "max_health": 0,
                    "grounded": False, "owner": NONE}[name]
        if name == "health":
            return entity.health or 0
        if name == "max_health":
            return entity.kind.health or 0
        return getattr(entity, name)

    def evaluate_call(self, name, nodes):
        function = PURE.get(name) or getattr(self, "call_" + name)
        return function(*self.arguments(name, nodes))

    def arguments(self, function, nodes):
        return [node[1] if place in NAMED.get(function, []) else self.evaluate(node)
                for place, node in enumerate(nodes)]

    def find(self, id):
        return self.me if self.me and id == self.me.id else self.seen.get(id)

    def ticks(self):
        return (self.world.tick - self.visits[-1].entered) * ONE

    def members(self, group):
        return self.world.members(self.seen, group, self.me)

    def way_to(self, target):
        if isinstance(target, Id):
            entity = self.find(target)
            if not entity:
                return None
            target = entity.position
        return values.subtract(target, self.me.position)

    def call_vec(self, *components):
        return (*components, 0)[:len(self.game.zero)]

    def call_at(self, duration):
        ticks = self.ticks()
        return ticks >= duration and (ticks == 0 or ticks - ONE < duration)

    def call_every(self, duration):
        ticks = self.ticks()
        return duration <= 0 or ticks == 0 or ticks // duration > (ticks - ONE) // duration

    def call_nearest(self, group):
        def square(other):
            return sum((a - b)**2 for a, b in zip(other.position, self.me.position))
        return min(((square(other), other.id) for other in self.members(group)),
                   default=(0, NONE))[1]

    def call_first(self, group):
        return min((other.id for other in self.members(group)), default=NONE)

    def call_count(self, group):
        return len(self.members(group)) * ONE

    def call_exists(self, id):
        return self.find(id) is not None

    def call_in_state(self, id, name):
        return self.call_exists(id) and self.find(id).is_in(name)

    def call_distance(self, target):
        way = self.way_to(target)
        return values.length(way) if way else LARGEST

    def call_toward(self, target):
        return values.unit(self.way_to(target) or self.game.zero)

    def call_random(self, start=0, end=ONE):
        return self.me.luck.between(start, end)

    def call_chance(self, odds):
        return self.call_random() < odds
