"""The protocol as docs/protocol.md gives it, spoken with a msgpack library and none of ours."""

import json
import re
import subprocess
import sys

import msgpack
import pytest
from clients import FAIR
from serving import GAME, TOKEN

pytest_plugins = ["serving"]

HELLO = {"type": "hello", "protocol": 1, "role": "player"}


def send(link, message):
    link.send_bytes(message if isinstance(message, bytes) else msgpack.packb(message))


@pytest.fixture
def link(serve):
    return serve(game=FAIR).connect()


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
    send(link, HELLO)
    for number, (encoded, _) in enumerate(suite):
        send(link, with_key({"type": "input", "set": {"brace": True}}, "novel", encoded))
        send(link, with_key({"type": "ping", "id": number}, "novel", encoded))
        assert link.expect("pong")["id"] == number, encoded.hex()
    assert len(suite) == 233


def test_a_number_or_text_means_the_same_in_every_encoding(link, suite):
    send(link, HELLO)
    for encoded, case in suite:
        value = case.get("number", case.get("string"))
        if value is not None:
            send(link, with_key({"type": "ping"}, "id", encoded))
            assert link.expect("pong")["id"] == value, encoded.hex()


def test_a_plain_delta_has_only_what_changed(link):
    send(link, HELLO)
    send(link, {"type": "input", "seq": 7, "set": {"move": [0.0, 1]}})
    messages = iter(link.read, None)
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
    send(link, HELLO)
    send(link, {"type": "input", "seq": 3, "set": {"move": [number, 0]}})
    refusal = link.expect("error")
    assert (refusal["code"], refusal["id"]) == ("bad_input", 3) and "move" in refusal["message"]
    send(link, {"type": "input", "seq": 4, "set": {"move": [1, 0]}})
    link.until(lambda: link.frame.get("ack") == 4)


@pytest.mark.parametrize("message, code", [
    (b"\xdd\xff\xff\xff\xff", "bad_message"),
    ({"kind": "hello"}, "bad_message"),
    (HELLO | {"protocol": 2}, "bad_protocol"),
    (HELLO | {"view": {"zone": "attic"}}, "bad_hello"),
    (HELLO | {"resume": "0" * 32}, "bad_resume"),
])
def test_a_bad_first_message_gets_its_code_and_the_connection_closes(link, message, code):
    send(link, message)
    assert link.last_words() == code


def test_only_an_operator_hears_the_private_values_that_broke_an_invariant(serve):
    game = GAME.replace("guarded: 0", "guarded: 4711")
    server = serve("--paused", "--hold", game=game + "invariants: {low: first(hero).guarded < 9}")
    player, trusted = server.join(), server.join("spectator", token=TOKEN)
    server.operator().ask("resume")
    told, whole = player.expect("error"), trusted.expect("error")
    assert told["code"] == whole["code"] == "failed"
    assert "4711" in whole["message"] and "4711" not in told["message"]


def test_packed_frames_of_the_outside_swarm_average_at_most_1116_bytes(serve, shared):
    game = subprocess.check_output([sys.executable, shared / "bench" / "swarm", "1000"], text=True)
    link = serve("--paused", game=game).join("spectator", encoding="packed", token=TOKEN)
    sizes = []
    while len(sizes) < 600:
        data = link.stream.read(int.from_bytes(link.stream.read(4), "big"))
        if msgpack.unpackb(data)["type"] == "frame":
            sizes.append(4 + len(data))
            link.send("request", id=1, command="step")
    assert sum(sizes) / len(sizes) <= 1116


def test_the_server_knows_every_documented_error_code(root):
    sources = "".join(path.read_text() for path in (root / "server").rglob("*.c"))
    table = (root / "docs" / "protocol.md").read_text().split("| `code` |")[1].split("##")[0]
    codes = re.findall(r"^\| `(\w+)`", table, re.MULTILINE)
    assert codes and [code for code in codes if f'"{code}"' not in sources] == []


HIDEOUT = """
format: 2
name: hideout
inputs: {pick: {type: signal, options: [rope, lamp]}}
player: {kind: hero, at: [0, 0], keep: [bag]}
world:
  solids: [{min: [0, 50], max: [9, 59], type: rising}, {min: [9, 50], max: [19, 51], type: one_way}]
  regions: {water: [{min: [20, 0], max: [30, 9]}]}
machines:
  hero:
    vars: {bag: {list: name, max: 3}, code: 0}
    public: [bag, code]
    personal: [code]
    states:
      alive:
        tick: code = 1234560 + player
        transitions: [{signal: pick, do: "append(bag, signal.label)"}]
  door: {states: {shut: {tick: "if now == 3t { solid = false; size = vec(4, 2) }"}}}
  spy: {states: {on: {tick: 'emit("whisper")'}}}
kinds:
  hero: {machines: [hero]}
  door: {machines: [door], size: [4, 9], solid: true}
  spy: {machines: [spy], seen_by: other.player == 2}
entities: [{kind: door, at: [90, 0]}, {kind: spy, at: [0, 0]}]
"""


def frames_sent(link, tick):
    """The bytes of each frame up to that of `tick`, and all of them decoded."""
    raw, frames = b"", []
    while not frames or frames[-1]["tick"] < tick:
        data = link.stream.read(int.from_bytes(link.stream.read(4), "big"))
        message = json.loads(data) if data[:1] == b"{" else msgpack.unpackb(data)
        if message["type"] == "frame":
            raw, frames = raw + data, [*frames, message]
    return raw, frames


@pytest.mark.parametrize("encoding", ["plain", "json"])
def test_the_bytes_sent_to_a_client_have_nothing_that_is_hidden_from_it(serve, encoding):
    server = serve("--paused", game=HIDEOUT)
    keys = {"encoding": encoding, "view": "all"}
    links = [server.join(**keys), server.join(**keys), server.join("spectator", **keys),
             server.join("spectator", token=TOKEN, **keys)]
    server.operator().ask("step", ticks=5)
    codes = [str(code).encode() if encoding == "json" else msgpack.packb(code)
             for code in (1234561, 1234562)]
    found = [[sign in raw for sign in (b"spy", b"whisper", *codes)]
             for raw, _ in (frames_sent(link, 5) for link in links)]
    assert found == [[False, False, True, False], [True, True, False, True],
                     [False, False, False, False], [True, True, False, False]]


def test_a_client_is_told_what_it_needs_to_draw_and_play_format_2(serve):
    server = serve("--paused", game=HIDEOUT)
    link = server.join()
    game = link.welcome["game"]
    assert [solid["type"] for solid in game["world"]["solids"]] == ["rising", "one_way"]
    assert game["world"]["regions"] == {"water": [{"min": [20, 0], "max": [30, 9]}]}
    assert sorted(game["inputs"]["pick"]["options"]) == ["lamp", "rope"]
    assert game["kinds"]["door"]["solid"] is True and game["kinds"]["hero"]["personal"] == ["code"]
    assert game["kinds"]["hero"]["public"]["bag"] == {"list": "name", "max": 3}

    link.send("input", seq=1, signal="pick", label="sword")
    assert link.expect("error")["code"] == "bad_input"
    link.send("input", signal="pick", label="lamp", tick=2)
    link.send("ping", id=1)
    link.expect("pong")
    server.operator().ask("step", ticks=5)
    frames = frames_sent(link, 5)[1]
    doors = [keys for frame in frames for keys in frame["entities"] if keys["id"] == 1]
    assert (doors[-1]["solid"], doors[-1]["size"]) == (False, [4, 2])
    assert [frame for frame in frames if "players" in frame][-1]["players"][0]["vars"] == {
        "bag": ["lamp"]}
