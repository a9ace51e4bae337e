"""The viewer's tests again, in a file of their own so that the two browsers run side by side."""

import os

import pytest
from test_viewer import each_file, run_in


@pytest.mark.skipif(bool(os.environ.get("FOLIOT_SANITIZE")),
                    reason="a second browser shows the sanitizer nothing new")
@each_file
def test_the_viewer_works_in_firefox(binary, name):
    run_in("firefox", binary, name)
