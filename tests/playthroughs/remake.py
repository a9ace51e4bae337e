#!/usr/bin/env python3
"""Lets the bots in bots.test.yaml play each built-in game, and keeps their input logs here.

usage: tests/playthroughs/remake.py [FOLIOT]

Run it after changing a built-in game. It writes nothing unless every bot reaches its goal.
"""

import pathlib
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent


def main() -> int:
    foliot = sys.argv[1] if len(sys.argv) > 1 else str(HERE.parents[1] / "build" / "foliot")
    with tempfile.TemporaryDirectory() as folder:
        played = subprocess.run([foliot, "test", HERE / "bots.test.yaml", "--record-dir", folder])
        if played.returncode:
            return played.returncode
        for recording in sorted(pathlib.Path(folder).iterdir()):
            log = subprocess.run([foliot, "inputs", recording], check=True, stdout=subprocess.PIPE)
            (HERE / f"{recording.stem}.jsonl").write_bytes(log.stdout)
    return 0


if __name__ == "__main__":
    sys.exit(main())
