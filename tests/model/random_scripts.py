"""Writes random, well-typed scripts."""

import copy
import re

FIELDS = {"position": "vec", "velocity": "vec", "health": "number", "max_health": "number",
          "grounded": "bool", "owner": "entity"}
BUILT_INS = {**FIELDS, "self": "entity", "ticks": "number", "now": "number"}
TYPES = ["number", "number", "vec", "bool", "entity"]

# In a form, <x> stands for what the method or type x gives. A form with a space outside its
# brackets goes in parentheses only half of the time, so that precedence decides the rest.
FORMS = {
    "number": [
        "<number> + <number>", "<number> - <number>", "<number> * <number>", "<number> / <number>",
        "<number> % <number>", "-<number>", "<duration>", "<whole_vec>.<axis>", "count(<group>)",
        "distance(<entity>)", "distance(<vec>)", "length(<vec>)", "dot(<vec>, <vec>)",
        "abs(<number>)", "min(<number>, <number>)", "max(<number>, <number>)", "floor(<number>)",
        "clamp(<number>, <number>, <number>)", "sign(<number>)", "sqrt(<number>)", "sin(<number>)",
        "cos(<number> * 45)", "atan2(<number>, <number>)", "random()",
        "random(<number>, <number>)"],
    "vec": [
        "<vec> + <vec>", "<vec> - <vec>", "<vec> * <whole_number>", "<whole_number> * <vec>",
        "<vec> / <whole_number>", "-<vec>", "vec(<number>, <number>)", "vec(<components>)",
        "toward(<entity>)", "toward(<vec>)", "unit(<vec>)", "limit(<vec>, <number>)", "perp(<vec>)",
        "rotate(<vec>, <number> * 30)"],
    "bool": [
        "<bool> and <bool>", "<bool> or <bool>", "not <bool>", "<number> <order> <number>",
        "<number> <order> <number>", "<entity> <equality> <entity>", "<vec> <equality> <vec>",
        "(<bool>) <equality> (<bool>)", "exists(<entity>)", "in_state(<entity>, <state>)",
        "in_state(<entity>, <state>)", "at(<time>)", "at(-1t)",
        "every(<time>)", "every(<time>)", "chance(0.5)", "chance(<number>)"],
    "entity": ["nearest(<group>)", "nearest(<group>)", "first(<group>)"],
}
ACTIONS = [
    "accelerate(<vec>)", "accelerate(<speed> * <rate>)", "send(<entity>, <message>)",
    "send(<entity>, <message>)", "broadcast(<group>, <message>)", "damage(<entity>, <blow>)",
    "heal(<entity>, <blow>)", "strike(<group>, <place>, <blow>, <blow>)", "push(<entity>, <speed>)",
    "hit(<entity>, <speed>)", "if <bool> { spawn(<kind>, <place>) }",
    "if every(4t) { spawn(<kind>, <place>, <speed>) }", "if <bool> and <bool> { despawn() }"]
BRAWLING = [
    "strike(<group>, <place>, <blow>, 1)", "strike(<group>, <place>, <blow>, <blow>)",
    "heal(nearest(<group>), <blow>)", "hit(nearest(<group>), <speed>)",
    "if every(6t) { spawn(<kind>, <place>, <speed>) }", "if at(4t) { despawn() }"]


class Writer:
    """Writes the scripts of one place in a game, using only the names that can be seen there."""

    def __init__(self, dice, names):
        """`names` has the game's kinds, groups, states, signals, inputs and fields, and in `forms`
        any more forms: of a type, of an "action", or of a part of its own."""
        self.dice, self.names = dice, names
        self.own = {}  # Name to type.
        self.variables = []
        self.in_signal = False
        self.depth = 0

    def seeing(self, types, variable=False, in_signal=False):
        """A writer that sees some more names."""
        other = copy.copy(self)
        other.own = {**self.own, **types}
        other.variables = self.variables + (list(types) if variable else [])
        other.in_signal = self.in_signal or in_signal
        return other

    def fill(self, form):
        def part(match):
            if match[1] not in FORMS and match[1] in self.names.forms:
                return self.fill(self.dice.choice(self.names.forms[match[1]]))
            return self.expression(match[1]) if match[1] in FORMS else getattr(self, match[1])()
        return re.sub(r"<(\w+)>", part, form)

    def expression(self, type, whole=False):
        if self.dice.odds(0.35 + 0.2 * self.depth):
            return self.leaf(type)
        more = self.names.forms.get(type)
        form = self.dice.choice(more if more and self.dice.odds(0.5) else FORMS[type])
        self.depth += 1
        text = self.fill(form)
        self.depth -= 1
        is_call = re.match(r"\w+\(", form)
        return f"({text})" if not is_call and (whole or self.dice.odds(0.4)) else text

    def leaf(self, type):
        dice = self.dice
        visible = {**BUILT_INS, **self.own}
        if "input" not in self.own:
            visible.update({f"input.{name}": type for name, type in self.names.inputs.items()})
        if self.in_signal and "signal" not in self.own and dice.odds(0.5):
            visible = {"signal.value": "number", "signal.vector": "vec", "signal.sender": "entity"}
        wanted = {type, "duration"} if type == "number" else {type}
        names = [name for name in visible if visible[name] in wanted]
        fields = [name for name in self.names.fields if self.names.fields[name] == type]
        if fields and dice.odds(0.2) and self.depth < 4:
            self.depth += 1
            subject = dice.choice([self.expression("entity"), self.fill("nearest(<group>)")])
            self.depth -= 1
            return f"{subject}.{dice.choice(fields)}"
        if names and dice.odds(0.9 if type == "entity" else 0.6):
            return dice.choice(names)
        return self.literal(type)

    def literal(self, type):
        value = self.dice.value(type)
        return f"vec({', '.join(value)})" if type == "vec" else value

    def whole_number(self):
        return self.expression("number", whole=True)

    def whole_vec(self):
        return self.expression("vec", whole=True)

    def components(self):
        return ", ".join(self.expression("number") for _ in range(self.dice.dimensions))

    def axis(self):
        return self.dice.choice("xyz"[:self.dice.dimensions])

    def order(self):
        return self.dice.choice(["<", "<=", ">", ">=", "==", "!="])

    def equality(self):
        return self.dice.choice(["==", "!="])

    def group(self):
        return self.dice.choice(self.names.groups)

    def kind(self):
        return self.dice.choice(self.names.kinds)

    def state(self):
        return self.dice.choice(self.names.states)

    def rate(self):
        return str(self.dice.tick_rate)

    def duration(self):
        return self.dice.duration()

    def time(self):
        """An expression for where a duration belongs."""
        named = [name for name, type in self.own.items() if type == "duration"]
        return self.fill(self.dice.choice(
            ["<duration>"] * 4 + ["random(<duration>, 5t)", "<whole_number> % 5t", "-1t"] + named))

    def blow(self):
        return self.dice.choice([self.dice.amount(3)] * 4 + ["-2", self.expression("number")])

    def speed(self):
        if self.dice.odds(0.7):
            return f"vec({', '.join(self.dice.velocity())})"
        return self.whole_vec()

    def place(self):
        if "position" not in self.own and self.dice.odds(0.5):
            return "position"
        return self.expression("vec")

    def message(self):
        parts = [self.dice.choice(self.names.signals), "<number>", "<vec>"]
        return self.fill(", ".join(parts[:self.dice.randint(1, 3)]))

    def assignment(self):
        dice = self.dice
        types = {"position": "vec", "velocity": "vec", **self.own}
        body = [name for name in ("position", "velocity") if name not in self.own]
        name = dice.choice(self.variables * 2 + body)
        type = types[name]
        if type == "vec" and dice.odds(0.4):
            name, type = f"{name}.{self.axis()}", "number"
        operator = dice.choice(["=", "=", "+=", "-=", "*="]) if type in ("number", "vec") else "="
        return f"{name} {operator} {self.expression('number' if operator == '*=' else type)}"

    def mark(self):
        """Leaves a trace of when this script ran, and of something that it saw."""
        seen = self.dice.choice([
            "<number>", "<whole_vec>.<axis>", str(self.dice.randint(1, 99))])
        step = self.fill(f"trail = (trail * 3 + ({seen}) % 64) % 8191")
        return self.fill(f"if <bool> {{ {step} }}") if self.dice.odds(0.3) else step

    def statements(self, nesting=0):
        dice, writer, lines = self.dice, self, []
        for _ in dice.times(1, 3 - nesting):
            roll = dice.random()
            if self.names.forms.get("action") and dice.odds(0.3):
                lines.append(writer.fill("<action>"))
            elif roll < 0.1:
                name, type = dice.choice(self.names.lets), dice.choice(TYPES)
                if name not in writer.own:
                    lines.append(f"let {name} = {writer.expression(type)}")
                    writer = writer.seeing({name: type}, variable=True)
            elif roll < 0.22 and nesting < 2:
                arms = [f"if {writer.expression('bool')} {{ {writer.statements(nesting + 1)} }}"
                        for _ in dice.times(1, 2)]
                arms += [f"{{\n{writer.statements(nesting + 1)}\n}}" for _ in dice.times(0, 1)]
                lines.append(" else ".join(arms))
            elif roll < 0.42:
                lines.append(writer.fill(dice.choice(BRAWLING)) if dice.is_brawl
                             else writer.assignment())
            elif roll < 0.42 + self.names.busyness:
                lines.append(writer.fill(dice.choice(ACTIONS)))
            else:
                lines.append(writer.mark())
        return dice.choice(["; ", "\n", "  # so; }\n"]).join(lines or [writer.mark()])
