"""What the tests of the protocol and of its clients share."""

import os
import pathlib
import sys
import time

from conftest import PATIENCE, ROOT

CLIENTS = ROOT / "proto" / "clients"
WITNESS = pathlib.Path(__file__).parent / "witness"
FAIR = ROOT / "tests" / "proto" / "fair.yaml"
TOKEN = "the-operator-of-these-tests"

sys.path.insert(0, str(CLIENTS / "python"))
import foliot as library  # noqa: E402


def serve(foliot, game=FAIR, *args):
    """Starts a server, and returns its port."""
    server = foliot.start("serve", game, "--port", 0, "--seed", 1, *args,
                          env={**os.environ, "FOLIOT_OPERATOR_TOKEN": TOKEN})
    line = server.stdout.readline()
    assert line.startswith("listening on "), line
    return int(line.rsplit(":", 1)[1])


def connect(port, role="player", **options):
    return library.Client("127.0.0.1", port, role, timeout=PATIENCE, **options)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.002)
    return result
