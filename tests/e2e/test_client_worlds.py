"""Each library, in each encoding, holds the server's world on every frame, whatever happens."""

import contextlib
import json
import os
import re
import struct
import subprocess
import sys
import threading

import pytest
from clients import CLIENTS, FAIR, NODE, WITNESS, connect
from conftest import Foliot
from relay import Relay
from serving import TOKEN, Server, eventually

pytest_plugins = ["serving"]

ENCODINGS = ("plain", "json", "packed")
WITNESSES = ["c-tcp-packed", *(f"{way}-{encoding}" for encoding in ENCODINGS
                               for way in ("python-tcp", "node-tcp", "node-ws"))]

# What docs/protocol.md says that a client gets, and the keys whose default is 1.
PUBLIC = re.compile(
    r"tick|outcome|shared\.score|zones\.\w+\.(cleared|round|asleep|slow|waves\..*)"
    r"|players\.\d+\.(player|name|entity)|events\..*"
    r"|entities\.\d+\.(id|kind|health|lag|pace|player|zone|facing|animation|frame|teleported_at"
    r"|(position|velocity|states|entered)\..*|vars\.(?!secret).*)")
ONLY_IN_FRAMES = re.compile(r"epoch|you|ack|died\..*|events\.\d+\.tick|.*\.animated_at")
ONE_BY_DEFAULT = re.compile(r".*\.(facing|pace|slow)")
MOTION = re.compile(r"entities\.\d+\.(position|velocity)\..")


def flatten(value, path=""):
    """Paths and values, with numbers in 65536ths, and without what is at its default."""
    if isinstance(value, (dict, list)):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        for key, inner in pairs:
            yield from flatten(inner, f"{path}.{key}" if path else key)
    elif (value or 0) != (1 if ONE_BY_DEFAULT.fullmatch(path) else 0):
        yield path, value if isinstance(value, str) else round(value * 65536)


def seen_in(world):
    return {path: value for path, value in flatten(world) if not ONLY_IN_FRAMES.fullmatch(path)}


def expected_of(state, is_packed):
    state = state | {"entities": {entity["id"]: entity for entity in state["entities"]}}
    public = {path: value for path, value in flatten(state) if PUBLIC.fullmatch(path)}
    for path in filter(MOTION.fullmatch, list(public) if is_packed else []):
        public[path] = (public[path] + 2048) // 4096 * 4096
        if not public[path]:
            del public[path]
    return public


class Witness:
    """A program in tests/e2e/witness, connected through a relay."""

    def __init__(self, name, port, c_program=None, rate=1000):
        language, self.transport, encoding = name.split("-")
        self.relay = Relay(port)
        command = {
            "c": [c_program, str(self.relay.port)],
            "python": [sys.executable, WITNESS / "witness.py", str(self.relay.port), encoding,
                       str(rate)],
            "node": [*NODE, WITNESS / "witness.js",
                     f"{self.transport}://127.0.0.1:{self.relay.port}", encoding, str(rate)],
        }[language]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE,
                                        env={**os.environ, "PYTHONPATH": str(CLIENTS / "python")})
        self.worlds = []
        threading.Thread(target=self.read, daemon=True).start()

    def read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.worlds.append(json.loads(line))

    def has_seen(self, moment, since=0):
        assert self.process.poll() is None, f"{self.process.args} has ended"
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


class Session:
    """A paused server, which moves only when told, and every state that it has been in."""

    def __init__(self, operator):
        self.operator = operator
        self.witnesses = {}
        self.states = {}
        self.do("status")

    def do(self, command, wait=True, **arguments):
        status = self.operator.request(command, **arguments)
        self.moment = (status["epoch"], status["tick"])
        self.state = self.states[self.moment] = self.operator.request("state")
        for witness in self.witnesses.values() if wait else []:
            eventually(lambda: witness.has_seen(self.moment))

    def play(self, ticks, wait=True):
        for _ in range(ticks):
            self.do("step", wait)

    def play_until_heroes(self, test, wait=True):
        def all_pass():
            self.play(1, wait)
            heroes = [entity for entity in self.state["entities"] if entity["kind"] == "hero"]
            return len(heroes) == len(WITNESSES) and all(map(test, heroes))
        eventually(all_pass)

    def play_until_walking(self):
        """The witnesses set `move` once, so after any upset only their libraries can restore it."""
        self.play_until_heroes(lambda hero: hero["velocity"] == [0, 120])
        self.play(8)

    def stall(self):
        for witness in self.witnesses.values():
            witness.relay.flowing.clear()
            for _ in range(6):  # The pongs fill the socket much sooner than frames would.
                witness.say(type="ping", id="x" * 60000)
            witness.say(type="input", set={"brace": True}, padding="x" * 126)
        self.play_until_heroes(lambda hero: hero["vars"]["braced"], wait=False)
        self.play(5, wait=False)
        self.missed = self.moment[0], self.moment[1] - 1
        for witness in self.witnesses.values():
            witness.relay.flowing.set()
        self.do("status")

    def drop(self):
        for witness in self.witnesses.values():
            seen = len(witness.worlds)
            witness.relay.drop()
            eventually(lambda: witness.has_seen(self.moment, seen))

    def retire(self):
        old = [entity["id"] for entity in self.state["entities"] if entity["kind"] == "hero"]
        for hero in old:
            self.do("input", input={"entity": hero, "send": "retire"})
        self.play_until_heroes(lambda hero: hero["id"] not in old)


def build_c_witness(folder):
    """From the library's files alone, as someone who copied them would."""
    sources = [path for path in (CLIENTS / "c").glob("*.c") if path.name != "example.c"]
    sanitizers = os.environ.get("FOLIOT_SANITIZE")
    flags = [f"-fsanitize={sanitizers}"] if sanitizers else []
    subprocess.run(["cc", "-std=c11", *flags, "-I", CLIENTS / "c", WITNESS / "witness.c",
                    *sources, "-o", folder / "witness"], check=True)
    return folder / "witness"


@pytest.fixture(scope="module")
def session(binary, tmp_path_factory):
    runner = Foliot(binary, tmp_path_factory.mktemp("session"))
    c_program = build_c_witness(runner.folder)
    with contextlib.ExitStack() as stack:
        server = Server(runner, "--seed", 1, "--paused", game=FAIR)
        stack.callback(server.stop)
        port = server.port
        session = Session(stack.enter_context(connect(port, "operator", token=TOKEN)))
        session.play(20)
        for name in WITNESSES:
            session.witnesses[name] = Witness(name, port, c_program)
            stack.callback(session.witnesses[name].close)
        session.do("status")
        before_anyone = session.moment[1]
        session.play_until_walking()

        session.stall()
        session.drop()
        session.play_until_walking()
        session.retire()
        session.play_until_walking()
        session.do("rewind", tick=session.moment[1] - 5)
        session.play_until_walking()
        session.do("rewind", tick=before_anyone)
        session.play_until_walking()

        # A new kind and a new public var, which shift the tables and columns of `packed`.
        edited = (FAIR.replace("statue: {}", "statue: {}\n  acorn: {}")
                  .replace("vars: {friend:", "vars: {age: 3, friend:")
                  .replace("public: [friend", "public: [age, friend"))
        session.do("reload", sources=[{"name": "fair.yaml", "text": edited}])
        session.do("input", input={"spawn": "acorn", "at": [0.03125, -0.03125], "zone": "cellar"})
        session.play_until_walking()
        yield session


@pytest.mark.parametrize("name", WITNESSES)
def test_its_world_is_the_servers_on_every_frame(session, name):
    witness = session.witnesses[name]
    players = set()
    for world in witness.worlds:
        state = session.states[world["epoch"], world["tick"]]
        seen = seen_in(world)
        assert seen == expected_of(state, name.endswith("packed"))
        if world["you"]:
            players.add(seen[f"entities.{world['you']}.player"])
    moments = {(world["epoch"], world["tick"]) for world in witness.worlds}
    assert len(players) == 1, "it stays the same player"
    assert witness.relay.connections == 2
    assert session.missed not in moments and len(moments) > 50
    assert len({epoch for epoch, _ in moments}) == 4


EXTREMES = """
name: extremes
tick_rate: 999
inputs: {move: vec}
machines:
  wild:
    states:
      flying:
        tick: if chance(0.3) { velocity = vec(random(-1, 1) * 2147483647, random(-9, 9)) }
  calm: {states: {falling: {tick: "accelerate(vec(-33333, 7777))"}}}
kinds: {wild: {machines: [wild]}, calm: {machines: [calm], drag: 20}}
entities: [{kind: wild, at: [0, 0], count: 3}, {kind: calm, at: [0, 0], count: 3, spread: [9, 9]}]
"""


@pytest.mark.parametrize("name", ["python-tcp-packed", "node-tcp-packed"])
def test_packed_holds_at_a_lower_rate_and_the_highest_speeds(serve, request, name):
    port = serve(game=EXTREMES).port
    witness = Witness(name, port, rate=140)
    request.addfinalizer(witness.close)
    eventually(lambda: len(witness.worlds) > 20)
    with connect(port, "operator", token=TOKEN) as operator:
        for world in witness.worlds[:20]:
            state = operator.request("state", tick=world["tick"])
            assert seen_in(world) == expected_of(state, is_packed=True)
