"""Pins what a build does, for tests/e2e/test_pinned.py to hold every later build to.

    /usr/bin/python3 tests/pinned/make.py tests/pinned/v2

It uses the binary named by FOLIOT, or build/foliot, and random_game beside it. With --again it
replaces what it pinned before, which is only for a folder that no release has shipped.
"""

import base64
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

import msgpack

ROOT = pathlib.Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "tests" / "e2e"))

import client  # noqa: E402
import facts  # noqa: E402
from conftest import Foliot  # noqa: E402
from saved import log, records, seal  # noqa: E402
from serving import TOKEN, Server  # noqa: E402
from test_levels import project  # noqa: E402

TICKS = 620  # Past the first keyframe that is only there for seeking.
RANDOM_SEEDS = (101, 103, 105, 107)  # Odd, for format 2.
FAIR = (ROOT / "tests/proto/fair.yaml").read_text() + "invariants: {modest: shared.score < 9000}\n"
for old, new in [
        ("name: fair", "name: fair\nformat: 2"),
        ("respawn: 3t}", "respawn: 3t, keep: [braced, luck], predict: true}"),
        ("secret_code: 0}", "secret_code: 0, luck: 7, bag: {list: name, max: 2}}"),
        ("public: [braced]", "public: [braced, bag]\n    personal: [luck]"),
        ("      alive:\n", "      alive:\n        enter: append(bag, drop)\n"),
        ("machines: [fountain]}", "machines: [fountain], size: [4, 4], solid: true}"),
        ("machines: [drop]}", "machines: [drop], seen_by: distance(other) < 40}")]:
    assert FAIR.count(old) == 1, old
    FAIR = FAIR.replace(old, new)
EDITED = [{"name": "fair.yaml", "text": FAIR.replace("statue: {}", "statue: {}\n  acorn: {}")}]

PLAY = [{"tick": 1, "player": 1, "join": "Zoë"},
        {"tick": 2, "player": 1, "set": {"move": [0.5, -0.25], "brace": True}},
        {"tick": 3, "spawn": "statue", "at": [1, 2], "zone": "cellar"},
        {"tick": 4, "entity": 1, "send": "retire", "value": 2, "vector": [3, 0]},
        {"tick": 5, "entity": 1, "edit": {"position": [7, 7]}},
        {"tick": 6, "edit": {"shared.score": 50}},
        {"tick": 7, "player": 1, "signal": "retire", "value": 1, "vector": [0, 1]},
        {"tick": 14, "player": 1, "leave": True}]

# Run in order in a copy of the folder. `ctl` and `bots` talk to a paused server of fair.yaml.
VALUES = """
run fair.yaml --ticks 12 --inputs play.jsonl --seed 7 --json
run fair.yaml --ticks 2 --inputs play.jsonl --trace
show story.replay --json
replay story.replay --to half --save half.save --json
replay story.replay --from 1 --to 11 --transitions --json
replay story.replay duel.replay --json
replay duel.replay --from 5 --to 6 --trace
replay story.replay --to 3 --save early.save --json
diff early.save half.save --json
diff duel.save duel.save --json
inputs story.replay
level sea.ldtk --json
events duel.replay
test sweep.test.yaml --json
ctl step 3 --json
ctl bookmark here --json
ctl marks --json
ctl inspect 1 --json
ctl rooms --json
"""
SHAPES = """
games --json
why story.replay --entity bird --at 9 --json
why story.replay --entity 1 --field position --at 5 --json
why story.replay --field shared.score --at 9 --json
explore vault.yaml --ticks 20000 --json
bench --filter threads_small --rounds 1 --json
ctl game --json
ctl resume --json
bots --players 1 --input-rate 50 --for 200ms --json
"""


SWEEP = """
game: {format: 2, constants: {odds: 0.5}, shared: {wins: 0}, entities: [{kind: coin}],
       machines: {coin: {states: {tossed: {enter: "if chance(odds) { shared.wins = 1 }"}}}},
       kinds: {coin: {machines: [coin]}}}
seeds: 1..20
run: 2
sweep: {odds: [0.25, 0.75]}
measure: {won: shared.wins > 0, wins: shared.wins}
"""


def pin_games(foliot):
    """A recording of each, and a save from half way through it."""
    for game in (game["name"] for game in foliot.json("games")["games"]):
        kept = ROOT / "tests" / "playthroughs" / f"{game}.jsonl"
        moves = kept.read_text() if kept.exists() else log(
            {"tick": 1, "player": 1, "join": "ann"},
            {"tick": 2, "player": 1, "set": {"move": [1, 0]}},
            *({"tick": tick, "player": 1, "signal": "punch"} for tick in range(70, 200, 9)))
        foliot("run", game, "--ticks", TICKS, "--seed", 1, "--inputs", "-", "--record",
               f"{game}.replay", input=moves)
        foliot("replay", f"{game}.replay", "--to", TICKS // 2, "--save", f"{game}.save")


def pin_random_games(foliot):
    """They use what the built-in games do not."""
    for seed in RANDOM_SEEDS:
        text = subprocess.check_output([foliot.path.with_name("random_game"), str(seed)], text=True)
        game = foliot.write("random.yaml", text)
        foliot("run", game, "--ticks", 60, "--inputs", "-", "--record", f"random-{seed}.replay",
               input=log({"tick": 1, "player": 1, "join": "ann"}))
        game.unlink()


def pin_host_function(foliot, scratch):
    """A recording that only the plugin beside it can play."""
    examples = ROOT / "proto" / "examples"
    shutil.copy(examples / "plugin.c", foliot.folder)
    game = scratch.write("eight.yaml", "format: 2\n" + (examples / "plugin.yaml").read_text())
    plugin = facts.build_plugin(scratch, foliot.folder / "plugin.c")
    foliot("run", game, "--plugin", plugin, "--ticks", 120, "--record", "eight.hosted")


def pin_prediction(foliot, scratch):
    server = Server(scratch, "--load", foliot.folder / "ascent.save", *facts.SERVING[:2], game=None)
    (foliot.folder / "ascent.predict").write_bytes(msgpack.packb(facts.prediction(server)))
    server.stop()


def pin_story(foliot, scratch):
    """A recording with every sort of record, input and cut, that ends in a failure."""
    path = foliot.folder / "story.replay"
    server = Server(scratch, "--paused", "--hold", "--seed", 1, "--record", path, game=FAIR)
    operator = server.operator()
    ann = server.join(name="Zoë")
    for line in ({**line, "tick": None, "player": None} for line in PLAY[1:-1]):
        operator.ask("step")
        if "set" in line or "signal" in line:
            ann.send("input", **line)
            ann.sync()
        else:
            operator.ask("input", input={key: line[key] for key in line if line[key] is not None})
    operator.ask("step", ticks=4)
    operator.ask("bookmark", name="half")
    operator.ask("step", ticks=5)
    operator.ask("rewind", tick=12)
    for command in "load", "load", "reload":
        operator.ask("step", ticks=2)
        operator.ask(command, data=operator.ask("save")["data"], sources=EDITED)
    operator.ask("input", input={"edit": {"shared.score": 9000}})
    operator.ask("step")
    server.stop()
    # A real gap takes megabytes of stalled disk, so the first load is made into one.
    values = records(path)
    heads = [value.get("keyframe", {}) for value in values if isinstance(value, dict)]
    gap = next(head for head in heads if head.get("cause") == "load")
    gap.update(cause="gap", kept=gap["tick"] - 1)
    seal(path, values)


class Script:
    """Steps for client.converse, in which each waits for all that it causes."""

    def __init__(self, encoding):
        self.encoding, self.steps = encoding, []
        self.say("operator", "welcome", type="hello", protocol=1, role="operator", token=TOKEN)

    def say(self, who, *last_types, **message):
        data = json.dumps(message).encode() if self.encoding == "json" else msgpack.packb(message)
        self.steps.append([who, data, list(last_types)])

    def hello(self, who, **keys):
        self.say(who, "frame", "error", **{"type": "hello", "protocol": 1, "role": "spectator",
                                           "encoding": self.encoding, **keys})

    def listen(self, who):
        self.say(who, "pong", type="ping", id=len(self.steps))

    def ask(self, command, **keys):
        self.say("operator", "reply", "error", type="request", id=len(self.steps), command=command,
                 **keys)


def play_script(encoding):
    script = Script(encoding)
    script.hello("ann", role="player", name="Zoë")
    script.say("ann", type="input", seq=1, set={"move": [0.5, -0.25], "brace": True})
    script.say("ann", type="input", seq=2, tick=5, signal="retire", value=1, vector=[3, 0])
    script.say("ann", type="input", seq=3, set={"fly": 1})
    script.listen("ann")
    script.ask("step", ticks=4)
    script.hello("bob", rate=20, view={"zone": "yard", "radius": 200, "center": [0, 0]})
    for command, keys in [("step", {"ticks": 8}), ("rewind", {"tick": 6}),
                          ("reload", {"sources": EDITED})]:
        script.ask(command, **keys)
        script.listen("ann")
        script.listen("bob")
    for who, wrong in enumerate([{"protocol": 0}, {"role": "king"}, {"room": "other"},
                                 {"role": "player", "resume": "0" * 32}, {"role": "operator"},
                                 {"type": "input"}]):
        script.hello(f"stranger {who}", **wrong)
    return script.steps


def operator_script(save):
    script = Script("json")
    for command, keys in [
            ("step", {"ticks": 5}), ("input", {"input": {"spawn": "statue", "at": [1, 2]}}),
            ("step", {}), ("bookmark", {"name": "here"}), ("marks", {}), ("seek", {"tick": 1}),
            ("state", {}), ("inspect", {"entity": 1, "tick": 4}), ("game", {}), ("pause", {}),
            ("rewind", {"tick": 3}), ("save", {}), ("history", {}), ("seek", {"tick": 99}),
            ("load", {"data": "AAAA"}), ("load", {"data": base64.b64encode(save).decode()}),
            ("create", {"room": "b", "seed": "5", "paused": True}), ("create", {"room": "b"}),
            ("rooms", {}), ("close", {"room": "b"}), ("status", {"room": "c"}), ("dance", {})]:
        script.ask(command, **keys)
    return script.steps


def pin_wire(foliot, scratch):
    scratch("run", foliot.folder / "fair.yaml", "--ticks", 2, "--save", "fair.save")
    scripts = {encoding: play_script(encoding) for encoding in ("plain", "json", "packed")}
    scripts["operator"] = operator_script((scratch.folder / "fair.save").read_bytes())
    for name, steps in scripts.items():
        server = Server(scratch, *facts.SERVING, game=FAIR)
        exchange = {"steps": steps, "heard": client.converse(server.port, steps)}
        (foliot.folder / f"{name}.wire").write_bytes(msgpack.packb(exchange))
        server.stop()


def pin_commands(foliot, scratch):
    shutil.copytree(foliot.folder, scratch.folder, dirs_exist_ok=True)
    server = Server(scratch, *facts.SERVING, game=FAIR)
    lines = [{"command": command, "values": facts.run(scratch, server, command)}
             for command in VALUES.strip().splitlines()]
    for command in SHAPES.strip().splitlines():
        shapes = facts.shapes(facts.run(scratch, server, command)["lines"], "")
        lines.append({"command": command, "shapes": sorted(set(shapes))})
    for line in lines:
        assert line["values"]["lines"] if "values" in line else line["shapes"][1:], line
    foliot.write("outputs.jsonl", "".join(json.dumps(line, separators=(",", ":")) + "\n"
                                          for line in lines))
    interface = sorted(set(facts.interface(scratch, server)))
    foliot.write("interface.txt", "".join(f"{fact}\n" for fact in interface))
    server.stop()
    left_out = ({fact.split()[0] for fact in interface if " --json " in fact}
                - {line["command"].split()[0] for line in lines})
    assert not left_out, f"add {left_out} to VALUES or SHAPES"


def main(folder, is_again):
    binary = pathlib.Path(os.environ.get("FOLIOT", ROOT / "build" / "foliot")).resolve()
    folder.mkdir(exist_ok=True)
    for path in folder.iterdir():
        if path.name != "api.c":  # The C API is pinned by hand.
            path.unlink() if is_again else sys.exit(f"{folder} is pinned already")
    with tempfile.TemporaryDirectory() as name:
        foliot, scratch = Foliot(binary, folder), Foliot(binary, pathlib.Path(name))
        try:
            foliot.write("fair.yaml", FAIR)
            foliot.write("play.jsonl", log(*PLAY))
            foliot.write("sea.ldtk", json.dumps(project()))
            shutil.copy(ROOT / "tests/e2e/games/vault.yaml", folder)
            foliot.write("sweep.test.yaml", SWEEP)
            pin_games(foliot)
            pin_host_function(foliot, scratch)
            pin_prediction(foliot, scratch)
            pin_random_games(foliot)
            pin_story(foliot, scratch)
            pin_wire(foliot, scratch)
            pin_commands(foliot, scratch)
        finally:
            for process in scratch.started:
                process.kill()


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--again"]):
        sys.exit(__doc__)
    main(pathlib.Path(sys.argv[1]).resolve(), is_again=len(sys.argv) > 2)
