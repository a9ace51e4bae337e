"""Random scripts, run by foliot on a batch of entities and by Python on one at a time.

The compiler shares values, masks branches and carries lets round loops. None of that may show.
Each piece is made as a pair: its text, and a function that does the same to a dict of names.
"""

import json
import math
import operator
import random

import pytest

VARS = ["p", "q", "r"]
TOP = 2147483647
PEGS = [3, -1, 4]  # The x of each member of the group that scripts loop over.
FUNCTIONS = {
    "tally(by)": "r += by; r",
    "ordered(x, y)": "let low = x; if y < low { low = y; q += 1 }; low",
}
ARITHMETIC = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} % {})": lambda a, b: int(math.fmod(a, b)) if b else 0,
    "max({}, {})": max,
}
COMPARISONS = {"({} < {})": operator.lt, "({} == {})": operator.eq, "({} >= {})": operator.ge}


def saturate(value):
    return max(-TOP, min(TOP, value))


def tally(env, by):
    env["r"] = saturate(env["r"] + by)
    return env["r"]


def ordered(env, x, y):
    env["q"] = saturate(env["q"] + (y < x))
    return min(x, y)


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.made = 0

    def fresh_name(self):
        self.made += 1
        return f"n{self.made}"

    def leaf(self, names):
        if self.dice.random() < 0.2:
            value = self.dice.randint(0, 4)
            return str(value), lambda env: value
        name = self.dice.choice(names)
        through_self = name in VARS and self.dice.random() < 0.2
        return "self." * through_self + name, lambda env: env[name]

    def number(self, names, depth=2):
        if depth == 0 or self.dice.random() < 0.4:
            return self.leaf(names)
        (a, first), (b, second) = self.number(names, depth - 1), self.number(names, depth - 1)
        form = self.dice.choice([*ARITHMETIC, "tally", "ordered"])
        if form == "tally":
            return f"tally({a})", lambda env: tally(env, first(env))
        if form == "ordered":
            return f"ordered({a}, {b})", lambda env: ordered(env, first(env), second(env))
        return form.format(a, b), lambda env: saturate(ARITHMETIC[form](first(env), second(env)))

    def condition(self, names, depth=1):
        form = self.dice.choice([*COMPARISONS, *["and", "or", "any", "all"] * depth])
        if form in COMPARISONS:
            (a, first), (b, second) = self.number(names, 1), self.number(names, 1)
            return form.format(a, b), lambda env: COMPARISONS[form](first(env), second(env))
        if form in ("any", "all"):
            (a, first), name = self.number(names, 1), self.fresh_name()
            fold = any if form == "any" else all
            return (f"{form}({name} in peg, {name}.position.x > {a})",
                    lambda env: fold(x > first(env) for x in PEGS))
        (a, first), (b, second) = self.condition(names, 0), self.condition(names, 0)
        if form == "and":
            return f"({a} and {b})", lambda env: first(env) and second(env)
        return f"({a} or {b})", lambda env: first(env) or second(env)

    def assignment(self, names, is_let):
        text, value = self.number(names)
        name = self.fresh_name() if is_let else self.dice.choice(names)
        if is_let:
            names.append(name)
        elif name not in VARS and not name.startswith("n"):
            name = "p"
        return f"{'let ' * is_let}{name} = {text}", lambda env: env.update({name: value(env)})

    def branch(self, names, depth):
        test, holds = self.condition(names)
        (a, then), (b, otherwise) = self.block(names, depth), self.block(names, depth)
        if self.dice.random() < 0.5:
            return f"if {test} {{ {a} }}", lambda env: holds(env) and then(env)
        return (f"if {test} {{ {a} }} else {{ {b} }}",
                lambda env: then(env) if holds(env) else otherwise(env))

    def loop(self, names, depth):
        name = "i" + self.fresh_name()
        end, passes = self.number(names, 1)
        over_pegs = self.dice.random() < 0.3
        item = f"{name}.position.x" if over_pegs else name
        text, body = self.block([*names, item], depth)

        def run(env):
            for env[item] in PEGS if over_pegs else range(min(passes(env), 3)):
                body(env)

        return f"for {name} in {'peg' if over_pegs else f'0..min({end}, 3)'} {{ {text} }}", run

    def block(self, names, depth):
        names, parts = list(names), []
        for _ in range(self.dice.randint(1, 3) + depth):
            sort = self.dice.choice(["let", "set", "set", "set", *["if", "for"] * bool(depth)])
            if sort in ("let", "set"):
                parts.append(self.assignment(names, sort == "let"))
            else:
                parts.append((self.branch if sort == "if" else self.loop)(names, depth - 1))
        return "; ".join(text for text, _ in parts), lambda env: [run(env) for _, run in parts]


@pytest.mark.parametrize("seed", range(10))
def test_batches_compute_what_one_entity_would(foliot, seed):
    writer = Writer(seed)
    scripts = {f"s{i}": writer.block(VARS, 1 + i % 3) for i in range(60)}
    entities = [{"kind": name, "vars": {var: writer.dice.randint(-4, 4) for var in VARS}}
                for name in scripts for _ in range(9)]
    game = {
        "functions": FUNCTIONS,
        "machines": {name: {"vars": dict.fromkeys(VARS, 0), "states": {"only": {"tick": text}}}
                     for name, (text, _) in scripts.items()},
        "kinds": {"peg": {}, **{name: {"machines": [name]} for name in scripts}},
        "entities": entities + [{"kind": "peg", "at": [x, 0]} for x in PEGS],
    }
    state = foliot.json("run", foliot.write("game.json", json.dumps(game)), "--ticks", 1)
    assert len(state["entities"]) == len(game["entities"])
    for placed, got in zip(entities, state["entities"]):
        text, run = scripts[placed["kind"]]
        env = dict(placed["vars"])
        run(env)
        assert got["vars"] == {var: env[var] for var in VARS}, f"{text}\nfrom {placed['vars']}"
