"""This build keeps the promises of every release. docs/compatibility.md says what to do if not."""

import json
import shutil
import sys

import msgpack
import pytest
from conftest import ROOT

PINNED = ROOT / "tests" / "pinned"
sys.path.append(str(PINNED))
import client  # noqa: E402
import facts  # noqa: E402

pytest_plugins = ["serving"]

# Facts that were wrong when they were pinned. Each has a comment that says why.
CORRECTED = {
    # A reload erased the history, so the first tick that could be reached was the reload's own.
    f"{name}.wire.step 14: reply.0.result.first = 6" for name in ("json", "packed", "plain")}


def each(pattern):
    paths = sorted(PINNED.glob(f"v*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(PINNED)))


def assert_kept(promised, found):
    promised, found = set(promised), set(found)
    lost = sorted(promised - found - CORRECTED)
    assert promised and not lost, "\n".join(
        ["No longer true:", *lost[:20], "New:", *sorted(found - promised)[:20]])


def serve_fair(serve, folder):
    return serve(*facts.SERVING, game=(folder / "fair.yaml").read_text())


@each("*.replay")
def test_a_recording_replays_whole_with_every_hash_matching(foliot, path):
    fails = path.stem == "story"  # It ends in a failed invariant.
    said = foliot("replay", path, status=int(fails)).stderr
    assert "modest" in said if fails else not said


@each("*.save")
def test_a_save_plays_on_to_the_end_of_its_recording(foliot, path):
    recording = path.with_suffix(".replay")
    end = foliot.json("show", recording)
    ticks = end["tick"] - foliot.json("show", path)["tick"]
    log = foliot("inputs", recording).stdout
    assert ticks > 0
    assert foliot.json("run", "--load", path, "--ticks", ticks, "--inputs", "-", input=log) == end


@each("*.save")
def test_a_game_plays_the_same_with_todays_standard_files(foliot, path):
    game = foliot("extract", path, "old").stdout.splitlines()[0]
    for folder in list(foliot.folder.glob("old/**/std")):
        shutil.rmtree(folder)
    foliot("replay", path.with_suffix(".replay"), "--game", game)


@each("*.hosted")
def test_a_recording_with_a_host_function_replays_with_its_plugin(foliot, path):
    assert "host function" in foliot("replay", path, status=2).stderr
    plugin = facts.build_plugin(foliot, path.with_name("plugin.c"))
    assert foliot("replay", path, "--plugin", plugin).stdout.startswith("ok")


@each("*.predict")
def test_an_old_client_is_sent_the_bytes_that_it_can_predict_from(serve, path):
    server = serve("--load", path.with_suffix(".save"), *facts.SERVING[:2], game=None)
    assert facts.prediction(server) == msgpack.unpackb(path.read_bytes())


@each("*.wire")
def test_an_old_client_is_told_all_that_it_was(serve, path):
    pinned = msgpack.unpackb(path.read_bytes())
    steps = pinned["steps"]
    heard = client.converse(serve_fair(serve, path.parent).port, steps)
    assert_kept(*(facts.values(client.understand(steps, messages), path.name)
                  for messages in (pinned["heard"], heard)))


@each("interface.txt")
def test_every_command_flag_key_and_metric_is_still_there(foliot, serve, path):
    assert_kept(path.read_text().splitlines(),
                facts.interface(foliot, serve_fair(serve, path.parent)))


@each("outputs.jsonl")
def test_json_output_only_gains_keys(foliot, serve, path):
    shutil.copytree(path.parent, foliot.folder, dirs_exist_ok=True)
    server = serve_fair(serve, path.parent)
    for line in map(json.loads, path.read_text().splitlines()):
        command = line["command"]
        result = facts.run(foliot, server, command)
        if "values" in line:
            assert_kept(facts.values(line["values"], command), facts.values(result, command))
        else:
            assert_kept((command + shape for shape in line["shapes"]),
                        facts.shapes(result["lines"], command))


@pytest.mark.parametrize("later, is_kept", [
    ({"a": [{"b": 1.0, "c": 2}], "message": "new words", "d": 3}, True),
    ({"a": [{"b": 2}], "message": ""}, False),
    ({"a": [{"b": True}], "message": ""}, False),
    ({"a": [{"c": 1}], "message": ""}, False),
    ({"a": [{"b": 1}, {"b": 1}], "message": ""}, False),
    ({"a": [{"b": 1}], "message": 5}, False),
])
def test_an_addition_keeps_a_promise_and_any_other_change_breaks_it(later, is_kept):
    promised = set(facts.values({"a": [{"b": 1}], "message": "words"}, ""))
    assert (promised <= set(facts.values(later, ""))) == is_kept
