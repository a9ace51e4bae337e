"""Going past a limit is refused by name, in a process that may have 3 GB of memory."""

import json
import os
import re
import resource

import msgpack
import pytest
from serving import GAME, Refused

pytest_plugins = ["serving"]

MIB = 1 << 20
IS_SANITIZED = bool(os.environ.get("FOLIOT_SANITIZE"))  # A sanitizer reserves terabytes.
large = pytest.mark.skipif(IS_SANITIZED, reason="too large to run under a sanitizer")


def cap_memory():
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9, 3 * 10**9))


@pytest.fixture
def capped(foliot):
    yield lambda *args, status=0: foliot(*args, status=status, preexec_fn=cap_memory).stderr
    for path in foliot.folder.iterdir():  # pytest keeps its folders.
        path.unlink()


def listed(count, form, between=", "):
    return between.join(form.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


def scripted(script, rest="", count=1):
    states = f"{{busy: {{tick: {json.dumps(script)}}}}}"
    return (f"machines: {{m: {{vars: {{x: 0}}, states: {states}}}}}\n"
            f"kinds: {{k: {{machines: [m], health: 9}}, dot: {{}}}}\n"
            f"entities: [{{kind: k, count: {count}}}]\n{rest}")


def chain_of_files(count):
    files = {f"{i}.yaml": f"include: [{i + 1}.yaml]" for i in range(2, count)}
    return {"game.yaml": "include: [2.yaml]", **files, f"{count}.yaml": "{}"}


def levels(count, layers=()):
    level = {"pxWid": 16, "pxHei": 16, "layerInstances": layers}
    project = {"defs": {"layers": [], "entities": []},
               "levels": [{"identifier": f"L{i}", **level} for i in range(count)]}
    return {"game.yaml": "levels: {file: a.ldtk}", "a.ldtk": json.dumps(project)}


def grid(cells):
    layers = [{"__identifier": "G", "__type": "IntGrid", "__gridSize": 1, "intGrid": [],
               "__cWid": count, "__cHei": 1} for count in (cells - 1, 1)]
    return levels(1, layers)


def machine(states):
    return f"machines: {{m: {{initial: s0, states: {{{states}}}}}}}"


def nested_states(depth):
    return "machines: {m: " + listed(depth, "{states: {s#: ", "") + "{}" + "}}" * depth + "}"


# Each makes a game, or its files, with that many of something.
EXACT = {
    "files": (256, lambda n: {"game.yaml": f"include: [{listed(n - 1, '#.yaml')}]",
                              **{f"{i}.yaml": "{}" for i in range(n - 1)}}),
    "nested includes": (32, chain_of_files),
    "levels": (4096, levels),
    "nested data": (64, lambda n: "look: " + "{a: " * (n - 1) + "1" + "}" * (n - 1)),
    "anchors": (1024, lambda n: f"look: {{a: [{listed(n, '&a# 1')}]}}"),
    "bytes in a name": (128, lambda n: f"kinds: {{{'k' * n}: {{}}}}"),
    "nested states": (16, nested_states),
    "machines of a kind": (64, lambda n: f"machines: {{{listed(n, 'm#: {states: {s: {}}}')}}}\n"
                                         f"kinds: {{k: {{machines: [{listed(n, 'm#')}]}}}}"),
    "parts": (256, lambda n: "kinds: {p: {}, k: {bones: {b: {}}, parts: ["
                             + listed(n, "{kind: p, bone: b}") + "]}}"),
    "frames": (65536, lambda n: f"animations: {{a: {{frames: {n}, frame_time: 1t}}}}"),
    "copies": (1000000, lambda n: f"kinds: {{k: {{}}}}\nentities: [{{kind: k, count: {n}}}]"),
    "constants": (16384, lambda n: f"constants: {{{listed(n, 'c#: 1')}}}"),
    "functions": (16384, lambda n: f"functions: {{{listed(n, 'f#(a): a')}}}"),
    "chained constants": (64, lambda n:
                          f"tick_rate: c0\nconstants: {{{listed(n, 'c#: c@')}, c{n}: 1}}"),
    "merged maps": (64, lambda n: f"look: {{<<: [{listed(n, '{a#: 1}')}]}}"),
    "states": (4096, lambda n: machine(listed(n, "s#: {}"))),
    "choices": (4096, lambda n: machine(f"s0: {{transitions: [{{to: [{listed(n, 's0')}]}}]}}")),
    "tags": (64, lambda n: f"kinds: {{k: {{tags: [{listed(n, 't#')}]}}}}"),
    "bones": (256, lambda n: f"kinds: {{k: {{bones: {{{listed(n, 'b#: {}')}}}}}}}"),
    "nested parts": (16, lambda n: "kinds: {k0: {}, " + listed(
        n, "k@: {bones: {b: {}}, parts: [{kind: k#, bone: b}]}") + "}"),
    "events": (1024, lambda n: "animations: {a: {frames: 1, frame_time: 1t, events: ["
                               + listed(n, "{signal: s, frame: 0}") + "]}}"),
    "arguments": (16, lambda n: f"functions: {{'f({listed(n, 'a#')})': a0}}"),
    "pierce": (15, lambda n: f"kinds: {{k: {{touch: {{group: k, pierce: {n}}}}}}}"),
    "vars of all kinds": (262144, lambda n: (
        f"machines: {{m: {{states: {{s: {{}}}}, vars: {{{listed(512, 'v#: 0')}}}}},"
        " n: {states: {s: {}}, vars: {v: 0}}}\n"
        f"kinds: {{{listed(n // 512, 'k#: {machines: [m]}')}, "
        f"{listed(n % 512, 'j#: {machines: [n]}')}}}")),
    # The statement is one level, and its value another.
    "nested brackets": (200, lambda n: scripted("x = " + "(" * (n - 2) + "1" + ")" * (n - 2))),
    "repeated by aliases": (4194304, lambda n: (  # A value counts one more than its characters.
        f"look: [&a {'x' * 1023}, &b {'x' * (1023 + n % 1024)}, {'*a, ' * (n // 1024 - 1)}*b]")),
    "IntGrid cells": (33554432, grid),
    "tick rate": (1000, lambda n: f"tick_rate: {n}"),
}


def write(foliot, files):
    for name, text in (files if isinstance(files, dict) else {"game.yaml": files}).items():
        foliot.write(name, text)
    return "game.yaml"


@pytest.mark.parametrize("what", EXACT)
def test_a_game_may_reach_a_limit_and_is_refused_one_past_it(foliot, capped, root, what):
    most, make = EXACT[what]
    assert re.search(rf" {most:,}\b", (root / "docs/limits.md").read_text())
    capped("check", write(foliot, make(most)))
    assert str(most) in capped("check", write(foliot, make(most + 1)), status=2)


@large
def test_a_games_text_may_be_128_mib_and_no_more(foliot, capped):
    capped("check", write(foliot, "{}".ljust(128 * MIB)))
    assert "128 MiB" in capped("check", write(foliot, "{}".ljust(128 * MIB + 1)), status=2)


def functions(count, body):
    return f"functions: {{{listed(count, f'f#(a): {json.dumps(body)}')}, f{count}(a): a}}"


# Each is far past a limit, in a way that would exhaust the stack, the memory or the user.
FLOODS = {
    "brackets": ("nested more than 200", lambda: scripted("x = " + "(" * 10**6 + "1")),
    "minus signs": ("nested more than 200", lambda: scripted("x = " + "- " * 10**6 + "1")),
    "nots": ("nested more than 200", lambda: scripted("if " + "not " * 10**5 + "true { }")),
    "blocks": ("nested more than 200", lambda: scripted("if true { " * 10**5)),
    "else ifs": ("nested more than", lambda: scripted("if x > 0 { } else " * 10**5 + "{ }")),
    "a long sum": ("nested more than", lambda: scripted("x = x" + " + x" * 10**5)),
    "a long path": ("nested more than",
                    lambda: scripted("x = self" + ".owner" * 10**5 + ".health")),
    "calls in calls": ("nested more than 600",
                       lambda: scripted("x = f0(x)", functions(5000, "f@(a)"))),
    "doubling calls": ("1000000 parts",
                       lambda: scripted("x = f0(x)", functions(60, "f@(a) + f@(a)"))),
    "statements": ("1000000 parts", lambda: scripted("x = x * 2\n" * 400000)),
    "lists in lists": ("64", lambda: "look: " + "[" * 10**7),
    "bytes in all files": pytest.param("128 MiB", lambda: {
        "game.yaml": "include: [a.yaml]\n" + "#" * 65 * MIB, "a.yaml": "#" * 65 * MIB},
        marks=large),
    "values": pytest.param("33554432", lambda: "look: {a: [" + ("1," * 4096 + "\n") * 8193 + "]}",
                           marks=large),
}


@pytest.mark.parametrize("words, make", FLOODS.values(), ids=FLOODS)
def test_a_flood_in_a_game_is_refused_by_its_limit(foliot, capped, words, make):
    said = capped("check", write(foliot, make()), status=2)
    assert words in said and len(said) < 100000


@pytest.mark.parametrize("command", [("check",), ("run", "duel", "--ticks", 1, "--inputs")])
def test_a_huge_file_is_refused_unread(foliot, capped, command):
    os.truncate(foliot.write("huge", ""), 8 << 30)  # It takes no room on the disk.
    assert "larger than the limit of 256" in capped(*command, "huge", status=2)


FOREVER = "for i in 0..2000000000 { for j in 0..2000000000 { %s } }"
TOUCHERS = ("kinds: {k: {size: [2, 2], health: 9, touch: {group: k, damage: 0}}}\n"
            "entities: [{kind: k, count: 100000}]")

# With the default limits.
RUNAWAYS = {
    "loops": ("100000000 loop passes", scripted("for i in 0..2000000000 { x += 1 }", count=64)),
    "effects": ("4000000 effects", scripted(FOREVER % "push(self, vec(1, 0))")),
    "events": ("4000000 effects", scripted(FOREVER % 'emit("spark")')),
    "spawns at once": ("4000000 effects", scripted(FOREVER % "spawn(dot, position)")),
    "doubling": ("1000000 entities", scripted("spawn(k, position)")),
    "broadcasts": ("4000000 effects", scripted("broadcast(k, hello)", count=100000).replace(
        "busy: {", "busy: {transitions: [{signal: hello, do: x += 1}], ")),
    "strikes": ("4000000 effects", scripted("strike(k, position, 5, 0.0001)", count=100000)),
    "touches": ("4000000 effects", TOUCHERS),
    "placements": ("1000000 entities",
                   f"kinds: {{k: {{}}}}\nentities: [{listed(5000, '{kind: k, count: 1000000}')}]"),
    "parts of parts": ("1000000 entities", "entities: [{kind: k0}]\nkinds: {k9: {}, " + listed(
        9, "k#: {bones: {b: {}}, parts: [" + "{kind: k@, bone: b}, " * 200 + "]}") + "}"),
}


@large
@pytest.mark.parametrize("what", RUNAWAYS)
def test_a_runaway_game_is_stopped_by_its_limit(foliot, capped, what):
    words, game = RUNAWAYS[what]
    assert words in capped("run", write(foliot, game), "--ticks", 30, status=1)


# A client. Each sends a message with that much of something, and gives the error's code if any.


def say(server, *messages):
    client = server.join()
    for message in messages:
        client.send_bytes(msgpack.packb(message))
    client.sync()


def padded(size):
    ping = {"type": "ping", "pad": "x" * 1000}
    return {**ping, "pad": "x" * (1000 + size - len(msgpack.packb(ping)))}


def nested(depth):
    return {"type": "input", "more": json.loads("[" * (depth - 1) + "1" + "]" * (depth - 1))}


CLIENT = {
    "a message": (65536, "too_large", lambda server, n: say(server, padded(n))),
    "nesting": (24, "bad_message", lambda server, n: say(server, nested(n))),
    "a name": (64, "bad_hello", lambda server, n: server.join(name="x" * n)),
    "a token": (2048, "bad_hello", lambda server, n: server.join(token="x" * n)),
    "a room's name": (64, "no_room", lambda server, n: server.join(room="x" * n)),
    "held inputs": (256, "bad_input", lambda server, n: say(
        server, {"type": "input", "set": {f"i{i}": True for i in range(n)}})),
    "signals": (64, "bad_input", lambda server, n: say(
        server, *[{"type": "input", "signal": "punch"}] * n)),
    "stamped ahead": (256, "bad_input", lambda server, n: say(
        server, *[{"type": "input", "tick": 100, "set": {"guard": True}}] * n)),
    "a step": (100000, "bad_request", lambda server, n: server.operator().ask("step", ticks=n)),
    "a bookmark": (200, "bad_request",
                   lambda server, n: server.operator().ask("bookmark", name="x" * n)),
}


@pytest.mark.parametrize("what", CLIENT)
def test_a_client_may_reach_a_limit_and_is_refused_one_past_it(serve, what):
    most, code, attempt = CLIENT[what]
    server = serve("--paused", "--no-record", "--create-rooms",
                   game=GAME.replace("inputs: {", f"inputs: {{{listed(257, 'i#: bool')}, "))
    attempt(server, most)
    with pytest.raises(Refused) as refusal:
        attempt(server, most + 1)
    assert refusal.value.code == code
