"""--plugin lends host functions to each command, and nothing else loads a library."""

import shutil
import subprocess

import pytest
from conftest import ROOT

pytest_plugins = ["serving"]

GAME = ROOT / "proto" / "examples" / "plugin.yaml"
PLUGIN = ["--plugin", "eight.so"]


@pytest.fixture
def recorded(foliot):
    shutil.copy(foliot.path.parent / "foliot_plugin_example.so", foliot.folder / "eight.so")
    shutil.copy(GAME, foliot.folder / "eight.yaml")
    foliot.write("eight.test.yaml", "game: eight.yaml\n"
                                    "expect: [at 91: first(boss).position.x == 100]\n")
    foliot("run", "eight.yaml", "--ticks", 91, "--record", "a.replay", "--save", "a.save", *PLUGIN)


@pytest.mark.parametrize("words", [
    "run eight.yaml --ticks 5", "run --load a.save --ticks 5", "replay a.replay",
    "replay a.replay --game eight.yaml", "show a.replay", "diff a.replay a.save",
    "why a.replay --entity boss --field position", "synctest eight.yaml --ticks 3",
    "cut a.replay b.test.yaml --from 5",
    "bench eight.yaml --ticks 5", "explore eight.yaml --ticks 50",
    "edit a.replay b.save", "test eight.test.yaml", "events a.replay",
    "serve eight.yaml --port 0 --ticks 3 --no-record", "export a.replay a.html",
    "report a.replay a.html",
])
def test_a_command_plays_with_the_plugin_and_says_what_it_lacks_without(foliot, recorded, words):
    done = foliot(*words.split(), status=None)
    assert done.returncode and 'host function "eight"' in done.stdout + done.stderr
    foliot(*words.split(), *PLUGIN)


def test_the_function_is_what_moves_the_boss(foliot, recorded):
    """After 90 ticks in its state, the turn is 90 degrees: x = 100 sin 90 and y = x cos 90."""
    assert foliot.json("show", "a.save")["entities"][0]["position"] == [100, 0]
    assert "--plugin FILE" in foliot("replay", "a.replay", status=2).stderr


def test_the_debugger_plays_and_explains_a_recording_with_the_plugin(foliot, recorded, serve):
    operator = serve("a.replay", *PLUGIN, game=None, command="view").operator()
    operator.ask("seek", tick=91)
    assert operator.ask("why", entity=1, field="position")["value"] == [100, 0]


@pytest.mark.parametrize("body, complaint", [
    ("int other;", "not a plugin"),
    ("const fo_plugin *foliot_plugin(void) { return 0; }", "could not start"),
    ("PLUGIN(2, 1, {0})", "has version 2"),
    ("PLUGIN(1, 0, {0})", "lends no functions"),
    ('PLUGIN(1, 1, {"f", 1})', "needs a name, a version from 1 and a `call`"),
    ('PLUGIN(1, 2, {"f", 1, f}, {"f", 1, f})', 'version 1 of "f" is lent twice'),
])
def test_a_wrong_library_is_refused_by_name(foliot, body, complaint):
    source = foliot.write("bad.c", """#include <foliot/plugin.h>
        fo_value f(void *context, const fo_value *values) { return values[0]; }
        #define PLUGIN(version, count, ...) const fo_plugin *foliot_plugin(void) { \\
            static fo_host_function all[] = {__VA_ARGS__}; \\
            static fo_plugin plugin = {version, all, count}; return &plugin; }
        """ + body)
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/proto/include", f"-I{ROOT}/sim/include",
                    source, "-o", foliot.folder / "bad.so"], check=True)
    said = foliot("games", "--plugin", "bad.so", status=2).stderr
    assert said.startswith("bad.so: ") and complaint in said


def test_a_bare_name_is_a_file_here_and_not_one_of_the_systems(foliot):
    assert "cannot load" in foliot("games", "--plugin", "libm.so.6", status=2).stderr
