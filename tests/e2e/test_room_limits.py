"""The time and the memory that one room, or one client, can take."""

import os

import pytest
from serving import GAME, Refused, crowd, eventually

pytest_plugins = ["serving"]

IS_SANITIZED = bool(os.environ.get("FOLIOT_SANITIZE"))

# From its third tick on, each tick would take hours, within every one of the game's own limits.
RUNAWAY = "functions:\n  f0(a): sin(a)\n" + "".join(
    f"  f{i}(a): f{i - 1}(f{i - 1}(a))\n" for i in range(1, 12)) + """
machines:
  grind:
    vars: {x: 1}
    states:
      on:
        tick: |
          if now >= 3 { for i in 0..90000000 { x = f11(x) } }
kinds: {mill: {machines: [grind]}}
entities: [{kind: mill}]
"""


def sources(text):
    return [{"name": "game.yaml", "text": text}]


def peak_bytes(server):
    with open(f"/proc/{server.process.pid}/status") as lines:
        return next(int(line.split()[1]) << 10 for line in lines if line.startswith("VmHWM"))


def test_a_tick_past_its_time_fails_the_room_at_the_tick_before(foliot, serve):
    server = serve("--max-tick-time", "200ms", "--hold", "--record", "play.replay", game=RUNAWAY)
    operator = server.operator()
    status = eventually(lambda: (status := operator.ask("status"))["failure"] and status)
    assert "after 200 ms" in status["failure"] and status["tick"] == 2
    assert [(mark["tick"], mark["type"]) for mark in operator.ask("marks")["marks"]] == [
        (2, "failure")]
    server.stop()
    assert foliot.json("replay", "play.replay")["hash"] == status["hash"]


def test_a_world_that_takes_too_long_to_make_is_refused(serve):
    operator = serve("--max-tick-time", "1ms", "--paused").operator()
    with pytest.raises(Refused, match="refused: .*after 1 ms"):
        operator.ask("create", room="a", sources=sources(crowd(900000)), paused=True)


def test_a_hung_room_tells_its_players_and_closing_it_ends_the_tick(serve):
    server = serve("--max-tick-time", "0s")
    operator = server.operator()
    operator.ask("create", room="a", sources=sources(RUNAWAY), paused=True)
    watcher = server.join("spectator", room="a", notices=True)
    operator.ask("resume", room="a")
    assert [watcher.expect("room")["state"] for _ in range(3)] == ["paused", "running", "hung"]
    operator.ask("close", room="a")
    assert watcher.last_words() == "closing"
    eventually(lambda: "a: closed at tick 2" in server.log)


def test_stopping_ends_a_runaway_tick_and_keeps_the_room(serve):
    server = serve("--resume", "--max-tick-time", "0s", game=RUNAWAY)
    eventually(lambda: "running for a second" in server.log)
    server.stop()
    assert "closed at tick 2" in server.log
    assert serve("--resume", "--paused").operator().ask("status")["tick"] == 2


@pytest.mark.skipif(IS_SANITIZED, reason="sanitizers keep freed memory")
def test_the_padding_of_early_inputs_is_not_kept(serve):
    server = serve("--paused", "--no-record")
    players = [server.join(text=True) for _ in range(4)]
    before = peak_bytes(server)
    for player in players * 5:
        player.send("input", tick=100, set={"move": [1, 0]}, unknown=[{}] * 15000)
        player.sync()
    assert peak_bytes(server) - before < 16 << 20  # Parsed, they take over 60 MiB.
    server.operator().ask("step", ticks=100)
    players[0].sync()
    assert players[0].me["position"] == [1, 0]


def test_requests_cannot_pile_up_behind_a_stuck_tick_without_limit(serve):
    server = serve("--max-tick-time", "0s", "--no-record", game=RUNAWAY)
    operator = server.operator()
    eventually(lambda: server.metric("ticks_total") == 2 and "for a second" in server.log)
    for number in range(1, 5):
        operator.send("request", id=number, command="load", data="A" * (33 << 20))
    error = operator.expect("error")
    assert (error["code"], error["id"]) == ("full", 4)  # Only three fit in 128 MiB.


def test_a_world_that_outgrows_its_memory_fails_its_room(serve):
    game = GAME.replace("tick: velocity = vec(0, 0)", "tick: spawn(ghoul, position)")
    operator = serve("--room-memory", "1M", "--hold", "--no-record", game=game).operator()
    assert "--room-memory" in eventually(lambda: operator.ask("status")["failure"])


def test_a_room_refuses_clients_once_their_frames_fill_its_memory(serve):
    server = serve("--room-memory", "1M", "--paused", "--no-record", game=crowd(1000))
    with pytest.raises(Refused, match="full: .*memory"):
        for radius in range(5000, 5100):  # Each view needs frames of its own.
            server.join("spectator", view={"radius": radius}).expect("frame")
    assert radius > 5000 and server.operator().ask("status")["failure"] is None
