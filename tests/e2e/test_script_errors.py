"""A mistake in a script is refused when the game loads, at its place and with its cause."""

import re

import pytest

GAME = """\
inputs: {move: vec}
constants: {reach: 40}
shared: {score: 0}
functions:
  thrice(x): x + twice(x)
  twice(x): x + x
kinds:
  ghoul: {machines: [hunt], tags: [enemy]}
machines:
  hunt:
    params: {speed: 3}
    vars: {rage: 0, target: none}
    initial: idle
    states:
      chase: {vars: {steps: 0}}
      idle:
        transitions:
          - to: chase
            KEY: |
              SCRIPT
"""
LINE, INDENT = 20, 14

# `^` stands just before the place to be named, where there is only one good answer.
MISTAKES = [
    ("do", "rage = ^raeg + 1", 'did you mean "rage"'),
    ("do", "rage = 2 *^\u00a03", "no-break space"),
    ("do", "rage = ^Rage", 'did you mean "rage"'),
    ("do", "rage = ^lenght(position)", 'did you mean "length"'),
    ("do", "target = nearest(^enmy)", 'did you mean "enemy"'),
    ("do", "spawn(^enemy, position)", "kind"),
    ("do", "spawn(ghoul, position, ^rag: 1)", 'did you mean "rage"'),
    ("do", "velocity = input.mvoe", 'did you mean "move"'),
    ("do", "shared.scroe += 1", 'did you mean "score"'),
    ("do", "rage = target.helth", 'did you mean "health"'),
    ("do", "rage = ^steps", "steps"),
    ("do", "if true { let inner = 1 }; rage = ^inner", "inner"),
    ("do", "play(^dance)", "animation"),
    ("do", "position = bone(^tail)", "bone"),
    ("when", "in_state(self, ^chaes)", 'did you mean "chase"'),
    ("do", "rage = ^position", "vec"),
    ("do", "rage = position * position", "vec"),
    ("do", "if ^rage { despawn() }", "bool"),
    ("when", "rage + 1", "bool"),
    ("when", "target == 1", "entity"),
    ("when", "position < velocity", "number"),
    ("do", "rage = choose(true, 1, position)", "vec"),
    ("do", "rage = ^min(1)", "2 arguments"),
    ("do", "rage = ^twice(1, 2)", "1 argument"),
    ("do", "rage = despawn()", "value"),
    ("do", "^speed = 1", "param"),
    ("do", "^reach = 1", "constant"),
    ("do", "^health = 1", "damage()"),
    ("do", "target.rage = 1", "own"),
    ("do", "let rage = 1", "rage"),
    ("do", "let reach = 1", "reach"),
    ("do", "position.z = 1", "two dimensions"),
    ("do", "rage == 1", "to assign"),
    ("do", "rage = signal.value", "signal"),
    ("do", "send(target, ^died)", "built-in"),
    ("after", "^2", "2s"),
    ("when", "every(^5)", "5s"),
    ("when", "0 < rage < 2", "chain"),
    ("do", "rage = ^2147483648", "largest"),
    ("do", "rage = ^3sec", "duration"),
    ("do", "rage = 1 ^2", "end of the statement"),
    ("do", "rage = 1 + ^* 2", "value"),
    ("do", "rage = " + "(" * 5000 + "1" + ")" * 5000, "nested"),
]


def check(foliot, key, script, game=GAME):
    game = game.replace("KEY", key).replace("SCRIPT", script)
    done = foliot("check", foliot.write("game.yaml", game), status=2)
    return done.stdout + done.stderr


@pytest.mark.parametrize("key, script, cause", MISTAKES, ids=[row[1][:40] for row in MISTAKES])
def test_a_mistake_is_named_where_it_stands(foliot, key, script, cause):
    said = check(foliot, key, script.replace("^", ""))
    column = INDENT + script.index("^") + 1 if "^" in script else r"\d+"
    assert re.search(rf"game\.yaml:{LINE}:{column}: .*{re.escape(cause)}", said), said


def test_a_function_may_not_call_itself_even_through_another(foliot):
    said = check(foliot, "do", "rage = thrice(1)", GAME.replace("x + x", "thrice(x)"))
    assert re.search(r"game\.yaml:[56]:\d+: .*recursive", said), said


def test_a_bare_param_used_as_a_duration_is_named_where_it_was_given(foliot):
    assert re.search(r"game\.yaml:11:21: .*3s", check(foliot, "after", "speed"))


def test_a_function_may_hide_a_built_in_so_that_a_new_one_breaks_no_game(foliot):
    foliot.write("game.yaml", "functions: {abs(a): a + 10}\nshared: {x: 0}\n"
                              "machines: {m: {states: {s: {tick: shared.x += abs(-1)}}}}\n"
                              "kinds: {k: {machines: [m]}}\nentities: [{kind: k}]")
    assert "hides the built-in" in foliot("check", "--strict", "game.yaml", status=1).stderr
    assert foliot.json("run", "game.yaml", "--ticks", 1)["shared"]["x"] == 9
