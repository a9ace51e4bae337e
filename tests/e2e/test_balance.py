"""What `foliot test` tells beyond pass and fail: measures, rates, coverage and JSON."""

import csv
import textwrap

import pytest

# A tower hits the creep on ticks 11, 21, 31 and so on. `luck` is drawn once, for tests of seeds.
SIEGE = """\
name: siege
constants: {power: 2, armour: 0, motto: {name: steady}}
shared: {luck: 0}
machines:
  tower:
    initial: firing
    states:
      firing:
        transitions:
          - when: count(creep) == 0
            to: resting
          - after: 10t
            to: firing
            do: damage(first(creep), power - armour)
          - signal: sabotage
            to: broken
      resting:
        enter: win()
      broken:
        transitions:
          - {after: 1s, to: firing}
  dice:
    states:
      thrown: {enter: "shared.luck = floor(random(0, 100))"}
kinds:
  tower: {machines: [tower, dice]}
  creep: {health: 12}
entities: [{kind: tower}, {kind: creep}]
"""


def line_of(words):
    (number,) = [n for n, line in enumerate(SIEGE.splitlines(), 1) if words in line]
    return number


@pytest.fixture
def scenario(foliot):
    foliot.write("siege.yaml", SIEGE)
    return lambda text: foliot.write("a.test.yaml", "game: siege.yaml\n" + textwrap.dedent(text))


def table(foliot, *flags, status=0):
    foliot("test", "--measures", "out.csv", *flags, status=status)
    with open(foliot.folder / "out.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


LUCK = """
    seeds: 1..40
    run: 2
    measure:
      luck: shared.luck
      high: shared.luck >= 50
      side: choose(shared.luck >= 50, "won", "lost")
"""


def test_rates_and_percentiles_are_those_of_the_rows(foliot, scenario):
    scenario(LUCK)
    rows = table(foliot)
    assert list(rows[0]) == ["file", "scenario", "seed", "passed", "luck", "high", "side"]
    assert [int(row["seed"]) for row in rows] == list(range(1, 41))
    for row in rows[:3]:
        state = foliot.json("run", "siege.yaml", "--ticks", 2, "--seed", row["seed"])
        assert int(row["luck"]) == state["shared"]["luck"]
    luck = sorted(int(row["luck"]) for row in rows)
    high = sum(value >= 50 for value in luck)
    assert sum(row["high"] == "true" for row in rows) == high and 0 < high < 40

    measures = foliot.json("test")["scenarios"][0]["measures"]
    assert measures["high"] == {"runs": 40, "true": high, "rate": high / 40}
    assert measures["side"] == {"runs": 40, "counts": {"won": high, "lost": 40 - high}}
    assert measures["luck"] == {
        "runs": 40, "min": luck[0], "p10": luck[3], "p25": luck[9], "median": luck[19],
        "p75": luck[29], "p90": luck[35], "max": luck[39],
        "mean": pytest.approx(sum(luck) / 40, abs=1e-4)}
    said = foliot("test").stdout
    assert f"high: {high * 2.5:g}% ({high} of 40)\n" in said
    assert f"luck: min {luck[0]}, p10 {luck[3]}, p25 {luck[9]}, median {luck[19]}, " in said


def test_a_passing_share_shows_its_rate(foliot, scenario):
    scenario(LUCK + "    expect: [{at 2: shared.luck < 50, share: 1%..99%}]")
    low = sum(row["high"] == "false" for row in table(foliot))
    said = foliot("test").stdout
    assert f"at 2: shared.luck < 50 passed for {low * 2.5:g}% ({low} of 40)" in said
    assert foliot.json("test")["scenarios"][0]["shares"] == [
        {"expect": "at 2: shared.luck < 50", "passed": low, "rate": low / 40}]


@pytest.mark.parametrize("more", ["", "    measure: {luck: was(shared.luck)}"])
def test_no_result_depends_on_the_threads(foliot, scenario, more):
    scenario("""
    seeds: 1..300
    expect: [always ..70: was(shared.luck) < 95]
""" + more)

    def results(threads):
        done = foliot("test", "--threads", threads, "--lcov", "out.info", "--measures", "out.csv",
                      "--record-dir", "out", "--force", status=1)
        return [done.stdout, *((foliot.folder / name).read_bytes()
                               for name in ("out.info", "out.csv", "out/a.replay"))]
    assert results(1) == results(2) == results(7)


def test_a_failing_seed_does_not_end_the_measuring(foliot, scenario):
    scenario(LUCK + "    expect: [at 2: shared.luck < 50]")
    rows = table(foliot, status=1)
    failed = [row["seed"] for row in rows if row["passed"] == "false"]
    assert len(rows) == 40 and failed == [row["seed"] for row in rows if row["high"] == "true"]
    assert f"seed {failed[0]}. In all, {len(failed)} of 40" in foliot("test", status=1).stdout


def test_a_run_that_stops_has_empty_cells(foliot, scenario):
    scenario(LUCK + "    with: {invariants: {low: shared.luck < 50}}")
    rows = table(foliot, status=1)
    assert {row["high"] for row in rows} == {"false", ""}
    assert all((row["luck"] == "") == (row["passed"] == "false") for row in rows)


def test_until_ends_a_run_early_and_later_expectations_fail(foliot, scenario):
    # The sixth blow lands on tick 61, and the tower sees the creep gone on the next.
    early = "run: 10s\nuntil: outcome == won\nmeasure: {ticks: now}\n"
    scenario(early + "expect: [at end: count(creep) == 0]")
    assert table(foliot)[0]["ticks"] == "62"
    scenario(early + "expect: [at 5s: count(creep) == 0]")
    assert "stopped before then" in foliot("test", status=1).stdout


def test_scenarios_share_one_table_and_texts_stay_text(foliot, scenario):
    scenario("""
        run: 1
        measure: {both: -1.5}
        scenarios:
          - {name: '=cmd|"x", y', measure: {"@one": 1}}
          - {name: second, measure: {two: 2, both: 3}}
    """)
    assert [list(row.values())[1:] for row in table(foliot)] == [
        ["'=cmd|\"x\", y", "0", "true", "-1.5", "1", ""], ["second", "0", "true", "3", "", "2"]]
    assert "'@one" in table(foliot)[0]


@pytest.mark.parametrize("text, words", [
    ("measure: {where: first(creep).position}", "such as .x"),
    ("measure: {seed: 1}", "already a column"),
    ("measure: [1]", "names, each with an expression"),
    ("measure: {a: 1}\nuntil: 3", "expected a condition"),
])
def test_a_mistake_in_a_measure_is_an_error(foliot, scenario, text, words):
    scenario("run: 1\n" + text)
    assert words in foliot("test", status=2).stderr


@pytest.mark.parametrize("flag", ["--measures", "--lcov"])
def test_an_output_replaces_only_its_own_sort(foliot, scenario, flag):
    scenario(LUCK)
    for _ in range(2):
        foliot("test", flag, "out")
    assert "--force" in foliot("test", flag, "siege.yaml", status=2).stderr
    assert "same file" in foliot("test", flag, "x", "--junit", "x", status=2).stderr
    assert (foliot.folder / "siege.yaml").read_text() == SIEGE


def test_coverage_is_summed_over_scenarios_in_any_folder(foliot, scenario):
    scenario("expect: [at 2s: outcome == won]")
    said = foliot("test", "--coverage").stdout.splitlines()
    assert said == [
        f"siege.yaml:{line_of('sabotage')}: never taken: tower: firing on sabotage -> broken",
        f"siege.yaml:{line_of('broken:')}: never entered: tower: broken",
        f"siege.yaml:{line_of('after: 1s')}: never taken: tower: broken -> firing",
        "The scenarios reached 2 of 2 kinds, 3 of 4 states, 2 of 4 transitions.",
        "1 passed, 0 failed"]

    foliot.write("more/b.test.yaml", textwrap.dedent("""
        game: ../siege.yaml
        with: {shared: {extra: 0}}
        inputs: [at 2: {entity: 1, send: sabotage}]
        expect: [at 3: true]
    """))
    coverage = foliot.json("test", "--lcov", "out.info")["coverage"]
    assert coverage["states"] == {"reached": 4, "total": 4}
    assert coverage["unreached"] == [
        {"type": "transition", "machine": "tower", "state": "broken", "signal": None,
         "to": "firing", "file": "siege.yaml", "line": line_of("after: 1s")}]
    # `firing` is entered once by each scenario at the start, and after each of six blows.
    lcov = (foliot.folder / "out.info").read_text().splitlines()
    assert lcov[:2] == ["TN:", "SF:siege.yaml"] and lcov[-3:] == ["LF:8", "LH:7", "end_of_record"]
    for words, count in ("firing:", 8), ("after: 10t", 6), ("broken:", 1), ("after: 1s", 0):
        assert f"DA:{line_of(words)},{count}" in lcov


def test_coverage_names_built_in_files_and_the_lines_of_a_game_in_place(foliot):
    foliot.write("a.test.yaml", textwrap.dedent("""\
        - {game: duel, expect: [at 1: true]}
        - {game: duel, alone: [], expect: [at 1: true]}
        - expect: [at 1: true]
          game:
            machines:
              door:
                initial: shut
                states:
                  shut: {}
                  open: {}
            kinds: {door: {machines: [door]}}
            entities: [{kind: door}]
    """))
    said = foliot("test", "--lcov", "out.info").stdout
    assert "a.test.yaml:10: never entered: door: open\n" in said
    assert len([line for line in said.splitlines()
                if line.startswith("(built-in)/duel.yaml:") and "never made: hero" in line]) == 1
    assert "built-in" not in (foliot.folder / "out.info").read_text()


def test_json_has_each_verdict(foliot, scenario):
    scenario("""\
        scenarios:
          - {name: right, expect: [at 1: true]}
          - {name: wrong, expect: [at 1: false]}
          - {name: misspelt, expect: [at 1: ture]}
    """)
    report = foliot.json("test", "--record-dir", "out", status=2)
    assert (report["passed"], report["failed"]) == (1, 2)
    assert [(each["name"], each["line"], each["verdict"], each["recording"])
            for each in report["scenarios"]] == [("right", 3, "passed", "out/right.replay"),
                                                 ("wrong", 4, "failed", "out/wrong.replay"),
                                                 ("misspelt", 5, "error", None)]
    assert "it was false" in report["scenarios"][1]["message"]


TIMED = "run: 10s\nuntil: outcome == won\nmeasure: {ticks: now}\n"


def test_a_sweep_runs_every_combination(foliot, scenario):
    # It takes ceil(12 / (power - armour)) blows, and the win comes 2 ticks after so many tens.
    scenario(TIMED + "sweep: {power: [3, 4.5, 13], armour: [0, 1]}")
    assert [(row["armour"], row["power"], row["ticks"]) for row in table(foliot)] == [
        ("0", "3", "42"), ("0", "4.5", "32"), ("0", "13", "12"),
        ("1", "3", "62"), ("1", "4.5", "42"), ("1", "13", "12")]
    (result,) = foliot.json("test", "--filter", "armour=1, power=4.5")["scenarios"]
    assert result["sweep"] == {"armour": 1, "power": 4.5}
    assert result["name"] == "a [armour=1, power=4.5]"


def test_each_combination_has_its_own_verdict_and_recording(foliot, scenario):
    scenario("sweep: {power: [1, 6]}\nexpect: [by 30: outcome == won]")
    results = foliot.json("test", "--record-dir", "out", status=1)["scenarios"]
    assert [each["verdict"] for each in results] == ["failed", "passed"]
    ends = [foliot.json("replay", each["recording"]) for each in results]
    assert [end["outcome"] for end in ends] == [None, "won"]


def test_inner_scopes_replace_what_a_group_sets_and_sweeps(foliot, scenario):
    scenario(TIMED + textwrap.dedent("""
        set: {armour: 1}
        sweep: {power: [3, 5]}
        scenarios:
          - {name: shared}
          - {name: fixed, set: {power: 7}}
          - {name: other, set: {power: 7}, sweep: {armour: [3]}}
    """))
    assert [(row["scenario"], row["ticks"]) for row in table(foliot)] == [
        ("shared [power=3]", "62"), ("shared [power=5]", "32"), ("fixed", "22"),
        ("other [armour=3]", "32")]


def test_any_sort_of_constant_can_be_swept_in_a_game_written_in_place(foliot):
    foliot.write("a.test.yaml", textwrap.dedent("""
        game:
          constants: {wait: 1s, home: [0, 0], side: {name: left}, calm: false}
          kinds: {rock: {}}
        set: {calm: true}
        sweep: {wait: [0.5s], home: [[1, 2], [-3, 4]], side: [{name: right}]}
        run: 1
        measure: {x: home.x, ticks: wait, whose: side, is_calm: calm}
    """))
    assert [list(row.values())[4:] for row in table(foliot)] == [
        ["[1,2]", '{"name":"right"}', "0.5s", "1", "30", "right", "true"],
        ["[-3,4]", '{"name":"right"}', "0.5s", "-3", "30", "right", "true"]]


@pytest.mark.parametrize("text, place, words", [
    ("sweep: {powr: [1, 2]}", "2:9", 'did you mean "power"'),
    ("set: {power: 2x}", "2:14", "2x"),
    ("set: {power: }", "2:", "a value for the constant"),
    ("sweep: {power: 2}", "2:9", "a list of values"),
    ("sweep: {power: []}", "2:9", "a list of values"),
    ("sweep: {power: [1]}\nset: {power: 2}", "2:9", "both"),
    ("sweep: {ticks: [1]}\nwith: {constants: {ticks: 0}}", "6:11", "already a column"),
    (f"sweep: {{armour: {[0] * 101}, power: {[1] * 100}}}", "2:", "at most 10000"),
], ids=lambda value: value[:30])
def test_a_mistake_in_a_sweep_is_told_once_at_its_place(foliot, scenario, text, place, words):
    scenario(f"{text}\n{TIMED}")
    done = foliot("test", status=2)
    assert f"a.test.yaml:{place}" in done.stderr and words in done.stderr
    assert done.stdout.endswith("0 passed, 1 failed\n")


def test_cut_keeps_the_constants_that_it_is_given(foliot):
    foliot("run", foliot.write("siege.yaml", SIEGE), "--ticks", 30, "--record", "a.replay")
    foliot("cut", "a.replay", "a.test.yaml", "--game", "siege.yaml", "--set", "power=1",
           "--set", "power=3", "--expect", "at end: first(creep).health == 12 - 2 * 3")
    foliot("test")
