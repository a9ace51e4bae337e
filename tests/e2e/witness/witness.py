"""witness.py PORT ENCODING RATE: plays, and prints a line of JSON for the world of each frame."""

import dataclasses
import json
import sys

import foliot

with foliot.Client("127.0.0.1", int(sys.argv[1]), encoding=sys.argv[2], view="all", name="Zoë",
                   rate=int(sys.argv[3]), timeout=300) as client:
    client.set(move=[0, 1])
    for world in client.frames():
        print(json.dumps(dataclasses.asdict(world)), flush=True)
