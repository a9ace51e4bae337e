"""Scenarios, `cut`, `events`, `report` and the bots, with what game format 2 adds."""

import json
import pathlib
import textwrap

import pytest
from serving import PATIENCE, Server
from test_events import cells, events

FORT = pathlib.Path(__file__).parent / "games" / "fort.yaml"

STORY = """
inputs:
  - at 1: {join: ann, vars: {gold: 40, built: [wall]}}
  - at 2: {signal: pick, label: mage}
  - at 4: {signal: build, label: tower, vector: [1505, 1505]}
  - at 6: {signal: throw}
  - at 9: {entity: first(mage), edit: {vars.built: [tower, tower, wall]}}
"""


def scenario(foliot, text, *flags, status=0):
    foliot.write("fort.yaml", FORT.read_text())
    foliot.write("a.test.yaml", "game: fort.yaml\n" + textwrap.dedent(text))
    return foliot("test", "a.test.yaml", *flags, status=status)


@pytest.fixture
def story(foliot):
    scenario(foliot, STORY + "expect: [at 10: true]", "--record-dir", ".")
    return "a.replay"


@pytest.mark.parametrize("right, wrong", [
    ("at 2: first(mage).gold == 40", "at 2: count(knight) == 1"),
    ("at 4: len(me.built) == 2 and me.built[1] == tower", "at 4: me.built[0] == tower"),
    ("first at 4: contains(me.built, tower)", "first at 4: contains(me.built, wall)"),
    ("at 4: len(me.built) > was(len(me.built))", "at 5: len(me.built) > was(len(me.built))"),
    ("at 9: len(me.built) == 3 and me.built[2] == wall", "at 8: len(me.built) == 3"),
    ("only at 7: {signal: hurt, label: fire}", "by 9: {signal: hurt, label: wall}"),
    ("at 2: count(players where other.gold == 40) == 1", "at 2: count(players) == 2"),
])
def test_a_scenario_says_labels_vars_and_lists(foliot, right, wrong):
    start = f"{STORY}let: {{me: first(mage)}}\nrun: 10\nexpect:\n  - "
    scenario(foliot, start + right)
    scenario(foliot, start + wrong, status=1)


@pytest.mark.parametrize("given, words", [
    ("{signal: pick}", "knight"), ("{signal: pick, label: mag}", '"mage"'),
    ("{join: ann, vars: {glod: 1}}", "glod"), ("{join: ann, vars: 3}", "vars")])
def test_a_wrong_label_or_var_is_an_error_on_its_line(foliot, given, words):
    said = scenario(foliot, f"inputs: [at 1: {given}]\nexpect: [at 1: true]", status=2).stderr
    assert "a.test.yaml:2:" in said and words in said


def test_a_game_in_place_finds_a_csv_file_beside_its_scenario(foliot):
    foliot.write("tests/waves.csv", "kind;count\nrat;2,5\n")
    foliot.write("tests/a.test.yaml", textwrap.dedent("""
        game: {format: 2, constants: {n: 0}, tables: {waves: waves.csv}, kinds: {rat: {}}}
        with: {tables: {route: [[0, 0], [3, 4]]}}
        set: {n: 1}
        expect:
          - at 1: waves[0].count == 2.5 and waves[0].kind == rat and length(route[n]) == 5
    """))
    foliot("test", "--record-dir", "out")
    (foliot.folder / "tests" / "waves.csv").unlink()
    foliot("replay", "out")


def test_cut_writes_labels_and_vars(foliot, story):
    foliot("cut", story, "cut.test.yaml")
    foliot("test", "cut.test.yaml", "--record-dir", ".")
    assert foliot("inputs", "cut.replay").stdout == foliot("inputs", story).stdout
    foliot("diff", story, "cut.replay")


def test_events_and_the_report_show_labels_and_origins(foliot, story):
    rows = events(foliot, story, "--type", "press,become,spawn,damage,death", "--from", 2)
    assert cells(rows, "tick type kind label by_kind origin_kind by_player") == [
        (2, "press", "recruit", "mage", None, None, None),
        (2, "become", "mage", None, "recruit", "mage", 1),
        (4, "press", "mage", "tower", None, None, None),
        (6, "press", "mage", None, None, None, None),
        (6, "spawn", "grenade", None, "mage", "mage", 1),
        (7, "damage", "dummy", "fire", "grenade", "mage", 1),
        (7, "death", "dummy", "fire", "grenade", "mage", 1)]
    foliot("report", story, "page.html")
    assert "<td>dummy</td><td>grenade, with fire</td>" in (foliot.folder / "page.html").read_text()


def test_explore_picks_options_and_points_and_shrinks_to_them(foliot):
    foliot.write("game.yaml", FORT.read_text() + "invariants: {bare: shared.hill_towers == 0}\n")
    report = foliot.json("explore", "game.yaml", "--ticks", 20000, status=1)
    (found,) = report["findings"]
    _, pick, build = found["inputs"]
    assert (pick["label"], build["label"]) == ("mage", "tower")
    assert all(1500 <= each <= 1510 for each in build["vector"])
    assert [each["kind"] for each in report["unreached"]] == ["tower", "wall"]
    foliot("replay", found["file"], status=1)


def test_load_bots_send_options_and_points(foliot):
    server = Server(foliot, "--record", "play.replay", game=FORT.read_text())
    report = foliot.json("bots", "--port", server.port, "--players", 8, "--for", "1s",
                         "--input-rate", 50, "--timeout", f"{PATIENCE}s")
    server.stop()
    assert report["errors"] == []
    log = [json.loads(line) for line in foliot("inputs", "play.replay").stdout.splitlines()]
    builds = [line for line in log if line.get("signal") == "build"]
    assert builds and all(line["label"] in ("wall", "tower") for line in builds)
    assert all(0 <= each <= 2000 for line in builds for each in line["vector"])
