"""The protocol as docs/protocol.md gives it, spoken with a msgpack library and none of ours."""

import json
import re
import socket
import struct
import subprocess
import sys

import msgpack
import pytest
from clients import TOKEN, serve
from conftest import PATIENCE

HELLO = {"type": "hello", "protocol": 1, "role": "player"}


class Link:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.file = self.socket.makefile("rb")

    def send(self, message):
        data = message if isinstance(message, bytes) else msgpack.packb(message)
        self.socket.sendall(struct.pack(">I", len(data)) + data)

    def __iter__(self):
        while head := self.file.read(4):
            self.size = 4 + struct.unpack(">I", head)[0]
            yield msgpack.unpackb(self.file.read(self.size - 4))

    def answer(self):
        return next(message for message in self if message["type"] not in ("frame", "welcome"))


@pytest.fixture
def link(foliot):
    link = Link(serve(foliot))
    with link.socket, link.file:
        yield link


@pytest.fixture
def suite(shared):
    """Each valid encoding, with what it stands for."""
    groups = json.loads((shared / "msgpack" / "msgpack-test-suite.json").read_text())
    return [(bytes.fromhex(text.replace("-", "")), case)
            for group in groups.values() for case in group for text in case["msgpack"]]


def with_key(message, key, encoded):
    """The message with one more key, whose value is these very bytes."""
    return msgpack.packb({**message, key: None})[:-1] + encoded


def test_every_encoding_is_accepted_under_an_unknown_key(link, suite):
    link.send(HELLO)
    for number, (encoded, _) in enumerate(suite):
        link.send(with_key({"type": "input", "set": {"brace": True}}, "novel", encoded))
        link.send(with_key({"type": "ping", "id": number}, "novel", encoded))
        answer = link.answer()
        assert (answer["type"], answer["id"]) == ("pong", number), encoded.hex()
    assert len(suite) == 233


def test_a_number_or_text_means_the_same_in_every_encoding(link, suite):
    link.send(HELLO)
    for encoded, case in suite:
        value = case.get("number", case.get("string"))
        if value is not None:
            link.send(with_key({"type": "ping"}, "id", encoded))
            assert link.answer()["id"] == value, encoded.hex()


def test_a_plain_delta_has_only_what_changed(link):
    link.send(HELLO)
    link.send({"type": "input", "seq": 7, "set": {"move": [0.0, 1]}})
    messages = iter(link)
    assert next(messages)["game"]["kinds"]["hero"]["size"] == [8, 8]
    first = next(messages)
    statue, = (entity for entity in first["entities"] if entity["kind"] == "statue")
    assert first["full"] and [statue[key] for key in ("health", "states", "vars")] == [None, {}, {}]
    next(frame for frame in messages if frame.get("ack") == 7)
    frame = next(frame for frame in messages if not frame["full"])
    assert not {"ack", "you", "players"} & frame.keys()
    assert {"id", "position"} in [set(entity) for entity in frame["entities"]]
    assert statue["id"] not in [entity["id"] for entity in frame["entities"]]


@pytest.mark.parametrize("number", [float("nan"), float("inf"), 2**31, "1"])
def test_a_bad_number_is_refused_and_play_goes_on(link, number):
    link.send(HELLO)
    link.send({"type": "input", "seq": 3, "set": {"move": [number, 0]}})
    refusal = link.answer()
    assert (refusal["code"], refusal["id"]) == ("bad_input", 3) and "move" in refusal["message"]
    link.send({"type": "ping", "id": 1})
    assert link.answer()["type"] == "pong"


@pytest.mark.parametrize("message, code", [
    (b"\xdd\xff\xff\xff\xff", "bad_message"),
    ({"kind": "hello"}, "bad_message"),
    (HELLO | {"protocol": 2}, "bad_protocol"),
    (HELLO | {"view": {"zone": "attic"}}, "bad_hello"),
    (HELLO | {"resume": "0" * 32}, "bad_resume"),
])
def test_a_bad_first_message_gets_its_code_and_the_connection_closes(link, message, code):
    link.send(message)
    assert [(each["type"], each["code"]) for each in link] == [("error", code)]


def test_packed_frames_of_the_outside_swarm_average_at_most_1116_bytes(foliot, shared):
    game = subprocess.check_output([sys.executable, shared / "bench" / "swarm", "1000"], text=True)
    link = Link(serve(foliot, foliot.write("swarm.yaml", game)))
    link.send(HELLO | {"role": "spectator", "encoding": "packed", "token": TOKEN})
    link.send({"type": "request", "id": 0, "command": "pause"})
    link.answer()
    sizes = []
    for _ in range(600):
        link.send({"type": "request", "id": 1, "command": "step"})
        sizes.append(next(link.size for message in link if message["type"] == "frame"))
    assert sum(sizes) / len(sizes) <= 1116


def test_the_example_on_the_protocols_page_plays(foliot, root):
    page = (root / "docs" / "protocol.md").read_text()
    code = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    command = [sys.executable, "-u", "-c", code.replace("PORT", str(serve(foliot, "duel")))]
    foliot.started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    assert any("'velocity': [120, 0]" in line for line in foliot.started[-1].stdout)


def test_the_server_knows_every_documented_error_code(root):
    sources = "".join(path.read_text() for path in (root / "server").rglob("*.c"))
    table = (root / "docs" / "protocol.md").read_text().split("| `code` |")[1].split("##")[0]
    codes = re.findall(r"^\| `(\w+)`", table, re.MULTILINE)
    assert codes and [code for code in codes if f'"{code}"' not in sources] == []
