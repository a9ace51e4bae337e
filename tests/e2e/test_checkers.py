"""The test set-up itself: Criterion's traps, finding msgpack, and the page that lists the tests."""

import json
import os
import re
import subprocess

import pytest

PLANTED = """
#include <criterion/criterion.h>
#include <limits.h>
void *volatile kept;
volatile int most = INT_MAX;
Test(planted, nothing) {}
Test(planted, leak) { for (int i = 0; i < 9; i++) { kept = malloc(99); } kept = NULL; }
Test(planted, overflow) { most += 1; }
"""


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def settings(binary):
    """What ctest does around each test, by the test's name."""
    tests = json.loads(output("ctest", "--test-dir", binary.parent, "--show-only=json-v1"))["tests"]
    return {test["name"]: {one["name"]: one["value"] for one in test["properties"]}
            for test in tests}


def test_a_leak_undefined_behaviour_and_an_empty_run_each_fail_a_suite(settings, tmp_path):
    (tmp_path / "planted.c").write_text(PLANTED)
    output("cc", "-fsanitize=address,undefined", "planted.c", "-lcriterion", cwd=tmp_path)
    suite = settings["sim"]

    def passes(name):
        done = subprocess.run([tmp_path / "a.out", f"--filter=planted/{name}"], text=True,
                              env=dict(line.split("=", 1) for line in suite["ENVIRONMENT"]),
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return not done.returncode and not any(
            re.search(pattern, done.stdout) for pattern in suite["FAIL_REGULAR_EXPRESSION"])

    assert list(filter(passes, ["nothing", "leak", "overflow", "absent"])) == ["nothing"]


def test_every_test_has_a_time_limit(settings):
    assert settings and all(test.get("TIMEOUT") for test in settings.values())


@pytest.mark.parametrize("name", ["msgpack", "msgpack-c"])
def test_msgpack_is_found_under_either_name(root, tmp_path, name):
    folders = output("pkg-config", "--variable=pc_path", "pkg-config").strip().split(":")
    for folder in filter(os.path.isdir, reversed(folders)):
        for file in os.listdir(folder):
            link = tmp_path / re.sub(r"^msgpack(-c)?\.", f"{name}.", file)
            link.unlink(missing_ok=True)
            link.symlink_to(os.path.join(folder, file))
    output("cmake", "-G", "Ninja", "-S", root, "-B", tmp_path / "build", "-DBUILD_TESTING=OFF",
           env={**os.environ, "PKG_CONFIG_LIBDIR": str(tmp_path)})


def test_each_test_that_the_trust_page_names_exists(root):
    named = re.findall(r"`(\w+/[\w./]+): ([^`]+)`", (root / "docs/trust.md").read_text())
    assert len(named) > 50
    for file, name in named:
        forms = {"py": f"def test_{name}(", "c": f" {name})", "yaml": f"name: {name}\n"}
        assert forms[file.rpartition(".")[2]] in (root / "tests" / file).read_text(), (file, name)
