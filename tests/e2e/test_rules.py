"""Rules that need more than one run, or the whole state, to be seen."""

import random
import subprocess
import sys

import pytest
import yaml

MASK = 2**64 - 1

GAMBLERS = """
machines:
  gamble:
    vars: {plain: 0, ranged: 0}
    states:
      only:
        tick: plain = random(); ranged = random(-3, 5)
kinds:
  gambler: {machines: [gamble]}
  stone: {}
"""

REVENGE = """
machines:
  hunt:
    vars: {target: none, alive: false, where: [0, 0]}
    states:
      only:
        enter: target = first(imp)
        tick: |
          alive = exists(target); where = target.position
          if at(0t) { damage(target, 1) }
          if at(1t) { spawn(imp, vec(9, 9)) }
          if at(3t) { damage(target, 1) }
kinds:
  hunter: {machines: [hunt]}
  imp: {health: 1}
entities: [{kind: hunter}, {kind: imp, at: [5, 5]}]
"""


def mix(state, value):
    bits = (state + (value + 1) * 0x9E3779B97F4A7C15) & MASK
    bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & MASK
    bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & MASK
    return bits ^ bits >> 31


def shuffled(data, dice):
    if isinstance(data, dict):
        return {key: shuffled(data[key], dice) for key in dice.sample(list(data), len(data))}
    return [shuffled(item, dice) for item in data] if isinstance(data, list) else data


def test_the_outside_cases_hold(binary, shared):
    done = subprocess.run([sys.executable, shared / "cases" / "check", binary],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_draws_follow_the_written_generator(foliot):
    game = foliot.write("game.yaml", GAMBLERS + "entities: [{kind: gambler, count: 5}]")
    for state in foliot.trace("run", game, "--ticks", 3, "--seed", 41)[1:]:
        for entity in state["entities"]:
            stream = mix(mix(41, state["tick"]), int(entity["key"], 16))
            assert round(entity["vars"]["plain"] * 65536) == mix(stream, 0) >> 48
            assert round((entity["vars"]["ranged"] + 3) * 65536) == mix(stream, 1) * 8 * 65536 >> 64


def test_one_more_entity_shifts_nobody_s_luck(foliot):
    def draws(entities):
        game = foliot.write("game.yaml", f"{GAMBLERS}entities: [{entities}]")
        state = foliot.json("run", game, "--ticks", 2)
        return [entity["vars"] for entity in state["entities"] if entity["kind"] == "gambler"]

    first, second = draws("{kind: gambler}, {kind: gambler}")
    assert first != second
    assert draws("{kind: stone}, {kind: gambler}, {kind: gambler}") == [first, second]


def test_one_more_spawn_shifts_no_luck_of_another_kind(foliot):
    def draws(*kinds):
        script = "; ".join(f"spawn({kind}, position)" for kind in kinds)
        machine = f"machines:\n  breed: {{states: {{only: {{enter: '{script}'}}}}}}\n"
        game = GAMBLERS.replace("machines:\n", machine)
        game += "  nest: {machines: [breed]}\nentities: [{kind: nest}]"
        state = foliot.json("run", foliot.write("game.yaml", game), "--ticks", 2)
        return [entity["vars"] for entity in state["entities"] if entity["kind"] == "gambler"]

    first, second = draws("gambler", "gambler")
    assert first != second
    assert draws("stone", "gambler", "stone", "gambler") == [first, second]


@pytest.mark.parametrize("saved_at", [0, 1, 2, 3])
def test_a_stored_id_never_comes_to_mean_another_entity(foliot, saved_at):
    """The target is removed in tick 2, as its double appears."""
    foliot("run", foliot.write("game.yaml", REVENGE), "--ticks", saved_at, "--save", "save")
    hunter, double = foliot.json("run", "--load", "save", "--ticks", 6 - saved_at)["entities"]
    assert hunter["vars"] == {"target": 2, "alive": False, "where": [0, 0]}
    assert (double["id"], double["health"]) == (3, 1)


@pytest.mark.parametrize("seed", range(6))
def test_the_order_of_keys_changes_no_hash(foliot, binary, seed):
    text = subprocess.check_output([binary.parent / "random_game", str(seed)], text=True)
    data = shuffled(yaml.load(text, yaml.BaseLoader), random.Random(seed))

    def hashes(game):
        states = foliot.trace("run", foliot.write("game.yaml", game), "--ticks", 30)
        return [state["hash"] for state in states]

    assert hashes(yaml.dump(data, sort_keys=False, width=10**6)) == hashes(text)


# The first machine leaves masks in the registers that the second then uses for numbers.
FAR_LAMPS = """
machines:
  noisy:
    vars: {n: 0}
    states:
      s:
        tick: |
          if position.x > 10 and position.y > 10 { n += 1 }
          if position.x > 20 or position.y > 30 { n += 2 }
  seeker:
    vars: {way: [0, 0]}
    states:
      s: {tick: "if position.x > 900 { way = toward(nearest(lamp)) }"}
kinds: {lamp: {}, moth: {machines: [noisy, seeker]}}
entities:
  - {kind: lamp, at: [-50000, 0]}
  - {kind: lamp, at: [50000, 0]}
  - {kind: moth, count: 250, spread: [1000, 1000]}
"""


def test_a_far_search_under_a_condition_leaves_no_stale_lane(foliot):
    # A stale one changes no result, but overflows, which the sanitized build stops at.
    state = foliot.json("run", foliot.write("g.yaml", FAR_LAMPS), "--ticks", 3, "--portable")
    moths = state["entities"][2:]
    seekers = [moth["vars"]["way"] for moth in moths if moth["position"][0] > 900]
    assert seekers and all(way[0] > 0.99 for way in seekers)
    assert sum(moth["vars"]["way"] == [0, 0] for moth in moths) == 250 - len(seekers)
