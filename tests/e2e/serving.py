"""A real server, and clients written from the protocol's page alone. PYTEST_DONT_REWRITE"""

import base64
import itertools
import json
import os
import signal
import socket
import struct
import time
import urllib.error
import urllib.request

import msgpack
import pytest

TOKEN = "operator-token-for-tests"
PATIENCE = 120  # Seconds. Only a hang should reach it.
SEEN = ("id", "kind", "position", "velocity", "health", "states")

# A hero moves one unit a tick for each unit of `move`. Ghouls walk, and one punch kills them all.
GAME = """
name: yard
tick_rate: 100
inputs: {move: {type: vec, max: 2}, guard: bool, punch: signal}
player: {kind: hero, at: [0, 0]}
machines:
  hero:
    vars: {guarded: 0}
    states:
      alive:
        tick: |
          velocity = input.move * 100
          if input.guard { guarded += 1 }
        transitions:
          - signal: punch
            do: strike(ghoul, position, 1000000, 5)
  walker:
    initial: resting
    states:
      resting:
        tick: velocity = vec(0, 0)
        transitions: [{after: 20t, to: walking}]
      walking:
        tick: velocity = vec(random(-50, 50), 25)
        transitions: [{after: 20t, to: resting}, {signal: halt, to: resting}]
kinds:
  hero: {machines: [hero], health: 5}
  ghoul: {machines: [walker], health: 3}
zones:
  crypt:
    waves:
      - entities: [{kind: ghoul, at: [250, 0]}]
      - delay: 5t
        entities: [{kind: ghoul, at: [50, 0]}, {kind: ghoul, at: [-50, 0]}]
"""


def crowd(count):
    """GAME with so many more ghouls, to make frames and keyframes large."""
    return GAME + f"entities: [{{kind: ghoul, at: [0, 0], count: {count}, spread: [900, 900]}}]\n"


def eventually(check):
    """Waits until check() is true, and returns its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := check()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def seen(entities):
    """The part of some entities that every client gets, with numbers as exact multiples."""
    def exact(value):
        if isinstance(value, list):
            return [exact(part) for part in value]
        return round(value * 65536) if isinstance(value, (int, float)) else value
    return {entity["id"]: [exact(entity[key]) for key in SEEN] for entity in entities}


class Refused(Exception):
    def __init__(self, error):
        super().__init__(f"{error['code']}: {error['message']}")
        self.code = error["code"]


class Client:
    """A connection over TCP. It applies each frame that it reads."""

    def __init__(self, port, text=False, receive_buffer=None):
        self.socket = socket.socket()
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(("127.0.0.1", port))
        self.stream = self.socket.makefile("rb")
        self.text = text
        self.ids = itertools.count(1)
        self.welcome, self.frame, self.entities = None, {}, {}
        self.worlds = {}  # By epoch and tick.

    def send_bytes(self, data):
        self.socket.sendall(struct.pack(">I", len(data)) + data)

    def send(self, type, **keys):
        message = {"type": type, **keys}
        self.send_bytes(json.dumps(message).encode() if self.text else msgpack.packb(message))

    def read(self):
        """The next message, or None once the server has closed."""
        header = self.stream.read(4)
        if not header:
            return None
        data = self.stream.read(struct.unpack(">I", header)[0])
        message = json.loads(data) if data[:1] == b"{" else msgpack.unpackb(data)
        if message["type"] == "welcome":
            self.welcome = message
        elif message["type"] == "frame":
            self.apply(message)
        return message

    def apply(self, frame):
        if frame["full"]:
            self.entities = {}
        for entity in frame["entities"]:
            self.entities.setdefault(entity["id"], {}).update(entity)
        for gone in frame["removed"]:
            del self.entities[gone]
        self.frame.update(frame)
        if len(self.entities) < 100:
            self.worlds[frame["epoch"], frame["tick"]] = seen(self.entities.values())

    def expect(self, type):
        """Reads on to the next message of a type. Any other error is raised."""
        deadline = time.monotonic() + PATIENCE
        while True:
            message = self.read()
            assert message and time.monotonic() < deadline, f"no {type} came"
            if message["type"] == type:
                return message
            if message["type"] == "error":
                raise Refused(message)

    def until(self, check):
        """Reads frames until check() is true."""
        deadline = time.monotonic() + PATIENCE
        while not (self.frame and check()):
            assert time.monotonic() < deadline, "waited in vain"
            self.expect("frame")

    def sync(self):
        """Returns once the room has read all that was sent, with the tick that it was at."""
        self.send("ping", id=0)
        return self.expect("pong")["tick"]

    def ask(self, command, **keys):
        self.send("request", id=next(self.ids), command=command, **keys)
        return self.expect("reply")["result"]

    def download(self, command, path, **keys):
        path.write_bytes(base64.b64decode(self.ask(command, **keys)["data"]))
        return path

    def last_words(self):
        """Reads to the end, and returns the code of the error that came last."""
        messages = list(iter(self.read, None))
        self.close()
        assert messages and messages[-1]["type"] == "error", messages[-1:]
        return messages[-1]["code"]

    @property
    def me(self):
        return self.entities.get(self.frame.get("you"))

    def close(self):
        self.stream.close()
        self.socket.close()


class Server:
    """`foliot serve` on a free port, with its log in a file."""

    numbers = itertools.count()

    def __init__(self, foliot, *args, game=GAME, command="serve", env=None):
        self.foliot = foliot
        self.clients = []
        self.log_path = foliot.folder / f"log-{next(self.numbers)}.txt"
        given = {**os.environ, "FOLIOT_OPERATOR_TOKEN": TOKEN,
                 "XDG_RUNTIME_DIR": str(foliot.folder), **(env or {})}
        self.env = {name: value for name, value in given.items() if value}
        games = [foliot.write("game.yaml", game)] if game else []
        with self.log_path.open("w") as log:
            self.process = foliot.start(
                command, *games, "--port", 0, *args, env=self.env, stderr=log)
        line = self.process.stdout.readline()
        assert line.startswith("listening on "), self.log
        self.port = int(line.rsplit(":", 1)[1])

    @property
    def log(self):
        return self.log_path.read_text()

    def connect(self, **options):
        self.clients.append(Client(self.port, **options))
        return self.clients[-1]

    def hello(self, role="player", text=False, receive_buffer=None, **keys):
        client = self.connect(text=text, receive_buffer=receive_buffer)
        client.send("hello", protocol=1, role=role, **keys)
        return client

    def join(self, role="player", **keys):
        client = self.hello(role, **keys)
        client.expect("welcome")
        return client

    def operator(self, **keys):
        return self.join("operator", token=TOKEN, **keys)

    def ctl(self, *args, **options):
        return self.foliot("ctl", "--port", self.port, *args, **{"env": self.env, **options})

    def get(self, path, method="GET", **headers):
        """The status, headers and body of an HTTP response."""
        request = urllib.request.Request(
            f"http://127.0.0.1:{self.port}{path}", headers=headers, method=method)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            response = opener.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.headers, response.read().decode()

    def metric(self, name):
        lines = self.get("/metrics")[2].splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"foliot_{name} "))

    def wait(self, status=0):
        assert self.process.wait(PATIENCE) == status, self.log

    def stop(self, how=signal.SIGTERM, status=0):
        self.process.send_signal(how)
        for client in self.clients:
            client.close()
        self.wait(status)


@pytest.fixture
def serve(foliot):
    """Starts servers. Each must stop cleanly at the end, which is when a sanitizer reports."""
    servers = []

    def start(*args, **options):
        servers.append(Server(foliot, *args, **options))
        return servers[-1]
    yield start
    for server in servers:
        if server.process.returncode is None:
            server.stop()
        assert "Sanitizer" not in server.log, server.log
