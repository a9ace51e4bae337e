"""The viewer, in Chromium. The tests themselves are in tests/viewer, and drive it from Node."""

import os
import subprocess


def test_the_viewer_works_in_a_real_browser(root, binary):
    done = subprocess.run(["node", "tests/viewer/viewer.test.js"], cwd=root, text=True,
                          env={**os.environ, "FOLIOT": str(binary)},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
