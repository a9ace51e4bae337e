"""The viewer, in a real browser. The tests are in tests/viewer, and drive it from Node."""

import os
import subprocess

import pytest
from conftest import ROOT


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("tests/viewer/*.test.js")))
def test_the_viewer_works_in_a_real_browser(root, binary, name, browser):
    if browser == "firefox" and b"__asan_init" in binary.read_bytes():
        pytest.skip("a second browser shows the sanitizer nothing new")
    done = subprocess.run(["node", f"tests/viewer/{name}"], cwd=root, text=True,
                          env={**os.environ, "FOLIOT": str(binary), "VIEWER_BROWSER": browser},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
