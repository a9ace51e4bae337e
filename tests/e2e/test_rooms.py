"""Many rooms: their limits, admission, recordings, stopping and resuming."""

import base64
import ctypes
import ctypes.util
import json
import os
import signal
import threading

import pytest
from serving import GAME, TOKEN, Refused, crowd, eventually

pytest_plugins = ["serving"]

SECRET = "a-secret-for-players"

# Every tick makes 300,000 loop passes.
SLOW_GAME = """
name: tar
machines:
  grind:
    vars: {sum: 0}
    states:
      on:
        tick: |
          for i in 0..30 { for j in 0..10000 { sum = sqrt(sum + i + j) } }
kinds: {mill: {machines: [grind]}}
entities: [{kind: mill, at: [0, 0]}]
"""


def sources(text):
    return [{"name": "game.yaml", "text": text}]


def names(operator):
    return [room["room"] for room in operator.ask("rooms")["rooms"]]


def recordings(foliot):
    return sorted((foliot.folder / "recordings").glob("*.replay"))


def test_ctl_creates_lists_and_closes_rooms_with_their_own_game_and_seed(foliot, serve):
    server = serve("--max-rooms", 3)
    server.ctl("create", "b", "duel", "--seed", 2**64 - 1, "--paused")
    server.ctl("create", "a")
    rooms = json.loads(server.ctl("rooms", "--json").stdout)["rooms"]
    assert [(room["room"], room["game"]) for room in rooms] == [
        ("a", "yard"), ("b", "duel"), ("main", "yard")]
    assert "already" in server.ctl("create", "a", status=2).stderr
    assert "full" in server.ctl("create", "c", status=2).stderr
    assert "letters" in server.ctl("create", "../c", status=2).stderr

    status = json.loads(server.ctl("step", 99, "--room", "b", "--json").stdout)
    assert status["hash"] == foliot.json("run", "duel", "--ticks", 99, "--seed", 2**64 - 1)["hash"]
    watcher = server.join("spectator", room="b")
    server.ctl("close", "b")
    assert watcher.last_words() == "closing"
    server.ctl("create", "b")
    server.stop()
    assert len(recordings(foliot)) == 4
    assert "warning" not in foliot("replay", "recordings").stderr


def test_a_room_with_a_bad_game_is_not_left_behind(serve):
    operator = serve().operator()
    with pytest.raises(Refused, match="game.yaml:1:1"):
        operator.ask("create", room="a", sources=sources("nme: x"))
    assert names(operator) == ["main"]


def test_hello_creates_rooms_if_allowed_and_empty_ones_close(serve):
    server = serve("--create-rooms", "--max-rooms", 3, "--empty-timeout", "1s", "--grace", "0s")
    operator, ann, bob = server.operator(), server.join(room="a"), server.join(room="b")
    assert (ann.welcome["player"], bob.welcome["player"]) == (1, 1)
    assert server.hello(room="c").last_words() == "full"
    assert server.hello(room="b", resume=ann.welcome["resume"]).last_words() == "bad_resume"
    ann.close()
    eventually(lambda: names(operator) == ["b", "main"])


def test_many_rooms_play_at_once_and_every_recording_replays(foliot, serve):
    server = serve("--create-rooms", game=GAME.replace("tick_rate: 100", "tick_rate: 25"))
    players = [server.join(room=f"r{i // 2}", rate=5) for i in range(60)]
    for player in players:
        player.send("input", seq=1, set={"move": [1, 0]}, signal="punch")
    for player in players:
        player.until(lambda: player.frame.get("ack") == 1 and player.me["position"][0] > 0)
    server.stop()
    assert len(recordings(foliot)) == 31
    assert "warning" not in foliot("replay", "recordings").stderr


def test_a_room_that_fails_or_is_busy_holds_up_no_other(serve):
    server = serve()
    operator, other, ann = server.operator(), server.operator(), server.join()
    endings = {"broken": "invariants: {early: now < 3}", "over": "limits: {entities: 1}"}
    for room, ending in endings.items():
        operator.ask("create", room=room, sources=sources(GAME + ending), paused=True)
        victim = server.join(room=room)
        operator.ask("resume", room=room)
        assert victim.expect("error")["code"] == "failed"
    assert server.metric("room_failures_total") == 2

    # These would take hours, so whatever the main room does, it does meanwhile.
    for room in "slow1", "slow2", "slow3":
        operator.ask("create", room=room, sources=sources(SLOW_GAME), paused=True)
        other.send("request", id=1, command="step", ticks=100000, room=room)
    start = ann.sync()
    ann.until(lambda: ann.frame["tick"] > start + 50)
    assert server.get("/healthz")[0] == 200
    server.stop()


def test_stopping_ends_a_long_step_and_finishes_its_recording(foliot, serve):
    server = serve("--paused", "--record", "long.replay",
                   game=SLOW_GAME.replace("0..30", "0..1"))
    server.operator().send("request", id=1, command="step", ticks=100000)
    eventually(lambda: server.metric("ticks_total"))
    server.stop()
    assert "main: closed at tick" in server.log
    assert "warning" not in foliot("replay", "long.replay").stderr


def test_health_follows_the_ticks(serve):
    server = serve("--no-record")
    assert server.get("/healthz")[0] == 200
    operator = server.operator()
    operator.ask("close")
    operator.ask("create", room="slow", sources=sources(SLOW_GAME), paused=True)
    operator.ask("resume", room="slow")
    operator.send("request", id=1, command="step", ticks=100000, room="slow")
    eventually(lambda: server.get("/healthz")[0] == 503)
    assert server.metric("rooms_stuck") == 1


def test_beyond_loopback_takes_a_secret_a_key_or_the_flag(foliot):
    done = foliot("serve", "--host", "0.0.0.0", "--port", 0, status=2)
    assert "--public" in done.stderr and done.stdout == ""
    foliot.write("secret", SECRET)
    for flags in ["--public"], ["--secret-file", "secret"]:
        foliot("serve", "--host", "0.0.0.0", "--port", 0, "--ticks", 0, *flags,
               env={**os.environ, "FOLIOT_OPERATOR_TOKEN": TOKEN})


def test_a_secret_admits_players_but_makes_no_operator(foliot, serve):
    server = serve("--secret-file", foliot.write("secret", f"\ufeff{SECRET}\r\n"))
    for token in None, SECRET[:-1], SECRET + "x":
        assert server.hello("spectator", token=token).last_words() == "bad_token"
    assert server.hello(resume="0" * 32).last_words() == "bad_resume"
    ann = server.join(token=SECRET)
    ann.send("request", id=1, command="pause")
    assert ann.last_words() == "bad_token"
    server.stop()
    assert SECRET not in server.log


def test_expired_forged_and_wrong_room_tickets_are_refused(foliot, serve):
    for key in "key", "other":
        foliot("ticket", "--new-key", key)
    foliot("ticket", "--new-key", "key", status=2)
    assert "public" in foliot("serve", "--ticket-key-file", "key", status=2).stderr
    server = serve("--ticket-key-file", "key.pub", "--create-rooms")

    def mint(*flags, key="key"):
        return foliot("ticket", "den", "ann", "--key-file", key, *flags).stdout.strip()

    good = mint("--valid", "1h")
    renamed = good.replace(base64.urlsafe_b64encode(b"ann").decode(), "Ym9i", 1)
    for keys, reason in [
        ({"token": mint("--valid", "0s")}, "expired"),
        ({"token": mint(key="other")}, "not valid"),
        ({"token": renamed}, "not valid"),
        ({"token": good, "room": "main"}, "another room"),
        ({}, "needs a token"),
    ]:
        with pytest.raises(Refused, match=f"bad_token: .*{reason}"):
            server.join(**keys)
    assert names(server.operator()) == ["main"]

    ann = server.join(token=good, name="impostor")
    ann.until(lambda: ann.me)
    assert (ann.welcome["room"], ann.frame["players"][0]["name"]) == ("den", "ann")
    assert server.join(token=good).welcome["player"] == 1
    assert ann.last_words() == "replaced"


def test_a_matchmaker_can_mint_tickets_by_the_manual(foliot, serve):
    foliot("ticket", "--new-key", "key")
    seed = bytes.fromhex((foliot.folder / "key").read_text().removeprefix("foliot-private-"))
    sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
    public, pair, signature = map(ctypes.create_string_buffer, (32, 64, 64))
    sodium.crypto_sign_seed_keypair(public, pair, seed)

    def encode(data):
        return base64.urlsafe_b64encode(data).decode().rstrip("=")
    claim = f"9999999999.main.{encode('Zoë?'.encode())}"
    signed = f"foliot-ticket-1.{claim}".encode()
    sodium.crypto_sign_detached(signature, None, signed, ctypes.c_uint64(len(signed)), pair)

    server = serve(env={"FOLIOT_TICKET_KEY": f"foliot-public-{public.raw.hex()}"})
    zoe = server.join(token=f"{claim}.{encode(signature.raw)}")
    zoe.until(lambda: zoe.me)
    assert zoe.frame["players"][0]["name"] == "Zoë?"


def test_a_killed_server_resumes_its_rooms_and_their_players(foliot, serve):
    flags = "--resume", "--create-rooms", "--grace", "1h"
    server = serve(*flags)
    operator, ann = server.operator(), server.join(room="a", name="ann")
    operator.ask("create", room="b", sources=sources(crowd(3)), paused=True)
    operator.ask("create", room="gone")
    operator.ask("close", room="gone")
    paused = operator.ask("step", room="b", ticks=77)
    ann.send("input", set={"move": [1, 0]})
    ann.until(lambda: ann.me and ann.me["position"][0] > 20)
    assert "another server" in foliot("serve", "--port", 0, "--resume", status=2).stderr

    def is_on_disk(room, tick):
        path, = (foliot.folder / "recordings").glob(f"*-{room}-*.replay")
        done = foliot("replay", path, "--json", status=None)
        return done.returncode == 0 and json.loads(done.stdout)["tick"] >= tick
    eventually(lambda: is_on_disk("a", ann.frame["tick"]) and is_on_disk("b", 77))
    eventually(lambda: len(list((foliot.folder / "recordings").glob("*.room"))) == 3)
    server.stop(signal.SIGKILL, -signal.SIGKILL)
    token = ann.welcome["resume"]
    assert not any(token.encode() in path.read_bytes() for path in foliot.folder.glob("*/*.*"))

    server = serve(*flags)
    operator, again = server.operator(), server.join(room="a", resume=token)
    assert names(operator) == ["a", "b", "main"]
    assert operator.ask("status", room="b")["hash"] == paused["hash"]
    again.until(lambda: again.me)
    assert again.welcome["tick"] >= ann.frame["tick"] and again.me["id"] == ann.me["id"]
    assert server.join(room="a", name="ann").welcome["player"] == 2
    server.stop()
    foliot("replay", "recordings")


def test_a_room_that_closes_late_leaves_its_successors_note_alone(foliot, serve):
    server = serve("--resume")
    operator = server.operator()
    operator.ask("create", room="a", sources=sources(SLOW_GAME), paused=True)
    operator.send("request", id=0, command="step", ticks=5, room="a")
    operator.send("request", id=0, command="close", room="a")
    operator.send("request", id=0, command="create", room="a")
    eventually(lambda: "a: closed" in server.log and "a: opened yard" in server.log)
    server.stop()
    assert serve("--resume").operator().ask("status", room="a")["game"] == "yard"


def test_a_damaged_room_does_not_stop_the_others_resuming(foliot, serve):
    foliot.write("recordings/bad.room", "{")
    foliot.write("recordings/lost.room", '{"recording": "missing.replay"}')
    server = serve("--resume")
    assert names(server.operator()) == ["main"]
    eventually(lambda: server.log.count("cannot resume") == 2)


def test_draining_waits_for_the_match_and_takes_no_new_players(serve):
    server = serve("--drain", "1h", "--grace", "0s")
    ann = server.join()
    server.process.send_signal(signal.SIGTERM)
    eventually(lambda: server.get("/healthz")[2] == "draining\n")
    assert server.hello().last_words() == "closing"
    now = ann.sync()
    ann.until(lambda: ann.frame["tick"] > now + 20)
    ann.close()
    server.wait()


def test_draining_has_an_end(serve):
    server = serve("--drain", "200ms")
    ann = server.join()
    server.process.send_signal(signal.SIGTERM)
    assert ann.last_words() == "closing"
    server.wait()


def test_recordings_rotate_within_the_budget_and_other_files_stay(foliot, serve):
    mine = foliot.write("recordings/boss-fight.replay", "x" * 100000)
    old = foliot.write("recordings/20200101-000000-main-abcdef.replay", "x" * 100000)
    server = serve("--rotate", "1K", "--disk-budget", "64K")
    eventually(lambda: server.log.count("recording to") >= 3)
    server.stop()
    assert mine.exists() and not old.exists()
    parts = [foliot.trace("replay", path) for path in recordings(foliot) if path != mine]
    assert len(parts) >= 3
    for earlier, later in zip(parts, parts[1:]):
        assert earlier[-1] == later[0]


def test_a_full_disk_raises_the_alarm_and_play_goes_on(serve):
    server = serve("--record", "/dev/full")
    ann = server.join()
    eventually(lambda: server.metric("recorders_failing") and "No space left" in server.log)
    now = ann.sync()
    ann.until(lambda: ann.frame["tick"] > now + 10)
    server.stop(status=2)


def test_a_stalled_disk_leaves_a_gap_and_the_recording_goes_on_after_it(foliot, serve):
    pipe = foliot.folder / "disk"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    server = serve("--record", pipe, "--paused", game=crowd(3000))
    operator = server.operator()
    save = operator.ask("save")["data"]

    def fill():
        for _ in range(10):
            operator.ask("load", data=save)  # Each writes a keyframe.
        return server.metric("recording_gaps_total")
    eventually(fill)
    assert server.metric("recorder_queue_bytes") < 140 << 20
    assert eventually(lambda: operator.ask("status")["recorder"] == "failing")

    os.set_blocking(reader, True)
    with open(reader, "rb") as disk:
        copy = threading.Thread(target=lambda: (foliot.folder / "copy").write_bytes(disk.read()))
        copy.start()
        try:
            eventually(lambda: operator.ask("step", ticks=50)["recorder"] == "ok")
            end = operator.ask("step", ticks=5)
            assert "gap" in [mark["type"] for mark in operator.ask("marks")["marks"]]
        finally:
            server.stop(status=2)
            copy.join()
    assert foliot.json("replay", "copy", "--to", end["tick"])["hash"] == end["hash"]
