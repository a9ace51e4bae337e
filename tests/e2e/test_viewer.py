"""The viewer, in a real browser. The tests are in tests/viewer, and drive it from Node."""

import os
import subprocess

import pytest
from conftest import ROOT


@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("tests/viewer/*.test.js")))
def test_the_viewer_works_in_a_real_browser(root, binary, name):
    done = subprocess.run(["node", f"tests/viewer/{name}"], cwd=root, text=True,
                          env={**os.environ, "FOLIOT": str(binary)},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
