"""Plays the random game of a seed in the engine and in the model, and finds where they part."""

import json
import re
import subprocess

from . import values
from .dice import Dice
from .game import Game
from .random_games import Author
from .random_worlds import WorldAuthor
from .world import LimitPassed, World


def disagreement(binary, folder, seed):
    """Describes the first difference, or returns None. The game and log are left in `folder`."""
    dice = Dice(seed)
    author = (WorldAuthor if seed % 3 else Author)(dice)
    game, log = author.game(), author.log()
    (folder / "game.yaml").write_text(to_json(shuffled(dice, game), indent=1))
    (folder / "inputs.jsonl").write_text("".join(to_json(line) + "\n" for line in log))
    command = [binary, "run", "game.yaml", "--inputs", "inputs.jsonl", "--seed", str(seed),
               "--ticks", str(dice.ticks), "--trace"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    if done.returncode not in (0, 1):
        return f"the engine exited {done.returncode}: {done.stderr}"
    # Numbers stay text, so that how they are printed is compared too.
    trace = [json.loads(line, parse_int=str, parse_float=str) for line in done.stdout.splitlines()]
    states, finding = play(Game(game), log, seed, dice.ticks)
    for tick, (ours, theirs) in enumerate(zip(states, trace)):
        for path, model, engine in differences(ours, comparable(theirs)):
            return f"tick {tick}: {path} is {engine} in the engine and {model} in the model"
    if (len(states), bool(finding)) != (len(trace), bool(done.returncode)) or (
            finding and finding not in done.stderr):
        return (f"the model ends at tick {len(states) - 1} with the finding {finding}, and the "
                f"engine at tick {len(trace) - 1} with: {done.stderr}")
    return None


def play(game, log, seed, ticks):
    """Returns each state, and the name of the limit or invariant that stopped the world."""
    world = World(game, seed)
    states = [describe(world)]
    for tick in range(1, ticks + 1):
        try:
            world.step([line for line in log if line["tick"] == tick])
        except LimitPassed as limit:
            return states, limit.args[0]
        states.append(describe(world))
        if broken := world.broken_invariants():
            return states, broken[0]
    return states, None


def shuffled(dice, data):
    """The same data with the keys of each map in another order."""
    if isinstance(data, dict):
        return {key: shuffled(dice, data[key]) for key in dice.sample(list(data), len(data))}
    return [shuffled(dice, item) for item in data] if isinstance(data, list) else data


def to_json(data, indent=None):
    """Numbers and bools lose their quotes, and keep their digits."""
    return re.sub(r'"(-?[\d.]+|true|false)"', r"\1", json.dumps(data, indent=indent))


def show(value):
    """A value as the trace has it."""
    if isinstance(value, dict):
        return {name: show(item) for name, item in value.items()}
    if isinstance(value, values.Id):
        return str(value.number) if value.number else None
    if isinstance(value, list) or values.is_vec(value):
        return list(map(show, value))
    return values.to_text(value) if type(value) is int else value


def describe(world):
    return {"entities": {show(id): describe_entity(each) for id, each in world.entities.items()},
            "zones": {name: describe_zone(zone) for name, zone in world.zones.items()},
            "last_id": str(world.last_id), "shared": show(world.shared),
            "players": {str(number): show({"entity": player.entity, "vars": player.vars})
                        for number, player in world.players.items()}}


def describe_entity(entity):
    state_vars = {run.machine.name: {visit.state.name: visit.vars for visit in run.visits}
                  for run in entity.runs}
    return show({
        "kind": entity.kind.name, "key": f"{entity.key:016x}", "owner": entity.owner,
        "states": {run.machine.name: ".".join(visit.state.name for visit in run.visits)
                   for run in entity.runs},
        "vars": entity.vars, "state_vars": without_zeros(show(state_vars)),
        "halted": without_zeros({run.machine.name: run.stopped for run in entity.runs}),
        "input": without_zeros(show(entity.held)), "spent": entity.spent,
        "position": entity.position, "velocity": entity.velocity, "health": entity.health,
        "grounded": entity.grounded,
        "zone": entity.zone, "facing": entity.facing, "lag": entity.lag, "frame": entity.frame,
        "animation": entity.animation and entity.animation.name,
        "signals": [without_zeros(show(describe_signal(signal))) for signal in entity.signals]})


def describe_signal(signal):
    return {**signal._asdict(), "player": str(signal.player), "until": str(signal.until)}


def without_zeros(data):
    kept = {name: without_zeros(item) if isinstance(item, dict) else item
            for name, item in data.items()}
    return {name: item for name, item in kept.items()
            if item not in ({}, None, False, "0", ["0"] * 2, ["0"] * 3)}


def describe_zone(zone):
    waves = ["destroyed"] * zone.wave + ["active"] * zone.is_wave_active
    return {"cleared": str(zone.cleared),
            "waves": waves + ["hidden"] * (len(zone.place.waves) - len(waves))}


def comparable(state):
    """The engine's state with entities by id, and with the defaults that it leaves out."""
    defaults = {"owner": None, "state_vars": {}, "halted": {}, "input": {}, "spent": False,
                "grounded": False, "zone": None, "facing": "1", "lag": "0", "frame": "0",
                "animation": None}
    return {**state,
            "players": {player["player"]: {"vars": {}, **player} for player in state["players"]},
            "entities": {entity["id"]: {**defaults, **entity, "signals": [
                without_zeros(signal) for signal in entity.get("signals", [])]}
                for entity in state["entities"]}}


def differences(ours, theirs, path=()):
    """Yields (path, ours, theirs). Only the engine has keys such as `hash`, which are skipped."""
    if ours == theirs:
        return
    if not isinstance(ours, dict) or not isinstance(theirs, dict):
        yield ".".join(path), json.dumps(ours), json.dumps(theirs)
        return
    has_further_keys = len(path) in (0, 2)  # The state itself, an entity or a zone.
    for key in ours if has_further_keys else {**ours, **theirs}:
        yield from differences(ours.get(key), theirs.get(key), (*path, key))
    if path == ("entities",) and list(ours) != list(theirs):
        yield "the list of ids", list(ours), list(theirs)
