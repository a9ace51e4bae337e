"""A game means the same however its files were saved, split up or ordered."""

import json
import random
import shutil

import pytest
import yaml

GAME = """\
name: wasps 🐝
constants: {far: 1000, half: 0.5, few: 5}
shared: {stings: 0}
machines:
  buzz:
    params: {pull: 40}
    vars: {turns: 0, home: [0, 0]}
    initial: left
    states:
      left:
        tick: |
          accelerate(vec(-pull, random()))
          turns += half
        transitions: [{after: 3t, to: {left: 1, right: 2, rest: 1}}]
      right:
        enter: shared.stings += 1
        tick: accelerate(toward(nearest(wasp)) * pull)
        transitions: [{after: 50ms, to: [rest, left]}]
      rest:
        transitions: [{when: chance(half), to: left}]
kinds:
  wasp: {machines: [buzz], health: few, tags: [🐝]}
  hornet: {machines: [buzz], params: {pull: far}}
entities:
  - {kind: wasp, at: [far, 0], count: 3, spread: [9, 9]}
zones:
  nest: {waves: [{entities: [{kind: hornet, at: [0, 7]}]}]}
  eaves: {waves: [{entities: [{kind: wasp, at: [7, 0]}]}]}
"""
DATA = yaml.safe_load(GAME)


def shuffled(value, dice):
    if isinstance(value, dict):
        return {key: shuffled(value[key], dice) for key in dice.sample(list(value), len(value))}
    return [shuffled(item, dice) for item in value] if isinstance(value, list) else value


def hashes(foliot, game, **options):
    return [state["hash"] for state in foliot.trace("run", game, "--ticks", 30, **options)]


@pytest.fixture
def expected(foliot):
    return hashes(foliot, foliot.write("plain.yaml", GAME))


SAVED = {
    "crlf": GAME.replace("\n", "\r\n").encode(),
    "cr": GAME.replace("\n", "\r").encode(),
    "bom": GAME.encode("utf-8-sig"),
    "utf-16 from Windows": ("\ufeff" + GAME.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16 big-endian": ("\ufeff" + GAME).encode("utf-16-be"),
    "utf-16 without a mark": GAME.encode("utf-16-le"),
    "blank lines": GAME.replace("\n", "\n\n").encode(),
    "lines of tabs": GAME.replace("\nkinds", "\n\t\n\t# note\nkinds").encode(),
    "trailing spaces": GAME.replace("\n", "  \n").encode(),
    "no last newline": GAME.rstrip().encode(),
    "document marks": f"%YAML 1.1\n---\n{GAME}...\n".encode(),
    "other numerals":
        GAME.replace("1000", "1e3").replace("0.5", ".5").replace(": 5", ": +5").encode(),
    "anchors":
        GAME.replace("wasp: {machines: [buzz],", "wasp: {<<: &flier {machines: [buzz], health: 1},")
        .replace("hornet: {machines: [buzz],", "hornet: {<<: *flier, health: ~,").encode(),
    "json with tabs and escaped emoji": ("\t" + json.dumps(DATA, indent="\t") + "\n\t").encode(),
    "json on one line": json.dumps(DATA, separators=(",", ":"), ensure_ascii=False).encode(),
    "every scalar quoted":
        yaml.safe_dump(yaml.load(GAME, yaml.BaseLoader), default_style='"').encode(),
    **{f"keys shuffled by seed {seed}":
       yaml.safe_dump(shuffled(DATA, random.Random(seed)), sort_keys=False).encode()
       for seed in range(4)},
}


@pytest.mark.parametrize("how", SAVED)
def test_a_game_as_people_save_it_gives_the_same_hashes(foliot, expected, how):
    path = foliot.folder / "mes jeux" / "guêpes (2).yaml"
    path.parent.mkdir()
    path.write_bytes(SAVED[how])
    assert hashes(foliot, path) == expected


def test_the_hashes_do_notice_a_changed_game(foliot, expected):
    assert hashes(foliot, foliot.write("other.yaml", GAME.replace("0.5", "0.6"))) != expected


def write_split_game(foliot):
    files = {
        "main.yaml": {"include": ["parts/kinds.yaml", "../common/values.yaml"], "tick_rate": 60,
                      "entities": DATA["entities"], "zones": {"nest": DATA["zones"]["nest"]}},
        "parts/kinds.yaml": {"include": ["..\\..\\common\\values.yaml", "./machines.yaml"],
                             "kinds": DATA["kinds"], "zones": {"eaves": DATA["zones"]["eaves"]}},
        "parts/machines.yaml": {"machines": DATA["machines"], "tick_rate": 7},
        "../common/values.yaml": {"constants": DATA["constants"], "shared": DATA["shared"]},
    }
    for name, data in files.items():
        foliot.write(f"secret place/game/{name}", yaml.safe_dump(data))
    return foliot.folder / "secret place/game/main.yaml"


def test_a_game_split_over_files_is_the_same_game(foliot, expected):
    assert hashes(foliot, write_split_game(foliot)) == expected


def test_a_save_needs_none_of_its_games_files(foliot, expected):
    foliot("run", write_split_game(foliot), "--ticks", 10, "--save", "a.save")
    shutil.rmtree(foliot.folder / "secret place")
    assert foliot.json("run", "--load", "a.save", "--ticks", 20)["hash"] == expected[30]


def test_included_entities_come_first(foliot):
    foliot.write("a.yaml", "kinds: {a: {}}\nentities: [{kind: a}]")
    foliot.write("b.yaml", "include: a.yaml\nkinds: {b: {}}\nentities: [{kind: b}]")
    state = foliot.json("run", "b.yaml", "--ticks", 1)
    assert [entity["kind"] for entity in state["entities"]] == ["a", "b"]


def test_a_name_in_two_files_is_refused_with_both_places(foliot):
    foliot.write("g/a.yaml", "\nkinds: {k: {}}")
    foliot.write("g/b.yaml", "include: [a.yaml]\n\nkinds: {k: {}}")
    said = foliot("check", "g/b.yaml", status=2).stderr
    assert 'g/b.yaml:3:9: "k" is defined twice; it is also at g/a.yaml:2:9' in said


def test_an_include_cycle_is_spelt_out(foliot):
    for name, other in ("ab", "bc", "cb"):
        foliot.write(f"{name}.yaml", f"include: [{other}.yaml]")
    assert "b.yaml -> c.yaml -> b.yaml" in foliot("check", "a.yaml", status=2).stderr


def test_a_folder_that_links_to_itself_cannot_include_for_ever(foliot):
    foliot.write("a.yaml", "include: [again/a.yaml]")
    (foliot.folder / "again").symlink_to(".")
    assert "includes nest 32 deep" in foliot("check", "a.yaml", status=2).stderr


def test_alone_replaces_entities_and_waves(foliot):
    foliot.write("plain.yaml", GAME)
    foliot.write("one.yaml", "{include: [plain.yaml], alone: {kind: hornet}}")
    state = foliot.json("run", "one.yaml", "--ticks", 5)
    assert [entity["kind"] for entity in state["entities"]] == ["hornet"]
