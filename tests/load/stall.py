#!/usr/bin/python3
"""Measures how many seconds of old frames wait for a spectator that stops reading for a while.

It tries a direct WebSocket and nginx as docs/proxy.md sets it up, each with and without receipts.
"""

import argparse
import contextlib
import pathlib
import socket
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

ROOT = pathlib.Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "e2e"))
from conftest import Foliot  # noqa: E402
from nginx import NAME, WebClient, proxying  # noqa: E402
from serving import PATIENCE, Server, crowd  # noqa: E402

TICK_RATE = 100


def read_frame(client, sends_receipts):
    frame = client.expect("frame")
    if sends_receipts and client.frames % 5 == 0:
        client.send_receipt()
    return frame["tick"]


def stale_seconds(client, sends_receipts, stall):
    """The play that it is shown after the stall, up to the first jump or the stall's end."""
    with contextlib.closing(client):
        client.send("hello", protocol=1, role="spectator", receipts=sends_receipts)
        first = last = [read_frame(client, sends_receipts) for _ in range(TICK_RATE)][-1]
        time.sleep(stall)
        while last - first < stall * TICK_RATE and read_frame(client, sends_receipts) == last + 1:
            last += 1
        return (last - first) / TICK_RATE


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--foliot", default=ROOT / "build" / "foliot", help="the binary")
    parser.add_argument("--seconds", type=int, default=40, help="how long the client stalls")
    parser.add_argument("--entities", type=int, default=100, help="walkers, for the frames' size")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = Server(Foliot(pathlib.Path(options.foliot).resolve(), folder),
                        "--no-record", "--allow-host", NAME, game=crowd(options.entities))
        stack.callback(server.stop)
        proxy = stack.enter_context(proxying(folder, server.port))
        ways = {
            "direct": lambda: WebClient(socket.create_connection(
                ("127.0.0.1", server.port), PATIENCE), "localhost", "/", "http://localhost"),
            "nginx": lambda: WebClient(proxy.connect(), NAME, "/game/", f"https://{NAME}")}
        with ThreadPoolExecutor(4) as pool:
            trials = {(way, receipts): pool.submit(stale_seconds, join(), receipts, options.seconds)
                      for way, join in ways.items() for receipts in (False, True)}
        size = server.metric("sent_bytes_total") / server.metric("frames_sent_total")
    print(f"{size:.0f} bytes a frame, {TICK_RATE} frames a second, stalled for {options.seconds} s")
    for (way, receipts), trial in trials.items():
        print(f"{way:6} {'with' if receipts else 'without':7} receipts: {trial.result():5.2f} s")


if __name__ == "__main__":
    main()
