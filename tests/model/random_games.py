"""Writes small random games, and input logs for them, that crowd the corners of the rules."""

import types
from decimal import Decimal

from .random_scripts import BUILT_INS, FIELDS, TYPES, Writer

BUILT_IN_SIGNALS = ["hurt", "landed", "died", "died", "touched", "bump"]
# Byte order, alphabetical order and written order all differ, and some words are YAML's.
STATES = ["idle", "Run", "on", "no", "s10", "s9", "_wait", "in", "Zed"]
ZONES = ["crypt", "Yard", "z10", "z9"]
KINDS = ["player", "ghoul", "Bolt", "crypt"]
TAGS = ["foe", "owner", "ghoul"]
# Names that mean something else too: a built-in value, a function, a kind, a state, a signal.
HOMONYMS = [*BUILT_INS, "input", "signal", "size", "facing", "flying", "kind", "player", "shared",
            "tick_rate", "won", "for", "in", "count", "damage", "x", "ghoul", "idle", "ping"]


class Author:
    has_homonyms = True

    def __init__(self, dice):
        self.dice = dice
        # Each name that holds a value has one role and one type throughout the game.
        spare = dice.some(HOMONYMS, 1, 9) if dice.odds(0.4) and self.has_homonyms else []

        def declare(prefix, count, choices):
            return {spare.pop() if spare and dice.odds(0.4) else f"{prefix}{index}":
                    dice.choice(choices) for index in range(count)}

        fixed = ["number", "vec", "bool", "duration", "duration"]
        self.vars = declare("v", 5, TYPES)
        self.state_vars = declare("w", 3, TYPES)
        self.params = declare("p", 3, fixed)
        self.constants = declare("C", dice.randint(0, 2), fixed)
        self.inputs = {f"in{index}": dice.choice(["number", "vec", "bool", "signal", "signal"])
                       for index in dice.times(1, 4)} if dice.odds(0.5) else {}
        self.first_values = {"trail": "0", **self.values(self.vars)}
        self.machines = {f"m{index}": self.outline() for index in dice.times(1, 3)}
        self.kinds = {name: self.kind() for name in dice.some(KINDS, 1, 4)}
        tags = sorted({tag for kind in self.kinds.values() for tag in kind["tags"]})
        declared = {name: self.vars.get(name, "number")
                    for machine in self.machines.values() for name in machine["vars"]}
        self.names = types.SimpleNamespace(
            kinds=list(self.kinds), groups=[*self.kinds, *tags], lets=["a", "b", *spare],
            states=[name for machine in self.machines.values() for name in states_in(machine)],
            signals=["ping", "pong", *(n for n, type in self.inputs.items() if type == "signal")],
            inputs={name: type for name, type in self.inputs.items() if type != "signal"},
            fields={**FIELDS, **declared}, forms={},
            busyness=0.05 if dice.is_brawl else dice.choice([0.05, 0.2, 0.4]))

    def values(self, types):
        return {name: self.dice.value(type) for name, type in types.items()}

    def types_of(self, machine):
        """Of its vars, but for lists."""
        return {
            name: self.names.fields[name] for name in machine["vars"] if name in self.names.fields
        }

    def some_of(self, types, most):
        return {name: types[name] for name in self.dice.some(types, 0, most)}

    def game(self):
        dice = self.dice
        writer = Writer(dice, self.names).seeing(self.constants)
        for machine in self.machines.values():
            variables = self.types_of(machine)
            params = {name: self.params[name] for name in machine["params"]}
            self.fill(machine, machine, writer.seeing(params).seeing(variables, variable=True))
        for kind in self.kinds.values():
            kind.update(dice.sometimes(touch=(0.5, self.touch)))
            if dice.is_brawl:
                kind.update(touch=self.touch(), grace=dice.duration(), flying="true")
        crowd = dice.crowd
        game = {
            "name": "random", "tick_rate": str(dice.tick_rate), "dimensions": str(dice.dimensions),
            "constants": self.values(self.constants), "machines": dict(self.machines),
            "kinds": self.kinds,
            "entities": [self.placement() for _ in dice.times(crowd // 2, crowd)],
            "limits": {"entities": str(crowd + dice.randint(9, 40)),
                       "effects": str(crowd * dice.choice([2, 8] + [200] * 10))},
            **dice.sometimes(world=(0.7, self.world), zones=(0.4, self.zones),
                             invariants=(0.15, self.invariants))}
        if self.inputs:
            game["inputs"] = {name: self.input(type) for name, type in self.inputs.items()}
            game["player"] = self.placement()
        return game

    def outline(self):
        """A machine whose states are still empty."""
        dice = self.dice
        machine = {"params": self.values(self.some_of(self.params, 2)),
                   "vars": {name: self.first_values[name]
                            for name in ["trail", *dice.some(self.vars, 0, 4)]}}
        holders = [machine]
        for name in dice.some(STATES, 1, 6):
            holders.append({})
            dice.choice(holders[:-1]).setdefault("states", {})[name] = holders[-1]
        return machine

    def fill(self, machine, holder, writer):
        dice = self.dice
        nested = holder.get("states", {})
        if len(nested) > 1 or (nested and dice.odds(0.3)):
            holder["initial"] = dice.choice(list(nested))
        for state in nested.values():
            unseen = {name: type for name, type in self.state_vars.items()
                      if name not in writer.own}
            own = self.some_of(unseen, 1)
            inside = writer.seeing(own, variable=True)
            state.update(dice.sometimes(enter=(0.5, inside.statements),
                                        tick=(0.6, inside.statements),
                                        exit=(0.4, inside.statements)))
            state["vars"] = self.values(own)
            targets = states_in(machine) + states_in(state) * 2
            state["transitions"] = [self.transition(inside, targets) for _ in dice.times(0, 4)]
            self.fill(machine, state, inside)

    def transition(self, writer, targets):
        dice = self.dice
        on_signal = dice.odds(0.5)
        reader = writer.seeing({}, in_signal=on_signal)
        transition = dice.sometimes(
            after=(0.15 if on_signal else 0.6, writer.time),
            when=(0.25 if on_signal else 0.6, lambda: reader.expression("bool")),
            do=(0.6, reader.statements))
        if on_signal:
            transition["signal"] = dice.choice(self.names.signals + BUILT_IN_SIGNALS)
        if not on_signal or dice.odds(0.6):
            several = dice.some(targets, 1, 3)
            weights = {name: dice.choice(["1", "2", "0.5", "0"]) for name in several}
            weights[several[0]] = dice.amount(least=1)
            transition["to"] = dice.choice([several[0]] * 4 + [several, weights])
        return transition

    def kind(self):
        dice = self.dice
        machines = dice.some(self.machines, 0 if dice.odds(0.2) else 1, 3)
        params = {name: self.params[name] for machine in machines
                  for name in self.machines[machine]["params"]}
        drags = ["0.5", "1", str(dice.tick_rate / 2), str(dice.tick_rate)]
        return {
            "machines": machines, "params": self.values(self.some_of(params, 2)),
            "tags": TAGS if dice.is_brawl else dice.some(TAGS, 0, 2),
            **dice.sometimes(
                health=(0.75, lambda: dice.amount(dice.choice([3, 12, 60]), least=1)),
                grace=(0.4, dice.duration), impact=(0.5, lambda: dice.choice(["1", "0.01", "0.3"])),
                size=(0.7, lambda: [dice.amount(3, dice.choice([1, 2, 2]))
                                    for _ in range(dice.dimensions)]),
                drag=(0.25, lambda: dice.choice(drags)),
                max_speed=(0.3, lambda: dice.amount(5, dice.tick_rate)),
                flying=(0.3, lambda: dice.value("bool")))}

    def touch(self):
        dice = self.dice
        return {"group": dice.choice(self.names.groups),
                **dice.sometimes(damage=(0.8, dice.amount), once=(0.6, lambda: dice.value("bool")))}

    def placement(self):
        dice = self.dice
        spread = (1 if dice.is_brawl else 3) + dice.crowd // 8
        kind = dice.choice(self.names.kinds)
        variables = {name: type for machine in self.kinds[kind]["machines"]
                     for name, type in self.types_of(self.machines[machine]).items()}
        return {"kind": kind, "at": dice.vec(spread), **dice.sometimes(
            velocity=(0.6, dice.velocity),
            vars=(0.3, lambda: self.values(self.some_of(variables, 2))))}

    def world(self):
        dice = self.dice
        solids = [self.solid() for _ in dice.times(0, dice.choice([3, 3, 20]))]
        if dice.odds(0.6):
            solids += [self.wall(axis, side) for axis in range(dice.dimensions) for side in (-1, 1)]
        return {"solids": solids,
                **dice.sometimes(gravity=(0.6, lambda: dice.vec(1, dice.tick_rate**2)))}

    def solid(self):
        pairs = list(zip(self.dice.vec(8), self.dice.vec(8)))
        return {"min": [min(pair, key=Decimal) for pair in pairs],
                "max": [max(pair, key=Decimal) for pair in pairs]}

    def wall(self, axis, side):
        low, high = ["-20"] * self.dice.dimensions, ["20"] * self.dice.dimensions
        (low if side > 0 else high)[axis] = str(side * self.dice.randint(4, 8))
        return {"min": low, "max": high}

    def zones(self):
        dice = self.dice
        return {name: {"waves": [{"entities": [self.placement() for _ in dice.times(0, 2)],
                                  **dice.sometimes(delay=(0.5, dice.duration))}
                                 for _ in dice.times(1, 4)]} for name in dice.some(ZONES, 1, 3)}

    def invariants(self):
        forms = ["count(<group>) < 9", "exists(first(<group>))", "first(<group>).trail < 8000",
                 "not in_state(first(<group>), <state>)"]
        writer = Writer(self.dice, self.names)
        return {name: writer.fill(self.dice.choice(forms))
                for name in self.dice.some(["calm", "Sane"], 1, 2)}

    def input(self, type):
        if type == "bool" or self.dice.odds(0.4):
            return type
        return {"type": type, "max": self.dice.amount()}

    def log(self):
        """Input lines, not in order of tick."""
        dice = self.dice
        if not self.inputs:
            return []
        joins = [{"tick": dice.randint(1, 3), "player": 1, "join": "ann"}]
        moments = [dice.randint(1, dice.ticks) for _ in range(12)]
        return joins + [{"tick": dice.choice(moments), "player": dice.choice([1, 1, 1, 2, 7]),
                         **self.request()} for _ in dice.times(5, 40)]

    def request(self):
        dice = self.dice
        name, roll = dice.choice(list(self.inputs)), dice.random()
        if roll < 0.3:
            return {"join": "bo"} if roll < 0.2 else {"leave": True}
        if self.inputs[name] == "signal":
            return {"signal": name,
                    **dice.sometimes(value=(0.6, dice.number), vector=(0.6, dice.vec))}
        return {"set": self.values({name: self.inputs[name], **self.some_of(self.names.inputs, 1)})}


def states_in(holder):
    """The names of the states inside a machine or a state, at any depth."""
    return [name for outer, state in holder.get("states", {}).items()
            for name in [outer, *states_in(state)]]
