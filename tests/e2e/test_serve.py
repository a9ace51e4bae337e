"""One room, played through real sockets."""

import json
import os
import resource
import signal
import socket
import struct
import subprocess

import msgpack
import pytest
from serving import GAME, TOKEN, Client, Refused, crowd, eventually, seen

pytest_plugins = ["serving"]


def replayed(foliot, recording="play.replay"):
    return {state["tick"]: seen(state["entities"]) for state in foliot.trace("replay", recording)}


def inputs(foliot, recording="play.replay"):
    return [json.loads(line) for line in foliot("inputs", recording).stdout.splitlines()]


@pytest.mark.parametrize("text", [False, True], ids=["plain", "json"])
def test_a_clients_world_equals_the_replays_on_every_tick(foliot, serve, text):
    server = serve("--record", "play.replay")
    ann = server.join(name="ann", text=text)
    ann.send("input", seq=1, set={"move": [1, 0.5]})
    ann.until(lambda: ann.me and ann.me["position"][0] >= 10)
    bob = server.join(name="bob")
    ann.send("input", seq=2, signal="punch")
    ann.until(lambda: ann.frame["zones"]["crypt"]["waves"] == ["destroyed", "active"])
    end = ann.frame["tick"] + 50
    ann.until(lambda: ann.frame["tick"] >= end)
    bob.until(lambda: bob.frame["tick"] >= end)
    server.stop()

    assert (ann.welcome["player"], bob.welcome["player"], ann.frame["ack"]) == (1, 2, 2)
    truth = replayed(foliot)
    for client in ann, bob:
        ticks = [tick for _, tick in client.worlds]
        assert ticks == list(range(ticks[0], ticks[-1] + 1))
        assert client.worlds == {(0, tick): truth[tick] for tick in ticks}


def test_it_runs_the_ticks_asked_for_without_clients_into_a_fresh_recording(foliot, serve):
    server = serve("--ticks", 30, "--seed", 7)
    server.wait()
    (recording,) = (foliot.folder / "recordings").iterdir()
    assert recording.name in server.log
    assert foliot.json("replay", recording) == foliot.json(
        "run", "game.yaml", "--ticks", 30, "--seed", 7)


def test_clients_get_the_last_tick_and_a_goodbye(serve):
    server = serve("--ticks", 7, "--paused")
    slow = server.join("spectator", rate=1)
    server.operator().ask("resume")
    assert slow.last_words() == "closing"
    assert slow.frame["tick"] == 7
    server.wait()


def test_a_late_joiner_sees_what_the_server_does_on_every_tick_of_a_death_and_a_spawn(serve):
    server = serve("--paused")
    operator, ann = server.operator(), server.join()
    ann.send("input", signal="punch")
    ann.sync()
    counts = []
    for tick in range(1, 10):
        operator.ask("step")
        late = server.join("spectator")
        assert late.expect("frame")["full"]
        assert late.worlds == {(0, tick): seen(operator.ask("state")["entities"])}
        counts.append(len(late.entities))
    assert counts == [2, 1, 1, 1, 1, 1, 3, 3, 3]


def test_a_press_shorter_than_a_tick_is_held_for_one(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    ann = server.join()
    for pressed in True, False:
        ann.send("input", set={"guard": pressed})
    ann.sync()
    server.operator().ask("step", ticks=5)
    server.stop()
    assert [(line["tick"], line["set"]) for line in inputs(foliot) if "set" in line] == [
        (1, {"guard": True}), (2, {"guard": False})]


def test_a_stamp_a_little_ahead_is_kept_and_any_other_means_the_next_tick(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    operator, ann = server.operator(), server.join()
    operator.ask("step", ticks=10)
    for seq, tick in enumerate([15, 12, 3, 100000]):
        ann.send("input", seq=seq, tick=tick, signal="punch", value=seq)
    ann.sync()
    operator.ask("step", ticks=10)
    acks = {}
    ann.until(lambda: acks.update({ann.frame["tick"]: ann.frame.get("ack")}) or 20 in acks)
    server.stop()
    stamps = [(line["tick"], line.get("value", 0)) for line in inputs(foliot) if "signal" in line]
    assert stamps == [(11, 2), (11, 3), (12, 1), (15, 0)]
    assert [acks[tick] for tick in (11, 12, 14, 15)] == [3, 1, 1, 0]


def test_a_lower_rate_gets_fewer_frames_of_the_same_world(serve):
    server = serve("--paused")
    every, fifth = server.join("spectator"), server.join("spectator", rate=20)
    server.operator().ask("step", ticks=50)
    for client in every, fifth:
        client.until(lambda: client.frame["tick"] == 50)
    assert fifth.worlds == {(0, tick): every.worlds[0, tick] for tick in range(0, 51, 5)}


def test_a_dropped_player_lets_go_and_leaves_after_the_grace(foliot, serve):
    server = serve("--paused", "--grace", "200ms", "--record", "play.replay")
    operator, ann = server.operator(), server.join(name="ann")
    ann.send("input", set={"move": [1, 0]})
    ann.sync()
    operator.ask("step", ticks=5)
    ann.close()
    eventually(lambda: operator.ask("status")["players"] == 0)
    operator.ask("step", ticks=30)
    assert server.hello(resume=ann.welcome["resume"]).last_words() == "bad_resume"
    server.stop()
    log = inputs(foliot)
    assert {"tick": 6, "player": 1, "set": {"move": [0, 0]}} in log
    assert log[-1] == {"tick": 26, "player": 1, "leave": True}


def test_a_resume_token_works_once_and_closes_the_old_connection(foliot, serve):
    server = serve("--record", "play.replay")
    old = server.join()
    old.until(lambda: old.me)
    token = old.welcome["resume"]
    new = server.join(resume=token)
    new.until(lambda: new.me)
    assert old.last_words() == "replaced"
    assert (new.welcome["player"], new.me["id"]) == (1, old.me["id"])
    assert len(token) == 32 and new.welcome["resume"] != token
    assert server.hello(resume=token).last_words() == "bad_resume"
    server.stop()
    assert token not in server.log
    assert token.encode() not in (foliot.folder / "play.replay").read_bytes()


def test_a_wrong_input_is_refused_and_the_player_plays_on(serve):
    server = serve()
    ann, watcher = server.join(), server.join("spectator")
    ann.send("input", seq=4, set={"mve": [1, 0]})
    error = ann.expect("error")
    assert (error["code"], error["id"]) == ("bad_input", 4) and "move" in error["message"]
    watcher.send("input", signal="punch")
    assert watcher.expect("error")["code"] == "bad_input"
    ann.send("input", set={"move": [0, 1]})
    ann.until(lambda: ann.me and ann.me["position"][1] > 0)
    assert server.metric("inputs_refused_total") == 2


def test_a_paused_room_keeps_a_bounded_number_of_signals(serve):
    ann = serve("--paused").join()
    for seq in range(65):
        ann.send("input", seq=seq, signal="punch")
    assert ann.expect("error")["id"] == 64


def test_each_bad_client_is_told_why_while_the_rest_play_on(serve):
    server = serve("--max-players", 1)
    ann = server.join()

    def framed(message):
        data = message if isinstance(message, bytes) else msgpack.packb(message)
        return struct.pack(">I", len(data)) + data

    hello = {"type": "hello", "protocol": 1, "role": "spectator"}
    for data, code in [
        (framed(b""), "bad_message"),
        (framed(b"\xc1"), "bad_message"),
        (framed(b"\xdf\xff\xff\xff\xff"), "bad_message"),
        (framed(b"\x91" * 100 + b"\x01"), "bad_message"),
        (framed(b'{"type": '), "bad_message"),
        (framed({"type": "input"}), "bad_message"),
        (framed(hello) * 2, "bad_message"),
        (b"\x00\x01\x00\x01", "too_large"),
        (b"\xff\xff\xff\xff", "too_large"),
        (framed({**hello, "protocol": 2}), "bad_protocol"),
        (framed({**hello, "role": "king"}), "bad_hello"),
        (framed({**hello, "view": {"zone": "attic"}}), "bad_hello"),
        (framed({**hello, "room": "other"}), "no_room"),
        (framed({**hello, "room": "../up"}), "no_room"),
        (framed({**hello, "role": "player"}), "full"),
        (framed(hello) + framed({"type": "ping", "pad": "x" * 60000}) * 60, "too_fast"),
    ]:
        client = server.connect()
        try:
            client.socket.sendall(data)
        except ConnectionError:
            assert code == "too_fast"
        assert client.expect("error")["code"] == code, data[:80]
    now = ann.sync()
    ann.until(lambda: ann.frame["tick"] > now)


def test_a_message_may_come_a_byte_at_a_time(serve):
    client = serve().connect()
    data = msgpack.packb({"type": "hello", "protocol": 1, "role": "player", "new": [1, {"a": 2}]})
    for byte in struct.pack(">I", len(data)) + data:
        client.socket.sendall(bytes([byte]))
    assert client.expect("welcome")["player"] == 1


def test_silence_before_hello_times_out(serve):
    assert serve("--hello-timeout", "100ms").connect().last_words() == "timeout"


def test_connections_over_the_limit_are_refused_until_one_leaves(serve):
    server = serve("--max-connections", 2)
    first, _ = server.join(), server.join()
    assert server.hello().last_words() == "full"
    assert server.get("/healthz")[0] == 200
    first.close()

    def gets_in():
        try:
            return server.join()
        except Refused:
            return server.clients[-1].close()
    assert eventually(gets_in).welcome["player"] == 3


def test_out_of_descriptors_clients_wait_their_turn_and_the_log_says_so(serve):
    server = serve()
    ann = server.join()
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (40, 40))
    idlers = [server.hello("spectator") for _ in range(40)]
    eventually(lambda: "cannot accept clients" in server.log)
    last = server.hello()
    now = ann.sync()
    ann.until(lambda: ann.frame["tick"] > now)
    for idler in idlers:
        idler.close()
    assert last.expect("welcome")["player"] == 2


def test_a_log_that_nobody_reads_holds_up_no_tick(foliot):
    process = foliot.start("serve", "duel", "--port", 0, "--paused", stderr=subprocess.PIPE,
                           env={**os.environ, "FOLIOT_OPERATOR_TOKEN": TOKEN})
    operator = Client(int(process.stdout.readline().rsplit(":", 1)[1]))
    operator.send("hello", protocol=1, role="operator", token=TOKEN)
    for tick in range(1, 2000):  # Each is a line, and together they are twice what a pipe holds.
        assert operator.ask("step")["tick"] == tick
    operator.close()


def test_one_of_eight_stops_reading_then_resets_and_the_rest_miss_no_tick(serve):
    server = serve("--paused", "--no-record", game=crowd(150))
    operator = server.operator()
    stalled = server.join("spectator", receive_buffer=1024)
    others = [server.join("spectator") for _ in range(7)]

    def advance():
        tick = operator.ask("step")["tick"]
        for client in others:
            assert client.expect("frame")["tick"] == tick
        return tick

    for client in others:
        client.expect("frame")
    while advance() < 160:
        pass
    assert server.metric("frames_sent_total") < 7 * 161 + 80  # Most of its frames were never made.

    # Once it reads again it skips ahead, to the very world that the others have.
    frames = []
    while stalled.frame.get("tick") != 160:
        frames.append(stalled.expect("frame"))
    assert frames[-1]["full"] and len(frames) < 80
    assert stalled.entities == others[0].entities

    while advance() < 240:
        pass
    stalled.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    stalled.close()
    eventually(lambda: operator.ask("status")["spectators"] == 7)
    assert advance() == 241


def test_a_client_that_never_reads_is_dropped_at_last(serve):
    server = serve("--stall-timeout", "300ms", "--no-record", game=crowd(1000))
    server.join("spectator", receive_buffer=1024)
    eventually(lambda: server.metric("spectators") == 0)
    assert server.metric("frames_skipped_total") > 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_finishes_the_recording_though_a_client_is_stalled(foliot, serve, how):
    server = serve("--record", "play.replay", game=crowd(1000))
    server.join("spectator", receive_buffer=1024)
    eventually(lambda: server.metric("frames_skipped_total"))
    server.process.send_signal(how)
    server.wait()
    assert foliot("replay", "play.replay", "--json").stderr == ""


def test_a_killed_server_leaves_a_recording_that_plays_and_says_so(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    server.join()
    status = server.operator().ask("step", ticks=40)
    eventually(lambda: server.metric("recorder_queue_bytes") == 0)
    server.stop(signal.SIGKILL, -signal.SIGKILL)
    done = foliot("replay", "play.replay", "--json")
    assert json.loads(done.stdout)["hash"] == status["hash"] and "warning" in done.stderr


def test_a_crash_waits_for_the_recorder(foliot, serve):
    server = serve("--paused", "--record", "play.replay", env={"ASAN_OPTIONS": "handle_abort=0"})
    server.operator().ask("step", ticks=40)
    server.stop(signal.SIGABRT, -signal.SIGABRT)
    assert foliot.json("replay", "play.replay")["tick"] == 40


def test_a_failed_invariant_ends_a_lone_room_with_status_1(foliot, serve):
    server = serve("--record", "play.replay", game=GAME + "invariants: {early: now < 5}\n")
    server.wait(status=1)
    assert "early" in server.log
    assert foliot.json("replay", "play.replay", status=1)["tick"] == 5


def test_an_existing_recording_and_a_busy_port_are_left_alone(foliot, serve):
    kept = foliot.write("old.replay", "precious")
    assert "already exists" in foliot("serve", "--port", 0, "--record", kept, status=2).stderr
    assert kept.read_text() == "precious"
    port = serve("--no-record").port
    assert "cannot listen" in foliot("serve", "--port", port, status=2).stderr
    assert not (foliot.folder / "recordings").exists()
