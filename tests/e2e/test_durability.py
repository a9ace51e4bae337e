"""What a server keeps through large worlds, damage, power cuts, full disks and restarts."""

import os
import resource
import shutil
import signal

import pytest
from serving import GAME, crowd, eventually

pytest_plugins = ["serving"]


@pytest.fixture(scope="session")
def binary(binary):
    """With no fault asked for, it is the usual program. ThreadSanitizer's build has none."""
    faulty = binary.with_name("foliot_faulty")
    return faulty if faulty.exists() else binary


@pytest.fixture
def faulty_disk(binary):
    if binary.name != "foliot_faulty":
        pytest.skip("this build has no faulty disk")


def recordings(foliot):
    return sorted((foliot.folder / "recordings").glob("*.replay"))


def names(server):
    return [room["room"] for room in server.operator().ask("rooms")["rooms"]]


def has_notes(foliot, *rooms):
    return sorted(path.stem for path in foliot.folder.glob("recordings/*.room")) == sorted(rooms)


def kill(server):
    server.stop(signal.SIGKILL, -signal.SIGKILL)


def test_keyframes_of_many_mebibytes_leave_no_gap(foliot, serve):
    # Random text does not compress, and each reload writes the game again, just before a tick.
    games = [GAME + "".join(f"# {os.urandom(45).hex()}\n" for _ in range(110000)) for _ in "ab"]
    server = serve("--paused", "--record", "play.replay", game=games[0])
    operator = server.operator()
    operator.ask("step", ticks=3)
    operator.send("request", id=0, command="reload", sources=[{"name": "a", "text": games[1]}])
    operator.send("request", id=0, command="step", ticks=3)
    eventually(lambda: server.metric("ticks_total") == 6)
    server.stop()
    assert (foliot.folder / "play.replay").stat().st_size > 8 << 20
    assert [state["tick"] for state in foliot.trace("replay", "play.replay")] == list(range(7))


def test_resuming_goes_on_from_beyond_a_flipped_bit(foliot, serve):
    server = serve("--resume", "--paused")
    end = server.operator().ask("step", ticks=3500)  # A keyframe comes every 1,000 ticks.
    server.stop()
    path, = recordings(foliot)
    data = bytearray(path.read_bytes())
    data[len(data) // 6] ^= 1
    path.write_bytes(data)
    server = serve("--resume", "--paused")
    assert server.operator().ask("status")["hash"] == end["hash"]
    eventually(lambda: "damage" in server.log)

    marks = serve(path, command="view", game=None).operator().ask("marks")["marks"]
    damage, = (mark for mark in marks if mark["type"] == "damage")
    assert 0 < damage["tick"] <= damage["until"] == 999


# Power cuts


def cut_power(foliot, server):
    """Kills the server, and leaves in its folder only what had been synced."""
    kill(server)
    folder, synced = foliot.folder / "recordings", foliot.folder / "synced"
    listing = (synced / str(folder.stat().st_ino)).read_text().splitlines()
    shutil.rmtree(folder)
    folder.mkdir()
    for inode, name in (line.split(" ", 1) for line in listing):
        if name not in (".", ".."):
            copy = synced / inode
            (folder / name).write_bytes(copy.read_bytes() if copy.exists() else b"")


def serve_on_fragile_disk(foliot, serve, *flags, slow=1):
    (foliot.folder / "synced").mkdir()
    return serve("--resume", "--grace", "1h", *flags,
                 env={"FAULT_SYNCED": str(foliot.folder / "synced"), "FAULT_SLOW": str(slow)})


@pytest.mark.parametrize("flags", [(), ("--rotate", "1K")], ids=["one file", "rotating"])
def test_a_power_cut_loses_under_two_seconds_and_no_player(foliot, serve, faulty_disk, flags):
    # On a slow clock, a busy machine cannot use up the two seconds.
    server = serve_on_fragile_disk(foliot, serve, *flags, slow=2)
    ann = server.join(name="ann")
    ann.until(lambda: ann.frame["tick"] >= 290)
    cut_power(foliot, server)
    again = serve("--resume", "--grace", "1h").join(resume=ann.welcome["resume"])
    assert again.welcome["player"] == 1
    assert again.welcome["tick"] > ann.frame["tick"] - 200


def test_a_power_cut_takes_what_a_longer_interval_left_unsynced(foliot, serve, faulty_disk):
    server = serve_on_fragile_disk(foliot, serve, "--paused", "--sync", "1h")
    eventually(lambda: has_notes(foliot, "main"))
    server.operator().ask("step", ticks=500)
    eventually(lambda: server.metric("recorder_queue_bytes") == 0)
    assert foliot.json("replay", recordings(foliot)[0])["tick"] == 500
    cut_power(foliot, server)
    assert foliot.json("replay", recordings(foliot)[0])["tick"] == 0


def test_stopping_syncs_the_end_of_a_recording(foliot, serve, faulty_disk):
    server = serve_on_fragile_disk(foliot, serve, "--paused", "--sync", "1h")
    server.operator().ask("step", ticks=500)
    server.stop()
    path, = recordings(foliot)
    assert (foliot.folder / "synced" / str(path.stat().st_ino)).read_bytes() == path.read_bytes()


def test_a_sync_that_hangs_holds_up_no_tick_and_no_write(foliot, serve, faulty_disk):
    blocker = foliot.write("blocker", "")
    server = serve("--record", "play.replay", env={"FAULT_SYNC_WAITS": str(blocker)})
    operator = server.operator()
    tick = eventually(lambda: (status := operator.ask("status"))["recorder"] == "failing"
                      and status["tick"])
    eventually(lambda: foliot.json("replay", "play.replay")["tick"] > tick + 10)
    assert server.metric("recording_syncs_total") == 0
    blocker.unlink()
    eventually(lambda: operator.ask("status")["recorder"] == "ok")


def test_a_sync_that_fails_is_a_loss(serve, faulty_disk):
    server = serve("--paused", "--record", "play.replay", env={"FAULT_FAIL_AT": "2"})
    eventually(lambda: "Input/output error" in server.log)
    server.stop(status=2)


# Losses


def test_bytes_that_a_full_disk_lost_give_status_2(serve):
    server = serve("--paused", "--record", "play.replay")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (20000, 20000))
    server.operator().ask("step", ticks=5000)
    server.stop(status=2)
    assert "are lost" in server.log


@pytest.mark.parametrize("how, status", [("removed", 2), ("moved", 0)])
def test_a_recording_out_of_reach_raises_an_alarm_and_is_replaced(foliot, serve, how, status):
    server = serve("--resume", "--paused")
    operator, folder = server.operator(), foliot.folder / "recordings"
    operator.ask("step", ticks=10)
    eventually(lambda: has_notes(foliot, "main") and server.metric("recorder_queue_bytes") == 0)
    shutil.rmtree(folder) if how == "removed" else folder.rename(foliot.folder / "elsewhere")
    eventually(lambda: f"can no longer be reached: it was {how}" in server.log)
    eventually(lambda: has_notes(foliot, "main"))
    end = operator.ask("step", ticks=10)
    server.stop(status=status)
    assert serve("--resume").operator().ask("status")["hash"] == end["hash"]


# Restarts


def test_the_budget_spares_what_a_note_names(foliot, serve):
    server = serve("--resume", "--paused", game=crowd(300))
    end = server.operator().ask("step", ticks=20)
    server.stop()
    needed, = recordings(foliot)
    spare = foliot.write("recordings/20990101-000000-other-abcdef.replay", "x" * 100000)
    server = serve("--disk-budget", "1K")
    eventually(lambda: not spare.exists())  # It is the newest, and so the last to go.
    server.stop()
    assert needed.exists()
    assert serve("--resume").operator().ask("status")["hash"] == end["hash"]


def test_a_full_server_with_no_main_room_restarts_as_it_was(foliot, serve):
    flags = "--resume", "--create-rooms", "--max-rooms", 2
    server = serve(*flags)
    server.operator().ask("close")
    for room in "ab":
        server.join(room=room)
    eventually(lambda: has_notes(foliot, "a", "b"))
    kill(server)
    assert names(serve(*flags)) == ["a", "b"]


def test_the_note_of_a_closed_room_crowds_out_no_open_one(foliot, serve):
    flags = "--resume", "--create-rooms", "--max-rooms", 2
    server = serve(*flags)
    server.join(room="b")
    server.stop()
    shutil.copy(foliot.folder / "recordings/b.room", foliot.folder / "recordings/a.room")
    assert names(serve(*flags)) == ["a", "b", "main"]


def test_a_token_whose_welcome_was_lost_outlasts_a_restart(foliot, serve):
    server = serve("--resume", "--grace", "1h")
    token = server.join().welcome["resume"]
    server.join(resume=token)
    server.stop()
    assert serve("--resume").join(resume=token).welcome["player"] == 1
