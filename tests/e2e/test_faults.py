"""The real program on the unreliable system of tests/faulty. A seed is in each test's name."""

import itertools
import json
import os
import re
import signal
import subprocess
import time

import pytest
from saved import edit, log, record
from serving import PATIENCE, Refused, crowd, eventually, seen

pytest_plugins = ["serving"]

SEEDS = range(int(os.environ.get("FOLIOT_FAULT_SEEDS", 3)))
IS_SANITIZED = bool(os.environ.get("FOLIOT_SANITIZE"))


@pytest.fixture(scope="session")
def binary(binary):
    """With no fault asked for, it is the usual program."""
    return binary.with_name("foliot_faulty")


def faults(**settings):
    return {f"FAULT_{name.upper()}": str(value) for name, value in settings.items()}


def run_with(foliot, settings, *args):
    process = foliot.start(*args, env={**os.environ, **settings}, stderr=subprocess.PIPE)
    return process.communicate()[1], process.returncode


def replayed(foliot, recording="play.replay"):
    return {state["tick"]: seen(state["entities"]) for state in foliot.trace("replay", recording)}


# The disk


@pytest.mark.parametrize("seed", SEEDS)
def test_short_and_interrupted_reads_and_writes_change_no_byte(foliot, seed):
    foliot.write("game.yaml", crowd(20))
    for name, split in (("calm", 0), ("rough", 900)):
        foliot("run", "game.yaml", "--ticks", 50, "--record", f"{name}.replay", "--save",
               f"{name}.save", env={**os.environ, **faults(seed=seed, split=split)})
    for ending in ("save", "replay"):
        calm, rough = (foliot.folder / f"{name}.{ending}" for name in ("calm", "rough"))
        assert calm.read_bytes() == rough.read_bytes()


@pytest.mark.parametrize("fault", ["kill_at", "fail_at"])
def test_a_kill_or_failure_at_any_disk_call_spares_the_old_save_and_every_whole_tick(foliot, fault):
    foliot.write("game.yaml", crowd(5))
    hashes = [state["hash"] for state in foliot.trace("run", "game.yaml", "--ticks", 6)]
    foliot("run", "game.yaml", "--ticks", 1, "--save", "game.save")
    save, recording = foliot.folder / "game.save", foliot.folder / "play.replay"
    old, reached, calls = save.read_bytes(), [], []
    for call in itertools.count(1):
        recording.unlink(missing_ok=True)
        save.write_bytes(old)
        said, status = run_with(foliot, faults(seed=call, **{fault: call}), "run", "game.yaml",
                                "--ticks", 6, "--record", recording, "--save", save)
        if "FAULT" not in said:
            break
        if fault == "kill_at":
            assert status == -signal.SIGKILL, call
        elif "FAULT: folder" not in said:
            assert status == 2 and "No space left" in said, (call, said)
        calls.append(said.split()[1])
        if save.read_bytes() != old:
            state = foliot.json("show", save)
            assert state["hash"] == hashes[state["tick"]], call
        done = foliot("replay", recording, "--json", status=None)
        if done.returncode == 0:
            state = json.loads(done.stdout)
            assert state["hash"] == hashes[state["tick"]], call
            reached.append(state["tick"])
        else:
            assert done.returncode == 2 and not reached, (call, done.stderr)
    assert reached == sorted(reached) and set(reached) == set(range(7))
    assert status == 0 and foliot.json("show", save)["hash"] == hashes[6]
    # What a power cut would find: the recording is synced, and so is the save before its renaming.
    assert calls[-7:] == ["write", "fsync", "folder", "write", "fsync", "rename", "folder"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_disk_that_comes_and_goes_leaves_no_hole(foliot, serve, seed):
    server = serve("--paused", "--record", "play.replay",
                   env=faults(seed=seed, split=700, disk=100))
    server.join()
    operator = server.operator()
    while "cannot record" not in server.log:
        status = operator.ask("step", ticks=5)
        eventually(lambda: server.metric("recorder_queue_bytes") == 0)
    server.stop(signal.SIGKILL, -signal.SIGKILL)
    assert foliot.json("replay", "play.replay")["hash"] == status["hash"]
    assert list(replayed(foliot)) == list(range(status["tick"] + 1))


def test_a_kill_loses_less_than_a_second_of_recording(foliot, serve):
    # On a slow clock, a busy machine cannot use up the second.
    server = serve("--record", "play.replay", env=faults(slow=6))
    ann = server.join()
    ann.until(lambda: ann.frame["tick"] >= 120)
    server.stop(signal.SIGKILL, -signal.SIGKILL)
    assert foliot.json("replay", "play.replay")["tick"] > ann.frame["tick"] - 100


# The heap. tests/faults tries every allocation of the library; this takes the commands around it.


@pytest.mark.parametrize("command", [
    "run race.yaml --ticks 3 --inputs in.jsonl --record out.replay --save out.save --json",
    "replay a.replay --transitions", "replay a.replay b.replay --game race.yaml --threads 1 --json",
    "diff a.replay b.replay", "show a.replay", "inputs b.replay", "check race.yaml",
    "graph race.yaml", "extract a.replay out", "why b.replay --entity 1 --field health",
    "cut b.replay out.test.yaml", "test a.test.yaml --record-dir out",
    "synctest race.yaml --ticks 2", "replay b.replay --record out.replay"])
def test_a_command_that_runs_out_of_memory_says_so_or_is_right(foliot, command):
    record(foliot, "a.replay", 3)
    record(foliot, "b.replay", 3, edit(2, health=2))
    foliot.write("in.jsonl", log(edit(2, health=2)))
    foliot.write("a.test.yaml", "{game: race.yaml, expect: [at 2: first(runner).position.x == 2]}")

    def attempt(allocation):
        env = {**os.environ, **faults(starve=allocation)}
        done = foliot(*command.split(), status=None, env=env)
        written = {path: path.read_bytes() for path in foliot.folder.glob("out*/*.*")}
        written |= {path: path.read_bytes() for path in foliot.folder.glob("out.*")}
        for path in written:
            path.unlink()
        return (done.returncode, done.stdout, written), done.stderr

    expected, said = attempt(10**9)
    count = int(re.search(r"only (\d+) allocations", said)[1])
    assert expected[0] != 2 and count > 100
    # The middle is mostly the library's. With 103 seeds, every allocation is tried.
    ends = 0 if IS_SANITIZED else 50
    for allocation in range(1, count + 1):
        if min(allocation, count - allocation) < ends or allocation % 101 < len(SEEDS) - 2:
            result, said = attempt(allocation)
            says_so = result[0] and "memory" in said + result[1]
            assert result == expected or says_so, (allocation, said)


# The network


@pytest.mark.parametrize("seed", SEEDS)
def test_messages_split_anywhere_in_both_directions_arrive_whole(foliot, serve, seed):
    server = serve("--record", "play.replay", env=faults(seed=seed, split=700))
    players = [server.join(), server.join(text=True)]
    for player in players:
        player.send("input", seq=1, set={"move": [1, 0]})
        player.until(lambda: player.me and player.me["position"][0] >= 20)
    assert server.get("/")[2].rstrip().endswith("</html>")
    server.stop()
    truth = replayed(foliot)
    for player in players:
        assert all(world == truth[tick] for (_, tick), world in player.worlds.items())


def visit(server, worlds):
    """Plays a few ticks, and says whether the server saw it through."""
    try:
        client = server.join(text=len(server.clients) % 2)
        client.send("input", seq=1, set={"move": [1, 0]})
        while len(client.worlds) < 4 and not has_stopped(server):
            client.sync()
            time.sleep(0.005)
        return True
    except (ConnectionError, Refused):
        return False
    except AssertionError as failure:  # The server closed the connection.
        assert "came" in str(failure), server.log
        return False
    finally:
        worlds.update(server.clients[-1].worlds)
        server.clients[-1].close()


def has_stopped(server):
    return "stopped: out of memory" in server.log


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("fault", [{"reset": 40}, {"memory": 4}], ids=["resets", "no memory"])
def test_a_fault_costs_a_connection_or_stops_the_room_and_nobody_is_misled(foliot, serve, fault,
                                                                           seed):
    server = serve("--record", "play.replay", "--grace", "20ms", "--hold",
                   env=faults(seed=seed, **fault))
    worlds, outcomes = {}, []
    eventually(lambda: outcomes.append(visit(server, worlds)) or has_stopped(server)
               or min(outcomes.count(True), outcomes.count(False)) >= 4)
    server.process.terminate()
    assert server.process.wait(PATIENCE) in (0, has_stopped(server)), server.log
    truth = replayed(foliot)
    assert all(world == truth[tick] for (_, tick), world in worlds.items() if tick in truth)


def resident_bytes(server):
    with open(f"/proc/{server.process.pid}/statm") as pages:
        return int(pages.read().split()[1]) * os.sysconf("SC_PAGESIZE")


WEBSOCKET = (b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
             b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n")


def test_websocket_pings_are_not_answered_without_limit(serve):
    client = serve("--no-record").connect()
    client.socket.sendall(WEBSOCKET)
    while client.stream.readline().strip():
        pass
    client.socket.sendall(b"\x89\x80mask" * 10000)
    answer = client.stream.read()
    assert b"too_fast" in answer and answer.count(b"\x8a\x00") < 10000


@pytest.mark.skipif(IS_SANITIZED, reason="sanitizers keep freed memory")
def test_memory_stays_flat_while_a_client_reads_nothing(serve):
    server = serve("--paused", "--no-record", "--history", 0, game=crowd(2000))
    operator = server.operator()
    server.join("spectator", receive_buffer=1024)
    operator.ask("step", ticks=100)
    before = resident_bytes(server)
    operator.ask("step", ticks=1000)  # Its frames would be about 50 MB.
    assert resident_bytes(server) - before < 4 << 20


# The clock


def test_a_frozen_server_goes_on_where_it_was_without_racing_to_catch_up(foliot, serve):
    began = time.monotonic()
    server = serve("--record", "play.replay")
    ann = server.join()
    server.process.send_signal(signal.SIGSTOP)
    os.waitpid(server.process.pid, os.WUNTRACED)
    ann.send("input", seq=1, set={"move": [1, 0]})
    frozen = time.monotonic()
    time.sleep(3)
    began += time.monotonic() - frozen
    server.process.send_signal(signal.SIGCONT)
    ann.until(lambda: ann.me and ann.me["position"][0] >= 40)
    # A hundred ticks for each second awake, and a quarter of a second to catch up.
    assert ann.sync() <= (time.monotonic() - began + 0.25) * 100 + 2
    server.stop()
    truth = replayed(foliot)
    assert list(truth) == list(range(len(truth)))
    assert all(world == truth[tick] for (_, tick), world in ann.worlds.items())


# The locale


def test_a_locale_with_decimal_commas_changes_nothing(foliot, serve):
    source = foliot.write("commas.def", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\n'
                                        "grouping 3\nEND LC_NUMERIC\n")
    subprocess.run(["localedef", "-c", "-i", source, foliot.folder / "commas"], capture_output=True)
    commas = {"LOCPATH": str(foliot.folder), "LC_ALL": "", "LANG": "C", "LC_NUMERIC": "commas"}
    env = {**os.environ, **commas}
    if subprocess.run(["locale", "decimal_point"], env=env, capture_output=True).stdout != b",\n":
        pytest.skip("this machine cannot make a locale")
    foliot.write("log.jsonl", '{"tick": 1, "player": 1, "join": "ann", "set": {"move": [0.25, 0]}}')
    run = ("run", "arena", "--ticks", 30, "--inputs", "log.jsonl")
    assert foliot.trace(*run, env=env) == foliot.trace(*run)
    ann = serve(env=commas).join(text=True)
    ann.send("input", set={"move": [0.125, 0]})
    ann.until(lambda: ann.me and ann.me["velocity"] == [12.5, 0])
    ann.send("ping", id=0.1)
    assert ann.expect("pong")["id"] == 0.1
