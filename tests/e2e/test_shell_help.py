"""The man page and the shells' completion, as `man`, bash and zsh read them."""

import os
import pty
import re
import select
import subprocess

import pytest
from test_command_line import commands


@pytest.fixture
def share(binary):
    return binary.parent / "share"


def test_the_man_page_says_all_that_help_does(foliot, share):
    done = subprocess.run(["man", "--warnings", "--local-file", share / "man/man1/foliot.1"],
                          env={"PATH": os.defpath, "MANWIDTH": "120", "LC_ALL": "C.UTF-8"},
                          capture_output=True, text=True, check=True)
    assert done.stderr == ""
    page = " ".join(done.stdout.split())
    for name in commands(foliot):
        for part in foliot("help", name).stdout.split("\n\n"):
            assert " ".join(part.removeprefix("usage:").split()) in page


class Shell:
    """An interactive shell on a terminal."""

    def __init__(self, folder, words, setup):
        self.screen, terminal = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *words], stdin=terminal, stdout=terminal, stderr=terminal,
            cwd=folder, env={"PATH": os.defpath, "TERM": "vt100", "HOME": str(folder)})
        os.close(terminal)
        self.type(f"{setup}; foliot() {{ echo \"<<\"\"$*>>\"; }}; foliot\n")

    def type(self, keys):
        """Returns the arguments that `foliot` was given."""
        os.write(self.screen, keys.encode())
        shown = ""
        while not (found := re.search(r"<<([^\"\n]*)>>", shown)):
            assert select.select([self.screen], [], [], 120)[0], shown
            shown += os.read(self.screen, 4096).decode(errors="replace")
        return found[1]

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.screen)


@pytest.fixture(params=["bash", "zsh"])
def shell(request, foliot, share):
    words, setup = {
        "bash": (["bash", "--norc"], f". '{share}/bash-completion/completions/foliot'"),
        "zsh": (["zsh", "-f"],
                f"fpath=('{share}/zsh/site-functions' $fpath); autoload compinit; compinit -u -D"),
    }[request.param]
    running = Shell(foliot.folder, words, setup)
    yield running
    running.close()


def test_tab_completes_commands_flags_choices_games_actions_and_files(shell, foliot):
    foliot.write("boss fight.replay", "")
    for typed, meant in [
        ("syn", "synctest"), ("help expl", "help explore"),
        ("serve --create", "serve --create-rooms"), ("serve --log j", "serve --log json"),
        ("bots --encoding=pl", "bots --encoding=plain"), ("serve --port bo", "serve --port bo"),
        ("run --json fatb", "run --json fatboss"), ("replay --game fatb", "replay --game fatboss"),
        ("ctl takeo", "ctl takeover"), ("replay bo", "replay boss fight.replay"),
        ("serve --play bo", "serve --play boss fight.replay"), ("schema bo", "schema bo"),
    ]:
        assert shell.type(f"foliot {typed}\t\n") == meant


def test_tab_works_for_every_command(shell, foliot):
    """A word that is known gets a space after it."""
    for name in commands(foliot):
        assert shell.type(f"foliot {name} --help\tnext\n") == f"{name} --help next"
