"""Runs the commands of docs/qa.md as they are written, and compares what they print."""

import json
import os
import pathlib
import re
import subprocess

WARDEN = pathlib.Path(__file__).parent / "games" / "warden.yaml"


def record(foliot, name, length, punches, *flags):
    lines = [{"tick": 1, "player": 1, "join": "ann"},
             *({"tick": tick, "player": 1, "signal": "punch"} for tick in punches)]
    log = "\n".join(map(json.dumps, lines))
    foliot("run", WARDEN, "--inputs", "-", "--ticks", length, "--record", name, *flags, input=log)


def test_the_story_goes_as_the_manual_tells_it(foliot, root):
    # A punch every 30 s, and once a second one 35 ticks into the 40 of the daze.
    record(foliot, "crash.replay", "2h", [*range(100, 144000, 600), 48135])
    crash = foliot.folder / "crash.replay"
    crash.write_bytes(crash.read_bytes()[:-9])
    (foliot.folder / "last-month").mkdir()
    record(foliot, "last-month/calm.replay", "1m", [100], "--save", "last-month/calm.save")
    record(foliot, "last-month/rough.replay", "1m", [100, 135])

    page = (root / "docs" / "qa.md").read_text()
    sessions = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)
    assert len(steps) == sessions.count("\n$ ") + 1 > 10
    environment = {**os.environ, "PATH": f"{foliot.path.parent}:{os.environ['PATH']}"}
    for command, shown in steps:
        done = subprocess.run(command, shell=True, cwd=foliot.folder, env=environment, text=True,
                              capture_output=True, timeout=600)
        said = (done.stderr if "warning:" in shown else "") + done.stdout
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, said, re.S), f"$ {command}\n{said}{done.stderr}"
        assert done.returncode == bool(re.search("^(FAIL|Found)", shown, re.M)), command
