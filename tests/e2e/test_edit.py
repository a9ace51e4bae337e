"""`foliot edit`, from flags and from JSON."""

import json

import pytest
from conftest import ROOT

KEEP = """\
name: keep
tick_rate: 10
player: {kind: hero, respawn: 3t}
shared: {gold: 0, open: false}
machines:
  guard:
    vars: {foe: none, post: [0, 0]}
    initial: calm
    states:
      calm:
        vars: {yawns: 2}
        transitions: [{after: "random(50t, 60t)", to: alert}, {signal: horn, to: alert}]
      alert:
        initial: looking
        vars: {nerve: 5}
        states:
          looking: {transitions: [{after: 4t, to: charging}]}
          charging: {tick: position.x += 1}
kinds:
  guard: {machines: [guard], health: 3, bones: {hand: {at: [1, 0]}},
          parts: [{kind: pike, bone: hand}]}
  pike: {}
  hero: {}
entities: [{kind: guard, at: [10, 0]}]
"""


@pytest.fixture
def state(foliot):
    """At tick 20, of guard 1, its pike 2 and the hero 3."""
    foliot.write("keep.yaml", KEEP)
    return foliot.json("run", "keep.yaml", "--ticks", 20, "--seed", 2**64 - 1, "--inputs", "-",
                       "--save", "a.save", input='{"tick": 1, "player": 1, "join": "änn"}')


def edit(foliot, *flags, ticks=0, **options):
    foliot("edit", "a.save", "b.save", *flags, **options)
    return foliot.json("run", "--load", "b.save", "--ticks", ticks)


def sets(*assignments):
    return [f"--set={each}" for each in assignments]


def kinds(state):
    return {entity["id"]: entity["kind"] for entity in state["entities"]}


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/pinned/*/*.replay")), ids=lambda p: p.stem)
def test_an_unchanged_round_trip_keeps_the_hash_and_says_so(foliot, path):
    shown = foliot("show", path, "--json").stdout
    done = foliot("edit", path, "b.save", "--from-json", "-", input=shown)
    assert "nothing changed" in done.stderr and foliot("show", "b.save", "--json").stdout == shown


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_may_be_saved_as_an_editor_saves_it(foliot, state, encoding):
    text = json.dumps(state, indent=2, sort_keys=True).replace("\n", "\r\n")
    (foliot.folder / "a.json").write_bytes(text.encode(encoding))
    assert edit(foliot, "--from-json", "a.json") == state


def test_flags_set_any_field(foliot, state):
    after = edit(foliot, *sets(
        "entities.1.position.y=-.5", "entities.guard.vars.post=[3, 4]", "entities.1.vars.foe=3",
        "entities.1.timers.guard.calm.t0=2.5s", "shared.open=true", "players.1.name=bo", "seed=7",
        "entities.1.key=00000000000000ff", 'entities.1.signals=[{"name": "horn"}]'))
    guard = after["entities"][0]
    assert (guard["position"], guard["vars"]) == ([10, -0.5], {"foe": 3, "post": [3, 4]})
    assert (guard["timers"]["guard"]["calm"]["t0"], guard["key"]) == (25, "00000000000000ff")
    assert (after["shared"]["open"], after["players"][0]["name"], after["seed"]) == (True, "bo", 7)
    assert foliot.json("run", "--load", "b.save", "--ticks", 1)["entities"][0]["states"] == {
        "guard": "alert.looking"}


def test_a_state_that_is_set_is_entered_and_plays_on_from_its_start(foliot, state):
    alert = sets("entities.1.states.guard=alert")
    guard = edit(foliot, *alert)["entities"][0]
    assert (guard["states"], guard["entered"]) == ({"guard": "alert.looking"}, {"guard": [20, 20]})
    assert guard["state_vars"] == {"guard": {"alert": {"nerve": 5}}} and "timers" not in guard
    assert [edit(foliot, *alert, ticks=ticks)["entities"][0]["states"]["guard"]
            for ticks in (3, 4)] == ["alert.looking", "alert.charging"]
    done = foliot("edit", "b.save", "b.save", *sets("entities.1.states.guard=calm"))
    assert "entities.1.timers.guard.calm.t0 starts at 0" in done.stderr


def test_entities_come_and_go_with_their_parts_and_players(foliot, state):
    assert kinds(edit(foliot, *sets("entities.1.health=0"), ticks=1)) == {3: "hero"}
    after = edit(foliot, "--remove", "guard", "--remove", 3, "--add", "guard@5,6",
                 "--add", '{"kind": "guard", "health": 1}', *sets("entities.4.health=2"))
    assert kinds(after) == {4: "guard", 5: "pike", 6: "guard", 7: "pike"}
    assert [(each["position"], each["health"]) for each in after["entities"]] == [
        ([5, 6], 2), ([6, 6], None), ([0, 0], 1), ([1, 0], None)]
    assert len({each["key"] for each in after["entities"]}) == 4
    assert kinds(foliot.json("run", "--load", "b.save", "--ticks", 4))[8] == "hero"


def test_json_changes_adds_and_removes(foliot, state):
    guard, _, hero = state["entities"]
    state["entities"] = [{"kind": "pike"}, hero, {**guard, "id": 9, "health": 2}]
    after = edit(foliot, "--from-json", "-", input=json.dumps(state))
    assert kinds(after) == {3: "hero", 9: "guard", 10: "pike"} and after["last_id"] == 10
    assert after["entities"][1] == {**guard, "id": 9, "health": 2}
    after = edit(foliot, "--from-json", "-", input='{"shared": {"gold": 4}}')
    assert after["shared"] == {"gold": 4, "open": False} and len(after["entities"]) == 3


@pytest.mark.parametrize("change, complaint", [
    ({"health": 4}, "entities.1.health is out of range"),
    ({"health": "full"}, "entities.1.health must be a number"),
    ({"helth": 1}, 'entities.1.helth is not a field that it has; did you mean "health"?'),
    ({"states": {"guard": "alert"}}, "entities.1.states.guard must be a state that has no states"),
    ({"states": {"guard": "clam"}}, 'entities.1.states.guard is not a name that it can have'),
    ({"entered": {"guard": [21, 0]}}, "entities.1.entered.guard.0 must be from 0 to"),
    ({"vars": {"foe": 99, "post": [0, 0]}}, "entities.1.vars.foe is an id past last_id"),
    ({"vars": {"foe": None}}, "entities.1.vars.post is missing"),
    ({"signals": [{"name": "died"}]}, "entities.1.signals.name must be a signal"),
    ({"kind": "gaurd"}, 'entities.1.kind: the game has no kind "gaurd"'),
    ({"id": 3}, "the same id twice"),
    ({"id": 8}, "entities.2.bone must be a bone of an owner"),
])
def test_an_impossible_state_is_refused_with_its_path(foliot, state, change, complaint):
    state["entities"][0] |= change
    done = foliot("edit", "a.save", "b.save", "--from-json", "-", input=json.dumps(state), status=2)
    assert complaint in done.stderr and not (foliot.folder / "b.save").exists()


@pytest.mark.parametrize("flag, status, words", [
    ("--set=entities.1.health=3", 0, "does nothing: the field has that value already"),
    ("--set=entities.9.health=1", 2, "there is no entity 9"),
    ("--set=entities.1.foe=3", 2, 'did you mean "vars.foe"?'),
    ("--set=entities.1.position=[1,", 2, "not JSON"),
    ("--set=health", 2, "PATH=VALUE"),
    ("--set=players.2.name=x", 2, "there is no players.2"),
    ("--remove=9", 2, "there is no entity 9"),
    ("--add=guard@1", 2, "position must be a list of numbers"),
    ("--force", 0, "nothing changed"),
])
def test_an_edit_that_does_nothing_or_cannot_be_done_says_so(foliot, state, flag, status, words):
    assert words in foliot("edit", "a.save", "b.save", flag, status=status).stderr


def test_it_overwrites_only_a_save(foliot, state):
    assert "--force" in foliot("edit", "a.save", "keep.yaml", status=2).stderr
    assert (foliot.folder / "keep.yaml").read_text() == KEEP
