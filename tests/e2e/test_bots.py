"""`foliot bots` against the real server, and the load script at a small size."""

import json
import signal
import socket
import subprocess
import sys

import pytest
from serving import PATIENCE, eventually

pytest_plugins = ["serving"]


def bots(server, *flags, time="500ms", **options):
    return server.foliot.json("bots", "--port", server.port, "--for", time, "--input-rate", 50,
                              "--timeout", f"{PATIENCE}s", *flags, **options)


def start_bots(server, *flags):
    process = server.foliot.start("bots", "--port", server.port, "--players", 2, "--json", *flags)
    eventually(lambda: server.metric("inputs_total") > 0)
    return process


def errors(report):
    return {error["code"]: error["count"] for error in report["errors"]}


@pytest.mark.parametrize("encoding", ["packed", "plain", "json"])
def test_bots_fill_rooms_and_every_input_is_answered(serve, encoding):
    server = serve("--create-rooms", "--grace", "1h")
    report = bots(server, "--rooms", 3, "--players", 2, "--encoding", encoding)
    assert (report["bots"], report["joined"], report["errors"]) == (6, 6, [])
    assert report["inputs"] == report["answered"] == server.metric("inputs_total") > 0
    assert server.metric("inputs_refused_total") == 0
    assert report["frames"] <= server.metric("frames_sent_total")
    assert report["bytes"] <= server.metric("sent_bytes_total")
    latencies = list(report["latency_ms"].values())
    assert latencies == sorted(latencies) and latencies[0] > 0
    rooms = server.operator().ask("rooms")["rooms"]
    assert [room["room"] for room in rooms] == ["bots-1", "bots-2", "bots-3", "main"]


def test_bots_press_every_input_that_a_game_has(serve, foliot):
    server = serve("--record", "bots.replay")
    process = start_bots(server, "--for", "1h", "--input-rate", 100)
    eventually(lambda: server.metric("inputs_total") > 100)
    process.send_signal(signal.SIGINT)
    assert json.loads(process.stdout.read())["answered"] > 100 and process.wait() == 0
    server.stop()
    log = foliot("inputs", "bots.replay").stdout
    assert all(word in log for word in ("move", "guard", "punch", "bot-1", "bot-2"))


def test_latency_includes_a_stall(serve):
    server = serve()
    process = start_bots(server, "--for", "1h", "--input-rate", 100)
    operator = server.operator()
    operator.ask("pause")
    held = server.metric("inputs_total")
    # A bot's inputs are at least 5 ms apart, and one of the two sends 100 of these.
    eventually(lambda: server.metric("inputs_total") >= held + 200)
    operator.ask("resume")
    process.send_signal(signal.SIGINT)
    assert json.loads(process.stdout.read())["latency_ms"]["max"] >= 300


def test_a_lower_rate_brings_fewer_frames(serve):
    server = serve()
    report = bots(server, "--players", 1, "--rate", 2, time="1s")
    assert server.metric("frames_sent_total") <= 2 + server.metric("ticks_total") * 2 / 100
    assert report["answered"] == report["inputs"]


def test_bots_bring_a_secret_or_mint_tickets(serve, foliot):
    foliot.write("secret", "open-sesame\n")
    foliot("ticket", "--new-key", "key")
    server = serve("--secret-file", "secret", "--ticket-key-file", "key.pub", "--create-rooms")
    assert bots(server, "--secret-file", "secret", time="0s")["joined"] == 4
    assert bots(server, "--key-file", "key", "--rooms", 2, time="0s")["joined"] == 8
    refused = bots(server, time="1h", status=1)
    assert (refused["joined"], refused["latency_ms"]) == (0, None)
    assert list(errors(refused).values()) == [4]


def test_those_turned_away_are_counted_and_the_rest_play(serve, foliot):
    server = serve("--max-players", 3)
    shown = foliot("bots", "--port", server.port, "--players", 5, "--for", "0s", status=1).stdout
    assert "3 of 5 joined" in shown and "errors   2\n  2 full: " in shown


def test_a_server_that_dies_ends_the_run(serve):
    server = serve()
    process = start_bots(server, "--for", "1h")
    server.stop(signal.SIGKILL, -signal.SIGKILL)
    assert errors(json.loads(process.stdout.read())) == {"disconnected": 2}
    assert process.wait() == 1


def test_a_silent_or_absent_server_ends_the_run(foliot):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        flags = "bots", "--port", listener.getsockname()[1], "--for", "1h", "--timeout", "200ms"
        assert "cannot connect" in foliot(*flags, status=2).stderr
        listener.listen()
        assert errors(foliot.json(*flags, status=1)) == {"timeout": 4}


def test_the_load_script_plays_resumes_and_replays_every_room(binary, root):
    done = subprocess.run(
        [sys.executable, root / "tests" / "load" / "rooms.py", "--foliot", binary, "--rooms", "3",
         "--seconds", "2", "--json"], capture_output=True, text=True, timeout=3 * PATIENCE)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    assert report["resumed"]["rooms"] == 4  # With `main`.
    assert report["recordings"]["files"] == report["recordings"]["replayed"] == 8
    assert (report["bots"]["joined"], report["bots"]["errors"]) == (12, [])
    assert done.returncode == (1 if report["ticks_skipped"] else 0)
