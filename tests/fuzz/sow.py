"""Writes each target's dictionary, and the seeds that come from the project's own files.

A target may have a file seeds/TARGET.py, with `SOURCES`, the patterns of the files whose short
texts make its dictionary, and `seeds()`, which yields text or bytes. It may import from this file.
"""

import json
import re
import runpy
import struct
import sys
from pathlib import Path

import msgpack
import yaml

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/e2e"))
import test_levels  # noqa: E402
import test_levels_format_2  # noqa: E402

# A target's dictionary is the short texts in the code that it tests.
SOURCES = {
    "game": ["sim/data/*.c", "sim/load/*.c", "sim/script/*.c"],
    "script": ["sim/script/*.c", "tests/support/grammar_*.c"],
    "level": ["sim/ldtk/*.c", "sim/load/level*.c"],
    "scenario": ["tools/scenario/*.c"],
    "log": ["proto/input*.c", "sim/model/fields.h", "sim/tick/check_input.c"],
    "save": ["proto/file/*.c", "sim/model/fields.h"],
    "recording": ["proto/file/*.c", "proto/input*.c"],
    "wire": ["proto/wire/*.c", "proto/input*.c"],
    "http": ["server/net/*.c", "server/admission/origin.c"],
    "decoder": ["proto/clients/c/*.c"],
}
EXTREMES = ["2147483647", "-2147483647", "0.00001", "1e9", "9007199254740991", "\\xef\\xbb\\xbf"]

OPERATIONS = [
    {"player": 1, "join": "ann"},
    {"player": 1, "set": {"move": [1, 0.5], "tilt": 3, "duck": True}},
    {"player": 1, "signal": "fire", "value": 1, "vector": [3, 0]},
    {"spawn": "boss", "at": [10, 0], "zone": "cave"},
    {"entity": 4, "send": "ping", "value": 0, "vector": [3, 0]},
    {"entity": 4, "edit": {"health": 1, "vars.target": 2, "vars.mood": "calm", "position": [1, 2]}},
    {"edit": {"shared.score": 5, "outcome": "won"}},
    {"player": 1, "leave": True},
    {"player": 2, "join": "bo", "vars": {"alpha": 4.5, "bag": [1, 2], "mood": "calm"}},
    {"entity": 4, "edit": {"vars.bag": [7]}, "send": "ping", "label": "calm"},
]
MESSAGES = [
    {"type": "hello", "protocol": 1, "role": "player", "name": "ann", "room": "main", "token": "t",
     "resume": "r", "encoding": "packed", "rate": 10, "view": "room"},
    {"type": "hello", "protocol": 1, "role": "spectator", "encoding": "json",
     "view": {"zone": "cave", "radius": 20, "center": [1, 2]}},
    {"type": "input", "seq": 1, "tick": 2, **OPERATIONS[1], **OPERATIONS[2]},
    {"type": "ping", "id": {"any": [1.5, None, "thing"]}},
]
HANDSHAKE = (b"GET /?a=b HTTP/1.1\r\nHost: localhost:80\r\nOrigin: http://localhost:80\r\n"
             b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
             b"Sec-WebSocket-Key: " + b"A" * 22 + b"==\r\n\r\n")


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def values_under(tree, keys):
    pairs = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for key, value in pairs:
        if key in keys:
            yield value
        if isinstance(value, (dict, list)):
            yield from values_under(value, keys)


def games():
    """As YAML for the parser, and as JSON, which the mutator can take apart."""
    texts = [(ROOT / name).read_text() for name in (
        "tests/fuzz/stage.yaml", "tests/proto/fair.yaml", "sim/games/duel.yaml")]
    texts += [f"include: std/{path.name}" for path in sorted(ROOT.glob("sim/games/std/*.yaml"))]
    yield from texts
    yield from (lines(yaml.safe_load(text)) for text in texts)
    yield "\ufeffconstants: &a {b: 'c', d: \"\\u00e9\"}\r\nshared: *a\r\n".encode("utf-16-le")
    for path in sorted(ROOT.glob("tests/scenarios/rules/*.yaml")):
        group = yaml.safe_load(path.read_text())
        base = group.get("game") if isinstance(group, dict) else None
        base = base if isinstance(base, dict) else {}
        for game in list(values_under(group, {"game", "with"}))[::2]:
            if isinstance(game, dict):
                whole = {**base, **game}
                whole["kinds"] = {**base.get("kinds", {}), **game.get("kinds", {})}
                yield lines({"entities": [{"kind": kind} for kind in whole["kinds"]], **whole})


def scripts():
    game = yaml.safe_load(Path("game/random-0").read_text())
    yield from values_under(game, {"enter", "tick", "exit", "do", "when"})
    yield "all(e in boss, e.alpha > 0) and in_state(former(4), busy) # a question"
    yield "alpha = blend(beta, 2); way = blend(way, vec(1, 2))"
    yield 'mood = "wild"\nspawn(lance, bone(arm), way, alpha: 250ms)'


def levels():
    game, project = yaml.safe_load(test_levels.GAME), test_levels.project()
    yield lines(game, project)
    yield lines(
        yaml.safe_load(test_levels_format_2.GAME), json.loads(test_levels_format_2.project())
    )
    cave = project["levels"].pop()
    project["levels"].append({**cave, "layerInstances": None, "externalRelPath": "cave.ldtkl"})
    yield lines(game, {**project, "levels": [], "worlds": [{"levels": project["levels"]}]}, cave)


def scenarios():
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/testing.md").read_text(), re.S)
    yield from blocks
    yield from (lines(yaml.safe_load(block)) for block in blocks)
    for path in sorted(ROOT.glob("tests/scenarios/rules/*.yaml")):
        group = yaml.safe_load(path.read_text())
        for member in group["scenarios"][::4] if isinstance(group, dict) else []:
            yield lines({**group, "scenarios": [member]})


def logs():
    log = lines(*({"tick": 1 + i // 2, **line} for i, line in enumerate(OPERATIONS)))
    yield from (log, log.replace("\n", "\r\n\r\n").encode("utf-16"))
    yield '{"tick": +1e0, "player": 1, "join": "\\ud83d\\ude00"}'


def frame(first, payload):
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else struct.pack(
        ">BH", 0xfe, len(payload))
    return bytes([first]) + size + bytes(4) + payload


def streams():
    yield b"HEAD /metrics HTTP/1.0\nHost: [::1]:80\n\n"
    yield HANDSHAKE + frame(0x82, b"x" * 130) + frame(0x88, b"")
    yield HANDSHAKE + frame(0x01, b"in ") + frame(0x89, b"ping") + frame(0x80, b"parts")
    yield b"\0\0\0\3one\0\0\0\0\0\0\0\3two"


def dictionary(patterns):
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert paths, f"no file matches {patterns}"
    text = "".join(path.read_text() for path in paths)
    words = set(re.findall(r'"([^"\\%\s]{1,24})"', text)) | set(re.findall(r'"(\w+)\(', text))
    return "".join(f'"{word}"\n' for word in sorted(words) + EXTREMES if word.isascii())


def main():
    messages = [write(message) for message in MESSAGES for write in (lines, msgpack.packb)]
    seeds = {"game": games(), "script": scripts(), "level": levels(), "log": logs(),
             "scenario": scenarios(), "wire": messages, "http": streams()}
    for source in sorted(ROOT.glob("tests/fuzz/targets/*.c")):
        target, module = source.stem, ROOT / f"tests/fuzz/seeds/{source.stem}.py"
        own = runpy.run_path(str(module)) if module.exists() else {}
        patterns = own.get("SOURCES") or SOURCES.get(target, [str(source.relative_to(ROOT))])
        Path(f"{target}.dict").write_text(dictionary(patterns))
        for number, seed in enumerate([*seeds.get(target, []), *own.get("seeds", list)()]):
            data = seed if isinstance(seed, bytes) else seed.encode()
            Path(f"{target}/seed-{number}").write_bytes(data)


if __name__ == "__main__":
    main()
