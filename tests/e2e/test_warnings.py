"""`check` warns of what can never happen or is silently lost, and of nothing that is sound."""

import re

import pytest

# In a game below, § marks the line that the warning must name.
MACHINE = """\
inputs: {go: signal}
shared: {gold: 9}
constants: {wait: 2s}
kinds: {k: {machines: [m], health: 1}}
entities: [{kind: k, count: 2}]
machines:
  m:
"""


def nested(outer, inner):
    return MACHINE + f"""\
    initial: busy
    states:
      idle: {{}}
      busy:
        transitions: [{outer}]
        states:
          §working: {{transitions: [{inner}]}}
"""


def state(text):
    return MACHINE + f"    states:\n      §a: {text}\n"


WARNED = [
    (nested("{after: 1s, to: idle}", "{after: wait, to: idle}"), "never taken: the one on line 12"),
    (nested("{signal: go, to: idle}", "{signal: go, when: grounded, to: idle}"), "never taken"),
    (nested("{when: grounded, to: idle}", "{when: grounded, to: idle}"), "never taken"),
    (state('{enter: "slow(self, 1.5, 1s)"}'), "a pace is at most 1"),
    (state('{tick: "if shared.gold >= 5 { shared.gold -= 5; velocity.x = 1 }"}'),
     "shared.gold is tested and then spent"),
    (state("{transitions: [{when: shared.gold >= 5, do: shared.gold -= 5, to: a}]}"),
     "shared.gold is tested and then spent"),
]
SOUND = [
    nested("{after: 3s, to: idle}", "{after: wait, to: idle}"),
    nested("{signal: go, when: grounded, to: idle}", "{signal: go, to: idle}"),
    nested("{when: chance(0.5), to: idle}", "{when: chance(0.5), to: idle}"),
    state('{enter: "slow(self, 1, 1s)"}'),
    state("{tick: shared.gold -= 5}"),
    state("{transitions: [{signal: died, when: shared.gold > 0, do: shared.gold -= 1}]}"),
    state('{tick: "if shared.gold >= 5 { shared.gold -= 5; velocity.x = 1 }"}')
    .replace("count: 2", "count: 1"),
]


def write(foliot, game, format):
    foliot.write("game.yaml", game.replace("§", "") + f"format: {format}\n")


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize("game, cause", WARNED, ids=[cause for _, cause in WARNED])
def test_it_is_warned_of_at_its_line(foliot, game, cause, format):
    write(foliot, game, format)
    line = game[:game.index("§")].count("\n") + 1
    said = foliot("check", "--strict", "game.yaml", status=1).stderr
    assert re.search(rf"game.yaml:{line}:\d+: warning: .*{cause}", said), said


@pytest.mark.parametrize("game", SOUND, ids=range(len(SOUND)))
def test_what_is_sound_is_not(foliot, game):
    write(foliot, game, 2)
    assert foliot("check", "--strict", "game.yaml").stderr == ""


def test_a_var_that_hides_a_field_is_a_warning_in_format_1_and_an_error_in_format_2(foliot):
    game = MACHINE + "    vars: {health: 3}\n    states: {a: {}}\n"
    write(foliot, game, 1)
    assert re.search(r"game.yaml:8:.*warning: .*hides", foliot("check", "game.yaml").stderr)
    write(foliot, game, 2)
    assert re.search(r"game.yaml:8:.*built-in", foliot("check", "game.yaml", status=2).stderr)
