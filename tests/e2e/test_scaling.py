"""Ten times the work costs about ten times the instructions and memory. `pytest -s` shows how much.

Valgrind counts the instructions, so a busy machine changes nothing. FOLIOT_SCALING=all adds the
cases that are left out for speed.
"""

import json
import os
import re
import subprocess

import pytest

pytestmark = pytest.mark.skipif(bool(os.environ.get("FOLIOT_SANITIZE")),
                                reason="it would measure the sanitizer")

INSTRUCTIONS = (["valgrind", "--tool=cachegrind", "--cache-sim=no",
                 "--cachegrind-out-file=/dev/null"], r"I +refs: +([\d,]+)")
MEMORY = (["/usr/bin/time", "--format=peak %M"], r"peak (\d+)")

# What each of the crowd does on every tick, and further keys of its kind.
WORKS = {
    "effects": ("push(self, vec(1, 0)); heal(self, 1); shared.sum += 1", {}),
    "signals": ("send(first(boss), hello)", {}),
    "touches": ("", {"touch": {"group": "boss", "damage": 0}}),
    "touched": ("", {"tags": ["prey"]}),
    "bullets": ("", {"touch": {"group": "crowd", "damage": 0, "once": True}}),
    "nearest": ("friend = nearest(crowd)", {}),
    "strikes": ("strike(boss, position, 8, 0.001)", {}),
    "misses": ("strike(crowd, position + vec(0, 3000), 8, 1)", {}),
    "spawns": ("spawn(crowd, position); despawn()", {}),
}

# Half the width of a strip that holds so many.
LAYOUTS = {
    "even": lambda count: [count, 100],
    "piled": lambda count: [0, 0],
    "far": lambda count: [2e9, 2e9],
}

if os.environ.get("FOLIOT_SCALING") != "all":
    WORKS = {work: WORKS[work] for work in ("signals", "touched", "bullets", "nearest")}
    del LAYOUTS["even"]


def game(work, layout, count):
    script, keys = WORKS[work]
    body = {"size": [4, 4], "health": 1e6}
    return {
        "shared": {"sum": 0},
        "machines": {
            "work": {"vars": {"friend": "none"},
                     "states": {"busy": {"tick": script or "friend = none"}}},
            "listen": {"vars": {"heard": 0}, "states": {"calm": {"transitions": [
                {"signal": name, "do": "heard += 1"} for name in ("hello", "hurt", "touched")]}}},
        },
        "kinds": {
            "crowd": {"machines": ["work"], **body, **keys},
            "boss": {"machines": ["listen"], **body,
                     **({"touch": {"group": "prey", "damage": 0}} if work == "touched" else {})},
        },
        "entities": [{"kind": "boss"},
                     {"kind": "crowd", "count": count, "spread": LAYOUTS[layout](count)}],
    }


def cost(foliot, meter, content):
    tool, pattern = meter
    path = foliot.write("game.json", json.dumps(content))
    said = subprocess.run(tool + foliot.command("run", path, "--ticks", 3, "--threads", 1),
                          capture_output=True, text=True, check=True).stderr
    return int(re.search(pattern, said)[1].replace(",", ""))


def ratios(foliot, meter, work, count):
    """For each layout, the cost of ten times `count` over that of `count`, less that of one."""
    base = cost(foliot, meter, game(work, "piled", 1))
    return {layout: round((cost(foliot, meter, game(work, layout, 10 * count)) - base)
                          / (cost(foliot, meter, game(work, layout, count)) - base), 1)
            for layout in LAYOUTS}


@pytest.mark.parametrize("work", WORKS)
def test_ten_times_the_work_costs_about_ten_times_as_much(foliot, work):
    time, memory = ratios(foliot, INSTRUCTIONS, work, 1000), ratios(foliot, MEMORY, work, 10000)
    print(f"\n{work}: instructions {time}, memory {memory}")
    assert max(*time.values(), *memory.values()) < 16


def ring(primes):
    """As many askers as there are posts, with every post exactly as far from them as the rest."""
    points = [1, 1j, -1, -1j]
    for prime in (2 + 1j, 3 + 2j, 4 + 1j, 5 + 2j, 6 + 1j, 5 + 4j, 7 + 2j, 6 + 5j)[:primes]:
        points = [point * factor for point in points for factor in (prime, prime.conjugate())]
    return {
        "machines": {"ask": {"vars": {"friend": "none"},
                             "states": {"busy": {"tick": "friend = nearest(post)"}}}},
        "kinds": {"asker": {"machines": ["ask"]}, "post": {}},
        "entities": [{"kind": "asker", "count": len(points)},
                     *({"kind": "post", "at": [at.real / 64, at.imag / 64]} for at in points)],
    }


def test_exact_ties_for_the_nearest_cost_in_proportion_to_their_number(foliot):
    base, few, many = (cost(foliot, INSTRUCTIONS, ring(primes)) for primes in (0, 5, 8))
    assert (many - base) / (few - base) < 12  # There are 8 times as many.


def test_signals_that_wait_for_a_frozen_entity_cost_nothing_more(foliot):
    path = foliot.write("game.yaml", """
        machines:
          statue: {states: {still: {enter: freeze(self), transitions: [{signal: honk, to: still}]}}}
          horn: {states: {honking: {tick: "broadcast(statue, honk)"}}}
        kinds: {statue: {machines: [statue]}, horn: {machines: [horn]}}
        entities: [{kind: statue, count: 50}, {kind: horn}]
    """)
    tool, pattern = INSTRUCTIONS
    said = [subprocess.run(tool + foliot.command("run", path, "--ticks", ticks), text=True,
                           capture_output=True, check=True).stderr for ticks in (100, 1000)]
    short, long = (int(re.search(pattern, text)[1].replace(",", "")) for text in said)
    assert long < 13 * short
