"""`foliot test` itself: above all, that each kind of expectation can fail."""

import json
import re
import textwrap
import xml.etree.ElementTree as xml

import pytest

# The lamp is off on ticks 1..10, on for 11..15, off for 16..25, on for 26..30, and so on. As it
# lights it makes two sparks, which go on the next tick, and tells the moth.
LAMP = """\
name: lamp
inputs: {wave: signal, lean: number}
player: {kind: moth}
shared: {flashes: 0}
machines:
  lamp:
    initial: off
    states:
      off:
        transitions:
          - {after: 10t, to: on}
          - {signal: kick, to: on}
      on:
        enter: |
          shared.flashes += 1
          spawn(spark, position); spawn(spark, position)
          broadcast(moth, glow, 7)
          emit(flash, position, shared.flashes)
        transitions:
          - {after: 5t, to: off}
  spark:
    states:
      burning: {tick: despawn()}
  moth:
    vars: {seen: 0, waved: 0}
    states:
      flying:
        tick: position.x += input.lean
        transitions:
          - {signal: glow, do: seen += 1}
          - {signal: wave, do: waved += signal.value}
kinds:
  lamp: {machines: [lamp], health: 3}
  spark: {machines: [spark]}
  moth: {machines: [moth]}
entities: [{kind: lamp}, {kind: moth}]
"""


def run(foliot, text, *flags, status=0):
    foliot.write("lamp.yaml", LAMP)
    foliot.write("a.test.yaml", "game: lamp.yaml\n" + textwrap.dedent(text))
    done = foliot("test", *flags, status=status)
    return done.stdout + done.stderr


def expect(foliot, expectation, status, more=""):
    start = 'let: {lit: "in_state(entity(1), on)"}\nrun: 32\n'
    return run(foliot, f"{start}{more}\nexpect:\n  - {expectation}\n", status=status)


@pytest.mark.parametrize("right, wrong", [
    ("at 11: lit", "at 10: lit"),
    ("at 11, 15, 26: lit", "at 11, 16, 26: lit"),
    ("at 0.25s: lit", "at 0.25s+1: lit"),
    ("at end: not lit", "at end: lit"),
    ("at 0: count(lamp) == 1", "at 0: count(lamp) == 2"),
    ("by 11: lit", "by 10: lit"),
    ("sometime 15..25: lit", "sometime 16..25: lit"),
    ("always 11..15: lit", "always 11..16: lit"),
    ("always: shared.flashes <= 2", "always: shared.flashes <= 1"),
    ("never ..10: lit", "never ..11: lit"),
    ("never 31..: lit", "never 30..: lit"),
    ("first at 11: lit", "first at 12: lit"),
    ("first at 5..11: lit", "first at 5..10: lit"),
    ("only at 11..15, 26..30: lit", "only at 11..15, 26..29: lit"),
    ("only at 11..15, 26..30: lit", "only at 11..16, 26..30: lit"),
    ("10 ticks: lit", "9 ticks: lit"),
    ("2 times: {becomes: lit}", "3.. times: {becomes: lit}"),
    ("4 times: {spawn: spark}", "4 ticks: {spawn: spark}"),
    ("1..2 times in ..25: {spawn: spark}", "1..2 times in ..26: {spawn: spark}"),
    ("only at 12, 27: {remove: spark}", "only at 11, 26: {remove: spark}"),
    ("only at 1, 16, 31: {enter: off}", "only at 1, 16, 31: {enter: off, from: on}"),
    ("only at 16, 31: {enter: off, from: on}", "sometime: {enter: off, who: moth}"),
    ("only at 11, 26: {signal: glow, from: lamp, who: 2}", "sometime: {signal: glow, who: 1}"),
    ("2 times: {signal: glow, value: 7}", "sometime: {signal: glow, from: moth}"),
    ("only at 26: {event: flash, value: 1, who: lamp}", "never: {event: flash}"),
    ("only at 11, 26: lit and not was(lit)", "at 12: not was(lit)"),
    ("only at 12, 27: was(lit) and not was(was(lit))", "at 13: was(was(now)) == 12"),
    ("at 30: was(shared.flashes, 20) == 1", "at 30: was(shared.flashes, 26) == 1"),
    ("at 12: was(first(spark)) != none", "at 13: was(first(spark)) != none"),
    ("at 11: [lit, count(spark) == 2]", "at 11: [lit, count(spark) == 3]"),
])
def test_each_expectation_tells_right_from_wrong(foliot, right, wrong):
    assert expect(foliot, right, 0) == "1 passed, 0 failed\n"
    assert expect(foliot, wrong, 1).endswith("0 passed, 1 failed\n")


def test_a_failure_shows_its_place_its_tick_and_its_values(foliot):
    said = expect(foliot, "at 15: lit and first(lamp).health + was(shared.flashes) == 5", 1)
    for part in ["a.test.yaml:6: at 15: lit and", "tick 15 (0.25s)", "lit = true",
                 "first(lamp) = #1 lamp", "first(lamp).health = 3", "was(shared.flashes) = 1"]:
        assert part in said
    assert "It held at 11..15, 26..30." in expect(foliot, "at 10: lit", 1)


@pytest.mark.parametrize("expectation, place, words", [
    ("at 3: first(lamp).helth > 0", "6:23", '"health"'),
    ("at 3: lit and count(lmap) > 0", "6:25", '"lamp"'),
    ("at 3: count(lamp)", "6:11", "expected a condition"),
    ("allways: lit", "6:5", '"always"'),
    ("at 3x: lit", "6:5", "expected a tick or a time"),
    ("at 33: lit", "6:5", "not within the run"),
    ("never 9..3: lit", "6:5", "ends before it begins"),
    ("never: {enter: of}", "6:20", '"off"'),
    ("never: {event: flahs}", "6:20", '"flash"'),
    ("never: {signal: glwo}", "6:21", '"glow"'),
    ("never: {spawn: sprak}", "6:20", '"spark"'),
    ("never: {spawn: spark, who: 1}", "6:27", "who"),
    ("never:", "6:", "a condition or a happening"),
    ("{at 3: lit, share: 1%..2%}", "6:24", "needs `seeds`"),
])
def test_a_mistake_is_an_error_at_its_place(foliot, expectation, place, words):
    said = expect(foliot, expectation, 2)
    assert f"a.test.yaml:{place}" in said and words in said


def test_a_scenario_that_could_not_fail_is_an_error(foliot):
    assert "nothing under `expect`" in run(foliot, "run: 1s", status=2)
    assert "say how long" in run(foliot, "expect: [always: true]", status=2)


def test_inputs_take_times_expressions_and_log_lines(foliot):
    run(foliot, """
        inputs:
          - at 1: {join: ann}
          - every 2 in 3..8: {signal: wave, value: 10}
          - at 9, 12: {signal: wave, value: count(spark), when: count(spark) > 0}
          - {"tick": 20, "player": 1, "set": {"lean": 2}}
          - at 21: {entity: first(lamp), send: kick}
          - at 22: [{entity: 1, edit: {health: 1}}, {edit: {shared.flashes: 50}}]
          - at 23: {spawn: lamp, at: [4, 5]}
          - at 24: {leave: true}
        expect:
          - at 8: entity(3).waved == 30
          - at 12: entity(3).waved == 32
          - at 22: entity(3).position.x == 6
          - only at 11, 21: {enter: on, who: 1}
          - first at 22: [entity(1).health == 1, shared.flashes == 50]
          - first at 23: any(e in lamp, e.position == vec(4, 5))
          - only at 24: {remove: moth}
    """)


def test_an_input_to_nobody_fails_the_scenario(foliot):
    more = "inputs: [at 2: {entity: 1, edit: {vars.seen: 1}}]"
    assert "vars.seen" in expect(foliot, "at 11: lit", 1, more)
    more = "inputs: [at 2: {entity: first(spark), send: kick}]"
    assert "entity is none" in expect(foliot, "at 11: lit", 1, more)


def test_a_save_and_an_input_log_are_found_beside_the_scenario(foliot):
    foliot.write("lamp.yaml", LAMP)
    foliot.write("in/log.jsonl", '{"tick": 14, "player": 1, "join": "ann"}\n')
    foliot("run", "lamp.yaml", "--ticks", 12, "--save", "in/lit.save")
    foliot.write("in/a.test.yaml", textwrap.dedent("""
        load: lit.save
        inputs: log.jsonl
        expect:
          - only at 16: {enter: off}
          - only at 14: {spawn: moth}
    """))
    assert foliot("test").stdout == "1 passed, 0 failed\n"


def test_a_stop_fails_unless_it_is_expected(foliot):
    dark = "with: {invariants: {stays dark: shared.flashes == 0}}"
    assert re.search("stopped at tick 11 .*stays dark", expect(foliot, "always: true", 1, dark))
    expect(foliot, "{at 11: {stop: stays dark}, at end: lit}", 0, dark)
    expect(foliot, "at 12: {stop: stays dark}", 1, dark)
    expect(foliot, "at 11: {stop: other words}", 1, dark)
    expect(foliot, "{at 11: {stop: stays dark}, at 12: lit}", 1, dark)
    expect(foliot, "at 11: {stop: entities}", 0, "with: {limits: {entities: 3}}")
    expect(foliot, "by 32: {stop: entities}", 1)


def test_a_refusal_must_come_and_have_the_words(foliot):
    broken = "with: {entities: [{kind: lmap}]}\n"
    run(foliot, broken + 'refused: did you mean "lamp"')
    assert "lmap" in run(foliot, broken + "refused: something else", status=1)
    assert "accepted" in run(foliot, "refused: anything", status=1)


def test_a_mistake_at_the_end_of_a_padded_condition_has_its_place(foliot):
    foliot.write("a.test.yaml", 'game: duel\nexpect:\n  - at 1: "now ==      "\n')
    assert "a.test.yaml:3:18: " in foliot("test", status=2).stderr


def test_a_mistake_in_an_addition_points_into_the_scenario(foliot):
    said = run(foliot, """\
        with:
          machines:
            fly:
              states:
                buzzing:
                  tick: |
                    position.x += 1
                    position.y += tikcs
          kinds: {fly: {machines: [fly]}}
        expect: [at 1: true]
    """, status=2)
    assert "a.test.yaml:9:27: " in said and '"ticks"' in said


def test_alone_leaves_out_the_entities_and_waves_of_a_built_in_game(foliot):
    foliot.write("a.test.yaml", textwrap.dedent("""
        game: duel
        alone: {kind: hero, at: [1, 2]}
        expect:
          - always 0..3s: [count(ghoul) == 0, "entity(1).position == vec(1, 2)"]
    """))
    foliot("test")


def test_a_misspelt_game_is_reported_as_one(foliot):
    foliot.write("a.test.yaml", "{game: deul, alone: [], expect: [at 1: true]}")
    assert "a.test.yaml:1:8: \"deul\" is neither" in foliot("test", status=2).stderr


def test_odds_are_judged_over_seeds(foliot):
    coin = """
        with:
          machines:
            coin:
              vars: {heads: false}
              states: {tossed: {enter: heads = chance(0.25)}}
          kinds: {coin: {machines: [coin]}}
        alone: {kind: coin}
        seeds: 1..400
        expect:
          - at 1: first(coin).heads
    """.rstrip()
    # The bounds are four standard deviations from 25%.
    run(foliot, coin + "\n            share: 16%..34%")
    assert "of 400 seeds" in run(foliot, coin + "\n            share: 34%..", status=1)
    assert "of 400 seeds" in run(foliot, coin + "\n            share: ..16%", status=1)
    seed = re.search(r"with seed (\d+)", run(foliot, coin, "--record-dir", "out", status=1))[1]
    run(foliot, coin.replace("seeds: 1..400", f"seed: {seed}"), status=1)
    assert foliot.json("replay", "out/a.replay")["entities"][0]["vars"]["heads"] is False


GROUP = """
    run: 20
    scenarios:
      - {name: "lights <&> \\e up", expect: [by 11: shared.flashes == 1]}
      - name: dim
        expect: [never: count(moth) == 0]
        scenarios:
          - {name: stays dark, expect: [always: shared.flashes == 0]}
          - {name: misspelt, expcet: []}
"""


def test_junit_has_each_verdict_and_one_mistake_stops_no_other_scenario(foliot):
    assert "1 passed, 2 failed" in run(foliot, GROUP, "--junit", "out.xml", status=2)
    suite = xml.parse(foliot.folder / "out.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    cases = {case.get("name"): [child.tag for child in case] for case in suite}
    assert cases == {"lights <&> \\x1b up": [], "dim: stays dark": ["failure"],
                     "dim: misspelt": ["error"]}


def test_a_filter_picks_by_name_and_finding_nothing_is_an_error(foliot):
    assert "found no scenario" in foliot("test", status=2).stderr
    group = GROUP.replace("expcet", "expect")
    assert run(foliot, group, "--filter", "lights") == "1 passed, 0 failed\n"
    assert "found no scenario" in run(foliot, group, "--filter", "no such", status=2)
    foliot.write("a.test.yaml", "# Nothing yet.\n")
    assert "holds no scenario" in foliot("test", status=2).stderr


def test_a_machine_cannot_name_an_entity_that_is_not_there(foliot):
    run(foliot, """
        with:
          machines: {seer: {vars: {next: none}, states: {waiting: {tick: next = former(9)}}}}
          kinds: {seer: {machines: [seer]}}
        refused: only for invariants and queries
    """)


@pytest.mark.parametrize("encoding, line_end", [
    ("utf-8", "\r\n"), ("utf-8-sig", "\n\n"), ("utf-16", "\r\n")])
def test_a_scenario_as_people_save_it_gives_the_same_verdicts(foliot, encoding, line_end):
    foliot.write("mes tests/lämp.yaml", LAMP)
    text = ("scenarios:\n"
            "  - {expect: [at .25s: shared.flashes == 1e0], name: right}\n"
            "  - {name: wrong, expect: [at 1e1: shared.flashes == +1]}\n"
            "game: lämp.yaml").replace("\n", line_end)
    (foliot.folder / "mes tests/é.test.yaml").write_bytes(text.encode(encoding))
    said = foliot("test", "--verbose", status=1).stdout
    assert "ok    right" in said and "FAIL  wrong" in said


# What YAML refuses, takes for a line break, or reads as something other than text.
AWKWARD = ["a\uffff", "\ufffe", "\ufeffa", "a\x85b", "a\x9f", "a\u2028 b", "a \u2029", "\x7f", "\t",
           "a\nb", "\\u0041", '"', " a ", "null", "NULL", "~", "a: b", "a #b", "- a", "1,5", "🙂"]


def test_cut_keeps_any_name(foliot):
    joins = [{"tick": 1, "player": n, "join": name} for n, name in enumerate(["", *AWKWARD], 1)]
    foliot("run", "duel", "--inputs", "-", "--ticks", 3, "--record", "odd.replay",
           input="\n".join(map(json.dumps, joins)))
    for name in AWKWARD:
        foliot("cut", "--name", name, "--", "odd.replay", f"{name}.test.yaml")
    results = foliot.json("test", "--record-dir", "out")["scenarios"]
    assert sorted(each["name"] for each in results) == sorted(AWKWARD)
    foliot("diff", "odd.replay", results[0]["recording"])


def test_a_game_in_place_keeps_any_text(foliot):
    for number, text in enumerate(AWKWARD):
        game = {"kinds": {"rock": {}}, "look": {"title": text}}
        escaped = json.dumps({"game": game, "expect": [{"at 1": "true"}]})
        foliot.write(f"{number}.test.yaml", escaped.replace("\\ud83d\\ude42", "🙂"))
    assert foliot("test").stdout == f"{len(AWKWARD)} passed, 0 failed\n"


def test_a_loops_variable_hides_a_let_name(foliot):
    more = "let: {e: first(lamp)}\nexpect:\n  - at 11: "
    run(foliot, more + "e.health == 3 and all(e in spark, e.kind == spark)")
    run(foliot, more + "any(e in spark, e.kind == lamp)", status=1)


def test_was_sees_a_loops_variable(foliot):
    more = "inputs: [at 3: {spawn: lamp}, at 5: {entity: 3, edit: {health: 1}}]"
    expect(foliot, '"only at 5": "any(x in lamp, x.health < was(x.health))"', 0, more)
    expect(foliot, 'always: "all(x in lamp, x.health >= was(x.health))"', 1, more)
