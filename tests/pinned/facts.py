"""What a build does, as one-line facts. A later build keeps a promise if it has them all."""

import json
import re
import subprocess
from pathlib import Path

SERVING = ("--paused", "--no-record", "--seed", 1)

# Text for people, secrets and times, of which only the type is promised.
UNSTABLE = {"message", "resume", "data", "marks_version", "layout"}
TYPES = {dict: "a map", list: "a list", str: "text", bool: "a bool", int: "a number",
         float: "a number"}


def values(value, path):
    """Each value by its path. A new key adds facts and takes none away."""
    if value is not None and path.rpartition(".")[2] in UNSTABLE:
        yield f"{path} is {TYPES[type(value)]}"
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from values(inner, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path} has {len(value)} items"
        for index, inner in enumerate(value):
            yield from values(inner, f"{path}.{index}")
    else:
        is_whole = isinstance(value, float) and value.is_integer()
        yield f"{path} = {json.dumps(int(value) if is_whole else value)}"


def shapes(value, path):
    """Only the keys and their types, for output whose values may get better."""
    if value is not None:
        yield f"{path} is {TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from shapes(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from shapes(inner, f"{path}[]")


def usage(name, text):
    line = re.search(rf"^usage: foliot {name}(.*?)( \[FLAGS\])?$", text, re.M)[1]
    needed = re.findall(r"--[\w-]+", line)
    operands = re.sub(r"--[\w-]+ \S+", "", line).split()
    least = sum(not operand.startswith("[") for operand in operands)
    for count in range(least, len(operands) + 1 + ("..." in line)):
        yield f"{name} takes {count} operands"
    yield f"{name} needs no flag" + "".join(f" but {flag}" for flag in needed)
    entries = re.findall(r"^  (--[\w-]+)( [A-Z]\S*)?  +(.*(?:\n {5,}.*)*)", text, re.M)
    for flag, value, about in entries:
        about = " ".join(about.split())
        yield f"{name} {flag} " + ("takes a value" if value else "is a switch")
        for default in re.findall(r"Default: (\S+)\.(?: |$)", about):
            yield f"{name} {flag} defaults to {default}"
        for variable in re.findall(r"\[(FOLIOT_\w+)\]", about):
            yield f"{name} {flag} is read from {variable}"
        for choice in re.split(r"\|", "".join(re.findall(r"One of (\S+)\.", about))):
            if choice:
                yield f"{name} {flag} accepts {choice}"
        if "May be repeated." in about:
            yield f"{name} {flag} may be repeated"


def schema_keys(node, path):
    for key in node.get("properties", {}):
        yield f"{path} has the key {key}"
    for key, inner in node.get("properties", {}).items():
        yield from schema_keys(inner, f"{path}.{key}")
    for key, inner in node.get("definitions", {}).items():
        yield from schema_keys(inner, f"a game's {key}")
    for inner in [*node.get("anyOf", []), *node.get("allOf", []), node.get("items"),
                  node.get("additionalProperties")]:
        if isinstance(inner, dict):
            yield from schema_keys(inner, path)


def interface(foliot, server):
    """Commands, flags, built-in games, the keys of a game, and metrics."""
    for name in re.findall(r"^  (\w+) ", foliot("--help").stdout, re.M):
        yield from usage(name, foliot("help", name).stdout)
    for game in foliot.json("games")["games"]:
        yield f"the game {game['name']} is built in"
    yield from schema_keys(json.loads(foliot("schema").stdout), "a game")
    for name, sort in re.findall(r"^# TYPE (\w+) (\w+)$", server.get("/metrics")[2], re.M):
        yield f"the metric {name} is a {sort}"


def run(foliot, server, command):
    """Runs a command line, and gives its exit status and each line of JSON that it printed."""
    name, *words = command.split()
    port = ["--port", server.port] if name in ("ctl", "bots") else []
    done = foliot(name, *port, *words, env=server.env, status=None)
    while name == "bots" and not json.loads(done.stdout)["inputs"]:  # The machine is very busy.
        done = foliot(name, *port, *words, env=server.env)
    return {"status": done.returncode, "lines": list(map(json.loads, done.stdout.splitlines()))}


def build_plugin(foliot, source):
    """Compiles it against today's headers, as its owner would."""
    library = foliot.folder / "plugin.so"
    includes = [f"-I{Path(__file__).parents[2] / folder}/include" for folder in ("sim", "proto")]
    subprocess.run(["cc", "-shared", "-fPIC", *includes, source, "-o", library,
                    f"-L{foliot.path.parent}", f"-Wl,-rpath,{foliot.path.parent}", "-lfoliot"],
                   check=True)
    return library


def prediction(server):
    """The excerpt and the first baseline that a predicting player is sent."""
    player = server.join(name="bot", predict=True)
    return [player.welcome["predict"], player.expect("frame")["predict"]]
