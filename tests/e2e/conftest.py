"""Fixtures for the end-to-end tests, which run the real binary."""

import json
import os
import pathlib
import subprocess

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PATIENCE = 300  # Seconds. Only a hang should reach it, even under sanitizers on a busy machine.


class Foliot:
    """Runs the binary in the test's own empty folder."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder
        self.started = []

    def __call__(self, *args, status=0, **options):
        """Runs to the end and checks the exit status; `status=None` accepts any but a crash."""
        options = {"cwd": self.folder, "timeout": PATIENCE, "text": True, **options}
        done = subprocess.run(self.command(*args), capture_output=True, **options)
        expected = (0, 1, 2) if status is None else (status,)
        assert done.returncode in expected, (
            f"{done.args} exited {done.returncode}\n{done.stdout}\n{done.stderr}")
        return done

    def command(self, *args):
        return [str(self.path), *map(str, args)]

    def json(self, *args, **options):
        """Runs with --json and returns what it printed."""
        return json.loads(self(*args, "--json", **options).stdout)

    def trace(self, *args, **options):
        """Runs with --trace and returns the list of states."""
        return [json.loads(line) for line in self(*args, "--trace", **options).stdout.splitlines()]

    def start(self, *args, **options):
        """Starts in the background with stdout piped. It is killed when the test ends."""
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "text": True, **options}
        self.started.append(subprocess.Popen(self.command(*args), **options))
        return self.started[-1]

    def write(self, name, text):
        """Puts a file in the test's folder and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path


@pytest.fixture(scope="session")
def root():
    """The project's top folder."""
    return ROOT


@pytest.fixture(scope="session")
def binary():
    """The path in the FOLIOT environment variable, or build/foliot."""
    path = pathlib.Path(os.environ.get("FOLIOT", ROOT / "build" / "foliot")).resolve()
    assert path.is_file(), f"{path} is not built; run tools/test"
    return path


@pytest.fixture
def foliot(binary, tmp_path):
    runner = Foliot(binary, tmp_path)
    yield runner
    for process in runner.started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def shared():
    """The optional folder of outside test data. A test that asks for it is skipped without it."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("there is no folder named shared beside the checkout")
    return folder.resolve()
