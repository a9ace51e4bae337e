"""Every command reads a recording on past damage, and says which ticks are lost."""

import json

import msgpack
import pytest
from conftest import ROOT
from saved import RACE, edit, record, records, seal

LOSS = "ticks 141 to 199 are lost"


def flip(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 1
    path.write_bytes(data)


def place_of_hash(path, tick):
    hashes = [value for value in records(path) if type(value) is int]
    return path.read_bytes().index(hashes[tick - 1].to_bytes(8, "big"))


@pytest.fixture
def damaged(foliot):
    whole = record(foliot, "whole.replay", 350, edit(150, vars_bonus=1), edit(260, health=2))
    path = foliot.folder / "bad.replay"
    path.write_bytes(whole.read_bytes())
    flip(path, place_of_hash(path, 141))
    return path


@pytest.mark.parametrize("words, shown", [
    ("replay bad.replay", "tick 350"),
    ("show bad.replay", LOSS),
    ("inputs bad.replay", '"tick":260'),
    ("diff bad.replay whole.replay", "no differences"),
    ("why bad.replay --entity 1 --field health", "last changed at tick 260"),
    ("run --load bad.replay --ticks 1", "tick 351"),
    ("synctest --load bad.replay --ticks 1", "no difference"),
    ("cut bad.replay end.test.yaml --from 300", ""),
    ("explore --load bad.replay --ticks 10", ""),
    ("edit bad.replay new.save --set shared.laps=1", "0 -> 1"),
    ("events bad.replay", ""),
    ("report bad.replay a.html", ""),
    ("export bad.replay a.html", ""),
    ("extract bad.replay out", "race.yaml"),
])
def test_each_command_goes_on_from_the_next_keyframe(foliot, damaged, words, shown):
    done = foliot(*words.split())
    assert LOSS in done.stderr and shown in done.stdout


def test_the_ticks_on_both_sides_are_the_recorded_ones(foliot, damaged):
    whole = foliot.trace("replay", "whole.replay")
    assert foliot.trace("replay", damaged) == whole[:141] + whole[200:]
    assert "gap after tick 140" in foliot("show", damaged, "--at", 141, status=2).stderr


def test_strict_makes_any_flaw_a_failure(foliot, damaged):
    foliot("replay", "whole.replay", "--strict")
    assert LOSS in foliot("replay", damaged, "--strict", status=1).stderr
    (foliot.folder / "cut.replay").write_bytes((foliot.folder / "whole.replay").read_bytes()[:-3])
    for flags, verdict in ([], "passed"), (["--strict"], "failed"):
        done = foliot("replay", ".", "--json", *flags, status=len(flags))
        assert [(row["verdict"], row["whole"]) for row in map(json.loads, done.stdout.splitlines())
                ] == [(verdict, False), (verdict, False), ("passed", True)]


def test_a_damaged_recording_is_not_rewritten(foliot, damaged):
    before = damaged.read_bytes()
    foliot.write("new.yaml", RACE.replace("stride: 1", "stride: 0.5"))
    assert "since it is damaged" in foliot("replay", damaged, "--game", "new.yaml",
                                           "--rewrite").stderr
    assert damaged.read_bytes() == before


def test_damage_to_the_game_is_mended_by_its_spare_copy(foliot):
    path = record(foliot, "a.replay", 250)
    flip(path, path.read_bytes().index(b"stride: 1") + 8)
    done = foliot("replay", path, "--json")
    assert "the ticks before 100 are lost" in done.stderr and "may be damaged" not in done.stderr
    assert json.loads(done.stdout)["entities"][0]["position"] == [250, 0]


def test_without_a_spare_the_game_is_taken_from_the_damaged_keyframe(foliot):
    path = record(foliot, "a.replay", 250)
    values = records(path)
    assert [value.pop("spare_game") for value in values
            if isinstance(value, dict) and "spare_game" in value] == [values[1]["game"]]
    seal(path, values)
    flip(path, path.read_bytes().index(b"\xa5state") + 12)
    done = foliot("replay", path)
    assert "a game that may be damaged too" in done.stderr and "tick 250" in done.stdout


def test_a_recording_of_version_1_is_recovered(foliot):
    pinned = ROOT / "tests" / "pinned" / "v1" / "story.replay"
    path = foliot.folder / "old.replay"
    path.write_bytes(pinned.read_bytes())
    header, first = records(path)[:2]
    flip(path, len(msgpack.packb(header)) + len(msgpack.packb(first)) + 30)
    done = foliot("show", path, "--json")
    assert "it goes on from the keyframe" in done.stderr
    assert done.stdout == foliot("show", pinned, "--json").stdout
