"""Each mistake in a game is refused at its own place, with a message that names the cause."""

import re

import pytest

# In a game below, § marks where the error must point.
STATE = "kinds: {k: {machines: [m]}}\nmachines:\n  m:\n    states:\n      a:\n        "
RUNNER = "machines: {m: {params: {p: 1}, vars: {v: 0, t: 1s}, states: {a: {}}}}\n"
ROOM = "bounds: {min: [0, 0], max: [9, 9]}"

YAML_TRAPS = [
    (STATE + "{tick: §push(self, velocity)}", "first comma.*quotes"),
    (STATE + "transitions:\n          - when: §! grounded\n            to: a", 'tag.*"not"'),
    (STATE + "tick: spawn(k, position, v§: 2)", "colon.*quotes"),
    (STATE + "{tick: if grounded §{ despawn() }}", "script in quotes"),
    ("look:\n  §color: #ff0000\n", "comment.*quotes"),
    ("look: {§color: #f00}\nname: x", "comment.*quotes"),
    ("kinds:\n§\tk: {}", "indented with a tab"),
    ("kinds: {k: {drag: 1,§5}}", "decimals with a point"),
    ("kinds:\n  k:\n    drag: §1,5", "decimals with a point"),
    ("world: {gravity: §[0, 9,8]}", "2 components.*point"),
    ("kinds: {k: {§drag:1}}", "space after the colon"),
    ("name: §@home", "quotes"),
    ("§```yaml\nname: a\n```", "Markdown fence"),
    ("// mine\nname§: a", "comments begin with #"),
    ("name:\u00a0a\nkinds§: {}", "no-break space"),
    ("name: a\n§name: b", "written twice.*line 1"),
    ("look: &a [§*a]", "anchor &a that has ended"),
    ("name: a\n§---\nname: b", "second YAML document"),
    ('name: §"a\\0b"', "zero character"),
    ("{§[a]: b}", "key must be text"),
    ("§", "empty"),
    ("§- a", "expected a game"),
    ("look: " + "[" * 63 + "§" + "[" * 100000, "more than 64 deep"),
    ("look:\n- &a " + "[" * 40 + "]" * 40 + "\n- " + "[" * 40 + "§*a" + "]" * 40, "64 deep"),
    ("look:\n" + "".join(f"- &a{i} x\n" for i in range(1024)) + "- §&z x", "1024 anchors"),
]

VALUES = [
    ("constants: {a: §[10, 20, 30]}", "not 3; a list of values goes under `tables`"),
    ('invariants: {a: "§pow(2, 2) > 1"}', "pow.. needs format 2"),
    ('machines: {m: {vars: {n: §""}, states: {a: {}}}}', "an empty one {name: none}"),
    ("§tick_rat: 5", 'did you mean "tick_rate"'),
    ("tick_rate: §1001", "from 1 to 1000"),
    ("dimensions: §2.5", "whole number"),
    ("format: §3\nkinds: 7", "format 3.*formats 1 to 2"),
    ("name: §[é, ü]", "expected text, not a list"),
    ("{name: é😀, tick_rate: §0}", "from 1 to 1000"),
    ("constants: {c: §3000000000}", "out of range"),
    ("constants: {c: §2sec}", "a number"),
    ("constants: {c: §ture}", 'did you mean "true"'),
    ("constants: {§c: c}", "circle"),
    ("constants: {§if: 1}", "keyword"),
    ("constants: {§a-b: 1}", "letters, digits"),
    ("kinds: {§a.b: {}}", "dot"),
    ("kinds: {§12: {}}", "all digits"),
    ("kinds: {§" + "k" * 129 + ": {}}", "128 bytes"),
    ("constants: {tough: 9}\nkinds: {k: {health: §tuogh}}", 'did you mean "tough"'),
    ("kinds: {k: {flying: §yes}}", "false, true"),
    ("kinds: {k: {grace: §2}}", "unit: 2s"),
    ("constants: {c: 2}\nkinds: {k: {grace: §c}}", "unit: 2s"),
    ("kinds: {k: {impact: §-1}}", "negative"),
    ("dimensions: 3\nkinds: {k: {size: §[1, 2]}}", "3 components"),
    ("world: {solids: [§{min: [0, 5], max: [1, 1]}]}", "min is above its max in y"),
    ("world: {solids: [§{min: [0, 5]}]}", 'needs "max"'),
    ("shared: {score: 0}\npublic: [§scroe]", 'did you mean "score"'),
    ("inputs: {§hurt: signal}", "built-in signal"),
    ("inputs: {move: §vector}", "number, vec, bool, signal"),
    ("inputs: {move: {type: vec, buffer: §1s}}", "only a signal"),
    ("inputs: {duck: {type: bool, max: §1}}", "no size"),
    ("functions: {§aim: '1'}", "with its arguments"),
    ("functions: {§'f(a, a)': a}", "twice"),
    ("functions: {'f()': '1', §'f(a)': a}", "defined twice"),
    ("animations: {a: {frames: 2, frame_time: §0}}", "must last"),
    ("animations: {a: {frames: 2, frame_time: 3t, events: [{signal: s, at: §7t}]}}", "lasts 6t"),
    ("animations: {a: {frames: 2, frame_time: 1t, events: [{signal: s, frame: §2}]}}", "0 to 1"),
    ("animations: {a: {frames: 2, frame_time: 1t, events: [§{signal: s}]}}", "either"),
]

MACHINES = [
    ("machines: {m: §{}}", 'needs "states"'),
    ("machines: {m: {states: §{}}}", "at least one state"),
    ("machines: {m: {§states: {a: {}, b: {}}}}", '"initial"'),
    ("machines: {m: {initial: §Idle, states: {idle: {}, b: {}}}}", 'case-sensitive.*"idle"'),
    ("machines: {m: {states: {a: {states: {§a: {}}}}}}", "another state"),
    (STATE + "transitions: [§{after: 1s}]", 'may omit "to"'),
    (STATE + "transitions: [{after: 1s, §too: a}]", 'did you mean "to"'),
    (STATE + "transitions: [{to: [a, §b]}]", 'no state "b"'),
    (STATE + "transitions: [{to: §{a: 0}}]", "weight above 0"),
    (STATE + "transitions: [{to: a, repeat: §false}]", "two states"),
    (STATE + "transitions: §{to: a}", "list of transitions"),
    (STATE + "tick: §[despawn()]", "a script"),
    ("machines: {m: " + "".join(f"{{states: {{s{i}: " for i in range(16))
     + "{states: {§z: {}" + "}}" * 17 + "}", "16 deep"),
]

KINDS = [
    ("kinds: {k: {bones: {b: {angle: §elbow}}}}", "elbow"),
    (RUNNER + "kinds: {k: {machines: [§n]}}", 'no machine "n"'),
    (RUNNER + "kinds: {k: {machines: [m, §m]}}", "listed twice"),
    (RUNNER + "kinds: {k: {machines: [m], params: {§q: 1}}}", 'param "q".*"p"'),
    (RUNNER + "kinds: {k: {machines: [m], params: {§v: 1}}}", "that is a var"),
    (RUNNER + "kinds: {k: {machines: [m], params: {p: §[1, 1]}}}", "type number.*type vec"),
    ("machines: {m: {params: {p: }, states: {a: {}}}}\nkinds: {§k: {machines: [m]}}", "must give"),
    ("machines:\n  m: {vars: {v: 1}, states: {a: {}}}\n  n: {vars: {v: §2}, states: {a: {}}}\n"
     "kinds: {k: {machines: [m, n]}}", "same first value.*game.yaml:2"),
    ("machines:\n  m: {vars: {v: 0}, states: {a: {}}}\n  n: {vars: {v: §false}, states: {a: {}}}\n"
     "kinds: {k: {machines: [m, n]}}", "and type"),
    ("tick_rate: 10\nkinds: {k: {drag: §10.5}}", "at most the tick_rate, 10"),
    ("kinds: {k: {health: §0}}", "above 0"),
    ("kinds: {k: {tags: [enemy], touch: {group: §enemies}}}", '"enemy"'),
    ("kinds: {k: {touch: {group: k, pierce: §16}}}", "0 to 15"),
    ("kinds: {k: {touch: {group: k, pierce: 1, once: §false}}}", "once: true"),
    ("kinds: {k: {bones: {a: {parent: b}, b: {parent: §a}}}}", "cycle"),
    ("kinds: {k: {bones: {a: {angle: §turn}}}}", 'no var "turn"'),
    ("kinds: {j: {}, k: {bones: {arm: {}}, parts: [{kind: j, bone: §ram}]}}", '"arm"'),
    ("kinds:\n  j: {bones: {b: {}}, parts: [{kind: k, bone: b}]}\n"
     "  §k: {bones: {b: {}}, parts: [{kind: j, bone: b}]}", "cycle"),
]

PLACES = [
    ("kinds: {boar: {}}\nentities: [{kind: §baor}]", 'did you mean "boar"'),
    ("entities: [§{at: [0, 0]}]", 'needs "kind"'),
    (RUNNER + "kinds: {k: {machines: [m]}}\nentities: [{kind: k, vars: {§w: 1}}]", '"w"'),
    (RUNNER + "kinds: {k: {machines: [m]}}\nentities: [{kind: k, vars: {v: §true}}]", "type bool"),
    (RUNNER + "kinds: {k: {machines: [m]}}\nentities: [{kind: k, vars: {t: §2}}]", "unit: 2s"),
    ("kinds: {k: {}}\nentities: [{kind: k, facing: §0}]", "-1 for left"),
    ("kinds: {k: {}}\nplayer: {kind: k, §count: 2}", 'no key "count"'),
    ("kinds: {k: {}}\nplayer: {kind: k, zone: §z}", 'no zone "z"'),
    ("zones: {z: {§on_exit: pause}}", 'give this one "bounds"'),
    ("zones: {z: {repeat: §true, waves: [{}]}}", "never end"),
    ("zones: {z: {" + ROOM + ", on_entry: §rest}}", 'did you mean "reset"'),
    (
        "zones: {y: {}, z: {"
        + ROOM
        + ", portals: [{min: [0, 0], max: [1, 1], at: [0, 0], to: §y}]}}",
        "leads to a bounded zone",
    ),
    ("include: [§gone.yaml]", 'cannot include "gone.yaml"'),
    ("include: [§/somewhere/a.yaml]", "from the folder"),
    ("include: [§./game.yaml]", "cycle: game.yaml -> game.yaml"),
    ("levels: {file: §gone.ldtk}", 'cannot read the level file "gone.ldtk"'),
]

# The compiler finds these. They are here for their places, which pass through YAML's quoting.
SCRIPT_PLACES = [
    (STATE + "tick: velocity = §nowhere", "nowhere"),
    (STATE + "tick: |  # é\n          let a = 1\n\n            velocity = §nowhere\n", "nowhere"),
    (STATE + 'tick: "let a = \\"é\\u00e9\\ud83d\\ude00\\"\\nvelocity = §nowhere"', "nowhere"),
    (STATE + "tick: 'let a = \"it''s\"; velocity = §nowhere'", "nowhere"),
    (STATE + "tick: &shared >\n          velocity =\n          §nowhere\n", "nowhere"),
    (STATE + "tick:\n          let a = 1\n          §let b = 2\n", r"\|"),
]

MISTAKES = YAML_TRAPS + VALUES + MACHINES + KINDS + PLACES + SCRIPT_PLACES


def errors_of(done):
    return [line for line in done.stderr.splitlines() if "warning" not in line]


@pytest.mark.parametrize("game, cause", MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_is_one_error_at_its_place(foliot, game, cause):
    before = game[:game.index("§")].split("\n")
    foliot.write("game.yaml", game.replace("§", ""))
    errors = errors_of(foliot("check", "game.yaml", status=2))
    assert len(errors) == 1, errors
    assert errors[0].startswith(f"game.yaml:{len(before)}:{len(before[-1]) + 1}: ")
    assert re.search(cause, errors[0])


def test_all_errors_are_reported_from_the_top_down(foliot):
    foliot.write("game.yaml", "entities: [{kind: j}]\n" + STATE + "tick: nothing()\ntick_rate: 0\n")
    errors = errors_of(foliot("check", "game.yaml", status=2))
    assert [error.split(":")[1] for error in errors] == ["1", "7", "8"]


def test_a_flood_of_errors_is_cut_short(foliot):
    foliot.write("game.yaml", "entities:\n" + "- {kind: nobody}\n" * 5000)
    assert len(errors_of(foliot("check", "game.yaml", status=2))) == 128


def test_aliases_cannot_blow_up(foliot):
    levels = [f"- &a{i + 1} [{', '.join([f'*a{i}'] * 10)}]" for i in range(20)]
    foliot.write("game.yaml", "\n".join(["look:", "- &a0 x", *levels]))
    assert "aliases repeat more than" in foliot("check", "game.yaml", status=2).stderr


def test_text_in_another_encoding_is_refused_at_its_first_bad_byte(foliot):
    (foliot.folder / "game.yaml").write_bytes("\nname: café".encode("latin-1"))
    assert "game.yaml:2:10: this is not UTF-8" in foliot("check", "game.yaml", status=2).stderr


def test_only_the_outermost_unreachable_states_are_warned_of(foliot):
    foliot.write("game.yaml", """
machines:
  m:
    initial: start
    states:
      start: {transitions: [{after: 1s, to: {side_door: 1, never: 0}}]}
      house:
        initial: front_door
        states: {front_door: {}, side_door: {}}
      never:
        states: {deeper: {transitions: [{after: 1s, to: house}]}}
kinds: {k: {machines: [m]}}
""")
    said = foliot("check", "game.yaml").stderr
    assert re.findall(r'state "(\w+)" is unreachable', said) == ["front_door", "never"]
    foliot("check", "--strict", "game.yaml", status=1)


def test_a_box_that_starts_in_a_solid_or_a_wall_is_warned_of(foliot):
    foliot.write("game.yaml", """kinds: {box: {size: [4, 4]}, point: {}}
world: {bounds: {min: [-50, -50], max: [50, 50]}, solids: [{min: [0, 0], max: [10, 10]}]}
entities:
  - {kind: box, at: [-2, 5]}
  - {kind: box, at: [-1.9, 5]}
  - {kind: point, at: [5, 5]}
  - {kind: box, at: [48, 0]}
  - {kind: box, at: [49, 0]}
""")
    said = foliot("check", "game.yaml").stderr
    assert re.findall(r"game.yaml:(\d+):.*inside a solid", said) == ["5", "8"]
