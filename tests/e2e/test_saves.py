"""`run`, saves, input logs and migration."""

import os
import resource

import pytest
from saved import RACE, edit, log, record, records, seal

BRAWL = log({"tick": 1, "player": 1, "join": "ann"},
            {"tick": 2, "player": 1, "set": {"move": [1, 0]}},
            {"tick": 80, "player": 1, "set": {"move": [0, 0]}},
            *({"tick": tick, "player": 1, "signal": "punch"} for tick in range(70, 200, 9)))


@pytest.fixture
def save(foliot):
    foliot.write("race.yaml", RACE)
    foliot("run", "race.yaml", "--ticks", 7, "--seed", 5, "--save", "a.save")
    return foliot.folder / "a.save"


def test_the_state_has_the_documented_keys(foliot):
    foliot.write("g.yaml", RACE + "zones: {pit: {}}\n")
    lines = log({"tick": 1, "spawn": "cone", "at": [1.5, -2]})
    state = foliot.json("run", "g.yaml", "--ticks", "1s", "--seed", 9, "--inputs", "-", input=lines)
    runner, cone = state["entities"]
    assert (state["tick"], state["seed"], state["shared"]) == (10, 9, {"laps": 0})
    assert state["zones"]["pit"]["cleared"] == 0 and state["zones"]["pit"]["waves"] == []
    assert runner.items() >= {"id": 1, "kind": "runner", "position": [10, 0], "health": 3,
                              "states": {"race": "running"}, "vars": {"bonus": 0}}.items()
    assert cone.items() >= {"position": [1.5, -2], "velocity": [0, 0], "health": None,
                            "states": {}, "vars": {}}.items()


def test_a_fight_saved_and_loaded_in_a_new_process_on_every_tick_matches(foliot):
    foliot.write("brawl.jsonl", BRAWL)
    play = ("--inputs", "brawl.jsonl", "--save", "hop.save")
    straight = foliot.trace("run", "duel", "--ticks", 140, "--inputs", "brawl.jsonl")
    assert any("signals" in entity for state in straight[80:] for entity in state["entities"])
    foliot("run", "duel", "--ticks", 80, *play)
    for state in straight[81:]:
        assert foliot.json("run", "--load", "hop.save", "--ticks", 1, *play) == state
    assert foliot.json("show", "hop.save") == straight[-1]


def test_synctest_passes_a_game_and_reports_its_findings(foliot):
    assert "300 ticks" in foliot("synctest", "duel", "--ticks", 300).stdout
    foliot.write("race.yaml", RACE)
    lines = log(edit(4, position=[0, 1]))
    assert "on_track" in foliot("synctest", "race.yaml", "--inputs", "-", input=lines,
                                status=1).stderr


def test_a_save_is_plain_msgpack_as_documented(foliot, save):
    header, frame, end = records(save)
    assert header == {"foliot": "save", "version": 1, "rules": 1} and end == {"end": True}
    assert frame["game"] == [{"name": "race.yaml", "text": RACE}]
    position = frame["state"]["kinds"]["runner"]["fields"]["position"]
    assert position == {"type": "vec", "width": 2, "bytes": 3, "cells": bytes([0, 0, 7, 0, 0, 0])}
    before = save.read_bytes()
    seal(save, [header, frame, end])
    assert save.read_bytes() == before


@pytest.mark.parametrize("key", ["version", "rules"])
def test_a_newer_file_is_refused_by_name(foliot, save, key):
    for path, command in (save, "show"), (record(foliot, "a.replay", 3), "replay"):
        path.write_bytes(path.read_bytes().replace(key.encode() + b"\x01", key.encode() + b"\x09"))
        assert f"`{key}` 9" in foliot(command, path, status=2).stderr


def runner_fields(frame):
    return frame["state"]["kinds"]["runner"]["fields"]


# A zstd frame that repeats the byte 1 for 4 GiB.
SWELLING = b"\x28\xb5\x2f\xfd\x00\x38" + b"\x02\x00\x10\x01" * 32767 + b"\x03\x00\x10\x01"

IMPOSSIBLE = {
    "another hash": lambda f: f["keyframe"].update(hash=1),
    "another tick": lambda f: f["keyframe"].update(tick=8),
    "another seed": lambda f: f["keyframe"].update(seed=6),
    "billions of rows": lambda f: f["state"]["kinds"]["runner"].update(rows=2**31 - 1, fields={
        "id": {"type": "integer"}}),
    "too few cells": lambda f: runner_fields(f)["position"].update(cells=b"x"),
    "bad zstd": lambda f: runner_fields(f).update(id={"type": "integer", "bytes": 1, "zstd": b"x"}),
    "zstd that swells": lambda f: runner_fields(f).update(
        id={"type": "integer", "bytes": 1, "zstd": SWELLING}),
    "a wide field": lambda f: runner_fields(f)["position"].update(width=9),
    "no names": lambda f: runner_fields(f)["states.race"].update(names=[]),
    "an unknown state": lambda f: runner_fields(f)["states.race"].update(names=["flying"]),
    "no ids": lambda f: runner_fields(f).pop("id"),
    "no world": lambda f: f["state"].pop("world"),
    "an empty world": lambda f: f["state"]["world"].update(rows=0),
    "no game": lambda f: f.update(game=[]),
    "a game that reads a file": lambda f: f["game"][0].update(text="include: [race.yaml]\n",
                                                              name="other.yaml"),
    "a game that reads a level": lambda f: f["game"][0].update(
        text=RACE + "levels: {file: a.ldtk}\n"),
}


@pytest.mark.parametrize("change", IMPOSSIBLE)
def test_right_checksums_do_not_excuse_impossible_contents(foliot, save, change):
    header, frame, end = records(save)
    foliot.write("a.ldtk", '{"defs": {"layers": [], "entities": []}, "levels": []}')
    IMPOSSIBLE[change](frame)
    seal(save, [header, frame, end])
    assert "a.save" in foliot("show", "a.save", status=2).stderr


def test_a_save_holds_one_keyframe_and_no_play(foliot, save):
    header, frame, end = records(save)
    for extra in 5, [], {"bookmark": "x", "tick": 7}:
        seal(save, [header, frame, extra, end])
        assert "impossible record" in foliot("show", save, status=2).stderr


def test_a_tick_of_any_number_of_inputs_can_be_replayed(foliot):
    for count in 15, 16, 65536:  # Where a list's head grows.
        lines = [{"tick": 1, "edit": {"shared.laps": lap + 1}} for lap in range(count)]
        path = record(foliot, f"{count}.replay", 1, *lines)
        assert foliot.json("replay", path)["shared"]["laps"] == count


def test_no_output_destroys_a_recording_or_an_input(foliot, save):
    record(foliot, "a.replay", 3)
    foliot.write("in.jsonl", "\n")
    before = {path: path.read_bytes() for path in foliot.folder.iterdir()}
    run = ("run", "race.yaml", "--ticks", 1, "--inputs", "in.jsonl")
    for flags in (["--record", "a.replay"], ["--save", "a.replay"], ["--record", "a.save"],
                  ["--save", "./race.yaml", "--force"], ["--record", "in.jsonl", "--force"],
                  ["--save", "x", "--record", "x"], ["--save", "nowhere/x"]):
        foliot(*run, *flags, status=2)
    for flag in "--save", "--record", "--junit":
        foliot("replay", "a.replay", flag, "a.replay", "--force", status=2)
    foliot("replay", "a.replay", "--junit", "race.yaml", status=2)
    assert {path: path.read_bytes() for path in foliot.folder.iterdir()} == before
    foliot("replay", "a.replay", "--record", "b.replay", "--save", "./b.replay", status=2)
    assert foliot.json("replay", "b.replay")["tick"] == 3
    foliot(*run, "--record", "a.replay", "--force")
    assert foliot.json("replay", "a.replay")["tick"] == 1


def test_a_full_disk_fails_the_run_and_keeps_what_was_whole(foliot, save):
    def cap(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    before = save.read_bytes()
    foliot("run", "--load", save, "--ticks", 1, "--save", save, preexec_fn=cap(500), status=2)
    assert save.read_bytes() == before and sorted(os.listdir(foliot.folder)) == ["a.save",
                                                                                 "race.yaml"]
    foliot("run", "race.yaml", "--ticks", 900, "--record", "a.replay", status=2,
           preexec_fn=cap(len(before) + 500))
    assert "cut short" in foliot("replay", "a.replay").stderr


def test_a_finding_keeps_the_last_whole_tick(foliot):
    foliot.write("race.yaml", RACE)
    run = ("run", "race.yaml", "--ticks", 50, "--inputs", "-")
    flood = log({"tick": 20, "entity": 1, "send": "flood"})
    assert foliot.json(*run, "--save", "a.save", input=flood, status=1)["tick"] == 19
    assert foliot.json("show", "a.save")["entities"][0]["position"] == [19, 0]
    assert foliot.trace(*run, input=log(edit(9, position=[0, 1])), status=1)[-1]["tick"] == 9


def test_a_seed_cannot_be_given_to_a_save(foliot, save):
    foliot("run", "--load", save, "--seed", 1, "--ticks", 1, status=2)


def test_a_save_migrates_by_name(foliot, save):
    edited = (RACE.replace("runner", "athlete").replace("bonus: 0", "bonus: 0, wind: 4")
              .replace("stride: 1", "stride: 2") + "renames: {kinds: {runner: athlete}}\n")
    foliot.write("edited.yaml", edited)
    state = foliot.json("run", "edited.yaml", "--load", save, "--ticks", 3)
    athlete = state["entities"][0]
    assert (state["seed"], athlete["kind"], athlete["position"]) == (5, "athlete", [13, 0])
    assert athlete["vars"] == {"bonus": 0, "wind": 4}


def test_a_running_timer_stays_with_its_transition_and_a_new_one_starts_afresh(foliot):
    game = """
        machines:
          foe:
            params: {windup: 15t}
            initial: wait
            states: {attack: {}, flee: {}, wait: {transitions: [%s{after: 2 * windup, to: attack}]}}
        kinds: {foe: {machines: [foe]}}
        entities: [{kind: foe}]
    """
    foliot("run", foliot.write("old.yaml", game % ""), "--ticks", 10, "--save", "old.save")
    for added, tick, state in ("9", 31, "attack"), ("1", 16, "flee"):
        edited = foliot.write("new.yaml", game % f"{{after: {added} * windup, to: flee}}, ")
        states = foliot.trace("run", edited, "--load", "old.save", "--ticks", 30)
        assert next((each["tick"], each["entities"][0]["states"]["foe"]) for each in states
                    if each["entities"][0]["states"]["foe"] != "wait") == (tick, state)


@pytest.mark.parametrize("old, new, lost", [
    ("runner", "athlete", "runner"),
    ("running", "jogging", "running"),
    (" + bonus", "", "bonus"),
])
def test_a_migration_that_would_lose_state_is_refused(foliot, save, old, new, lost):
    edited = RACE.replace(old, new)
    foliot.write("edited.yaml", edited if new else edited.replace("bonus: 0", "bonus: false"))
    before = save.read_bytes()
    done = foliot("run", "edited.yaml", "--load", save, "--ticks", 1, "--save", save, status=2)
    assert lost in done.stderr and save.read_bytes() == before


PLAIN = ('{"tick": 1, "player": 1, "join": "zoë 😀"}\n'
         '{"tick": 10, "player": 1, "set": {"move": [0.5, 1000], "boost": 5}}\n')

FORMS = {
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "a byte-order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "big-endian UTF-16": PLAIN.encode("utf-16-be"),
    "blank lines": ("\n \t\n" + PLAIN.replace("\n", "\n\n")).encode(),
    "no last newline": PLAIN.rstrip().encode(),
    "tabs": PLAIN.replace(", ", ",\t").encode(),
    "escapes": PLAIN.replace("ë 😀", r"\u00eb \ud83d\ude00").encode(),
    "other spellings": PLAIN.replace("0.5, 1000", ".5, 1e3").replace(": 5", ": +5").encode(),
    "a tick with an exponent": PLAIN.replace(": 10", ": 1e1").encode(),
    "lines out of order": "".join(reversed(PLAIN.splitlines(True))).encode(),
    "keys out of order": PLAIN.replace('"tick": 1, "player": 1', '"player": 1, "tick": 1').encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_log_means_the_same_however_it_was_saved(foliot, form):
    foliot.write("race.yaml", RACE)
    (foliot.folder / "my lög.jsonl").write_bytes(FORMS[form])
    state = foliot.json("run", "race.yaml", "--ticks", 11, "--inputs", "my lög.jsonl")
    assert state["players"][0]["name"] == "zoë 😀"
    assert state["entities"][1]["position"] == [5, 10050]


def test_a_long_decimal_is_rounded_once(foliot):
    foliot.write("race.yaml", RACE)
    line = '{"tick": 1, "entity": 1, "edit": {"vars.bonus": 0.00000762939453124999999999}}'
    state = foliot.json("run", "race.yaml", "--ticks", 1, "--inputs", "-", input=line)
    assert state["entities"][0]["vars"]["bonus"] == 0  # It is just under half of 1/65536.


@pytest.mark.parametrize("line, cause", [
    ('{"tick": 0, "player": 1, "leave": true}', '"tick"'),
    ('{"tick": 1.5, "player": 1, "leave": true}', '"tick"'),
    ('{"tick": 1, "player": -1, "leave": true}', '"player"'),
    ('{"tick": 1, "player": 1}', "needs one of"),
    ('{"tick": 1, "player": 1, "singal": "wave"}', 'did you mean "signal"'),
    ('{"tick": 1, "player": 1, "set": {"Move": [1, 0]}}', 'did you mean "move"'),
    ('{"tick": 1, "player": 1, "set": {"move": [1, 0, 0]}}', "2 numbers"),
    ('{"tick": 1, "player": 1, "set": {"duck": 1}}', "duck"),
    ('{"tick": 1, "player": 1, "set": {"boost": 1,5}}', "comma"),
    ('{"tick": 1, "player": 1, "set": {"boost": 1e30}}', "2147483647"),
    ('{"tick": 1, "player": 1, "signal": "hurt"}', "hurt"),
    ('{"tick": 1, "player": 1, "leave": true, "value": 3}', '"value"'),
    ('[{"tick": 1, "player": 1, "leave": true},', "no list"),
    ('{"tick": 1, "entity": 1, "edit": {"bonus": 1}}', 'did you mean "vars.bonus"'),
    ('{"tick": 1, "player": 1, "join": "a\0"}', "zero byte"),
    ('{"tick": 1, "tick": 2}', "duplicate"),
    ('{"tick": 1, "player": 1, "join": "an', "JSON"),
])
def test_a_bad_log_is_refused_with_its_line(foliot, line, cause):
    foliot.write("race.yaml", RACE)
    foliot.write("in.jsonl", PLAIN + "\n" + line)
    done = foliot("run", "race.yaml", "--ticks", 1, "--inputs", "in.jsonl", "--record", "a.replay",
                  status=2)
    assert done.stderr.startswith("in.jsonl:4:") and cause in done.stderr
    assert not (foliot.folder / "a.replay").exists()
