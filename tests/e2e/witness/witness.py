"""The Python library's witness. tests/e2e/witnesses.py says what one does."""

import dataclasses
import json
import sys

import foliot


def say(**keys):
    print(json.dumps(keys), flush=True)


url, encoding, rate, silence, radius = sys.argv[1:]
view = {"radius": float(radius)} if float(radius) else "all"
try:
    with foliot.Client("127.0.0.1", int(url.rsplit(":", 1)[1]), encoding=encoding, view=view,
                       name="Zoë", rate=int(rate), timeout=300, silence=float(silence),
                       receipts=True) as client:
        client.set(move=[0, 1])
        while True:
            try:
                say(world=dataclasses.asdict(client.next()))
            except foliot.FoliotError as error:
                if error.code != "bad_input":
                    raise
except foliot.FoliotError as error:
    say(ended=error.code)
