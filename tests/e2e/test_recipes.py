"""Follows the recipes of docs/extending.md on a copy of the tree, and uses what they add."""

import os
import re
import shutil
import subprocess

import pytest

from conftest import Foliot

pytestmark = pytest.mark.skipif(bool(os.environ.get("FOLIOT_SANITIZE")),
                                reason="it builds its own program, without sanitizers")

GAME = """
format: 2
machines:
  torch:
    states:
      lit:
        tick: |
          if at(2t) { ignite(first(log), %s) }
          if at(5t) { heat = 7 }
kinds: {log: {%s}, torch: {machines: [torch]}}
entities: [{kind: log}, {kind: torch}]
"""


def follow(step, tree):
    """Applies one block, whose first line says where it goes."""
    place, code = step.split("\n", 1)
    parts = re.fullmatch(r"// In (\S+), (before|after) `(.+?)`(.*):", place)
    name, side, anchor, rest = parts.groups()
    lines = (tree / name).read_text().splitlines(keepends=True)
    [at] = [i for i, line in enumerate(lines) if line.startswith(anchor)]
    lines.insert(at + (side == "after") + ("the row of" in rest), code)
    (tree / name).write_text("".join(lines))


@pytest.fixture(scope="module")
def extended(root, tmp_path_factory):
    tree = tmp_path_factory.mktemp("tree")
    for folder in "sim", "proto", "server", "tools":
        shutil.copytree(root / folder, tree / folder, symlinks=True)
    shutil.copytree(root / "docs", tree / "docs")
    for name in "CMakeLists.txt", "README.md":
        shutil.copy(root / name, tree)
    steps = re.findall(r"```c untested\n(.*?)```", (root / "docs/extending.md").read_text(), re.S)
    assert len(steps) == 3
    for step in steps:
        follow(step, tree)
    for command in (["-G", "Ninja", "-B", "build", "-DBUILD_TESTING=OFF", "-DFOLIOT_WERROR=ON",
                     "-DCMAKE_BUILD_TYPE=Plain"], ["--build", "build", "--target", "foliot"]):
        done = subprocess.run(["cmake", *command], cwd=tree, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-4000:] + done.stderr
    return tree / "build" / "foliot"


@pytest.fixture
def foliot(extended, tmp_path):
    runner = Foliot(extended, tmp_path)
    runner.write("game.yaml", GAME % (0.25, ""))
    return runner


def heats(state):
    return [entity.get("heat", 0) for entity in state["entities"]]


def test_the_action_lands_and_a_script_keeps_to_the_range(foliot):
    # `ticks` is 0 on tick 1, so at(2t) is tick 3 and at(5t) is tick 6.
    assert heats(foliot.json("run", "game.yaml", "--ticks", 2)) == [0, 0]
    assert heats(foliot.json("run", "game.yaml", "--ticks", 3)) == [0.25, 0]
    assert heats(foliot.json("run", "game.yaml", "--ticks", 6)) == [0.25, 1]


def test_the_field_is_saved_and_migrated(foliot):
    foliot("run", "game.yaml", "--ticks", 4, "--save", "a.save")
    assert heats(foliot.json("show", "a.save")) == [0.25, 0]
    foliot.write("edited.yaml", GAME % (0.25, "health: 3, drag: 1"))
    assert heats(foliot.json("run", "edited.yaml", "--load", "a.save", "--ticks", 1)) == [0.25, 0]


def test_the_field_is_diffed(foliot):
    foliot.write("hotter.yaml", GAME % (0.5, ""))
    foliot("run", "game.yaml", "--ticks", 4, "--save", "a.save")
    foliot("run", "hotter.yaml", "--ticks", 4, "--save", "b.save")
    assert re.search(r"heat.*0\.25.*0\.5", foliot("diff", "a.save", "b.save", status=1).stdout)


def test_why_names_what_changed_the_field(foliot):
    foliot("run", "game.yaml", "--ticks", 9, "--record", "r.replay")
    assert "ignite" in foliot("why", "r.replay", "--entity", 1, "--field", "heat").stdout
    assert "game.yaml:9" in foliot("why", "r.replay", "--entity", 2, "--field", "heat").stdout


def test_version_1_still_replays(foliot, root):
    foliot("replay", root / "tests/pinned/v1/duel.replay")
