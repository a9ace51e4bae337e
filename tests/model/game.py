"""A game's definitions, from its maps and lists. Every scalar in them is text."""

from typing import NamedTuple

from . import syntax, values
from .shapes import Box, Solid
from .values import NONE, ONE


class Game:
    def __init__(self, data):
        self.is_format_2 = data.get("format") == "2"
        self.tick_rate = int(data.get("tick_rate", "60"))
        self.zero = (0,) * int(data.get("dimensions", "2"))
        self.constants = self.values(data.get("constants", {}))
        world = data.get("world", {})
        self.gravity = self.value(world.get("gravity"), self.zero)
        along = max((1, 0, 2)[:len(self.zero)], key=lambda axis: abs(self.gravity[axis]))
        self.down = along, values.sign(self.gravity[along]) or 1
        self.world = Place(self, None, world)
        self.shared = self.values(data.get("shared", {}))
        self.tables = {name: self.table(rows) for name, rows in data.get("tables", {}).items()}
        self.animations = {name: Animation(self, name, animation)
                           for name, animation in data.get("animations", {}).items()}
        self.inputs = {name: form if isinstance(form, dict) else {"type": form}
                       for name, form in data.get("inputs", {}).items()}
        self.player = data.get("player")
        self.machines = {name: Machine(self, name, machine)
                         for name, machine in data.get("machines", {}).items()}
        self.kinds = {name: Kind(self, name, extended(data["kinds"], name))
                      for name in data["kinds"]}
        self.entities = data.get("entities", [])
        self.zones = {name: Place(self, name, zone) for name, zone in data.get("zones", {}).items()}
        self.invariants = {name: self.expression(text)
                           for name, text in data.get("invariants", {}).items()}
        limits = {"entities": 1_000_000, "effects": 4_000_000, **data.get("limits", {})}
        self.limits = {name: int(most) for name, most in limits.items()}
        # What `e.name` gives when `e` is gone or lacks it.
        self.blank_vars = {name: values.blank_like(value) for machine in self.machines.values()
                           for name, value in machine.vars.items()}

    def value(self, data, default=None):
        if data is None:
            return default
        if isinstance(data, list):
            return tuple(map(self.value, data))
        if isinstance(data, dict) and "list" in data:
            blank = {"number": 0, "vec": self.zero, "bool": False}.get(data["list"], NONE)
            return values.List([], blank, int(data["max"]))
        return syntax.literal(data["name"] if isinstance(data, dict) else data, self.tick_rate)

    def table(self, data):
        """A map is a list of its rows in name order, each of which has its `name`."""
        if isinstance(data, dict):
            data = [{"name": name, **row} for name, row in sorted(data.items())]
        items = [self.values(item) if isinstance(item, dict) else self.value(item) for item in data]
        return values.List(items, values.blank_like(items[0]))

    def box(self, data):
        return Box(self.value(data["min"]), self.value(data["max"]))

    def values(self, data):
        return {name: self.value(value) for name, value in data.items()}

    def expression(self, text):
        return text and syntax.Parser(text, self.tick_rate).group()

    def script(self, text):
        return syntax.Parser(text or "", self.tick_rate).statements()


class Place:
    """The world or a zone."""

    def __init__(self, game, name, data):
        self.name = name
        self.bounds = game.box(data["bounds"]) if "bounds" in data else None
        self.solids = [Solid(game.box(solid), solid.get("type", "solid"), NONE)
                       for solid in data.get("solids", [])]
        self.regions = {region: list(map(game.box, boxes))
                        for region, boxes in data.get("regions", {}).items()}
        self.portals = [(game.box(portal), portal["to"], game.value(portal["at"]))
                        for portal in data.get("portals", [])]
        self.neighbours = [(each["zone"], game.value(each["offset"]))
                           for each in data.get("neighbours", [])]
        self.waves, self.entities = data.get("waves", []), data.get("entities", [])
        self.repeats = game.value(data.get("repeat"), False)
        self.start = data.get("start", "at_once")
        self.on_entry, self.on_exit = data.get("on_entry", "keep"), data.get("on_exit", "keep")


class Animation:
    def __init__(self, game, name, data):
        self.name = name
        self.frames, self.frame_time = int(data["frames"]), game.value(data["frame_time"])
        self.length = self.frames * self.frame_time
        self.loops = game.value(data.get("loop"), False)
        self.events = [(game.value(event["at"]) if "at" in event
                        else int(event["frame"]) * self.frame_time, event["signal"])
                       for event in data.get("events", [])]


class Touch(NamedTuple):
    group: tuple
    damage: tuple
    label: object
    pierce: object  # None unless it is a shot's.


def read_touch(game, data):
    is_shot = "pierce" in data or game.value(data.get("once"), False)
    return Touch(game.expression(data["group"]), game.expression(data.get("damage", "0")),
                 data.get("label", NONE), int(data.get("pierce", 0)) if is_shot else None)


def extended(kinds, name):
    own = kinds[name]
    base = extended(kinds, own["extends"]) if "extends" in own else {}
    return {**base, **own, "params": {**base.get("params", {}), **own.get("params", {})},
            "groups": {name, *own.get("tags", []), *base.get("groups", [])}}


class Kind:
    def __init__(self, game, name, data):
        self.name = name
        self.machines = [game.machines[machine] for machine in data.get("machines", [])]
        self.params = game.values(data.get("params", {}))
        self.groups = data["groups"]
        self.health = game.value(data.get("health"))
        self.max_speed = game.value(data.get("max_speed"))
        self.grace = game.value(data.get("grace"), 0)
        self.impact = game.value(data.get("impact"), 0)
        self.drag = game.value(data.get("drag"), 0)
        self.flying = game.value(data.get("flying"), False)
        self.has_box = "size" in data
        self.size = game.value(data.get("size"), game.zero)
        self.solid_type = {"true": "solid", "one_way": "one_way"}.get(data.get("solid"))
        self.apart = game.expression(data.get("apart"))
        self.mass = game.value(data.get("mass"), ONE)
        touch = data.get("touch", [])
        self.touches = [read_touch(game, each)
                        for each in (touch if isinstance(touch, list) else [touch])]
        self.bones, self.parts = data.get("bones", {}), data.get("parts", [])
        self.asks_for_paths = any(machine.asks_for_paths for machine in self.machines)


class Machine:
    def __init__(self, game, name, data):
        self.name = name
        self.params = game.values(data.get("params", {}))
        self.vars = game.values(data.get("vars", {}))
        self.on_damage = game.script(data.get("on_damage"))
        self.asks_for_paths = "path_" in repr(data)
        self.states = {}
        self.initial = self.add_states(game, data, [])

    def add_states(self, game, data, above):
        """Adds the states that `data` nests, and returns the initial one, if any."""
        nested = data.get("states", {})
        for name, inside in nested.items():
            state = self.states[name] = State(game, name, inside, above)
            state.initial = self.add_states(game, inside, state.path)
        return self.states[data.get("initial", min(nested))] if nested else None


class State:
    def __init__(self, game, name, data, above):
        self.name = name
        self.path = above + [self]
        self.vars = game.values(data.get("vars", {}))
        self.enter, self.tick, self.exit = (
            game.script(data.get(key)) for key in ("enter", "tick", "exit"))
        self.transitions = [Transition(game, each) for each in data.get("transitions", [])]

    def contains(self, other):
        """Strictly: no state contains itself."""
        return self in other.path[:-1]

    def path_to_leaf(self):
        return self.initial.path_to_leaf() if self.initial else self.path


class Transition:
    def __init__(self, game, data):
        self.signal = data.get("signal")
        self.after = game.expression(data.get("after"))
        self.when = game.expression(data.get("when"))
        self.do = game.script(data.get("do"))
        to = data.get("to", [])
        if isinstance(to, dict):
            self.targets = sorted(choice for choice in game.values(to).items() if choice[1])
        else:
            self.targets = [(name, values.ONE) for name in ([to] if isinstance(to, str) else to)]
