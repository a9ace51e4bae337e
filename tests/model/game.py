"""A game's definitions, from its maps and lists. Every scalar in them is text."""

from . import syntax, values


class Game:
    def __init__(self, data):
        self.tick_rate = int(data.get("tick_rate", "60"))
        self.zero = (0,) * int(data.get("dimensions", "2"))
        self.constants = self.values(data.get("constants", {}))
        world = data.get("world", {})
        self.gravity = self.value(world.get("gravity"), self.zero)
        self.solids = [(self.value(solid["min"]), self.value(solid["max"]))
                       for solid in world.get("solids", [])]
        self.inputs = {name: form if isinstance(form, dict) else {"type": form}
                       for name, form in data.get("inputs", {}).items()}
        self.player = data.get("player")
        self.machines = {name: Machine(self, name, machine)
                         for name, machine in data.get("machines", {}).items()}
        self.kinds = {name: Kind(self, name, kind) for name, kind in data["kinds"].items()}
        self.entities = data.get("entities", [])
        self.zones = {name: zone["waves"] for name, zone in data.get("zones", {}).items()}
        self.invariants = {name: self.expression(text)
                           for name, text in data.get("invariants", {}).items()}
        limits = {"entities": 1_000_000, "effects": 4_000_000, **data.get("limits", {})}
        self.limits = {name: int(most) for name, most in limits.items()}
        zeros = {int: 0, bool: False, tuple: self.zero, values.Id: values.NONE}
        # What `e.name` gives when `e` is gone or lacks it.
        self.blank_vars = {name: zeros[type(value)] for machine in self.machines.values()
                           for name, value in machine.vars.items()}

    def value(self, data, default=None):
        if data is None:
            return default
        if isinstance(data, list):
            return tuple(map(self.value, data))
        return syntax.literal(data, self.tick_rate)

    def values(self, data):
        return {name: self.value(value) for name, value in data.items()}

    def expression(self, text):
        return text and syntax.Parser(text, self.tick_rate).expression()

    def script(self, text):
        return syntax.Parser(text or "", self.tick_rate).statements()


class Kind:
    def __init__(self, game, name, data):
        self.name = name
        self.machines = [game.machines[machine] for machine in data.get("machines", [])]
        self.params = game.values(data.get("params", {}))
        self.groups = {name, *data.get("tags", [])}
        self.health = game.value(data.get("health"))
        self.max_speed = game.value(data.get("max_speed"))
        self.grace = game.value(data.get("grace"), 0)
        self.impact = game.value(data.get("impact"), 0)
        self.drag = game.value(data.get("drag"), 0)
        self.flying = game.value(data.get("flying"), False)
        self.has_box = "size" in data
        self.reach = values.divide(game.value(data.get("size"), game.zero), 2 * values.ONE)
        touch = data.get("touch", {})
        self.touch_group = touch.get("group")
        self.touch_damage = game.value(touch.get("damage"), 0)
        self.touch_once = game.value(touch.get("once"), False)


class Machine:
    def __init__(self, game, name, data):
        self.name = name
        self.params = game.values(data.get("params", {}))
        self.vars = game.values(data.get("vars", {}))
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
