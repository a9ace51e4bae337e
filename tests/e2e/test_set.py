"""--set replaces a constant on each command that takes a game, and the files carry it."""

import pytest
from saved import RACE

GAME = RACE.replace("params: {stride: 1}", "params: {}") + "constants: {stride: 1, other: 5}\n"


@pytest.fixture
def race(foliot):
    foliot.write("race.yaml", GAME)


def runner_x(foliot, *words, **options):
    return foliot.json(*words, **options)["entities"][0]["position"][0]


def test_saves_and_recordings_carry_what_was_set(foliot, race):
    assert runner_x(foliot, "run", "race.yaml", "--ticks", 10, "--set", "stride=9", "--set",
                    "stride=2.5", "--save", "a.save", "--record", "a.replay") == 25
    assert runner_x(foliot, "replay", "a.replay") == 25
    assert runner_x(foliot, "run", "--load", "a.save", "--ticks", 2) == 30
    assert runner_x(foliot, "run", "race.yaml", "--load", "a.save", "--ticks", 2,
                    "--set=stride=4") == 33
    assert runner_x(foliot, "replay", "a.replay", "--game", "race.yaml", "--set", "stride=3",
                    "--judge", "outcome") == 30
    extracted = foliot("extract", "a.replay", "out").stdout.split()[0]
    assert runner_x(foliot, "run", extracted, "--ticks", 2, "--set", "other=1") == 5


@pytest.mark.parametrize("words", [
    "check", "graph", "run --ticks 1", "synctest --ticks 1", "explore --ticks 9", "bench --ticks 1",
    "serve --port 0 --ticks 1 --no-record"])
def test_each_command_hands_it_to_the_game(foliot, race, words):
    foliot(*words.split(), "race.yaml", "--set", "stride=2")
    done = foliot(*words.split(), "race.yaml", "--set", "strid=2", status=None)
    assert done.returncode and '"stride"' in done.stderr


@pytest.mark.parametrize("words, complaint", [
    ("run race.yaml --ticks 1 --set stride", "NAME=VALUE"),
    ("run race.yaml --ticks 1 --set stride=", "NAME=VALUE"),
    ("run --load a.save --ticks 1 --set stride=2", "needs a GAME"),
    ("replay a.replay --set stride=2", "needs --game"),
    ("show a.save --set stride=2", "no flag --set"),
])
def test_a_set_that_could_do_nothing_is_refused(foliot, race, words, complaint):
    assert complaint in foliot(*words.split(), status=2).stderr
