"""Edits of the stage: flags, a line each, and states as JSON."""

import json

SOURCES = ["proto/edit/*.c", "sim/model/fields.h", "tests/fuzz/stage.yaml"]


def seeds():
    yield "sentities.4.health=1\nsentities.boss.position.x=2.5\nsshared.score=2s\nstick=9\n"
    yield 'r4\naboss@1,2\na{"kind": "boss", "zone": "cave", "vars": {"mood": "calm"}}\n'
    yield 'sentities.4.signals=[{"name": "ping", "sender": 1}]\nsplayers.1.name=bo\nrboss\n'
    yield json.dumps({"shared": {"score": 5}, "outcome": "won", "seed": 7})
    yield json.dumps({"tick": 3, "last_id": 9, "players": [], "events": [], "entities": [
        {"kind": "boss", "position": [1, 2]}, {"kind": "boss", "id": 20, "health": 1}]})
