"""Runs parsed scripts by walking their trees."""

import operator
from collections import ChainMap

from . import values
from .entities import Player
from .functions import PURE, Functions
from .values import NONE, ONE, List

OPERATORS = {
    "+": values.add, "-": values.subtract, "*": values.multiply, "/": values.divide,
    "%": values.remainder, "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}
# The arguments that are not values: a group, a state, a signal and the like, or a score.
UNEVALUATED = {"nearest": [0], "first": [0], "count": [0], "best": [0, 1], "ray": [2],
               "broadcast": [0], "strike": [0], "spend": [0]}
WORDS = {"in_state": [1], "send": [1], "broadcast": [1], "spend": [2], "credit": [1]}


class Break(Exception):
    pass


class Return(Exception):
    pass


class Script(Functions):
    """One run of one script. An invariant's has no entity, and a kind's key has no machine."""

    def __init__(self, world, seen, me=None, run=None, visits=(), signal=None):
        """`visits` goes from the outermost state to the one that holds the script."""
        self.world, self.game, self.seen = world, world.game, seen
        self.me, self.run, self.visits, self.signal = me, run, visits, signal
        self.lets = ChainMap()

    def execute(self, statements):
        try:
            self.block(statements)
        except Return:
            pass

    def with_names(self, names, work, *arguments):
        self.lets = self.lets.new_child(names)
        try:
            return work(*arguments)
        finally:
            self.lets = self.lets.parents

    def block(self, statements, **names):
        self.with_names(names, lambda: [self.statement(*each) for each in statements])

    def statement(self, tag, *parts):
        if tag == "let":
            self.lets[parts[0]] = self.evaluate(parts[1])
        elif tag == "if":
            self.block(parts[1] if self.evaluate(parts[0]) else parts[2])
        elif tag == "for":
            try:
                for item in self.items(parts[1]):
                    self.block(parts[2], **{parts[0]: item})
            except Break:
                pass
        elif tag in ("break", "return"):
            raise Break if tag == "break" else Return
        elif tag == "assign" and self.is_shared(parts[0]):
            change = parts[1][0] == "binary" and parts[1][2] is parts[0] and parts[1][1]
            value = self.evaluate(parts[1][3] if change else parts[1])
            self.world.note(self.me, "share", [parts[0][2], OPERATORS.get(change), value], {})
        elif tag == "assign":
            self.assign(*parts)
        else:
            self.act(parts[0], *self.arguments(*parts))

    def items(self, node):
        if node[0] == "range":
            return range(self.evaluate(node[1]), self.evaluate(node[2]), ONE)
        if node[0] != "group" and isinstance(items := self.evaluate(node), List):
            return (self.item_of(items, index * ONE) for index in range(len(items)))
        return [self.value_of(member) for member in self.members(node)]

    def act(self, name, arguments, named):
        if own := getattr(self, "do_" + name, None):
            own(*arguments)
            return
        if name in ("strike", "broadcast"):
            arguments[0] = self.members(arguments[0], self.struck_by(name, *arguments[1:3]))
        elif name == "spend":
            arguments[0] = arguments[0][2]
        arguments = [each.entity if isinstance(each, Player) else each for each in arguments]
        self.world.note(self.me, name, arguments, values.copied(named))

    @staticmethod
    def struck_by(action, centre=None, radius=None):
        def is_reached(member):
            gaps = [max(abs(at - middle) - reach, 0)
                    for at, middle, reach in zip(centre, member.position, member.reach)]
            return radius >= 0 and values.square(gaps) <= radius * radius
        return is_reached if action == "strike" else None

    def is_shared(self, node):
        return node[:2] == ("field", ("name", "shared")) and not self.home("shared")

    def assign(self, target, node):
        if target[0] == "item":
            items, index = self.evaluate(target[1]), self.evaluate(target[2]) // ONE
            value = self.evaluate(node)
            if 0 <= index < len(items):
                items[index] = value
            return
        value = self.evaluate(node)
        if target[0] == "field":
            value = values.replace(self.evaluate(target[1]), "xyz".index(target[2]), value)
            target = target[1]
        home, name, me = self.home(target[1]), target[1], self.me
        if home and isinstance(value, List):
            home[name][:] = value[:home[name].most]
        elif home:
            home[name] = value
        elif name == "facing":
            me.facing = values.sign(value) * ONE or me.facing
        elif name == "max_health":
            me.max_health = max(value, 1)
            me.health = min(me.health, me.max_health)
        elif name == "position":
            me.position, me.jumped_at = value, self.world.tick
        else:
            setattr(me, name, tuple(max(x, 0) for x in value) if name == "size" else value)

    def home(self, name):
        """The map that holds one of the game's own names, or None for a built-in."""
        runs = [self.run] if self.run else self.me.runs if self.me else []
        if any(name in run.machine.vars for run in runs):
            return self.me.vars
        homes = [*self.lets.maps, *(visit.vars for visit in self.visits),
                 *(run.params for run in runs), self.game.constants, self.game.tables]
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

    def evaluate_all(self, name, items, condition):
        return all(
            self.with_names({name: item}, self.evaluate, condition) for item in self.items(items)
        )

    def evaluate_any(self, name, items, condition):
        return not self.evaluate_all(name, items, ("unary", "not", condition))

    def evaluate_name(self, name):
        if home := self.home(name):
            return home[name]
        if name == "now":
            return self.world.tick * ONE
        if name == "ticks":
            return self.ticks()
        if name == "self":
            return self.me.id
        value = self.built_in_field(self.me, name)
        return name if value is None else value

    def evaluate_item(self, subject, index):
        return self.item_of(self.evaluate(subject), self.evaluate(index))

    @staticmethod
    def item_of(items, index):
        if type(index) is not int:
            return next((row for row in items if row["name"] == index), items.blank)
        return items[index // ONE] if 0 <= index < len(items) * ONE else items.blank

    def evaluate_field(self, subject, name):
        if subject == ("name", "signal") and not self.home("signal"):
            return (
                getattr(self.signal, name) * ONE if name == "player" else getattr(self.signal, name)
            )
        if subject == ("name", "input") and not self.home("input"):
            blanks = {"number": 0, "bool": False, "vec": self.game.zero}
            return self.me.held.get(name, blanks[self.game.inputs[name]["type"]])
        if self.is_shared(("field", subject)):
            return self.world.shared[name]
        value = self.evaluate(subject)
        if values.is_vec(value):
            return value["xyz".index(name)]
        if isinstance(value, dict):
            return value[name]
        if isinstance(value, Player):
            own = {**value.vars, "player": value.number * ONE, "entity": value.entity}
            if name in own:
                return own[name]
            value = value.entity
        entity = self.find(value)
        if name in self.game.blank_vars:
            return (entity.vars if entity else {}).get(name, self.game.blank_vars[name])
        return self.built_in_field(entity, name)

    def built_in_field(self, entity, name):
        """None if there is no such field."""
        zero = self.game.zero
        blanks = {"position": zero, "velocity": zero, "size": zero, "health": 0, "max_health": 0,
                  "grounded": False, "flying": False, "immortal": False, "solid": False,
                  "animation_done": False, "facing": 0, "pace": 0, "clock": 0, "frame": 0,
                  "player": 0, "owner": NONE, "origin": NONE, "kind": NONE, "zone": NONE,
                  "animation": NONE, "entity": NONE}
        if name not in blanks or not entity:
            return blanks.get(name)
        if name == "clock":
            return self.world.clock_of(entity)
        value = getattr(entity, name)
        if value is None:
            return blanks[name]
        return (
            value * ONE
            if name == "player"
            else value.name if name in ("kind", "animation") else value
        )

    def evaluate_call(self, name, nodes):
        function = PURE.get(name) or getattr(self, "call_" + name)
        return function(*self.arguments(name, nodes)[0])

    def arguments(self, function, nodes):
        """Those that are given by place, and those by name."""
        words = WORDS.get(function, []) + [0] * (
            function in ("spawn", "become")
            and nodes[0][0] == "name"
            and nodes[0][1] in self.game.kinds
        )
        by_place = [node if place in UNEVALUATED.get(function, []) else
                    node[1] if place in words else self.evaluate(node)
                    for place, node in enumerate(nodes) if node[0] != "named"]
        return by_place, {node[1]: self.evaluate(node[2]) for node in nodes if node[0] == "named"}

    def find(self, id):
        return self.me if self.me and id == self.me.id else self.seen.get(id)

    def ticks(self):
        return self.world.clock_of(self.me) - self.visits[-1].entered

    @staticmethod
    def value_of(member):
        return member if isinstance(member, Player) else member.id

    def members(self, node, is_wanted=None):
        _, name, *conditions = node
        found = (self.world.seen_players if name == "players"
                 else self.world.members(self.seen, name, self.me))
        return self.keep(list(filter(is_wanted, found)), *conditions)

    def keep(self, members, radius=None, centre=None, condition=None):
        if radius:
            radius = self.evaluate(radius)
            centre = self.evaluate(centre) if centre else self.me.position
            members = [each for each in members if radius >= 0 and radius * radius >= values.square(
                [a - b for a, b in zip(each.position, centre)])]
        return [each for each in members if not condition or self.judge(condition, each)]

    def judge(self, node, member):
        return self.with_names({"other": self.value_of(member)}, self.evaluate, node)
