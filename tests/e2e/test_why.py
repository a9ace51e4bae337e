"""`foliot why` and `foliot cut`, on one short fight."""

import json

import pytest

DOOR = """\
name: door
inputs: {knock: signal, lean: number}
player: {kind: guest, at: [10, 0]}
shared: {knocks: 0}
machines:
  guest:
    states:
      calling:
        transitions:
          - signal: knock
            do: damage(first(door), 2); push(first(door), vec(60, 0)); shared.knocks += 1
  hinge:
    vars: {anger: 0}
    initial: shut
    states:
      shut:
        transitions:
          - {signal: hurt, do: anger += signal.value}
          - {when: anger > 3 and distance(first(guest)) < 500, to: open}
      open:
        transitions:
          - {after: 5t, do: despawn(), to: shut}
kinds:
  guest: {machines: [guest]}
  door: {machines: [hinge], health: 9}
entities: [{kind: door}]
"""

INPUTS = [
    {"tick": 1, "player": 1, "join": "ann"},
    {"tick": 5, "player": 1, "set": {"lean": 1}},
    {"tick": 10, "player": 1, "signal": "knock"},
    {"tick": 20, "entity": 1, "edit": {"velocity": [0, 0]}},
    {"tick": 2000, "player": 1, "signal": "knock"},
]


def line_of(words):
    (number,) = [i for i, line in enumerate(DOOR.splitlines(), 1) if words in line]
    return number


@pytest.fixture
def why(foliot):
    foliot.write("door.yaml", DOOR)
    foliot.write("log", "\n".join(map(json.dumps, INPUTS)))
    foliot("run", "door.yaml", "--inputs", "log", "--ticks", 2100, "--record", "r.replay")
    return lambda *flags: foliot.json("why", "r.replay", *flags)


def steps(answer, kind):
    return [step for step in answer["steps"] if step["type"] == kind]


def test_it_shows_the_signals_read_and_the_values_that_decided_a_transition(why):
    answer = why("--entity", "door", "--at", 11)
    assert (answer["entity"], answer["kind"]) == (1, "door")
    signal, = steps(answer, "signal")
    assert (signal["name"], signal["sender"], signal["value"]) == ("hurt", 2, 2)
    refused = steps(answer, "tried")[-1]
    assert (refused["held"], refused["line"]) == (False, line_of("anger > 3"))
    values = {each["expression"]: each["value"] for each in refused["values"]}
    assert values["anger"] == 2 and "first(guest)" not in values  # `and` stopped early.

    # The first push slid it up to the guest in ten ticks, and the second one unit past.
    answer = why("--entity", 1, "--at", 2001)
    values = {each["expression"]: each["value"] for each in steps(answer, "tried")[-1]["values"]}
    assert (values["anger"], values["first(guest)"], values["distance(first(guest))"]) == (4, 2, 1)
    assert [step["state"] for step in steps(answer, "entered")] == ["open"]
    assert why("--entity", 1, "--at", 2004)["machines"]["hinge"]["ticks"] == 3


@pytest.mark.parametrize("flags, tick, phase, cause", [
    ("--entity door --field anger", 11, "machines",
     {"type": "wrote", "state": "shut", "line": line_of("anger +="), "value": 2}),
    ("--entity door --field health", 10, "effects",
     {"type": "effect", "action": "damage", "actor": 2, "state": "calling",
      "line": line_of("damage(")}),
    ("--entity door --field velocity", 20, "inputs", {"type": "input", "input": INPUTS[3]}),
    ("--entity guest --field input.lean", 5, "inputs", {"type": "input", "input": INPUTS[1]}),
    ("--entity guest --field position", 1, "inputs", {"type": "input", "input": INPUTS[0]}),
    ("--entity door --field position.x", 19, "motion", None),
    ("--field knocks", 10, "effects", {"type": "effect", "actor": 2, "line": line_of("knocks +=")}),
])
def test_it_finds_what_last_changed_a_field_long_ago(why, flags, tick, phase, cause):
    answer = why(*flags.split(), "--at", 1999)
    (change,) = answer["changes"]
    assert (answer["last_change"], change["phase"], change["to"]) == (tick, phase, answer["value"])
    assert [{key: each[key] for key in cause} for each in change["causes"]] == [cause] * bool(cause)


def test_a_push_is_named_though_motion_applies_it(why):
    (change,) = why("--entity", 1, "--field", "velocity", "--at", 15)["changes"]
    assert change["phase"] == "motion" and change["causes"][0]["action"] == "push"


def test_a_state_was_changed_by_its_transition(why):
    answer = why("--entity", 1, "--field", "state", "--at", 2004)
    assert answer["last_change"] == 2001
    assert answer["changes"][0]["causes"][0]["line"] == line_of("to: open")


def test_a_field_may_never_have_changed(why):
    answer = why("--entity", 1, "--field", "position.y", "--at", 1999)
    assert (answer["value"], answer["last_change"], answer["changes"]) == (0, None, [])


def test_a_transition_can_be_asked_when_it_was_last_taken(why, foliot):
    asked = ["--entity", 1, "--transition", "hinge.shut.1"]
    answer = why(*asked, "--at", 2004)
    assert answer["last_taken"] == 2001 and steps(answer, "taken")[-1]["to"] == "open"
    answer = why(*asked, "--at", 2000)
    assert answer["last_taken"] is None and not steps(answer, "tried")[-1]["held"]
    assert "no transition 2" in foliot("why", "r.replay", *asked[:3], "hinge.shut.2", "--at", 9,
                                       status=2).stderr


WITCH = """\
name: witch
constants: {toll: 2}
shared: {cursed: false, count: 0, spot: [0, 0]}
zones: {bog: {bounds: {min: [-99, -99], max: [99, 99]}}, fen: {}}
machines:
  witch:
    params: {patience: 9, power: 1}
    vars: {spite: 0}
    states:
      brewing:
        tick: |
          if ticks == patience {
            if count(toad) > 1 { spite = 1 } else { spite = power * toll }
            %s
          }
          if ticks > 99 { spite = 0 }
  toad: {states: {sitting: {transitions: [{signal: croak, do: despawn()}]}}}
kinds:
  witch: {machines: [witch], params: {patience: 3, power: 4}}
  toad: {machines: [toad], health: 9}
entities: [{kind: witch}, {kind: toad, at: [5, 0]}]
"""


def bewitch(foliot, action):
    foliot.write("witch.yaml", WITCH % action)
    foliot("run", "witch.yaml", "--ticks", 4, "--record", "r.replay")


def test_a_write_and_an_effect_come_with_their_ifs_lines_and_params(foliot):
    bewitch(foliot, "damage(first(toad), power)")
    (cause,) = foliot.json("why", "r.replay", "--entity", 1, "--field", "spite"
                           )["changes"][0]["causes"]
    assert (cause["text"], cause["params"]) == ("brewing sets vars.spite = 8",
                                                {"power": 4, "toll": 2})
    assert cause["code"] == "if count(toad) > 1 { spite = 1 } else { spite = power * toll }"
    assert [(each["expression"], each["held"]) for each in cause["because"]] == [
        ("ticks == patience", True), ("count(toad) > 1", False)]

    said = foliot("why", "r.replay", "--entity", "toad", "--field", "health").stdout
    assert said.splitlines()[2:] == [
        "effects: 9 -> 5",
        "  takes 4 damage from #1 witch in brewing  (witch.yaml:14)",
        "      witch: brewing tests if ticks == patience: yes  (witch.yaml:12)",
        "          ticks = 3",
        "          patience = 3"]
    branches = steps(foliot.json("why", "r.replay", "--entity", 1), "branch")
    assert [each["held"] for each in branches] == [True, False, False]


@pytest.mark.parametrize("action, entity, field, words", [
    ("shared.cursed = true", None, "cursed", "shared.cursed is set to true"),
    ("shared.count += 2", None, "count", "shared.count has 2 added to it"),
    ("shared.spot = vec(1, 2)", None, "spot", "shared.spot is set to [1, 2]"),
    ("win()", None, "outcome", "win() is called"),
    ("slow(bog, 0.5, 2t); slow(fen, 0.5)", None, "zones.bog.slow",
     "bog is slowed to a pace of 0.5 for 2 ticks"),
    ('emit("puff", vec(1, 0), 7)', None, "last_event",
     "the event puff is emitted at [1, 0], with the value 7,"),
    ("freeze(first(toad))", 2, "slow", "is frozen for good"),
    ("travel(first(toad), bog, vec(7, 0))", 2, "position", "is moved to [7, 0] in bog"),
    ("strike(toad, position, 20, 3)", 2, "health",
     "takes 3 damage from a strike within 20 of [0, 0]"),
    ("spawn(toad, vec(8, 1))", 3, "position", "is spawned at [8, 1]"),
])
def test_each_effect_is_worded_as_what_it_does(foliot, action, entity, field, words):
    bewitch(foliot, action)
    answer = foliot.json("why", "r.replay", *(["--entity", entity] if entity else []),
                         "--field", field)
    assert [cause["text"] for change in answer["changes"] for cause in change["causes"]] == [
        f"{words} by #1 witch in brewing"]


def test_a_bad_question_gets_help(why, foliot):
    for flags, words in [("--entity 1", "removed at tick 2006"), ("--entity 9", "no entity 9"),
                         ("--entity gust", '"guest"'), ("--entity 2 --at 1h", "2100"),
                         ("--entity 1 --at 5 --field angre", '"anger"'), ("", "--entity")]:
        done = foliot("why", "r.replay", *flags.split(), status=2)
        assert words in done.stderr and not done.stdout
    assert steps(why("--entity", "door", "--at", 2006), "taken")[0]["to"] == "shut"


def test_the_tick_that_passed_a_limit_can_be_explained_and_cut(foliot):
    flood = """
        name: flood
        machines: {tap: {states: {on: {tick: "if ticks >= 9 and %s { spawn(drop, position) }"}}}}
        kinds: {tap: {machines: [tap]}, drop: {}}
        entities: [{kind: tap}]
        limits: {entities: 4}
    """
    foliot.write("flood.yaml", flood % "true")
    foliot("run", "flood.yaml", "--ticks", 99, "--record", "r.replay", status=1)
    answer = foliot.json("why", "r.replay", "--entity", "tap")
    assert answer["tick"] == 13 and "entities" in answer["stop"]
    foliot("cut", "r.replay", "flood.test.yaml", "--from", 5, "--game", "flood.yaml")
    assert "stopped at tick 13" in foliot("test", status=1).stdout
    foliot.write("flood.yaml", flood % "count(drop) < 3")
    foliot("test")


def test_a_cut_passes_until_the_game_changes(why, foliot):
    (foliot.folder / "tests").mkdir()
    cut = ["cut", "r.replay", "tests/a: b.test.yaml", "--from", 4, "--to", 30,
           "--game", "door.yaml"]
    foliot(*cut)
    assert foliot("test", cwd=foliot.folder / "tests").stdout == "1 passed, 0 failed\n"
    foliot.write("door.yaml", DOOR.replace("first(door), 2", "first(door), 1"))
    assert "entity(1).health = 8" in foliot("test", status=1).stdout
    assert "--force" in foliot(*cut, status=2).stderr
    foliot(*cut, "--force", "--expect", "at end: shared.knocks == 1")
    foliot("test")


def test_a_cut_without_a_game_carries_the_recorded_one(why, foliot):
    (foliot.folder / "door.yaml").unlink()
    foliot("cut", "r.replay", "end.test.yaml", "--from", 1990)
    foliot("test")
    assert "no stretch" in foliot("cut", "r.replay", "x.test.yaml", "--from", 9, "--to", 9,
                                  status=2).stderr


def test_a_busy_stretch_keeps_its_inputs_in_a_log(foliot):
    leans = [{"tick": tick, "player": 1, "set": {"lean": tick}} for tick in range(30, 200)]
    foliot.write("door.yaml", DOOR)
    foliot.write("log", "\n".join(map(json.dumps, INPUTS[:4] + leans)))
    foliot("run", "door.yaml", "--inputs", "log", "--ticks", 300, "--record", "r.replay")
    foliot("cut", "r.replay", "busy.test.yaml")
    assert (foliot.folder / "busy.jsonl").read_text() == foliot("inputs", "r.replay").stdout
    foliot("test")
