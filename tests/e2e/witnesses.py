"""Builds and runs the witnesses in tests/e2e/witness: one small program for each client library.

A witness takes URL ENCODING RATE SILENCE RADIUS. It joins as "Zoë", holds `move` at [0, 1], and
sees everything, or what is within RADIUS if that is not 0. It prints lines of JSON:

    {"world": WORLD, "clock": [round trip, delay, lead, server's tick]}     for each frame
    {"picture": [tick, x of entity 1], "changes": [[WHAT, id or number]]}   as it draws, if RADIUS
    {"ended": CODE}                                                         when it closes for good

WHAT is "appeared", "died", "left" or "effect". To add a library, write a witness and list it here.
"""

import contextlib
import functools
import json
import os
import shutil
import struct
import subprocess
import sys
import threading

from clients import CLIENTS, NODE, WITNESS
from relay import Relay

SANITIZERS = os.environ.get("FOLIOT_SANITIZE")
ENCODINGS = ("plain", "json", "packed")

# Each is LANGUAGE-TRANSPORT-ENCODING. A sanitizer can learn nothing more from the engines' clients.
ENGINES = [] if SANITIZERS else ["windows-tcp-packed", "csharp-tcp-packed", "csharp-ws-packed",
                                 "godot-tcp-json", "godot-ws-json"]
LIBRARIES = ["c-tcp-packed", "python-tcp-packed", "node-tcp-packed", "node-ws-packed", *ENGINES]
EVERY_WAY = LIBRARIES + [f"{way}-{encoding}" for encoding in ("plain", "json")
                         for way in ("python-tcp", "node-tcp", "node-ws")]

C_SOURCES = [path for path in (CLIENTS / "c").glob("*.c") if path.name != "example.c"]


def build_csharp(program, source):
    subprocess.run(["mcs", "-langversion:7.2", "-warnaserror", f"-out:{program}", source,
                    *(CLIENTS / "csharp" / "Runtime").glob("*.cs")], check=True)
    return ["mono", program]


def godot_environment(folder, display):
    return {"DISPLAY": display, "XDG_DATA_HOME": str(folder), "XDG_CACHE_HOME": str(folder),
            "LP_NUM_THREADS": "1"}


GODOT = ["godot3-runner", "--audio-driver", "Dummy", "--path", CLIENTS / "godot"]


class Programs(contextlib.ExitStack):
    """Gives each language's command, from the library's files alone, as if they had been copied."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.env = {**os.environ, "PYTHONPATH": str(CLIENTS / "python")}
        self.python = [sys.executable, WITNESS / "witness.py"]
        self.node = [*NODE, WITNESS / "witness.js"]

    def compile(self, compiler, name, *flags):
        subprocess.run([compiler, "-std=c11", "-Wall", "-Werror", "-I", CLIENTS / "c", *C_SOURCES,
                        WITNESS / "witness.c", *flags, "-o", self.folder / name], check=True)
        return self.folder / name

    @functools.cached_property
    def c(self):
        return [self.compile("cc", "witness", *[f"-fsanitize={SANITIZERS}"] * bool(SANITIZERS))]

    @functools.cached_property
    def windows(self):
        prefix = self.folder / "wine"
        self.env |= {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all",
                     "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
        self.callback(shutil.rmtree, prefix, ignore_errors=True)  # It is hundreds of megabytes.
        self.callback(subprocess.run, ["wineserver", "--kill"], env=self.env)  # This prefix's only.
        return ["wine", self.compile("x86_64-w64-mingw32-gcc", "witness.exe", "-lws2_32")]

    @functools.cached_property
    def csharp(self):
        return build_csharp(self.folder / "Witness.net.exe", WITNESS / "Witness.cs")

    @functools.cached_property
    def godot(self):
        xvfb = self.enter_context(subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-noreset"], stdout=subprocess.PIPE, text=True))
        self.callback(xvfb.terminate)
        self.godot_env = godot_environment(self.folder, ":" + xvfb.stdout.readline().strip())
        return [*GODOT, "--resolution", "64x64", "--script", WITNESS / "witness.gd"]


class Witness:
    """One witness, connected through a relay."""

    def __init__(self, programs, name, port, rate=1000, silence=300, radius=0):
        language, self.transport, encoding = name.split("-")
        self.name = name
        self.relay = Relay(port)
        command, env = getattr(programs, language), programs.env
        words = [f"{self.transport}://127.0.0.1:{self.relay.port}", encoding,
                 *map(str, (rate, silence, radius))]
        if language == "godot":  # It would read the words as its own.
            env, words = env | programs.godot_env | {"WITNESS": " ".join(words)}, []
        self.process = subprocess.Popen([*command, *words], env=env, stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT)
        self.worlds, self.clocks, self.pictures, self.noise = [], [], [], []
        self.ended = None
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        with self.process.stdout as lines:
            for line in lines:
                said = json.loads(line) if line.startswith(b"{") else {}
                if "world" in said:
                    self.clocks.append(said.get("clock"))
                    self.worlds.append(said["world"])
                elif "picture" in said:
                    self.pictures.append((*said["picture"], said["changes"]))
                elif "ended" in said:
                    self.ended = said["ended"]
                else:
                    self.noise.append(line.decode(errors="replace"))

    def check_running(self):
        assert not any("SCRIPT ERROR" in line for line in self.noise), "".join(self.noise)
        assert self.reader.is_alive() or self.ended, f"{self.name} died: {''.join(self.noise)}"

    def has_seen(self, moment, since=0):
        self.check_running()
        assert not self.ended, f"{self.name} has ended: {self.ended}"
        newest = self.worlds[since:][-1:]
        return any((world["epoch"], world["tick"]) == moment for world in newest)

    def say(self, **message):
        """Sends a message in the client's name."""
        data = json.dumps(message).encode()
        head = (struct.pack(">BBHI", 0x81, 0xFE, len(data), 0) if self.transport == "ws"
                else struct.pack(">I", len(data)))
        with self.relay.sending:
            self.relay.server.sendall(head + data)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.relay.close()
