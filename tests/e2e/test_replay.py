"""`replay`, `diff`, `inputs`, `show` and `extract` on recordings."""

import json
import time
from xml.etree import ElementTree

import pytest
from saved import RACE, edit, log, record, records, seal

PLAY = [{"tick": 1, "player": 3, "join": "ann"},
        {"tick": 2, "player": 3, "set": {"move": [0.25, -1]}},
        {"tick": 2, "player": 3, "set": {"boost": 0.00002}},
        {"tick": 3, "player": 3, "set": {"duck": True}},
        {"tick": 4, "player": 3, "signal": "wave", "value": 2, "vector": [3, 0]},
        {"tick": 5, "spawn": "cone", "at": [1, 2]},
        {"tick": 6, "edit": {"shared.laps": 4}},
        {"tick": 130, "player": 3, "leave": True}]
FASTER = RACE.replace("stride: 1", "stride: 2")


def runner_x(state):
    return state["entities"][0]["position"][0]


def test_a_replay_and_its_log_both_give_the_run_again(foliot):
    record(foliot, "a.replay", 250, *PLAY)
    printed = foliot("inputs", "a.replay").stdout
    assert [json.loads(line) for line in printed.splitlines()] == PLAY
    straight = foliot.trace("run", "race.yaml", "--ticks", 250, "--inputs", "-", input=printed)
    foliot.write("race.yaml", "the game on disk no longer matters")
    assert foliot.trace("replay", "a.replay") == straight
    assert foliot.trace("replay", "a.replay", "--from", 99, "--to", "20.1s") == straight[99:202]
    for tick in 0, 99, 100, 101, 250:
        assert foliot.json("replay", "a.replay", "--to", tick) == straight[tick]
    assert foliot.json("show", "a.replay", "--at", 7) == straight[7]
    assert "0 to 250" in foliot("replay", "a.replay", "--to", 251, status=2).stderr


def test_a_wrong_hash_is_a_finding_and_a_seek_simulates_only_from_its_keyframe(foliot):
    path = record(foliot, "a.replay", 250)
    values = records(path)
    values[1 + 40] ^= 1
    seal(path, values)
    assert "diverges at tick 40" in foliot("replay", path, status=1).stderr
    assert runner_x(foliot.json("replay", path, "--to", "end")) == 250


def test_a_killed_run_plays_to_its_last_whole_tick(foliot):
    foliot.write("race.yaml", RACE)
    process = foliot.start("run", "race.yaml", "--ticks", 10**9, "--trace", "--record", "a.replay")
    seen = [process.stdout.readline() for _ in range(30)]
    time.sleep(0.05)
    process.kill()
    process.wait()
    done = foliot("replay", "a.replay", "--trace")
    assert done.stdout.splitlines(True)[:30] == seen and "last whole" in done.stderr


def test_the_tick_that_crashed_can_be_tried(foliot):
    path = record(foliot, "a.replay", 9, edit(9, vars_bonus=100))
    seal(path, records(path)[:-2])
    assert "tick 9 began" in foliot("replay", path).stderr
    assert json.loads(foliot("inputs", path).stdout)["tick"] == 9
    assert runner_x(foliot.json("replay", path, "--unfinished")) == 109


@pytest.mark.parametrize("line, cause, last", [
    ({"tick": 20, "entity": 1, "send": "flood"}, "entities", 19),
    (edit(20, position=[0, 1]), "on_track", 20),
])
def test_a_finding_happens_again_in_its_recording(foliot, line, cause, last):
    record(foliot, "a.replay", 50, line, status=1)
    done = foliot("replay", "a.replay", "--json", status=1)
    assert cause in done.stderr and json.loads(done.stdout)["tick"] == last
    assert "failure" in foliot("show", "a.replay").stdout


def test_a_replay_can_be_filtered_stopped_and_cut(foliot):
    path = record(foliot, "a.replay", 1100, *PLAY)
    values = records(path)
    seal(path, values[:2] + [{"bookmark": "the gun", "tick": 0}] + values[2:])
    assert foliot.json("replay", path, "--to", "the gun")["tick"] == 0
    assert foliot.json("replay", path, "--until", "first(runner).position.x > 41.5")["tick"] == 42
    assert "no tick" in foliot("replay", path, "--until", "count(cone) > 1", status=1).stderr
    assert "--until:1:" in foliot("replay", path, "--until", "count(coen) > 1", status=2).stderr
    states = foliot.trace("replay", path, "--entity", 2, "--to", 1)
    assert [[entity["id"] for entity in state["entities"]] for state in states] == [[], [2]]
    taken = foliot.json("replay", path, "--transitions")
    assert (taken["tick"], taken["from"], taken["to"]) == (1001, "running", "resting")
    assert foliot("replay", path, "--transitions", "--entity", 2).stdout == ""

    foliot("replay", path, "--from", 120, "--to", 140, "--record", "cut.replay")
    assert foliot.trace("replay", "cut.replay") == foliot.trace("replay", path, "--from", 120,
                                                                "--to", 140)


def test_an_entity_is_chosen_by_kind_or_script_once_it_is_there(foliot):
    record(foliot, "a.replay", 1100, *PLAY)
    states = foliot.trace("replay", "a.replay", "--entity", "cone", "--to", 6)
    assert [(state["tick"], state["entities"][0]["id"]) for state in states] == [(5, 3), (6, 3)]
    assert foliot.json("replay", "a.replay", "--entity", "runner", "--transitions")["tick"] == 1001
    assert foliot("replay", "a.replay", "--entity", "cone", "--transitions").stdout == ""
    shown = foliot.json("show", "a.replay", "--at", 9, "--entity", "first(fan)")
    assert [entity["id"] for entity in shown["entities"]] == [2]
    assert "no entity" in foliot("replay", "a.replay", "--entity", 9, status=2).stderr
    for command, last in ("replay", "--to"), ("show", "--at"), ("why", "--at"):
        for who, cause in [("cone", "is no entity"), ("coen", "did you mean"), (0, "ids run from"),
                           ("count(cone)", "is a number")]:
            assert cause in foliot(command, "a.replay", "--entity", who, last, 4, status=2).stderr


def test_no_report_or_finding_replaces_a_recording_unasked(foliot):
    kept = record(foliot, "out/wins.replay", 5).read_bytes()
    scenario = foliot.write("wins.test.yaml", "{game: race.yaml, expect: [at 1: now == 1]}")
    for path in "out/wins.replay", scenario:
        foliot("test", "--junit", path, status=2)
    foliot.write("lost.yaml", RACE.replace("on_track:", "wins: now < 3, on_track:"))
    writers = [(["test"], 0), (["explore", "lost.yaml", "--ticks", 50], 1)]
    for words, status in writers * 2:
        foliot(*words, "--record-dir", "out", status=status)
    assert sorted(path.stem for path in foliot.folder.glob("out/*")) == ["wins", "wins-2", "wins-3"]
    assert (foliot.folder / "out/wins.replay").read_bytes() == kept
    for (words, status), tick in zip(writers, (1, 3)):
        foliot(*words, "--record-dir", "out", "--force", status=status)
        assert foliot.json("show", "out/wins.replay")["tick"] == tick


@pytest.mark.parametrize("tick", [1, 99, 100, 101, 250])
def test_diff_names_the_first_tick_entity_field_and_values(foliot, tick):
    record(foliot, "a.replay", 250)
    record(foliot, "b.replay", 250, edit(tick, health=2))
    assert foliot.json("diff", "a.replay", "b.replay", status=1) == {
        "tick": tick, "changes": [{"path": "entities.1.health", "a": 3, "b": 2}]}


def test_diff_sees_tick_zero_and_a_shorter_recording(foliot):
    record(foliot, "a.replay", 30)
    record(foliot, "b.replay", 30, game=RACE.replace("health: 3", "health: 4"))
    record(foliot, "short.replay", 20)
    assert foliot.json("diff", "a.replay", "b.replay", status=1) == {
        "tick": 0, "changes": [{"path": "entities.1.health", "a": 3, "b": 4}]}
    assert foliot.json("diff", "a.replay", "short.replay", status=1) == {
        "tick": 21, "changes": [{"path": "tick", "a": 21, "b": None}]}
    assert foliot.json("diff", "a.replay", "a.replay") == {"tick": 30, "changes": []}


def test_diff_can_pass_over_paths_and_small_differences(foliot):
    record(foliot, "a.replay", 30)
    record(foliot, "b.replay", 30, edit(3, health=1), edit(5, vars_bonus=0.25))
    found = foliot.json("diff", "a.replay", "b.replay", "--ignore", "entities.*.health",
                        "--tolerance", 1, status=1)
    assert found == {"tick": 9, "changes": [
        {"path": "entities.1.position", "a": [9, 0], "b": [10.25, 0]}]}
    foliot("diff", "a.replay", "b.replay", "--ignore", "entities.1")
    text = foliot("diff", "a.replay", "b.replay", status=1).stdout
    assert "entity 1 (runner)" in text and "3 -> 1" in text


def test_what_only_one_save_has_is_one_change(foliot):
    record(foliot, "a.replay", 5)
    foliot.write("b.yaml", RACE.replace("bonus: 0", "bonus: 0, wind: 4") + "zones: {pit: {}}\n")
    foliot("run", "b.yaml", "--ticks", 3, "--inputs", "-", "--save", "b.save",
           input=log({"tick": 1, "spawn": "cone"}))
    found = foliot.json("diff", "a.replay", "b.save", status=1)
    changes = {change["path"]: (change["a"], change["b"]) for change in found["changes"]}
    assert found["tick"] == 3
    assert changes.keys() == {"entities.1.vars.wind", "entities.2", "zones.pit", "last_id"}
    assert changes["entities.1.vars.wind"] == (None, 4)
    assert changes["entities.2"] == (None, foliot.json("show", "b.save")["entities"][1])


@pytest.fixture
def suite(foliot):
    """With longer strides the short race now ends in a win, and the other two end as they did."""
    for name, ticks in ("long", 1100), ("short", 600), ("tiny", 10):
        record(foliot, f"suite/{name}.replay", ticks)
    foliot.write("suite/notes.txt", "not a recording")
    foliot.write("faster.yaml", FASTER)


def verdicts(foliot, *flags, status):
    lines = foliot("replay", "suite", "--json", *flags, status=status).stdout.splitlines()
    return [json.loads(line) for line in lines]


def test_many_recordings_are_judged_by_hashes_outcome_or_invariants(foliot, suite):
    assert "3 passed" in foliot("replay", "suite").stdout
    found = verdicts(foliot, "--game", "faster.yaml", status=1)
    assert [(row["verdict"], row["first_change"]) for row in found] == [("failed", 1)] * 3
    found = verdicts(foliot, "--game", "faster.yaml", "--judge", "outcome", status=1)
    assert [row["verdict"] for row in found] == ["passed", "failed", "passed"]
    assert (found[1]["outcome"], found[1]["recorded_outcome"]) == ("won", None)
    verdicts(foliot, "--game", "faster.yaml", "--judge", "invariants", status=0)
    verdicts(foliot, "--game", "race.yaml", status=0)

    foliot.write("strict.yaml", RACE.replace(".y == 0", ".x < 700"))
    found = verdicts(foliot, "--game", "strict.yaml", "--judge", "invariants", status=1)
    assert [row["invariants_hold"] for row in found] == [False, True, True]
    said = foliot("replay", "suite/tiny.replay", "--game", "faster.yaml", status=1).stdout
    assert "first change at tick 1: entities.1.position is [2,0], not [1,0]" in said


def test_an_edit_can_be_tried_from_any_tick(foliot, suite):
    state = foliot.json("replay", "suite/short.replay", "--game", "faster.yaml", "--from", 590,
                        "--judge", "outcome")
    assert runner_x(state) == 590 + 2 * 10


def test_accepted_changes_are_recorded_anew(foliot, suite):
    refused = (foliot.folder / "suite/short.replay").read_bytes()
    found = verdicts(foliot, "--game", "faster.yaml", "--rewrite", status=1)
    assert [row["rewritten"] for row in found] == [True, False, True]
    assert (foliot.folder / "suite/short.replay").read_bytes() == refused
    assert runner_x(foliot.json("replay", "suite/tiny.replay")) == 20
    foliot("replay", "suite/long.replay", "--game", "faster.yaml")


def test_shards_cover_each_recording_once_and_junit_tells_of_each(foliot, suite):
    shards = [row["file"] for shard in ("1/2", "2/2")
              for row in verdicts(foliot, "--shard", shard, status=0)]
    assert sorted(shards) == [f"suite/{name}.replay" for name in ("long", "short", "tiny")]
    foliot("replay", "suite", "--shard", "0/2", status=2)
    foliot.write("suite/a <&> b.replay", "junk")
    foliot("replay", "suite", "--game", "faster.yaml", "--judge", "outcome", "--junit", "r.xml",
           status=2)
    cases = ElementTree.parse(foliot.folder / "r.xml").iter("testcase")
    assert [[part.tag for part in case] for case in cases] == [["error"], [], ["failure"], []]


def test_an_extracted_game_plays_the_recording(foliot):
    foliot.write("common/kinds.yaml", "kinds: {flag: {}}\n")
    foliot.write("games/race.yaml", RACE + "include: [../common/kinds.yaml]\n")
    foliot("run", "games/race.yaml", "--ticks", 5, "--record", "a.replay")
    paths = foliot("extract", "a.replay", "out").stdout.split()
    assert len(paths) == 2 and all(path.startswith("out/") and ".." not in path for path in paths)
    foliot("replay", "a.replay", "--game", paths[0])
    foliot.write(paths[0], "my edits")
    foliot("extract", "a.replay", "out", status=2)
    assert (foliot.folder / paths[0]).read_text() == "my edits"


def test_extraction_stays_in_its_folder(foliot):
    path = record(foliot, "a.replay", 1)
    values = records(path)
    for name in "x/../../escaped.yaml", str(foliot.folder / "escaped.yaml"), "../escaped.yaml":
        values[1]["game"][0]["name"] = name
        seal(path, values)
        foliot("extract", path, "out", status=None)
        assert not (foliot.folder / "escaped.yaml").exists()


def test_a_diverging_replay_names_the_fields_at_the_next_keyframe(foliot):
    path = record(foliot, "a.replay", 250, edit(40, vars_bonus=2), edit(230, health=2))
    values = records(path)
    early, late = (inputs for inputs in values if isinstance(inputs, list))
    early[0]["edit"] = {"vars.bonus": 3}
    seal(path, values)
    said = foliot("replay", path, status=1).stderr
    assert "diverges at tick 40" in said and "next keyframe, tick 100" in said
    assert f"entities.1.position is [{100 + 61 * 3},0], not [{100 + 61 * 2},0]" in said
    assert "entities.1.vars.bonus is 3, not 2" in said
    assert foliot.json("replay", path, status=1)["tick"] == 40

    late[0]["edit"] = {"health": 1}
    seal(path, values)
    said = foliot("replay", path, "--from", 200, status=1).stderr
    assert "diverges at tick 230" in said and "no state between this tick and its end" in said


REFEREE = """\
tick_rate: 10
machines:
  referee:
    initial: playing
    states:
      playing: {transitions: [{after: %s, do: %s(), to: decided}]}
      decided: {transitions: [{after: 1s, do: play_on(), to: playing}]}
kinds: {referee: {machines: [referee]}}
entities: [{kind: referee}]
"""


@pytest.mark.parametrize("wait, verb, complaint", [
    ("9t", "win", None),
    ("600s", "win", "stays none, but in the recording it becomes won at tick 11"),
    ("1s", "lose", "becomes lost at tick 11, but in the recording it becomes won"),
    ("25t", "win", "stays none, but in the recording it becomes won at tick 31"),
])
def test_outcomes_are_judged_as_a_sequence_and_no_win_is_rewritten_away(foliot, wait, verb,
                                                                        complaint):
    path = record(foliot, "suite/won.replay", 45, game=REFEREE % ("1s", "win"))
    before = path.read_bytes()
    foliot.write("new.yaml", REFEREE % (wait, verb))
    row, = verdicts(foliot, "--game", "new.yaml", "--judge", "outcome", status=int(bool(complaint)))
    assert row["recorded_outcomes"] == [{"tick": tick, "outcome": outcome} for tick, outcome in
                                        [(11, "won"), (21, None), (31, "won"), (41, None)]]
    assert row["outcome"] is row["recorded_outcome"] is None
    assert (complaint or "") in (row["message"] or "")
    done = foliot("replay", path, "--game", "new.yaml", "--judge", "invariants", "--rewrite")
    assert (path.read_bytes() == before) == ("would lose a win" in done.stderr) == bool(complaint)


def test_an_input_of_a_log_that_does_nothing_says_so(foliot):
    foliot.write("race.yaml", RACE)
    lines = [{"tick": 2, "entity": 999, "edit": {"health": 1}}, edit(3, health=3),
             edit(4, health=50), {"tick": 5, "spawn": "cone"},
             {"tick": 5, "entity": 2, "edit": {"position": [4, 4]}},
             {"tick": 5, "entity": 3, "send": "flood"}, edit(6, health=1), edit(6, health=3)]
    done = foliot("run", "race.yaml", "--ticks", 9, "--inputs", "-", input=log(*lines))
    assert [line.split("does nothing: ")[1] for line in done.stderr.splitlines()] == [
        "there is no entity 999", "the field has that value already", "health goes from 0 to 3",
        "there is no entity 3"]
    done = foliot("run", "race.yaml", "--ticks", 9, "--inputs", "-", input=log(*lines[:1] * 25))
    assert done.stderr.endswith("15 more inputs do nothing\n")


def test_an_edit_that_leaves_a_list_as_it_was_says_so(foliot):
    foliot.write("bag.yaml", """\
format: 2
machines: {carry: {vars: {bag: {list: number, max: 4}}, states: {idle: {}}}}
kinds: {mule: {machines: [carry]}}
entities: [{kind: mule}]
""")
    lines = [{"tick": tick, "entity": 1, "edit": {"vars.bag": bag}}
             for tick, bag in [(1, [5, 6]), (2, [5, 6]), (3, [5])]]
    done = foliot("run", "bag.yaml", "--ticks", 3, "--inputs", "-", input=log(*lines))
    [warning] = done.stderr.splitlines()
    assert '"tick":2' in warning and warning.endswith("the field has that value already")


HERD = """\
machines:
  follow:
    vars: {leader: none, pace: %s}
    states: {going: {tick: "leader = self; send(self, moo); position.x += pace",
                     transitions: [{signal: moo, do: pace += 0}]}}
kinds: {cow: {machines: [follow]}, dog: {}}
"""


def herd(foliot, name, *extra, pace=1):
    cows = [{"tick": 5, "spawn": "cow", "at": [0, y]} for y in range(40)]
    foliot.write("herd.yaml", HERD % pace)
    foliot("run", "herd.yaml", "--ticks", 6, "--inputs", "-", "--save", name,
           input=log(*extra, *cows))


def test_diff_matches_entities_by_key_and_follows_references_to_them(foliot):
    herd(foliot, "a.save")
    herd(foliot, "b.save", {"tick": 4, "spawn": "dog"})
    assert foliot("diff", "a.save", "b.save", status=1).stdout.split("\n\n")[1:] == [
        "entity 1 (dog)\n  only in b.save", "world\n  last_id                  40 -> 41",
        "40 matched by key have other ids in b.save: 1 is 2 there, and so on\n"]
    by_key = foliot.json("diff", "a.save", "b.save", "--match", "key", status=1)["changes"]
    assert [(change["path"], change["b"]) for change in by_key if change["path"].endswith(".id")
            ] == [(f"entities.{id}.id", id + 1) for id in range(1, 41)] and len(by_key) == 42
    by_id = foliot.json("diff", "a.save", "b.save", status=1)["changes"]
    assert by_id[0] == {"path": "entities.1.kind", "a": "cow", "b": "dog"}


def test_a_long_diff_is_summed_up_unless_it_is_asked_for_in_full(foliot):
    herd(foliot, "a.save")
    herd(foliot, "b.save", pace=2)
    assert foliot("diff", "a.save", "b.save", status=1).stdout.splitlines()[1:] == [
        "80 differences, counted by kind and field; `diff --full` lists them", "", "cow",
        "  position                 40, such as entities.1: [2,0] -> [4,0]",
        "  vars.pace                40, such as entities.1: 1 -> 2"]
    assert foliot("diff", "a.save", "b.save", "--full", status=1).stdout.count("1 -> 2") == 40
