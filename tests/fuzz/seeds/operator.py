"""Seeds for the operator's requests: a few short visits to a room."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path

SOURCES = ["server/room/commands.c", "server/room/reports.c", "server/room/why_report.c",
           "proto/input*.c"]


def visit(*requests: tuple[str, dict[str, object]]) -> str:
    return "".join(json.dumps({"type": "request", "command": command, **keys}) + "\n"
                   for command, keys in requests)


def seeds() -> Iterator[str]:
    stage = (Path(__file__).parents[1] / "stage.yaml").read_text()
    edited = [{"name": "stage.yaml", "text": stage.replace("gain: 2", "gain: 3")}]
    yield visit(("step", {"ticks": 12}), ("seek", {"tick": 4}), ("bookmark", {"name": "a"}),
                ("takeover", {"tick": 8}), ("step", {"ticks": 3}), ("rewind", {"tick": 5}),
                ("marks", {}), ("history", {}), ("resume", {"keep_future": True}))
    yield visit(("step", {"ticks": 5}), ("takeover", {}), ("reload", {"sources": edited}),
                ("step", {"ticks": 5}), ("state", {"tick": 2}), ("step", {"ticks": -7}),
                ("input", {"input": {"spawn": "boss", "at": [10, 0], "zone": "cave"}}),
                ("step", {}), ("game", {}), ("save", {"tick": 1}))
    yield visit(("input", {"input": {"entity": 4, "edit": {"health": 1, "vars.mood": "calm"}}}),
                ("input", {"input": {"entity": 4, "send": "ping", "vector": [3, 0]}}),
                ("step", {"ticks": 4}), ("inspect", {"entity": 4, "tick": 1}),
                ("why", {"entity": 4, "field": "health", "tick": 3}), ("why", {"entity": 4}),
                ("load", {"data": base64.b64encode(b"no save").decode()}), ("ghost", {}),
                ("trace", {"entity": 4, "tick": 2}))
