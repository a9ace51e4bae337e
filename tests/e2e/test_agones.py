"""The real server against a stand-in for the Agones sidecar."""

import os
import signal
import subprocess

import pytest
from agones import Api, Sidecar
from serving import eventually
from test_rooms import SLOW_GAME, sources

pytest_plugins = ["serving"]


@pytest.fixture
def sidecar(root):
    """Each request is checked against the API's description, if that is beside the checkout."""
    folder = root.parent / "shared" / "agones"
    stand_in = Sidecar(Api(folder) if folder.is_dir() else None)
    yield stand_in
    stand_in.stop()
    assert stand_in.faults == []


def beats(sidecar, more):
    """Waits for more reports of health, and so for whatever else was due with them."""
    wanted = sidecar.paths.count("/health") + more
    eventually(lambda: sidecar.paths.count("/health") >= wanted)


def test_requests_are_checked_against_the_api(shared):
    api, json, rooms = Api(shared / "agones"), "application/json", "/v1beta1/counters/rooms"
    assert api.faults("PATCH", rooms, json, {"count": "1"}) == []
    for wrong in [("PATCH", rooms, json, {"count": 1}), ("PATCH", rooms, json, {"cuont": "1"}),
                  ("PATCH", rooms, json, {"count": "x"}), ("POST", rooms, json, {}),
                  ("POST", "/redy", json, {}), ("POST", "/ready", "text/plain", {}),
                  ("POST", "/ready", json, {"now": True})]:
        assert api.faults(*wrong), wrong


def test_a_server_is_ready_then_allocated_then_ready_again(sidecar, serve):
    server = serve("--create-rooms", "--max-rooms", 10, "--max-players", 3, "--grace", "0s",
                   "--empty-timeout", "1s", env=sidecar.start().env)
    eventually(lambda: sidecar.state == "Ready")
    eventually(lambda: sidecar.counters == {"rooms": (1, 10), "players": (0, 30)})

    players = [server.join(room=room) for room in ("den", "den", "hall")]
    server.join("spectator")
    eventually(lambda: sidecar.counters == {"rooms": (3, 10), "players": (3, 30)})
    eventually(lambda: sidecar.state == "Allocated")

    for player in players:
        player.close()
    eventually(lambda: sidecar.counters == {"rooms": (1, 10), "players": (0, 30)})
    eventually(lambda: sidecar.state == "Ready")
    server.stop()
    eventually(lambda: sidecar.state == "Shutdown")


def rounds(sidecar, more=3):
    """Waits until the server has read the GameServer so many more times."""
    wanted = sidecar.paths.count("/gameserver") + more
    eventually(lambda: sidecar.paths.count("/gameserver") >= wanted)


@pytest.fixture
def in_fleet(sidecar, serve):
    """Starts a server with ten rooms to spare, and waits until it can be allocated."""
    def start(*flags):
        server = serve("--create-rooms", "--max-rooms", 11, "--no-record", "--grace", "0s", *flags,
                       env=sidecar.start().env)
        eventually(lambda: sidecar.state == "Ready" and sidecar.counters["rooms"] == (1, 11))
        return server
    return start


def test_ten_free_rooms_take_ten_allocations_however_slowly_players_come(sidecar, in_fleet):
    server, matches = in_fleet(), 0
    for wave in range(3):
        matches += sum(sidecar.allocate() for _ in range(4))
        server.join(room=f"match{wave}")
        rounds(sidecar)
    assert matches == 10 and sidecar.counters["rooms"] == (11, 11)
    for match in range(3, matches):
        server.join(room=f"match{match}")
    rounds(sidecar)
    assert not sidecar.allocate()

    server.operator().ask("close", room="match0")
    eventually(sidecar.allocate)
    rounds(sidecar)
    assert not sidecar.allocate()
    server.join(room="last")


def test_an_allocation_between_reading_the_counter_and_changing_it_is_kept(sidecar, in_fleet):
    server = in_fleet()
    assert sidecar.allocate()
    server.join(room="den")
    rounds(sidecar)

    def allocate_first(method, path):
        if (method, path) == ("PATCH", "/v1beta1/counters/rooms"):
            sidecar.on_request = lambda *_: None
            sidecar.allocate(3)
    sidecar.on_request = allocate_first
    server.operator().ask("close", room="den")
    eventually(lambda: sidecar.counters["rooms"] != (2, 11))
    rounds(sidecar)
    assert sidecar.counters["rooms"] == (1 + 3, 11)


@pytest.mark.parametrize("rooms", [1, 0], ids=["counted", "seen only in the annotation"])
def test_a_server_stays_allocated_for_players_who_are_on_their_way(sidecar, in_fleet, rooms):
    server = in_fleet("--empty-timeout", "0s")
    operator = server.operator()
    ann = server.join()
    eventually(lambda: sidecar.state == "Allocated")
    rounds(sidecar)
    assert sidecar.allocate(rooms)
    ann.close()
    eventually(lambda: operator.ask("rooms")["rooms"][0]["players"] == 0)
    rounds(sidecar, 6)
    assert (sidecar.state, sidecar.paths.count("/ready")) == ("Allocated", 1)


def test_an_allocation_that_crosses_with_ready_is_made_good(sidecar, in_fleet):
    ann = in_fleet("--empty-timeout", "0s").join()
    eventually(lambda: sidecar.state == "Allocated")
    sidecar.on_request = lambda _, path: path == "/ready" and sidecar.allocate()
    ann.close()
    eventually(lambda: sidecar.paths.count("/ready") == 2)
    eventually(lambda: sidecar.state == "Allocated")
    assert sidecar.counters["rooms"] == (2, 11)


def test_an_allocation_to_which_nobody_comes_is_given_back(sidecar, in_fleet):
    in_fleet("--allocation-timeout", "500ms")
    assert sidecar.allocate()
    eventually(lambda: sidecar.state == "Ready" and sidecar.counters["rooms"] == (1, 11))


def test_a_retiring_server_takes_no_new_match_and_stops_after_the_promised_ones(sidecar, in_fleet):
    server = in_fleet("--allocation-timeout", "1s", "--empty-timeout", "200ms")
    ann = server.join(room="den")
    eventually(lambda: sidecar.state == "Allocated")
    sidecar.labels["foliot-retiring"] = "true"
    eventually(lambda: "retiring" in server.log and sidecar.counters["rooms"] == (2, 2))
    bob = server.join(room="hall")
    ann.close()
    rounds(sidecar, 6)
    assert sidecar.state == "Allocated" and bob.sync() > 0
    bob.close()
    eventually(lambda: sidecar.state == "Shutdown")


def test_the_names_that_agones_hands_out_are_allowed_hosts(sidecar, in_fleet):
    server = in_fleet()
    for name in sidecar.address, "node-7.internal":
        eventually(lambda: server.get("/", Host=f"{name}:7042")[0] == 200)
    assert server.get("/", Host="node-8.cloud.example:7042")[0] == 403


def test_a_late_sidecar_is_told_everything(sidecar, serve):
    server = serve(env=sidecar.env)
    server.join().expect("frame")
    eventually(lambda: "waiting for the Agones sidecar" in server.log)
    sidecar.start()
    eventually(lambda: sidecar.state == "Allocated" and sidecar.counters["players"][0])
    assert sidecar.paths.index("/ready") < sidecar.paths.index("/allocate")
    assert sidecar.counters["players"][0] == 1 and "/health" in sidecar.paths


def test_a_sidecar_that_never_answers_holds_up_neither_play_nor_stopping(sidecar, serve):
    sidecar.is_answering.clear()
    server = serve(env=sidecar.start().env)
    eventually(lambda: sidecar.paths)
    ann = server.join()
    start = ann.sync()
    ann.until(lambda: ann.frame["tick"] > start + 100)
    eventually(lambda: "waiting for the Agones sidecar: no answer" in server.log)
    server.stop()
    assert server.log.count("waiting for the Agones sidecar") == 1
    assert "could not tell Agones of the shutdown" in server.log


def test_health_stops_with_the_ticks(sidecar, serve):
    server = serve("--no-record", "--create-rooms", env=sidecar.start().env)
    beats(sidecar, 1)
    operator = server.operator()
    operator.ask("pause")
    operator.ask("create", room="slow", sources=sources(SLOW_GAME), paused=True)
    operator.ask("resume", room="slow")
    operator.send("request", id=1, command="step", ticks=100000, room="slow")
    eventually(lambda: server.get("/healthz")[0] == 503)

    # Counters are still reported, so each new room shows that the agent has had another round.
    def open_room(count):
        server.operator().ask("create", room=f"idle{count}", paused=True)
        eventually(lambda: sidecar.counters["rooms"][0] == count)
    open_room(3)
    before = sidecar.paths.count("/health")
    for count in range(4, 16):  # At four rounds a second, longer than health's period.
        open_room(count)
    assert sidecar.paths.count("/health") == before

    server.operator().ask("resume", room="main")
    beats(sidecar, 1)


def test_a_counter_that_is_not_declared_is_logged_once_and_stops_nothing(sidecar, serve):
    del sidecar.counters["players"]
    server = serve(env=sidecar.start().env)
    eventually(lambda: sidecar.paths.count("/v1beta1/counters/players") >= 2)
    eventually(lambda: sidecar.state == "Ready" and "no counter named players" in server.log)
    server.stop()
    assert server.log.count("Agones refused PATCH /v1beta1/counters/players: status 404") == 1


def test_a_draining_server_offers_no_space_and_shuts_down_last(sidecar, serve):
    server = serve("--create-rooms", "--drain", "1h", "--grace", "0s", env=sidecar.start().env)
    ann = server.join(room="den")
    eventually(lambda: sidecar.state == "Allocated")
    server.process.send_signal(signal.SIGTERM)
    eventually(lambda: sidecar.counters == {"rooms": (1, 1), "players": (1, 1)})
    beats(sidecar, 1)
    assert sidecar.state == "Allocated"
    ann.close()
    server.wait()
    eventually(lambda: sidecar.state == "Shutdown")


def test_a_server_that_ends_by_itself_finishes_its_recording_and_awaits_the_signal(
        sidecar, serve, foliot):
    server = serve("--ticks", 20, "--record", "whole.replay", env=sidecar.start().env)
    eventually(lambda: sidecar.state == "Shutdown")
    if "could not tell" not in server.log:  # A busy machine can make the stand-in too slow.
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(0.2)
    assert foliot.json("replay", "whole.replay")["tick"] == 20
    server.stop()


@pytest.mark.parametrize("port", ["0", "65536", "http", "80x"])
def test_a_port_that_is_none_is_refused(foliot, port):
    env = {**os.environ, "AGONES_SDK_HTTP_PORT": port, "XDG_RUNTIME_DIR": str(foliot.folder)}
    done = foliot("serve", "--port", 0, "--no-record", env=env, status=2)
    assert f'a port from 1 to 65535, not "{port}"' in done.stderr
