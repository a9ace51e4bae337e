"""A game for the tests of files, and a reader and writer of the format made from docs/files.md."""

import ctypes
import io
import json

import msgpack

# The runner (entity 1) goes `pace` units a tick, and wins at 1000. Ten ticks a second.
RACE = """\
name: race
tick_rate: 10
inputs: {move: vec, boost: number, duck: bool, wave: signal}
player: {kind: fan, at: [0, 50]}
shared: {laps: 0}
invariants: {on_track: "first(runner).position.y == 0"}
limits: {entities: 20}
machines:
  race:
    params: {stride: 1}
    vars: {bonus: 0}
    initial: running
    states:
      running:
        tick: position.x += stride + bonus
        transitions:
          - {when: position.x >= 1000, do: win(), to: resting}
          - signal: flood
            do: for i in 0..30 { spawn(cone, position) }
      resting: {}
  cheer:
    states:
      cheering:
        tick: position += input.move * input.boost
kinds:
  runner: {machines: [race], health: 3}
  fan: {machines: [cheer]}
  cone: {}
entities: [{kind: runner, at: [0, 0]}]
"""

XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
XXH3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
XXH3.restype = ctypes.c_uint64


def log(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def edit(tick, **fields):
    """An edit of the runner; `vars_bonus` stands for `vars.bonus`."""
    return {"tick": tick, "entity": 1,
            "edit": {name.replace("_", "."): value for name, value in fields.items()}}


def record(foliot, name, ticks, *lines, game=RACE, status=0):
    foliot.write("race.yaml", game)
    (foliot.folder / name).parent.mkdir(exist_ok=True)
    foliot("run", "race.yaml", "--ticks", ticks, "--inputs", "-", "--record", name,
           input=log(*lines), status=status)
    return foliot.folder / name


def records(path):
    """The file's values, without their checksums."""
    return list(msgpack.Unpacker(io.BytesIO(path.read_bytes())))[::2]


def seal(path, values):
    """Writes values with the right checksums."""
    out, chain = b"", 0
    for value in values:
        packed = b"\xcf" + value.to_bytes(8, "big") if type(value) is int else msgpack.packb(value)
        chain = XXH3(packed, len(packed), chain) & 0xFFFFFFFF
        out += packed + b"\xce" + chain.to_bytes(4, "big")
    path.write_bytes(out)
