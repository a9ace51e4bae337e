"""Every way of running a game gives the same hash on every tick.

By itself this tries kernels and threads. tests/matrix adds other builds through FOLIOT_MATRIX, a
list of NAME:EMULATOR,ARGUMENT,... in which each NAME is a folder of build-matrix.
"""

import json
import os
import pathlib
import random
import subprocess

import pytest
import yaml

ROOT = pathlib.Path(__file__).resolve().parents[2]
GAMES_FOLDER = ROOT / "sim" / "games"
BUILT_IN = sorted(path.stem for path in GAMES_FOLDER.glob("*.yaml"))
BUILDS = dict(way.split(":") for way in os.environ.get("FOLIOT_MATRIX", "").split())
FLAGS = {"portable": ["--portable"], **{f"{n} threads": ["--threads", n] for n in (2, 3, 4)}}

# Name, seed of a random game or None, its crowd, and ticks.
GAMES = [(name, None, 0, 600) for name in BUILT_IN]
GAMES += [(f"random-{seed}", seed, 30, 100) for seed in range(100, 118 if BUILDS else 103)]
GAMES += [("crowd", 1, 9000, 6)]


def with_includes(path):
    file = yaml.load(path.read_text(), yaml.BaseLoader)
    yield file
    for name in file.get("include", []):
        yield from with_includes((GAMES_FOLDER if name.startswith("std/") else path.parent) / name)


def button_mashing(inputs, dimensions, ticks):
    """An input log in which a player joins and then works every input at random."""
    dice = random.Random(7)
    lines = [{"tick": 1, "player": 1, "join": "ann"}]
    for tick in range(2, ticks, 4):
        name, declared = dice.choice(sorted(inputs.items()))
        sort = declared if isinstance(declared, str) else declared["type"]
        vector = [round(dice.uniform(-2, 2), 3) for _ in range(dimensions)]
        held = {"vec": vector, "number": vector[0], "bool": vector[0] > 0}
        act = {"set": {name: held[sort]}} if sort in held else {"signal": name, "vector": vector}
        if isinstance(declared, dict) and "options" in declared:
            act["label"] = dice.choice(declared["options"])
        lines.append({"tick": tick, "player": 1, **act})
    return "".join(json.dumps(line) + "\n" for line in lines)


@pytest.fixture(scope="module", params=GAMES, ids=[game[0] for game in GAMES])
def played(request, binary, tmp_path_factory):
    """A folder with the usual build's recording, and its saves from half way and from the end."""
    game, seed, crowd, ticks = request.param
    folder = tmp_path_factory.mktemp(game)
    source = GAMES_FOLDER / f"{game}.yaml"
    if seed is not None:
        game = source = folder / "game.yaml"
        generator = [binary.parent / "random_game", str(seed), str(crowd)]
        source.write_bytes(subprocess.check_output(generator))
    files = list(with_includes(source))
    inputs = {name: value for file in files for name, value in file.get("inputs", {}).items()}
    dimensions = max(int(file.get("dimensions", 2)) for file in files)
    log = button_mashing(inputs, dimensions, ticks)
    (folder / "log").write_text(log)
    start = ["run", game, "--seed", 41, "--inputs", "log", "--threads", 1]
    run([binary, *start, "--ticks", ticks, "--record", "all", "--save", "end"], folder)
    run([binary, *start, "--ticks", ticks // 2, "--save", "half"], folder)
    return folder, ticks


@pytest.fixture(params=BUILDS or FLAGS)
def other(request, binary):
    """The command and the flags of another way to run."""
    if request.param in FLAGS:
        return [binary], FLAGS[request.param]
    emulator = BUILDS[request.param].split(",") if BUILDS[request.param] else []
    return [*emulator, ROOT / "build-matrix" / request.param / "foliot"], []


def run(command, folder):
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, timeout=600)
    assert done.returncode == 0, f"{done.args}\n{done.stdout.decode()}{done.stderr.decode()}"


def test_a_recording_replays_with_every_hash_matching(played, other):
    command, flags = other
    run([*command, "replay", "all", *flags], played[0])


def test_a_save_goes_there_and_comes_back(played, other, binary, tmp_path):
    (folder, ticks), (command, flags) = played, other
    run([*command, "run", "--load", "half", "--inputs", "log", "--ticks", ticks - ticks // 2,
         "--save", tmp_path / "end", *flags], folder)
    run([binary, "diff", "end", tmp_path / "end"], folder)
