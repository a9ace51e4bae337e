"""What format 2 takes from an LDtk project, and what format 1 says that it loses."""

import json

import pytest
from test_levels import entity, field, level, play, write

VALUES = ["rock", "plank", "ramp", "water"]
GAME = """
format: 2
world: {gravity: [0, 600]}
player: {kind: hero}
machines:
  hero:
    vars: {speed: 0, wet: 0}
    states: {walking: {tick: "velocity.x = speed; if in_region(water) { wet += 1 }"}}
  lever: {vars: {gate: none, codes: {list: number, max: 4}}, states: {idle: {}}}
kinds:
  hero: {machines: [hero], size: [8, 12]}
  lever: {machines: [lever]}
  gate: {size: [16, 16], flying: true}
levels:
  file: maps/sea.ldtk
  adjoin: true
  solids: {Ground: {rock: solid, plank: one_way, ramp: rising}}
  regions: {Ground: {water: water}}
  player: Start
  entities: {Lever: lever, Gate: gate}
"""
FORMAT_1 = """
player: {kind: hero}
machines: {hero: {vars: {speed: 0}, states: {idle: {}}}}
kinds: {hero: {machines: [hero], size: [8, 12]}, gate: {size: [16, 16]}}
levels:
  file: maps/sea.ldtk
  solids: {Ground: [rock]}
  player: Start
  entities: {Gate: gate}
  portals: {Lever: Gate}
"""


def project(east="East", lever_at=(40, 16), gate_at=(40, 32)):
    """The hero starts on a plank, climbs a ramp of 16, and walks east into a pool."""
    lever = entity("Lever", lever_at, field("Gate", {"entityIid": "g"}), field("Codes", [4, 2]))
    levels = [level("West", ["0000", "0000", "0031", "2111"],
                    [entity("Start", [8, 48], field("Speed", 60)), lever]),
              level(east, ["0000", "0400", "1111", "1111"],
                    [entity("Gate", gate_at, iid="g", size=(16, 32))])]
    for i, each in enumerate(levels):
        each.update(iid=f"level-{i}", worldX=64 * i, worldY=0)
    fields = [{"identifier": "Gate", "__type": "EntityRef"}]
    return json.dumps({"worldLayout": "Free", "levels": levels, "defs": {
        "layers": [{"identifier": "Things", "__type": "Entities"},
                   {"identifier": "Ground", "__type": "IntGrid", "intGridValues": [
                       {"value": i + 1, "identifier": name} for i, name in enumerate(VALUES)]}],
        "entities": [{"identifier": name, "width": 16, "height": 16, "fieldDefs": fields}
                     for name in ("Start", "Lever", "Gate")]}})


def by_kind(state):
    return {each["kind"]: each for each in state["entities"]}


@pytest.mark.parametrize("tick, zone, position, wet", [
    (1, "West", [9, 42], 0),     # The plank holds it, and its marker gave it a speed.
    (32, "West", [40, 34], 0),   # Half way up the ramp.
    (52, "East", [4, 26], 0),    # Its box has reached the edge.
    (100, "East", [52, 26], 16),
])
def test_cells_become_floors_slopes_and_regions_and_levels_adjoin(
    foliot, tick, zone, position, wet
):
    hero = by_kind(play(foliot, write(foliot, GAME, project()), tick))["hero"]
    assert (hero["zone"], hero["position"], hero["vars"]["wet"]) == (zone, position, wet)


def test_sizes_links_and_arrays_are_kept(foliot):
    found = by_kind(play(foliot, write(foliot, GAME, project()), 1))
    assert (found["gate"]["size"], found["gate"]["position"]) == ([16, 32], [40, 16])
    assert found["lever"]["vars"] == {"gate": found["gate"]["id"], "codes": [4, 2]}


def test_a_save_follows_a_level_that_was_renamed(foliot):
    play(foliot, write(foliot, GAME, project()), 60, "--save", "a.save")
    renamed = write(foliot, GAME, project(east="Pool"))
    state = foliot.json("run", renamed, "--load", "a.save", "--ticks", 1)
    assert by_kind(state)["hero"]["zone"] == "Pool"


@pytest.mark.parametrize("places, words", [
    ({}, "was resized"),
    ({}, "does not set the player's var"),
    ({"lever_at": (56, 64)}, "cannot be entered"),
    ({"gate_at": (40, 64)}, "leads into a solid"),
])
def test_format_1_warns_of_what_it_loses(foliot, places, words):
    assert words in foliot("check", write(foliot, FORMAT_1, project(**places))).stderr
