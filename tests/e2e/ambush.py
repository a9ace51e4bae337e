"""Recordings of games/ambush.yaml, for the tests of `events` and `report`."""

import json
import pathlib

GAME = pathlib.Path(__file__).parent / "games" / "ambush.yaml"


def record(foliot, path, stabs=(), trips=(), ticks=70, name="ann", more=(), game=GAME):
    """A rat dies of its second stab, and the game is won two ticks after the second rat's death."""
    lines = [{"tick": 1, "player": 1, "join": name}, *more,
             *({"tick": tick, "player": 1, "signal": "stab"} for tick in stabs),
             *({"tick": tick, "player": 1, "signal": "trip"} for tick in trips)]
    (foliot.folder / path).parent.mkdir(exist_ok=True)
    foliot("run", game, "--inputs", "-", "--ticks", ticks, "--record", path, status=None,
           input="\n".join(map(json.dumps, lines)))
    return path
