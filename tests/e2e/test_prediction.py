"""Each predicting library against the real server, over a link that holds its inputs up."""

import os
import subprocess

import pytest
from clients import CLIENTS, NODE, WITNESS
from conftest import PATIENCE
from relay import Relay
from serving import TOKEN
from witnesses import SANITIZERS, build_csharp

pytest_plugins = ["serving"]

WALK = """
format: 2
inputs: {move: {type: vec, max: 1}}
player: {kind: hero, predict: %s}
machines: {hero: {states: {alive: {tick: velocity = input.move * 30}}}}
kinds: {hero: {machines: [hero]}}
"""
LIBRARIES = ["c", "node packed", "node plain", "node json", *([] if SANITIZERS else ["csharp"])]


@pytest.fixture
def walk(binary, serve, tmp_path):
    """Gives each picture's x for the player, beside the newest frame's."""
    def run(library, predict, has_native_library=True):
        language, *encoding = library.split()
        command = {
            "c": lambda: [binary.parent / "foliot_predict_example"],
            "node": lambda: [*NODE, WITNESS / "predict.js"],
            "csharp": lambda: build_csharp(tmp_path / "predict.exe", WITNESS / "Predict.cs"),
        }[language]()
        relay = Relay(serve(game=WALK % predict).port, input_delay=0.2)
        folder = binary.parent if has_native_library else tmp_path
        done = subprocess.run([*command, "127.0.0.1", str(relay.port), *encoding], text=True,
                              env={**os.environ, "LD_LIBRARY_PATH": str(folder)},
                              capture_output=True, timeout=PATIENCE)
        relay.close()
        assert (done.returncode, done.stderr) == (0, "")
        return [tuple(map(float, line.split())) for line in done.stdout.splitlines()]
    return run


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_player_is_drawn_moving_before_the_server_has_moved_it(walk, library):
    pictures = walk(library, "true")
    assert any(drawn > 0 and known == 0 for drawn, known in pictures)
    drawn, known = pictures[-1]
    assert known < drawn <= known + 30 + 1  # It runs at most a second ahead.


@pytest.mark.parametrize("library", ["c", "node packed"])
def test_a_game_that_does_not_allow_it_is_drawn_behind_the_server(walk, library):
    assert all(drawn <= known for drawn, known in walk(library, "false"))


@pytest.mark.skipif(bool(SANITIZERS), reason="Mono cannot load a sanitized library")
def test_csharp_plays_on_without_the_native_library(walk):
    assert all(drawn <= known for drawn, known in walk("csharp", "true", has_native_library=False))


def test_only_a_player_who_asks_is_sent_anything(serve):
    server = serve(game=WALK % "true")
    for hello, expected in (
        ({"role": "player", "predict": True}, True),
        ({"role": "player"}, False),
        ({"role": "spectator", "predict": True}, False),
    ):
        client = server.join(**hello)
        assert ("predict" in client.welcome) == expected
        assert ("predict" in client.expect("frame")) == expected


PAUSING = """
import { connect } from "%s";
const client = await connect(`tcp://127.0.0.1:%d`, { predict: true, token: "%s" });
await client.until((world) => world.you && client.predictor);
// Half a second ahead, so the press is still waiting when the room pauses.
client.sample(performance.now() + 500);
client.set({ move: [1, 0] });
await Promise.all([client.request("pause"), new Promise((heard) => client.on("room", heard))]);
client.set({ move: [0, 0] });
await client.request("step", { ticks: 90 });
const { entities } = await client.request("state");
console.log(JSON.stringify(entities[0].velocity));
client.close();
"""


def test_a_key_that_is_let_go_in_a_pause_does_not_stick(serve, foliot):
    text = PAUSING % (CLIENTS / "javascript" / "foliot.js", serve(game=WALK % "true").port, TOKEN)
    said = subprocess.check_output([*NODE, foliot.write("pause.mjs", text)], timeout=PATIENCE)
    assert said == b"[0,0]\n"
