"""`foliot events`, on a game whose every event is worked out by hand."""

import csv
import io
import json
import subprocess

import pytest
from ambush import GAME, record
from serving import Server

COLUMNS = ("file tick seconds type name entity kind player by by_kind by_player origin origin_kind "
           "label machine zone x y z value").split()


def events(foliot, *args, **options):
    return [json.loads(line) for line in foliot("events", *args, **options).stdout.splitlines()]


def cells(rows, columns):
    return [tuple(row[column] for column in columns.split()) for row in rows]


@pytest.fixture
def story(foliot):
    """A win, a restart, and a hero who trips over a bomb of its own."""
    return record(foliot, "a.replay", stabs=[10, 20, 30, 40], trips=[60],
                  more=[{"tick": 65, "player": 1, "leave": True}])


def test_the_whole_story_is_told_in_order(foliot, story):
    rows = events(foliot, story)
    assert all(list(row) == COLUMNS for row in rows)
    told = [row for row in rows if row["type"] not in ("enter", "press")]
    assert cells(told, "tick type name entity kind by value") == [
        (0, "spawn", None, 1, "referee", None, None),
        (0, "spawn", None, 2, "rat", None, None),
        (0, "wave", "started", None, None, None, 1),
        (1, "join", "ann", 3, "hero", None, None),
        (1, "spawn", None, 3, "hero", None, None),
        (10, "damage", None, 2, "rat", 3, 2),
        (11, "event", "squeal", 2, "rat", None, 7),
        (20, "damage", None, 2, "rat", 3, 2),
        (20, "death", None, 2, "rat", 3, None),
        (21, "remove", None, 2, "rat", None, None),
        (21, "wave", "cleared", None, None, None, 1),
        (21, "wave", "started", None, None, None, 2),
        (21, "spawn", None, 4, "rat", None, None),
        (30, "damage", None, 4, "rat", 3, 2),
        (31, "event", "squeal", 4, "rat", None, 7),
        (40, "damage", None, 4, "rat", 3, 2),
        (40, "death", None, 4, "rat", 3, None),
        (41, "remove", None, 4, "rat", None, None),
        (41, "wave", "cleared", None, None, None, 2),
        (42, "outcome", "won", None, None, None, None),
        (52, "wave", "started", None, None, None, 1),
        (52, "spawn", None, 5, "rat", None, None),
        (52, "restart", None, None, None, None, None),
        (60, "spawn", None, 6, "bomb", 3, None),
        (61, "damage", None, 3, "hero", 6, 9),
        (61, "death", None, 3, "hero", 6, None),
        (61, "remove", None, 6, "bomb", None, None),
        (62, "remove", None, 3, "hero", None, None),
        (63, "outcome", "lost", None, None, None, None),
        (65, "leave", "ann", None, None, None, None),
    ]


def test_a_row_says_where_and_whose(foliot, story):
    deaths = events(foliot, story, "--type", "death")
    assert cells(deaths, "file seconds player by_kind by_player zone x y z") == [
        ("a.replay", pytest.approx(20 / 60, abs=1e-4), None, "hero", 1, "cellar", 50, 20, None),
        ("a.replay", pytest.approx(40 / 60, abs=1e-4), None, "hero", 1, "cellar", 150, 80.5, None),
        ("a.replay", pytest.approx(61 / 60, abs=1e-4), 1, "bomb", None, None, 10, 20, None)]
    entries = events(foliot, story, "--type", "enter", "--to", 11)
    assert cells(entries, "tick entity machine name") == [
        (1, 1, "referee", "watching"), (1, 2, "rat", "lurking"), (1, 3, "hero", "standing"),
        (11, 2, "rat", "squealing")]


@pytest.mark.parametrize("flags, ticks", [
    ("--type outcome,restart", [42, 52, 63]),
    ("--type join --type leave", [1, 65]),
    ("--type death --kind vermin", [20, 40]),
    ("--by bomb", [61, 61]),
    ("--type spawn,death --entity 6", [60, 61]),
    ("--type death --player 1", [20, 40, 61]),
    ("--name stab", [10, 20, 30, 40]),
    ("--type damage --from 20 --to 0.5s", [20, 30]),
    ("--type wave --from 1", [21, 21, 41, 52]),
    ("--from 1h", []),
])
def test_filters(foliot, story, flags, ticks):
    assert [row["tick"] for row in events(foliot, story, *flags.split())] == ticks


def test_a_filter_that_cannot_match_says_so(foliot, story):
    assert 'did you mean "death"' in foliot("events", story, "--type", "deaths", status=2).stderr
    assert "no such rows" in foliot("events", story, "--kind", "rta").stderr


def test_inputs_that_the_world_ignores_have_no_row(foliot):
    more = [{"tick": 2, "player": 1, "join": "again"}, {"tick": 2, "player": 2, "leave": True},
            {"tick": 3, "player": 2, "join": "bob"}, {"tick": 3, "player": 2, "leave": True},
            {"tick": 3, "player": 2, "signal": "stab"}, {"tick": 4, "player": 1, "leave": True}]
    rows = events(foliot, record(foliot, "a.replay", more=more), "--type", "join,leave,press")
    assert cells(rows, "tick type player name") == [
        (1, "join", 1, "ann"), (3, "join", 2, "bob"), (3, "leave", 2, "bob"),
        (4, "leave", 1, "ann")]


def test_csv_has_the_same_cells(foliot, story):
    table = list(csv.reader(io.StringIO(foliot("events", story, "--csv").stdout)))
    assert table == [COLUMNS, *(["" if cell is None else str(cell) for cell in row.values()]
                                for row in events(foliot, story))]


@pytest.mark.parametrize("name, cell", [
    ("=1+1", "'=1+1"), ("+a", "'+a"), ("-2", "'-2"), ("@SUM(A1)", "'@SUM(A1)"), (" \t=a", "' \t=a"),
    ('a,"b"\nc', 'a,"b"\nc'), ("a;=b", "a;=b"), ("é" * 32, "é" * 32), ("a" * 64, "a" * 64)])
def test_a_name_stays_text(foliot, name, cell):
    path = record(foliot, "=a,b.replay", name=name)
    assert cells(events(foliot, path, "--type", "join"), "file name") == [(path, name)]
    text = foliot("events", path, "--type", "join", "--csv").stdout
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["file"], row["name"]) == ("'=a,b.replay", cell)
    assert ";" not in name or f'"{name}"' in text  # Some spreadsheets split cells there.


SNIPER = """
machines:
  sniper: {states: {firing: {enter: "spawn(shot, position); despawn()"}}}
  shot: {states: {flying: {tick: "if at(200t) { velocity.x = 60 }"}}}
  fountain: {states: {running: {tick: "for i in 0..40 { spawn(drop, position) }"}}}
  drop: {states: {falling: {tick: despawn()}}}
kinds:
  sniper: {machines: [sniper]}
  shot: {machines: [shot], size: [2, 2], touch: {group: target, damage: 1, once: true}}
  target: {health: 1, size: [2, 2]}
  fountain: {machines: [fountain]}
  drop: {machines: [drop]}
entities: [{kind: sniper}, {kind: target, at: [10, 0]}, {kind: fountain}]
"""


@pytest.fixture
def busy(foliot):
    """It has 120 rows a tick, which is several megabytes."""
    foliot("run", foliot.write("sniper.yaml", SNIPER), "--ticks", 220, "--record", "busy.replay")
    return "busy.replay"


def test_a_killer_is_known_thousands_of_entities_after_it_is_gone(foliot, busy):
    assert cells(events(foliot, busy, "--type", "death"), "kind by by_kind") == [
        ("target", 1, "sniper")]


def test_files_come_in_order_on_any_number_of_threads(foliot, busy):
    for n in range(20):
        record(foliot, f"runs/{n:02}.replay", stabs=[10, 11 + n])
    paths = [busy, busy, "runs", busy]
    alone = "".join(foliot("events", path, "--threads", 1).stdout for path in paths)
    assert len(alone) > 10_000_000
    for threads in 2, 5:
        assert foliot("events", *paths, "--threads", threads).stdout == alone


def test_rows_are_printed_before_the_end_and_a_reader_may_leave(foliot, busy):
    # It would wait for ever for the second file, which is a pipe that nobody writes to.
    subprocess.run(["mkfifo", foliot.folder / "never"], check=True)
    process = foliot.start("events", busy, "never", "--threads", 1)
    assert json.loads(process.stdout.readline())["kind"] == "sniper"
    process.stdout.close()
    assert process.wait(300) == 0


def test_a_bad_file_is_named_and_the_others_are_told(foliot, story):
    foliot.write("bad.replay", "not a recording")
    cut = foliot.folder / "cut.replay"
    cut.write_bytes((foliot.folder / story).read_bytes()[:-9])
    done = foliot("events", "bad.replay", "cut.replay", story, "--name", "won", status=2)
    assert [json.loads(line)["file"] for line in done.stdout.splitlines()] == ["cut.replay", story]
    assert "bad.replay: " in done.stderr and "cut.replay: warning: " in done.stderr


@pytest.mark.parametrize("rule, words", [
    ("invariants: {calm: count(bomb) == 0}", '"calm"'), ("limits: {entities: 3}", "entities")])
def test_a_failure_is_the_last_row(foliot, rule, words):
    game = foliot.write("game.yaml", f"{GAME.read_text()}{rule}\n")
    last = events(foliot, record(foliot, "a.replay", trips=[5], game=game))[-1]
    assert (last["tick"], last["type"]) == (5, "failure") and words in last["name"]


def test_a_served_game_is_followed_through_rewinds_reloads_and_loads(foliot):
    foliot("run", GAME, "--ticks", 100, "--save", "later.save")
    server = Server(foliot, "--paused", "--record", "play.replay", game=GAME.read_text())
    for n in 1, 2:
        foliot.write(f"{n}.yaml", f"{GAME.read_text()}constants: {{version: {n}}}\n")
    for words in ["step 5", "edit 2 health 0", "step 5", "rewind 5", "step 5", "bookmark =here",
                  "edit 2 health 0", "step 1", "reload 1.yaml", "reload 2.yaml", "step 2",
                  "load later.save", "edit 2 health 0", "step 1"]:
        server.ctl(*words.split())
    server.stop()
    rows = events(foliot, "play.replay", "--type", "death,bookmark,reload,load")
    assert cells(rows, "tick type name kind") == [
        (10, "bookmark", "=here", None), (11, "death", None, "rat"), (11, "reload", None, None),
        (11, "reload", None, None), (100, "load", None, None), (101, "death", None, "rat")]
    foliot("report", "play.replay", "page.html")
    page = (foliot.folder / "page.html").read_text()
    assert "<td>rat</td><td>(nobody)</td><td class='number'>2</td>" in page
