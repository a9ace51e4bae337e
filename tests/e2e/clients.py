"""Where the client libraries are, and the Python one, imported."""

import pathlib
import sys

from conftest import PATIENCE, ROOT

CLIENTS = ROOT / "proto" / "clients"
WITNESS = pathlib.Path(__file__).parent / "witness"
NODE = ["node", "--require", WITNESS / "websocket.cjs"]
FAIR = (ROOT / "tests" / "proto" / "fair.yaml").read_text()

sys.path.insert(0, str(CLIENTS / "python"))
import foliot as library  # noqa: E402


def connect(port, role="player", **options):
    return library.Client("127.0.0.1", port, role, timeout=PATIENCE,
                          **{"silence": PATIENCE, **options})
