"""The viewer, in a real browser. The tests are in tests/viewer, and drive it from Node."""

import os
import subprocess

import pytest
from conftest import ROOT

each_file = pytest.mark.parametrize(
    "name", sorted(path.name for path in ROOT.glob("tests/viewer/*.test.js")))


def run_in(browser, binary, name):
    done = subprocess.run(["node", f"tests/viewer/{name}"], cwd=ROOT, text=True,
                          env={**os.environ, "FOLIOT": str(binary), "VIEWER_BROWSER": browser},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout


@each_file
def test_the_viewer_works_in_chromium(binary, name):
    run_in("chromium", binary, name)
