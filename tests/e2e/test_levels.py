"""LDtk projects, as `foliot level` lists them and as games import them."""

import json
import os
import re

import pytest
import yaml


def field(name, value):
    return {"__identifier": name, "__value": value}


def entity(name, px, *fields, iid="", size=(16, 16), pivot=(0.5, 1)):
    return {"__identifier": name, "iid": iid, "px": px, "__pivot": pivot, "width": size[0],
            "height": size[1], "fieldInstances": fields}


def level(name, rows, entities, on_entry=None, offset=(0, 0)):
    grid = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": 16}
    return {
        "identifier": name, "pxWid": 16 * len(rows[0]), "pxHei": 16 * len(rows),
        "fieldInstances": [field("OnEntry", on_entry)],
        "layerInstances": [
            {**grid, "__identifier": "Things", "__type": "Entities", "entityInstances": entities,
             "__pxTotalOffsetX": offset[0], "__pxTotalOffsetY": offset[1]},
            {**grid, "__identifier": "Ground", "__type": "IntGrid",
             "intGridCsv": [int(cell) for row in rows for cell in row]},
        ],
    }


def project():
    crab = entity("Crab", [40, 16], field("Speed", 1.5), field("angry", True),
                  field("rest", "0.5s"),
                  field("Path", [{"cx": 1, "cy": 0}]), field("loot", "Pearl"), field("spare", None),
                  field("Facing", "Left"))
    door = entity("Door", [80, 0], field("to", {"entityIid": "far"}), size=(16, 32), pivot=(0, 0))
    fields = [{"identifier": "Path"}, {"identifier": "to", "__type": "EntityRef"}]
    return {
        "defs": {
            "layers": [{"identifier": "Things", "__type": "Entities"},
                       {"identifier": "Ground", "__type": "IntGrid", "intGridValues": [
                           {"value": 2, "identifier": "water"},
                           {"value": 1, "identifier": "rock"}]}],
            "entities": [{"identifier": name, "fieldDefs": fields}
                         for name in ("Start", "Crab", "Door", "Mark")],
            "levelFields": [{"identifier": "OnEntry"}],
        },
        "levels": [
            level("Beach", ["000000", "000000", "111111"], [entity("Start", [8, 32]), door]),
            level("Cave", ["00000", "00200", "11111"], [crab, entity("Mark", [8, 26], iid="far")],
                  on_entry="Wake", offset=(4, -2)),
        ],
    }


GAME = """
world: {gravity: [0, 600]}
player: {kind: hero, velocity: [60, 0]}
machines:
  crab:
    vars: {speed: 0, angry: false, rest: 1s, goal: [0, 0], loot: {name: none}, spare: 7, woken: 0}
    states: {a: {transitions: [{signal: wake, do: woken += 1}]}}
kinds:
  hero: {size: [8, 12]}
  crab: {machines: [crab], size: [10, 6]}
levels:
  file: maps/sea.ldtk
  solids: {Ground: [rock]}
  player: Start
  entities: {Crab: {kind: crab, fields: {Path: [goal]}}}
  portals: {Door: to}
  ignore: [Mark]
  on_entry: OnEntry
"""


def write(foliot, game=GAME, ldtk=None):
    foliot.write("maps/sea.ldtk", ldtk or json.dumps(project(), indent="\t"))
    foliot.write("join.jsonl", '{"tick": 1, "player": 1, "join": "ann"}')
    return foliot.write("game.yaml", game).name


def play(foliot, game, ticks, *args):
    return foliot.json("run", game, "--inputs", "join.jsonl", "--ticks", ticks, *args)


def test_a_project_is_listed(foliot):
    write(foliot)
    assert foliot.json("level", "maps/sea.ldtk") == {"levels": [
        {"name": "Beach", "size": [96, 48], "cells": {"Ground": 6},
         "entities": {"Start": 1, "Door": 1}},
        {"name": "Cave", "size": [80, 48], "cells": {"Ground": 6},
         "entities": {"Crab": 1, "Mark": 1}},
    ]}
    assert re.search(r"Cave  80 x 48\n  cells +6  Ground", foliot("level", "maps/sea.ldtk").stdout)


def test_an_entity_stands_on_its_pivot_with_its_fields_as_vars(foliot):
    assert foliot("check", "--strict", write(foliot)).stderr == ""
    crab, = foliot.trace("run", "game.yaml", "--ticks", 1)[0]["entities"]
    assert (crab["zone"], crab["facing"]) == ("Cave", -1)
    assert crab["position"] == [40 + 4, 16 - 2 - 6 / 2]
    assert crab["vars"] == {"speed": 1.5, "angry": True, "rest": 30, "goal": [24 + 4, 8 - 2],
                            "loot": "Pearl", "spare": 7, "woken": 0}


@pytest.mark.parametrize("values, floor", [("[rock]", 32), ("[1]", 32), ("all", 16), ("[]", 48)])
def test_only_the_mapped_values_are_solid(foliot, values, floor):
    crab, _ = play(foliot, write(foliot, GAME.replace("[rock]", values)), 40)["entities"]
    assert crab["position"][1] == floor - 3


def test_a_player_walks_from_its_start_through_a_door_and_wakes_the_next_level(foliot):
    _, hero = play(foliot, write(foliot), 10)["entities"]
    assert (hero["zone"], hero["position"]) == ("Beach", [8 + 10, 32 - 6])
    crab, hero = play(foliot, "game.yaml", 80)["entities"]
    # It keeps its offset from the door's centre, (88, 16), beside the mark's, (12, 16).
    assert (hero["zone"], hero["position"]) == ("Cave", [8 + 80 - 88 + 12, 26])
    assert crab["vars"]["woken"] == 1


def test_a_zone_of_the_same_name_adds_to_a_level(foliot):
    game = GAME + "zones: {Cave: {entities: [{kind: hero, at: [8, 8]}]}}"
    state = foliot.json("run", write(foliot, game), "--ticks", 1)
    assert [one["kind"] for one in state["entities"]] == ["crab", "hero"]


def test_a_save_carries_the_level_converted(foliot):
    straight = play(foliot, write(foliot), 90)
    play(foliot, "game.yaml", 10, "--save", "a.save")
    (foliot.folder / "maps/sea.ldtk").unlink()
    assert foliot.json("run", "--load", "a.save", "--ticks", 80) == straight
    extracted = foliot("extract", "a.save", "out").stdout.split()[0]
    assert play(foliot, extracted, 90) == straight


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_project_as_windows_saves_it_is_the_same(foliot, encoding):
    expected = play(foliot, write(foliot), 5)
    text = json.dumps({**project(), "note": "🦀"}, indent=2, sort_keys=True).replace("\n", "\r\n")
    (foliot.folder / "maps/sea.ldtk").write_bytes(text.encode(encoding))
    assert play(foliot, "game.yaml", 5) == expected


def layers_of(ldtk):
    return [layer for one in ldtk["levels"] for layer in one["layerInstances"]]


def with_misleading_world_places(foliot, ldtk):
    for one in ldtk["levels"]:
        one.update(worldX=-1, worldY=-1)
    for layer in layers_of(ldtk):
        for one in layer.get("entityInstances", []):
            one.update(__worldX=999, __worldY=999)


def in_two_worlds(foliot, ldtk):
    ldtk.update(worlds=[{"levels": [one]} for one in ldtk["levels"]], levels=[])


def in_separate_files(foliot, ldtk):
    for one in ldtk["levels"]:
        path = f"sea/{one['identifier']}.ldtkl"
        foliot.write(f"maps/{path}", json.dumps(one))
        one.update(layerInstances=None, externalRelPath=path)


def with_old_grids(foliot, ldtk):
    for layer in layers_of(ldtk):
        cells = enumerate(layer.pop("intGridCsv", []))
        layer["intGrid"] = [{"coordId": place, "v": value - 1} for place, value in cells if value]


def with_a_grid_that_overhangs(foliot, ldtk):
    ldtk["levels"][1]["pxWid"] -= 7


def with_a_float_written_otherwise(foliot, ldtk):
    ldtk.update(json.loads(json.dumps(ldtk).replace("[40, 16]", "[4e1, 16.0]")))


@pytest.mark.parametrize("change", [
    with_misleading_world_places, in_two_worlds, in_separate_files, with_old_grids,
    with_a_grid_that_overhangs, with_a_float_written_otherwise])
def test_each_way_that_ldtk_writes_a_project_gives_the_same_play(foliot, change):
    expected = play(foliot, write(foliot), 90)
    change(foliot, ldtk := project())
    assert play(foliot, write(foliot, ldtk=json.dumps(ldtk)), 90) == expected


@pytest.mark.parametrize("old, new, message", [
    ("ignore: [Mark]", "", 'the LDtk entity "Mark" is not mapped'),
    ("[Mark]", "[Mrak]", 'no entity "Mrak"; did you mean "Mark"'),
    ("Ground:", "Things:", "not an IntGrid"),
    ("[rock]", "[rocks]", 'did you mean "rock"'),
    ("[goal]", "[gaol]", 'did you mean "goal"'),
    ("Door: to", "Door: Path", "is an EntityRef"),
    ("angry: false", "angry: 0", r'sea.ldtk:\d+:\d+: the field "angry" .* type is number'),
    ("speed: 0", "speed: 1s", 'make the field "Speed" a String such as "1.5s"'),
    ("signal: wake", "signal: hurt", 'some transition hears, not "Wake"'),
    ("kind: hero,", "kind: hero, zone: Cave,", 'no "Start" in Cave'),
    ("world: {gravity: [0, 600]}", "dimensions: 3", "levels are flat"),
])
def test_a_mistake_in_the_mapping_is_named(foliot, old, new, message):
    said = foliot("check", write(foliot, GAME.replace(old, new)), status=2).stderr
    assert re.search(message, said)


@pytest.mark.parametrize("old, new, message", [
    ('"__cWid": 6', '"__cWid": 7', "7 by 3 cells, but this lists 18"),
    ('"__cWid": 6', '"__cWid": 30000000', "at most 33554432 IntGrid cells"),
    ('"pxWid"', '"other"', '"pxWid" here, and it is missing'),
    ('"layerInstances"', '"externalRelPath": "gone.ldtkl", "other"', 'level file "gone.ldtkl"'),
    ('"iid": "far"', '"iid": "near"', "in no level"),
    ('"Cave"', '"Beach"', 'two levels are called "Beach"'),
    ('"defs"', '"other"', "not an LDtk project"),
])
def test_a_damaged_project_is_refused(foliot, old, new, message):
    game = write(foliot, ldtk=json.dumps(project()).replace(old, new))
    assert re.search(r"maps/sea.ldtk:1:\d+: .*" + message, foliot("check", game, status=2).stderr)


def test_a_field_without_a_var_is_warned_of(foliot):
    said = foliot("check", write(foliot, GAME.replace("spare: 7, ", ""))).stderr
    assert 'the field "spare" is unused' in said


def test_real_projects_are_listed_as_counted_and_load_as_games(foliot, shared):
    expected = json.loads((shared / "levels/expected.json").read_text())
    assert expected
    for name, levels in expected.items():
        path = shared / "levels" / name
        assert foliot.json("level", path)["levels"] == levels
        kinds = {kind for one in levels for kind in one["entities"]}
        foliot.write("game.yaml", yaml.safe_dump({
            "kinds": {kind: {} for kind in kinds},
            "levels": {"file": os.path.relpath(path, foliot.folder),
                       "solids": {layer: "all" for layer in levels[0]["cells"]},
                       "entities": {kind: kind for kind in kinds}}}))
        state = foliot.json("run", "game.yaml", "--ticks", 1)
        assert sorted((one["zone"], one["kind"]) for one in state["entities"]) == sorted(
            (one["name"], kind) for one in levels
            for kind, count in one["entities"].items() for _ in range(count))
