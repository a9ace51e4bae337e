"""Random games with more in them: rooms, parts, slowed time, and all of format 2.

Each game has some of the features. A feature is a method that adds forms for the scripts, and
returns a function that adds its keys once the rest of the game is written.
"""

from .random_games import Author
from .random_scripts import Writer

FORMAT_1 = ["rooms", "parts", "animations", "slows", "sharing", "lines"]
FORMAT_2 = ["conditions", "data", "blows", "players", "becoming", "platforms", "floors", "crowds",
            "paths", "rays"]
ROOMS = ["Hall", "cave"]
# What a condition is made of, since it may not draw.
JUDGEMENTS = {
    "score": [
        "other.trail % 7",
        "other.health",
        "distance(other)",
        "other.position.<axis>",
        "health",
    ],
    "test": [
        "<score> <order> <score>",
        "other.kind != kind",
        "other.trail % 2 == 0",
        "other != owner and not other.grounded",
    ],
    "name": ['"fire"', '"ice"', "kind", "<entity>.kind"],
    "near": ["position + <step>", "<step>", "position"],
}


class WorldAuthor(Author):
    has_homonyms = False

    def __init__(self, dice):
        self.is_format_2 = dice.odds(0.75)
        self.features = dice.some(FORMAT_1, 0, 2) + dice.some(FORMAT_2, 1, 3) if (
            self.is_format_2) else dice.some(FORMAT_1, 1, 3)
        dice.crowd, dice.ticks = min(dice.crowd, 8), max(dice.ticks, 20)
        dice.wildness = min(dice.wildness, 0.1)
        super().__init__(dice)
        self.inputs = self.inputs or {"in0": "signal"}
        self.names.forms.update(JUDGEMENTS, step=[self.vec_text(6) for _ in range(9)])
        self.finishes = [getattr(self, feature)() for feature in self.features]

    def game(self):
        game = super().game()
        game.setdefault("world", {"solids": []})
        game["player"].update(self.dice.sometimes(respawn=(0.6, self.dice.duration)))
        game["limits"] = {"entities": "90"}
        if self.is_format_2:
            game["format"] = "2"
        for finish in filter(None, self.finishes):
            finish(game)
        return game

    def add(self, **forms):
        for part, more in forms.items():
            self.names.forms[part] = self.names.forms.get(part, []) + more

    def add_vars(self, **variables):
        """To every machine, so that any script may use them."""
        for machine in self.machines.values():
            machine["vars"].update(variables)

    def vec_text(self, most, scale=1):
        return f"vec({', '.join(self.dice.vec(most, scale))})"

    def write(self, form):
        return Writer(self.dice, self.names).fill(form)

    def some_kinds(self, game, least=1):
        """Of those that have machines, and so `trail`."""
        return [game["kinds"][name] for name in self.dice.some(
            [name for name, kind in game["kinds"].items() if kind.get("machines")], least, 3)]

    def box(self, most=6, least=1):
        dice = self.dice
        low = [dice.randint(-most, most) if axis < 2 else -2 for axis in range(dice.dimensions)]
        return {"min": list(map(str, low)), "max": [str(x + dice.randint(least, 5)) for x in low]}

    def size(self):
        return [str(self.dice.randint(1, 4)) for _ in range(self.dice.dimensions)]

    def places(self, game):
        return [
            game["world"],
            *(zone for zone in game.get("zones", {}).values() if "bounds" in zone),
        ]

    def rooms(self):
        dice = self.dice
        self.add(room=ROOMS, bool=["zone == <room>"],
                 action=["if chance(0.2) { travel(<entity>, <room>, <step>) }",
                         "if chance(0.03) { reset(<room>) }"])

        def room(other):
            side = dice.choice([-14, 14])
            offset = [str(side * (axis == 0)) for axis in dice.sample(range(2), 2)] + ["0"]
            return {
                "bounds": {"min": ["-7"] * dice.dimensions, "max": ["7"] * dice.dimensions},
                "solids": [self.box() for _ in dice.times(0, 3)],
                "entities": [self.placement() for _ in dice.times(0, 3)],
                "portals": [
                    {**self.box(5), "to": other, "at": dice.vec(5)} for _ in dice.times(0, 2)
                ],
                "waves": [
                    {"entities": [self.placement()], "delay": dice.duration()}
                    for _ in dice.times(0, 2)
                ],
                "start": dice.choice(["at_once", "on_entry"]),
                "on_entry": dice.choice(["keep", "reset", "ping"]),
                "on_exit": dice.choice(["keep", "pause", "clear"]),
                **(
                    {"neighbours": [{"zone": other, "offset": offset[: dice.dimensions]}]}
                    if self.is_format_2
                    else {}
                ),
            }

        def finish(game):
            game.setdefault("zones", {}).update(zip(ROOMS, map(room, ROOMS[::-1])))
            game["machines"]["ear"] = {
                "states": {"open": {"transitions": [{"signal": "ping", "do": ""}]}}
            }
            game["player"].update(zone="Hall", velocity=dice.velocity())
        return finish

    def parts(self):
        dice = self.dice
        self.add(action=["facing = <number>"], vec=["mirror(<vec>)"], number=["<entity>.facing"])

        def finish(game):
            game["kinds"]["claw"] = {"size": self.size(), "health": "3", "touch": self.touch(),
                                     "machines": dice.some(self.machines, 0, 1)}
            for kind in self.some_kinds(game):
                if kind is not game["kinds"]["claw"]:
                    kind["bones"] = {
                        "arm": {"at": dice.vec(), "angle": dice.choice(["trail", "90"])},
                        "hand": {"parent": "arm", "at": dice.vec()},
                    }
                    kind["parts"] = [
                        {"kind": "claw", "bone": bone} for bone in dice.some(kind["bones"], 1, 2)
                    ]
        return finish

    def animations(self):
        dice = self.dice
        self.add(
            action=["play(wave)", "if <bool> { play(jab) }"],
            number=["frame", "<entity>.frame"],
            bool=["animation_done", "animation == jab"],
        )

        def finish(game):
            game["animations"] = {
                name: {
                    "frames": "3",
                    "frame_time": dice.choice(["1t", "1.5t", "0.4t", "2t"]),
                    "loop": dice.value("bool"),
                    "events": [
                        {"signal": signal, "frame": str(dice.randint(0, 2))}
                        for signal in dice.some(["ping", "pong"], 0, 2)
                    ],
                }
                for name in ("wave", "jab")
            }

        return finish

    def slows(self):
        self.add(pace=["0.5", "0.25", "0.3", "0.75", "0.9", "1"], number=["pace", "<entity>.clock"],
                 action=["slow(<entity>, <pace>, <duration>)"] * 3 + [
                     "if chance(0.3) { freeze(<entity>, <duration>) }",
                     "if chance(0.1) { slow(<entity>, <pace>) }"]
                 + ["slow(<room>, <pace>, <duration>)"] * ("rooms" in self.features))

    def sharing(self):
        self.add(number=["shared.purse"],
                 action=["shared.purse += <blow>", "shared.purse = <number>", "immortal = <bool>",
                         "flying = <bool>"]
                 + ["spend(shared.purse, <blow>, <message>)"] * 2 * self.is_format_2)

        def finish(game):
            game["shared"] = {"purse": "20"}
            for name, type in self.inputs.items():
                if type == "signal":
                    game["inputs"][name] = {"type": type, "buffer": self.dice.duration()}
            for kind in self.some_kinds(game):
                kind["touch"] = {"group": self.write("<group>"), "damage": "1", "pierce": "2"}
        return finish

    def lines(self):
        self.add(bool=["solid_at(<near>)", "clear_line(<near>, <near>)"],
                 number=["clearance(<step>)"])

    def conditions(self):
        self.add(
            some=[
                "<group> where <test>",
                "<group> within <blow>",
                "<group> within 5 of <near>",
                "<group> within 6 where <test>",
            ],
            entity=["nearest(<some>)", "first(<some>)", "best(<some>, <score>)"],
            number=[
                "count(<some>)",
                "ceil(<number>)",
                "round(<number>)",
                "pow(<number>, floor(<number>) % 5)",
            ],
            bool=["any(each in <some>, each.trail > trail)", "all(each in <group>, each.grounded)"],
            action=[
                "strike(<some>, <place>, 4, 1)",
                "broadcast(<some>, ping)",
                "if <bool> { return }",
                "for each in <some> { trail = (trail + each.trail) % 99; if trail < 9 { break } }",
            ],
        )

        def finish(game):
            for kind in self.some_kinds(game, 0):
                kind["touch"] = [
                    {
                        **self.touch(),
                        "group": self.write("<group> where <test>"),
                        "damage": self.write("(<score>) % 3"),
                    }
                    for _ in self.dice.times(1, 2)
                ]
        return finish

    def data(self):
        dice = self.dice
        self.add_vars(bag={"list": "number", "max": "3"}, met={"list": "entity", "max": "2"})
        self.add(
            number=["bag[<number>]", "len(<entity>.bag)", "odds[<number>]", "jobs[<name>].power"],
            entity=["met[<number> % 2]"],
            bool=["contains(bag, <number>)", "contains(met, <entity>)"],
            action=[
                "append(bag, <number>)",
                "append(met, <entity>)",
                "remove(bag, <number>)",
                "bag[<number> % 3] = <number>",
                "bag = <entity>.bag",
                "if <bool> { clear(met) }",
                "for item in bag { remove(bag, 0); trail = (trail + item) % 99 }",
                "for row in jobs { trail = (trail * 2 + row.power) % 99 }",
            ],
        )

        def finish(game):
            game["tables"] = {
                "odds": [dice.number() for _ in range(3)],
                "jobs": {name: {"power": dice.number()} for name in ["fire", *self.kinds]},
            }

        return finish

    def blows(self):
        self.add(
            action=[
                "damage(<entity>, <blow>, label: <name>)",
                "damage(<entity>, 1, by: <entity>)",
                "send(<entity>, ping, label: <name>)",
                "strike(<group>, <place>, 3, 1, label: <name>)",
            ],
            entity=["<entity>.origin"],
        )
        scripts = ['if label == "fire" { amount *= 0.5 }', "amount -= 1; trail += 1",
                   "amount += attacker.trail % 2; trail = (trail + health) % 99"]

        def finish(game):
            for machine in self.machines.values():
                machine["on_damage"] = self.dice.choice(scripts)
            game["machines"]["wound"] = {"states": {"open": {"transitions": [
                {"signal": "hurt", "do": "max_health -= signal.value / 2"}]}}}
            for kind in self.some_kinds(game, 0):
                if "health" in kind:
                    kind["machines"].append("wound")
        return finish

    def players(self):
        self.add(
            number=[
                "count(players where other.trail > trail)",
                "best(players, other.trail).player",
                "<entity>.player",
            ],
            entity=["first(players).entity"],
            action=["credit(<entity>.player, trail, 1)", "for each in players { damage(each, 1) }"],
        )

        def finish(game):
            kind = game["kinds"][game["player"]["kind"]]
            kind["machines"] = kind["machines"] or ["m0"]
            game["player"]["keep"] = ["trail"]
        return finish

    def becoming(self):
        self.add(action=["if chance(0.2) { become(<kind>) }", "if chance(0.1) { become(elite) }",
                         "if chance(0.1) { become(<entity>.kind) }"])

        def finish(game):
            game["kinds"]["elite"] = {"extends": self.dice.choice(self.names.kinds), "health": "9"}
        return finish

    def platforms(self):
        dice = self.dice

        def finish(game):
            speed = self.vec_text(2, dice.tick_rate)
            game["machines"]["rail"] = {
                "states": {
                    "on": {
                        "tick": dice.choice(
                            [
                                "",
                                "if every(5t) { solid = not solid }; ",
                                "if at(4t) { size = size * 1.5 }; ",
                            ]
                        )
                        + f"if every(3t) {{ velocity = {speed} * random(-1, 1) }}"
                        + dice.choice(["", "; if chance(0.2) { drop_through() }"])
                    }
                }
            }
            for name in ("lift", "crate"):
                game["kinds"][name] = {
                    "size": self.size(), "solid": dice.choice(["true", "true", "one_way"]),
                    "machines": ["rail"] * (name == "lift" or dice.odds(0.3)),
                    "flying": str(name == "lift").lower(), "touch": self.touch()}
            game["kinds"]["sack"] = {"size": self.size()}
            self.fall(game)
            for _ in dice.times(1, 2):  # A pile, each on the one before.
                at = [int(x) for x in dice.sample(range(-4, 5), dice.dimensions)]
                for name in ["lift", *dice.choices(["crate", "sack"], k=3)]:
                    half = int(game["kinds"][name]["size"][1]) / 2
                    game["entities"].append(
                        {"kind": name, "at": list(map(str, [at[0], at[1] - half, *at[2:]]))}
                    )
                    at[0], at[1] = at[0] + dice.choice([0, 0, 1]), at[1] - 2 * half
        return finish

    def fall(self, game):
        pull = str(self.dice.choice([1, 1, 1, 0.25, -1, 0]) * self.dice.tick_rate**2)
        game["world"]["gravity"] = ["0", pull, "0"][:self.dice.dimensions]

    def floors(self):
        dice = self.dice
        self.add(
            action=["if <bool> { drop_through() }", "velocity.x = <whole_number> % 3 * <rate>"],
            bool=["in_region(water)", "in_region(water, <near>)", "solid_at(<near>)"],
            number=["clearance(<step>)"],
        )
        types = ["one_way", "solid"] + ["rising", "falling"] * 2 * (dice.dimensions == 2)

        def finish(game):
            self.fall(game)
            for place in self.places(game):
                place["solids"] += [
                    {**self.box(), "type": dice.choice(types)} for _ in dice.times(2, 8)
                ]
                place["regions"] = {"water": [self.box(), self.box()]}
        return finish

    def crowds(self):
        def finish(game):
            for kind in self.some_kinds(game):
                kind.update(size=self.size(), mass=self.dice.choice(["1", "1", "3", "0.5"]),
                            apart=self.write(self.dice.choice(["<group>", "<group> where <test>"])))
            game["entities"] += [{**game["entities"][0]} for _ in self.dice.times(0, 8)]
        return finish

    def paths(self):
        self.add(
            number=["path_distance(<near>)", "path_distance(<entity>)"],
            action=[
                "velocity = path_toward(<step>) * <rate>",
                "velocity = path_toward(<entity>) * <rate>",
            ],
        )

        def finish(game):
            for place in self.places(game):
                place["solids"] = [self.box() for _ in self.dice.times(1, 5)]
        return finish

    def rays(self):
        self.add(
            target=["", ", <group>", ", <group> where <test>"],
            action=[
                "if true { let seen = ray(<near>, <near><target>); trail = (trail + seen.point.x"
                " + dot(seen.normal, <step>) + seen.entity.trail + seen.entity.size.x) % 99 }"
            ],
            bool=["clear_line(<near>, <near>)"],
        )

        def finish(game):
            for place in self.places(game):
                place["solids"] += [self.box() for _ in self.dice.times(2, 9)]
        return finish
