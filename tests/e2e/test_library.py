"""libfoliot as it is built: what it exports, C++, its examples, and host functions in files."""

import os
import re
import subprocess

import pytest
from conftest import PATIENCE, ROOT

pytest_plugins = ["serving"]

INCLUDES = [ROOT / "sim" / "include", ROOT / "proto" / "include"]
PINNED = sorted((ROOT / "tests" / "pinned").glob("v*/api.c"))
HOSTED = ROOT / "proto" / "examples" / "host.yaml"


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout


def declared(path):
    return set(re.findall(r"^(?!static|typedef|//)\w.*?\b(fo_\w+)\(", path.read_text(), re.M))


def defined(*arguments):
    names = run("nm", "--defined-only", "--extern-only", "--just-symbols", *arguments).split()
    return {name for name in names if not name.startswith("__odr_asan")}


def test_the_shared_library_exports_what_its_headers_declare_and_no_more(binary):
    exported = defined("--dynamic", binary.parent / "libfoliot.so")
    headers = [path for folder in INCLUDES for path in folder.rglob("*.h")]
    assert exported == set().union(*map(declared, headers))
    assert exported >= set().union(*map(declared, PINNED)) >= {"fo_version", "fo_predictor_set"}


def test_the_static_library_has_only_our_names(binary):
    names = defined(binary.parent / "libfoliot.a")
    assert "fo_world_step" in names
    assert [name for name in names if not name.startswith("fo_")] == []


@pytest.mark.parametrize("compiler", [["cc", "-std=c11"], ["c++", "-std=c++11", "-x", "c++"]])
@pytest.mark.parametrize("pinned", PINNED, ids=lambda path: path.parent.name)
def test_a_program_for_a_release_still_builds_and_runs(binary, tmp_path, compiler, pinned):
    sanitizers = os.environ.get("FOLIOT_SANITIZE")
    run(*compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", *(f"-I{at}" for at in INCLUDES),
        *([f"-fsanitize={sanitizers}"] if sanitizers else []), pinned, f"-L{binary.parent}",
        f"-Wl,-rpath,{binary.parent}", "-lfoliot", "-o", tmp_path / "program")
    run(tmp_path / "program")


def test_a_hosts_recording_is_refused_by_name_but_can_still_be_read(binary, foliot):
    said = run(binary.parent / "foliot_host_example", HOSTED, foliot.folder / "rose.replay")
    # At 60 degrees the radius is 100 cos 180.
    assert said == "the boss is at -50.0, -86.6\n"
    for command in (["replay", "rose.replay"], ["run", HOSTED, "--ticks", 1],
                    ["serve", HOSTED, "--port", 0], ["synctest", HOSTED], ["explore", HOSTED]):
        done = foliot(*command, status=2)
        assert 'needs version 1 of the host function "rose"' in done.stdout + done.stderr, command
    foliot("check", HOSTED)
    foliot("extract", "rose.replay", "game")
    assert "host_version: 1" in (foliot.folder / "game" / "host.yaml").read_text()


@pytest.mark.parametrize("function, call, complaint", [
    ("{host_version: 1, takes: [vec], gives: number}", "f(1)", "argument 1 of f() must be a vec"),
    ("{host_version: 1, takes: [vec], gives: number}", "f()", "takes 1 argument, not 0"),
    ("{host_version: 1, takes: [vec, vec], gives: number}", "0", "one type for each argument"),
    ("{host_version: 1, takes: [entity], gives: number}", "0", "entity"),
    ("{host_version: 0, takes: [vec], gives: number}", "0", "from 1"),
    ("{takes: [vec], gives: number}", "0", "host_version"),
])
def test_a_wrong_declaration_or_call_is_a_clear_error(foliot, function, call, complaint):
    foliot.write("g.yaml", f"functions:\n  f(a): {function}\ninvariants:\n  i: {call} == 0\n")
    assert complaint in foliot("check", "g.yaml", status=2).stderr
