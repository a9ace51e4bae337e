"""`foliot explore` on a game with three planted bugs."""

import json
import pathlib
import subprocess

import pytest

VAULT = pathlib.Path(__file__).parent / "games" / "vault.yaml"
CODE = "red green blue green red red blue blue green red green blue".split()


@pytest.fixture(scope="module")
def report(binary, tmp_path_factory):
    command = [binary, "explore", VAULT, "--ticks", "100000", "--json",
               "--record-dir", tmp_path_factory.mktemp("findings")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout)


def finding(report, name):
    (found,) = [each for each in report["findings"]
                if name in (each.get("invariant"), each.get("limit"))]
    return found


def actions(found):
    return [line.get("signal") or next(key for key in ("join", "set", "leave") if key in line)
            for line in found["inputs"]]


def test_a_sequence_is_found_and_shrunk_to_itself(report):
    found = finding(report, "the vault stays shut")
    assert actions(found) == ["join", *CODE]
    assert found["tick"] == 1  # Nothing in the lock needs time.


def test_a_wrong_check_is_found_and_shrunk_to_three_purchases(report):
    assert actions(finding(report, "no debt")) == ["join", "buy", "buy", "buy"]


def test_a_leak_is_found_and_shrunk_to_one_walk(report):
    assert actions(finding(report, "entities")) == ["join", "set"]


def test_each_recording_fails_the_same_way(report, foliot):
    assert len(report["findings"]) == 3
    for found in report["findings"]:
        done = foliot("replay", found["file"], status=1)
        assert found["message"] in done.stdout + done.stderr


def test_what_cannot_be_reached_is_listed_and_nothing_else(report):
    lines = VAULT.read_text().splitlines()
    unreached = [(each["type"], lines[each["line"] - 1].strip()) for each in report["unreached"]]
    assert sorted(unreached) == [("kind", "ghost: {}"), ("state", "retired: {}"),
                                 ("transition", "- {when: coins > 100, to: retired}")]
    assert report["states"] == {"reached": 4, "total": 5}


def test_a_seed_gives_the_same_search_even_with_little_memory(foliot):
    def search(seed):
        return foliot("explore", VAULT, "--ticks", 5000, "--seed", seed, "--bots", 3,
                      "--memory", "8K", status=1).stdout
    assert search(5) == search(5) != search(6)


def test_a_sound_game_has_no_finding_and_leaves_no_file(foliot):
    said = foliot("explore", "duel", "--ticks", 20000).stdout
    assert "6 of 6 states" in said and "No invariant or limit failed" in said
    assert not list(foliot.folder.iterdir())


def test_it_can_start_from_a_save(foliot):
    presses = [{"tick": 1, "player": 1, "join": "ann"},
               *({"tick": 2, "player": 1, "signal": name} for name in CODE[:-1])]
    foliot.write("log", "\n".join(map(json.dumps, presses)))
    foliot("run", VAULT, "--inputs", "log", "--ticks", 10, "--save", "nearly.save")
    found = finding(foliot.json("explore", "--load", "nearly.save", "--ticks", 5000, status=1),
                    "the vault stays shut")
    assert (found["tick"], actions(found)) == (11, ["blue"])
    foliot("replay", found["file"], status=1)


def test_a_long_fight_is_won_a_blow_at_a_time(foliot):
    # It takes 80 blows, of which each has even odds of costing one of the hero's 3 lives.
    foliot.write("fight.yaml", """
        name: fight
        inputs: {punch: signal}
        player: {kind: hero}
        machines:
          fists:
            states:
              ready:
                transitions:
                  - {signal: punch, do: "damage(choose(chance(0.5), self, first(ogre)), 1)"}
          rally:
            states:
              standing: {tick: "if count(hero) == 0 { heal(self, max_health) }"}
        kinds:
          hero: {machines: [fists], health: 3}
          ogre: {machines: [rally], health: 80}
        entities: [{kind: ogre}]
        invariants: {the ogre stands: count(ogre) == 1}
    """)
    found = finding(foliot.json("explore", "fight.yaml", "--ticks", 100000, status=1),
                    "the ogre stands")
    assert actions(found).count("punch") >= 80


def test_the_search_does_not_depend_on_the_threads(foliot):
    def search(threads):
        return foliot("explore", VAULT, "--ticks", 30000, "--bots", 2, "--threads", threads,
                      "--json", status=1).stdout
    assert search(1) == search(2) == search(7)
