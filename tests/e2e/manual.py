"""Reads the manual's pages, and follows one as a reader would. See docs/development.md."""

import dataclasses
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import yaml
from clients import CLIENTS
from conftest import PATIENCE, ROOT
from serving import TOKEN, crowd

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.M)
COMMAND = r"(?:.*\\\n)*.*"

# A page's commands run on whatever machine runs the tests, so they keep to their own folder.
PROGRAMS = re.compile(r"(foliot|cat|cp|echo|printf|sed|mkdir|sqlite3|git config) ")
REACHES_OUT = re.compile(r"--host|--global|\s[/~]|\.\./")

# What an excerpt of a game may take for granted.
SETTING = {
    "machines": {"excerpt": {"vars": {"target": "none", "prey": "none", "coins": 0},
                             "states": {"only": {}}}},
    "kinds": {kind: {"machines": ["excerpt"]} for kind in ("hero", "wight", "walker", "chest")},
}


@dataclasses.dataclass
class Block:
    line: int
    words: list  # Those after the opening fence.
    text: str


def blocks_of(page):
    text = page.read_text()
    return [Block(text.count("\n", 0, found.start()) + 1, found[2].split(),
                  re.sub(f"(?m)^{found[1]}", "", found[3])) for found in FENCE.finditer(text)]


def prose_of(page):
    return FENCE.sub("", page.read_text())


class Reader:
    """Takes a page's blocks in order, in one folder. `follow_X` takes a block in the language X."""

    def __init__(self, foliot):
        self.foliot = foliot
        self.server = None
        self.env = {
            **os.environ, "PATH": f"{foliot.path.parent}:{os.environ['PATH']}", "FOLIOT_PORT": "0",
            "FOLIOT_OPERATOR_TOKEN": TOKEN, "PYTHONPATH": str(CLIENTS / "python"),
            "GIT_CONFIG": str(foliot.folder / "gitconfig")}

    def follow(self, block):
        method = getattr(self, f"follow_{block.words[0]}", None) if block.words else None
        if method and "untested" not in block.words:
            method(block.text)

    # Commands

    def follow_sh(self, text):
        for command in re.findall(rf"^(?=[^\s#])(?!tools/test){COMMAND}", text, re.M):
            done = self.type(command)
            assert done.returncode == ("foliot diff" in command), f"$ {command}\n{done.stderr}"

    def follow_console(self, text):
        steps = re.findall(rf"^\$ ({COMMAND})\n((?:(?!\$ ).*\n)*)", text, re.M)
        assert text.startswith("$ ") and steps
        for command, shown in steps:
            done = self.type(command)
            pattern = ".*".join(map(re.escape, shown.split("...")))
            assert any(re.fullmatch(pattern, said, re.S)
                       for said in (done.stdout, done.stderr + done.stdout)), (
                f"$ {command}\n{done.stderr}{done.stdout}")
            is_finding = re.search(r"^(FAIL|Found|\S+ -> )", done.stdout, re.M)
            is_refusal = shown and not done.stdout and "warning:" not in shown
            assert done.returncode == (2 if is_refusal else 1 if is_finding else 0), command

    def type(self, command):
        command = re.sub(r"^build/", "", re.sub(r"^tools/run", "foliot serve", command))
        assert PROGRAMS.match(command) and not REACHES_OUT.search(command), (
            f"a test must not run `{command}`; open its block with ```sh untested")
        if re.match(r"foliot (serve|view)\b(?!.*--help)", command):
            self.serve(command)
            return subprocess.CompletedProcess(command, 0, f"listening on {self.address}\n", "")
        if "foliot ctl" in command:
            if not self.server:
                self.serve(f"foliot serve {self.foliot.write('crowd.yaml', crowd(10))}")
            elif watched := re.search(r"(\S+) --watch", self.server.args[-1]):
                self.run("foliot", "ctl", "reload", watched[1])  # Sooner than it would notice.
        elif ".replay" in command:
            self.stop()  # Its recording is to be read, so this is where a reader presses Ctrl-C.
        return self.run("sh", "-c", command)

    def run(self, *command):
        return subprocess.run(command, cwd=self.foliot.folder, env=self.env, text=True,
                              capture_output=True, timeout=PATIENCE)

    def serve(self, command):
        """Leaves it running on a free port, in place of the last one."""
        self.stop()
        self.log = self.foliot.folder / "server.log"
        with self.log.open("w") as log:
            self.server = subprocess.Popen(
                ["sh", "-c", "exec " + re.sub(r"--port \d+", "--port 0", command)], text=True,
                cwd=self.foliot.folder, env={**self.env, "FOLIOT_PORT": "0"},
                stdout=subprocess.PIPE, stderr=log)
        self.foliot.started.append(self.server)
        line = self.server.stdout.readline()
        assert line.startswith("listening on "), f"$ {command}\n{self.log.read_text()}"
        self.address = line.split()[-1]
        self.env["FOLIOT_PORT"] = self.address.split(":")[-1]
        if not re.search(r"view|--paused|--play", command):  # A reader is slower than this.
            for action in ("step 6s", "resume"):
                done = self.run("foliot", "ctl", *action.split())
                assert done.returncode == 0, done.stderr

    def stop(self):
        if self.server:
            self.server.send_signal(signal.SIGINT)
            assert self.server.wait(PATIENCE) == 0, self.log.read_text()
        self.server = None

    # Files

    def follow_yaml(self, text):
        if named := re.match(r"# (\S+\.yaml)\n", text):
            self.foliot.write(named[1], text)
            return
        first, *_ = yaml.load_all(text, yaml.BaseLoader)
        if "apiVersion" in first:  # Kubernetes'.
            return
        if {"expect", "scenarios"} & first.keys():
            self.foliot("test", self.foliot.write("example.test.yaml", text))
        else:
            game = text if {"kinds", "include"} & first.keys() else self.complete(text)
            self.foliot("check", "--strict", self.foliot.write("example.yaml", game))

    def complete(self, text):
        """A whole game around an excerpt: some of a game's keys, some of a state's, or machines."""
        excerpt, game = yaml.safe_load(text), json.loads(json.dumps(SETTING))
        if excerpt.keys() <= json.loads(self.foliot("schema").stdout)["properties"].keys():
            game |= excerpt
        elif all(isinstance(value, dict) and "states" in value for value in excerpt.values()):
            game["machines"] |= excerpt
            game["kinds"]["ghoul"] = {"machines": list(excerpt)}
        else:
            game["machines"]["excerpt"]["states"]["only"] = excerpt
        return json.dumps(game)

    def follow_diff(self, text):
        """Edits the file that the first line names. `@@` parts the changes."""
        name, changes = re.fullmatch(r" # (\S+)\n(.*)", text, re.S).groups()
        content = (self.foliot.folder / name).read_text()
        for change in changes.split("@@\n"):
            old, new = ("".join(line[1:] for line in change.splitlines(True) if line[0] != other)
                        for other in "+-")
            assert content.count(old) == 1, f"{name} must hold this once:\n{old}"
            content = content.replace(old, new)
        self.foliot.write(name, content)

    # Programs

    def follow_python(self, text):
        self.play(sys.executable, self.write_client("example.py", text))

    def follow_js(self, text):
        shutil.copytree(CLIENTS / "javascript", self.foliot.folder, dirs_exist_ok=True)
        self.play("node", self.write_client("example.js", text))

    def follow_c(self, text):
        if "foliot_client.h" in text:
            sources = [path for path in (CLIENTS / "c").glob("*.c") if path.name != "example.c"]
            words = [self.write_client("example.c", text), f"-I{CLIENTS / 'c'}", *sources]
        else:
            library = self.foliot.path.parent / "libfoliot.so"
            words = [self.foliot.write("example.c", text), f"-I{ROOT}/proto/include",
                     f"-I{ROOT}/sim/include", library, f"-Wl,-rpath,{library.parent}"]
        if sanitizers := os.environ.get("FOLIOT_SANITIZE"):
            words.append(f"-fsanitize={sanitizers}")
        self.play("cc", "-std=c11", "-Wall", "-Werror", *words, "-o", "example")
        self.play("./example")

    def write_client(self, name, text):
        self.serve("foliot serve duel --no-record --ticks 10m")
        return self.foliot.write(name, text.replace("7777", self.env["FOLIOT_PORT"]))

    def play(self, *command):
        done = self.run(*command)
        assert done.returncode == 0, done.stdout + done.stderr
