"""The commands for those who write games: games, new, graph and schema."""

import json
import re
import subprocess

import jsonschema
import pytest
import yaml


def built_in(root):
    return sorted(path.stem for path in (root / "sim/games").glob("*.yaml"))


def test_games_lists_each_built_in_game_and_one_default(foliot, root):
    games = foliot.json("games")["games"]
    assert [game["name"] for game in games] == built_in(root)
    assert sum(game["default"] for game in games) == 1
    assert [line.split()[0] for line in foliot("games").stdout.splitlines()] == built_in(root)


def test_a_new_copy_of_each_game_is_whole_and_free_of_warnings(foliot, root):
    for name in built_in(root):
        for written in foliot("new", name, f"my games/{name}").stdout.splitlines():
            folder = "tools/viewer/art" if written.endswith(".png") else "sim/games"
            original = root / folder / written.removeprefix(f"my games/{name}/")
            assert (foliot.folder / written).read_bytes() == original.read_bytes()
        copy = f"my games/{name}/{name}.yaml"
        foliot("check", "--strict", copy)
        assert foliot.json("run", copy, "--ticks", 20) == foliot.json("run", name, "--ticks", 20)


def test_new_never_overwrites(foliot):
    mine = foliot.write("duel/duel.yaml", "mine")
    assert "already there" in foliot("new", "duel", status=2).stderr
    assert mine.read_text() == "mine"
    assert "no built-in game" in foliot("new", "nothing", status=2).stderr


def test_a_file_beside_the_game_wins_over_a_standard_one(foliot, root):
    name = min((root / "sim/games/std").glob("*.yaml")).name
    foliot.write("game.yaml", f"include: [std/{name}]\nentities: [{{kind: mine}}]")
    said = foliot("check", "game.yaml", status=2).stderr
    assert 'no kind "mine"' in said and "cannot include" not in said
    foliot.write(f"std/{name}", "kinds: {mine: {}}")
    foliot("check", "game.yaml")


def test_a_game_keeps_to_its_own_standard_files_when_it_is_included(foliot):
    foliot.write("mine/std/weapon.yaml", "kinds: {mine: {}}")
    foliot.write("mine/enemies/boar.yaml", "include: [std/weapon.yaml]\nentities: [{kind: mine}]")
    foliot.write("mine/game.yaml", "include: [enemies/boar.yaml]")
    foliot("check", foliot.write("trials/whole.yaml", "include: [../mine/game.yaml]"))


CHART = r"""
machines:
  other: {states: {only: {}}}
  boss:
    initial: alive
    states:
      alive:
        initial: rest
        transitions:
          - {signal: died, to: 'the "end" \'}
          - {signal: hurt, when: health < 3, to: rest}
        states:
          rest: {transitions: [{after: 1s, to: {bite: 3, rest: 1}}, {signal: bump, do: despawn()}]}
          bite: {transitions: [{when: grounded, to: rest}]}
      'the "end" \': {}
"""


def drawn(foliot, *args):
    """What Graphviz itself makes of the output."""
    done = subprocess.run(["dot", "-Tjson0"], input=foliot("graph", *args).stdout, text=True,
                          capture_output=True, check=True)
    assert done.stderr == ""
    return json.loads(done.stdout)


def test_a_graph_has_conditions_clusters_and_forks(foliot):
    graph = drawn(foliot, foliot.write("game.yaml", CHART), "boss")
    names = {one["_gvid"]: one["label"].split("\\n")[0] for one in graph["objects"]}
    clusters = {one["name"]: one for one in graph["objects"] if "nodes" in one}
    arrows = {(names[edge["tail"]], edge["label"].strip(), names[edge["head"]])
              for edge in graph["edges"] if edge["label"]}
    assert arrows == {
        ("anywhere in alive", "on died", 'the "end" \\\\'),
        ("anywhere in alive", "on hurt\\nwhen health < 3", "rest"),
        ("rest", "after 1s", "random"), ("random", "75%", "bite"), ("random", "25%", "rest"),
        ("bite", "when grounded", "rest")}
    alive, = [one for one in clusters.values() if one["label"] == "alive"]
    assert {"rest", "bite", "random"} <= {names[node] for node in alive["nodes"]}
    assert "only" not in names.values()
    assert 'did you mean "boss"' in foliot("graph", "game.yaml", "bos", status=2).stderr


def test_graphviz_draws_each_built_in_game(foliot, root):
    for name in built_in(root):
        assert drawn(foliot, name)["edges"]


@pytest.fixture
def schema(foliot):
    loaded = json.loads(foliot("schema").stdout)
    jsonschema.Draft7Validator.check_schema(loaded)
    return loaded


class Yaml12(yaml.SafeLoader):
    """As editors read it: `on` and `no` are words."""

    yaml_implicit_resolvers = {
        first: [rule for rule in rules if first in "tf" or not rule[0].endswith("bool")]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()}


def test_the_schema_accepts_each_built_in_file(root, schema):
    for path in (root / "sim/games").rglob("*.yaml"):
        jsonschema.validate(yaml.load(path.read_text(), Yaml12), schema)


def test_the_schema_accepts_the_game_of_each_scenario(root, schema):
    validator, count = jsonschema.Draft7Validator(schema), 0
    for path in (root / "tests/scenarios").rglob("*.test.yaml"):
        file = yaml.load(path.read_text(), Yaml12)
        for scenario in file if isinstance(file, list) else [file, *file.get("scenarios", [])]:
            if isinstance(scenario.get("game"), dict) and "refused" not in scenario:
                validator.validate(scenario["game"])
                count += 1
    assert count > 50


@pytest.mark.parametrize("game", [
    "kinds: {k: {grace: 2}}", "tick_rate: 0", "inputs: {a: vector}", "entities: [{at: [0, 0]}]",
    "kinds: {k: {helth: 1}}", "machines: {m: {states: {a: {transitions: [{after: 1s}]}}}}"])
def test_the_schema_refuses_what_the_loader_does(foliot, schema, game):
    foliot("check", foliot.write("game.yaml", game), status=2)
    assert not jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(game))


# Where each map of the schema stands in a game.
PLACES = {
    "game": "@", "world": "world: @", "box": "world: {bounds: @}", "limits": "limits: @",
    "renames": "renames: @", "input": "inputs: {i: @}", "machine": "machines: {m: @}",
    "state": "machines: {m: {states: {s: @}}}", "kind": "kinds: {k: @}",
    "transition": "machines: {m: {states: {s: {transitions: [@]}}}}",
    "animation": "animations: {a: @}", "touch": "kinds: {k: {touch: @}}",
    "event": "animations: {a: {frames: 1, frame_time: 1t, events: [@]}}",
    "bone": "kinds: {k: {bones: {b: @}}}", "part": "kinds: {k: {parts: [@]}}",
    "player": "player: @", "placement": "entities: [@]", "zone": "zones: {z: @}",
    "zone_placement": "zones: {z: {entities: [@]}}", "wave": "zones: {z: {waves: [@]}}",
    "portal": "zones: {z: {bounds: {min: [0, 0], max: [1, 1]}, portals: [@]}}",
    "levels": "levels: @", "level_entity": "levels: {file: empty.ldtk, entities: {E: @}}",
    "host_function": "functions: {f(): @}",
    "list": "machines: {m: {vars: {v: {qqqqqqqq: 1, list: name}}, states: {s: {}}}}",
    "solid": "world: {solids: [@]}",
    "neighbour": "zones: {z: {bounds: {min: [0, 0], max: [1, 1]}, neighbours: [@]}}",
}
PAGES = ["games.md", "levels.md", "solids.md", "combat.md"]


def test_the_schema_and_the_manual_have_the_loaders_keys(foliot, root, schema):
    forms = {name: form for name, form in {**schema["definitions"], "game": schema}.items()
             if "properties" in form}
    assert forms.keys() == PLACES.keys()
    manual = "".join((root / "docs" / page).read_text() for page in PAGES)
    documented = set(re.findall(r"[$\w]+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    foliot.write("empty.ldtk", '{"defs": {}}')
    for name, form in forms.items():
        place = "{qqqqqqqq: 1, format: 2}" if name == "game" else f"format: 2\n{PLACES[name]}"
        foliot.write("game.yaml", place.replace("@", "{qqqqqqqq: 1}"))
        said = foliot("check", "game.yaml", status=2).stderr
        listed = re.search(r"its keys are (.*)\)", said)[1].split(", ")
        assert set(listed) == form["properties"].keys()
        needed = set(form.get("required", [])) - {"list"}  # That key is what makes it a list.
        assert set(re.findall(r' needs "(\w+)"', said)) == needed, name
        assert form["properties"].keys() <= documented
