#!/usr/bin/python3
"""Fills a server on loopback with rooms of bots, then kills and resumes it, and reports.

The status is 1 if a tick was skipped, a bot met an error, a room was not resumed or a recording
does not replay.
"""

import argparse
import contextlib
import json
import os
import pathlib
import re
import secrets
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request

ROOT = pathlib.Path(__file__).resolve().parents[2]
PATIENCE = 120  # Seconds, for anything that should take none.
SAMPLES = 12
MIB = 1 << 20
TOKEN = secrets.token_hex()


def read_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--foliot", default=ROOT / "build" / "foliot", help="the binary")
    parser.add_argument("--game", default="arena", help="a built-in game, or a file")
    parser.add_argument("--rooms", type=int, default=200, help="rooms of bots, beside `main`")
    parser.add_argument("--players", type=int, default=4, help="bots in each room")
    parser.add_argument("--seconds", type=int, default=60, help="how long they play")
    parser.add_argument("--rate", type=int, default=20, help="frames a second for each bot")
    parser.add_argument("--input-rate", type=int, default=5, help="inputs a second from a bot")
    parser.add_argument("--encoding", default="packed", help="packed, plain or json")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    return parser.parse_args()


@contextlib.contextmanager
def running(options, *words):
    """No setting in the caller's environment may change what is measured."""
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("FOLIOT_", "AGONES_"))}
    with open(options.folder / f"{words[0]}.log", "w") as log, subprocess.Popen(
            [options.foliot, *map(str, words)], text=True, stdout=subprocess.PIPE, stderr=log,
            env={**environment, "FOLIOT_OPERATOR_TOKEN": TOKEN}) as process:
        try:
            yield process
        finally:
            process.kill()


def log_of(options, command):
    return (options.folder / f"{command}.log").read_text()


def give_up(options, command):
    sys.exit(f"foliot {command} failed:\n{log_of(options, command)[-2000:]}")


@contextlib.contextmanager
def serving(options):
    with running(options, "serve", options.game, "--port", 0, "--create-rooms", "--resume",
                 "--max-rooms", options.rooms + 1, "--max-players", options.players,
                 "--max-connections", options.rooms * options.players + 16,
                 "--history", "256K",  # For `main`, as for every other room.
                 "--record-dir", options.folder / "recordings") as server:
        ready = server.stdout.readline() or give_up(options, "serve")
        yield server, int(ready.rsplit(":", 1)[1])


def sample(port, bots):
    """The server's metrics, with the time and the bots' processor time."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE) as response:
        rows = [line.split() for line in response.read().decode().splitlines() if line[0] != "#"]
    times = pathlib.Path(f"/proc/{bots.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return {"time": time.monotonic(), "bots_cpu": sum(map(int, times)) / os.sysconf("SC_CLK_TCK"),
            **{name.removeprefix("foliot_"): float(value) for name, value in rows}}


def watch(options, port, bots):
    """Samples at even steps, from when every bot is in until their time is up."""
    while (first := sample(port, bots))["players"] < options.rooms * options.players:
        time.sleep(0.05)
        if bots.poll() is not None:
            sys.exit(f"not every bot joined: {bots.stdout.read()}")
    samples = [first]
    for step in range(1, SAMPLES + 1):
        time.sleep(max(0, first["time"] + options.seconds * step / SAMPLES - time.monotonic()))
        samples.append(sample(port, bots))
    return samples


def play(options, port):
    with running(options, "bots", "--port", port, "--rooms", options.rooms, "--room", "load",
                 "--players", options.players, "--for", f"{options.seconds}s",
                 "--rate", options.rate, "--input-rate", options.input_rate,
                 "--encoding", options.encoding, "--timeout", f"{PATIENCE}s", "--json") as bots:
        samples = watch(options, port, bots)
        return samples, json.loads(bots.stdout.read() or give_up(options, "bots"))


def ticks_of_rooms(options, port):
    with running(options, "ctl", "rooms", "--port", port, "--json") as ctl:
        listed = json.loads(ctl.stdout.read() or give_up(options, "ctl"))
    return {room["room"]: room["tick"] for room in listed["rooms"]}


def resume(options, last_ticks):
    began = time.monotonic()
    with serving(options) as (server, _):
        ready = time.monotonic()
        server.terminate()
        if server.wait(PATIENCE) != 0:
            give_up(options, "serve")
        stopped = time.monotonic()
    opened = re.findall(r"(\S+): opened .* at tick (\d+)", log_of(options, "serve"))
    return {"rooms": len(opened), "start_seconds": ready - began, "stop_seconds": stopped - ready,
            "most_ticks_lost": max([0, *(last_ticks[room] - int(tick) for room, tick in opened)])}


def replay(options):
    with running(options, "replay", options.folder / "recordings") as replaying:
        passed = int(replaying.stdout.read().splitlines()[-1].split()[0])
    files = list((options.folder / "recordings").glob("*.replay"))
    return {"files": len(files), "replayed": passed}


def lateness_ms(grown, share):
    """The bound of the first bucket that holds this share of the ticks; None past the last."""
    prefix = 'tick_lateness_seconds_bucket{le="'
    bounds = [float(name[len(prefix):-2]) for name, count in grown.items()
              if name.startswith(prefix) and count >= share * grown["tick_lateness_seconds_count"]]
    return min((bound * 1000 for bound in bounds if bound != float("inf")), default=None)


def summarise(options, samples):
    grown = {name: samples[-1][name] - samples[0][name] for name in samples[0]}
    room_seconds = options.rooms * grown["time"]
    return {
        "rooms": options.rooms,
        "seconds": grown["time"],
        "ticks_per_room_second": grown["ticks_total"] / samples[-1]["rooms"] / grown["time"],
        "ticks_skipped": int(samples[-1]["ticks_skipped_total"]),
        "frames_skipped": int(samples[-1]["frames_skipped_total"]),
        "lateness_ms": {"p50": lateness_ms(grown, 0.5), "p99": lateness_ms(grown, 0.99),
                        "max": lateness_ms(grown, 1)},
        "server_cores": grown["cpu_seconds_total"] / grown["time"],
        "bots_cores": grown["bots_cpu"] / grown["time"],
        "memory_mib": [each["resident_memory_bytes"] / MIB for each in samples],
        "sent_bytes_per_room_second": grown["sent_bytes_total"] / room_seconds,
        "recorded_bytes_per_room_second": grown["recorded_bytes_total"] / room_seconds,
    }


def measure(options):
    with serving(options) as (_, port):  # Leaving this kills it.
        samples, bots = play(options, port)
        last_ticks = ticks_of_rooms(options, port)
    return {**summarise(options, samples), "bots": bots, "resumed": resume(options, last_ticks),
            "recordings": replay(options)}


def show(report):
    def listed(figures):
        return ", ".join(f"{name} {value}" for name, value in (figures or {}).items())

    def cores(key):
        each = 1000 * report[key] / report["rooms"]
        return f"{report[key]:.2f} cores, {each:.2f} ms a room-second"
    bots, resumed, recordings = report["bots"], report["resumed"], report["recordings"]
    print(f"""\
load        {report['rooms']} rooms and {bots['joined']} bots for {report['seconds']:.1f} s
ticks       {report['ticks_per_room_second']:.2f} a room-second, {report['ticks_skipped']} skipped
lateness    {listed(report['lateness_ms'])} ms at most
frames      {bots['frames'] / bots['joined'] / bots['seconds']:.1f} a bot-second, \
{report['frames_skipped']} skipped, {report['sent_bytes_per_room_second']:.0f} bytes a room-second
latency     {listed(bots['latency_ms'])} ms from input to frame
server      {cores('server_cores')}
bots        {cores('bots_cores')}
memory      {' '.join(f'{size:.0f}' for size in report['memory_mib'])} MiB, at even steps
SIGKILL     {resumed['rooms']} rooms resumed in {resumed['start_seconds']:.2f} s, \
at most {resumed['most_ticks_lost']} ticks back
SIGTERM     stopped in {resumed['stop_seconds']:.2f} s
recordings  {recordings['replayed']} of {recordings['files']} replay, \
{report['recorded_bytes_per_room_second']:.0f} bytes a room-second
errors      {bots['errors'] or 'none'}""")


def has_held(report):
    recordings, rooms = report["recordings"], report["rooms"] + 1
    return (recordings["replayed"] == recordings["files"] >= rooms == report["resumed"]["rooms"]
            and not report["ticks_skipped"] and not report["bots"]["errors"])


def main():
    options = read_options()
    for each in signal.SIGALRM, signal.SIGTERM:  # Exiting kills whatever is running.
        signal.signal(each, lambda *_: sys.exit("stopped before the end"))
    signal.alarm(2 * options.seconds + PATIENCE)
    with tempfile.TemporaryDirectory(prefix="foliot-load-") as folder:
        options.folder = pathlib.Path(folder)
        report = measure(options)
    if options.json:
        print(json.dumps(report))
    else:
        show(report)
    return 0 if has_held(report) else 1


if __name__ == "__main__":
    sys.exit(main())
