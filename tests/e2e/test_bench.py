"""`foliot bench` does the work that it says. How long that takes is never asserted."""

import json
import re

GAME = """
machines:
  blink:
    initial: lit
    states:
      lit: {tick: velocity.x = 1, transitions: [{after: 30t, to: dark}]}
      dark: {tick: velocity.x = 0}
kinds: {lamp: {machines: [blink]}}
entities: [{kind: lamp, count: 10}]
"""


def test_the_engine_ends_where_the_hand_written_moths_do(foliot):
    # It exits 1 unless both sides of a measure end with the same positions.
    lines = foliot("bench", "--filter", "by_hand", "--rounds", 1, "--json").stdout.splitlines()
    assert [json.loads(line)["measure"] for line in lines] == ["by_hand"]
    assert json.loads(lines[0])["time_ratio"] > 0


def test_the_engine_ends_where_the_hand_written_archers_do(foliot):
    line = foliot("bench", "--filter", "fight_small", "--rounds", 1, "--json").stdout
    assert json.loads(line)["measure"] == "fight_small"


def test_a_profile_counts_each_state_and_accounts_for_all_the_time(foliot):
    printed = foliot("bench", foliot.write("g.yaml", GAME), "--ticks", 100).stdout
    rows = re.findall(r"^( *)(\S.*?) +([\d.]+)% +[\d.]+ *([\d.]*)$", printed, re.M)
    phases = {name: float(share) for indent, name, share, _ in rows if not indent}
    assert set(phases) == {"inputs", "machines", "effects", "motion", "touches", "life cycle",
                           "invariants"}
    assert abs(sum(phases.values()) - 100) < 0.5
    # Ten lamps are lit on ticks 1 to 30, leave that on tick 31, and are dark from then to 100.
    runs = {name: float(runs) for indent, name, _, runs in rows if indent}
    assert runs == {"blink": 10.1, "lit": 3.1, "dark": 7.0}


def test_a_workload_prints_as_a_game_of_that_size(foliot):
    for workload, extras in ("moths", 3), ("skirmish", 0):
        game = foliot.write("w.yaml", foliot("bench", "--print", workload, "--size", 50).stdout)
        assert len(foliot.json("run", game, "--ticks", 0)["entities"]) == 50 + extras


def test_a_wrong_measure_or_mix_of_flags_is_bad_usage(foliot):
    assert "no measure" in foliot("bench", "--filter", "nothing", status=2).stderr
    assert "--rounds" in foliot("bench", "duel", "--rounds", 2, status=2).stderr
