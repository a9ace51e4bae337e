"""What scenarios cannot say about the built-in games: two runs compared, files, and the wire."""

import json
import re

import pytest

from serving import TOKEN

pytest_plugins = ["serving"]

GAMES = ["arena", "ascent", "demon", "drones", "dungeon", "fatboss", "portals", "reaper", "rivals",
         "towers"]
JOIN = {"tick": 1, "player": 1, "join": "ann"}


def write_log(foliot, inputs):
    return foliot.write("inputs.jsonl", "".join(json.dumps(line) + "\n" for line in inputs))


def only(kind, entities):
    (entity,) = (entity for entity in entities if entity["kind"] == kind)
    return entity


@pytest.mark.parametrize("game", GAMES)
def test_check_has_nothing_to_say(foliot, game):
    assert foliot("check", "--strict", game).stderr == ""


@pytest.mark.parametrize("game", GAMES)
def test_the_kept_playthrough_wins_and_its_recording_replays(foliot, root, game):
    kept = root / "tests/playthroughs/kept.test.yaml"
    played = foliot("test", kept, "--filter", game, "--record-dir", "recordings")
    assert played.stdout.splitlines()[-1] == "1 passed, 0 failed"
    foliot("replay", f"recordings/{game}.replay")


def test_the_bots_can_make_the_playthroughs_anew(foliot, root):
    played = foliot("test", root / "tests/playthroughs/bots.test.yaml")
    assert played.stdout.splitlines()[-1] == f"{len(GAMES)} passed, 0 failed"


@pytest.mark.parametrize("game", ["ascent", "dungeon", "rivals", "towers"])
def test_explore_finds_nothing(foliot, game):
    assert "No invariant or limit failed" in foliot("explore", game, "--ticks", 20000).stdout


@pytest.mark.parametrize("game", GAMES)
def test_every_input_has_a_label_and_every_kind_a_shape(serve, game):
    described = serve(game, "--paused", "--no-record", game=None).join("spectator").welcome["game"]
    assert described["look"]["about"]
    assert all(input["look"]["label"] for input in described["inputs"].values())
    assert all(kind["look"]["shape"] for kind in described["kinds"].values())


def test_the_reapers_graph_has_its_conditions_on_the_arrows(foliot):
    dot = foliot("graph", "reaper", "reaper").stdout
    names = dict(re.findall(r'^ *(\w+) \[label="(\w+)"', dot, re.M))
    arrows = {(names[tail], names[head]): label
              for tail, head, label in re.findall(r'(\w+) -> (\w+) \[label="(.*)"', dot)}
    for start, end, condition in [
            ("idle", "chasing", "sight"), ("chasing", "idle", "escape_range"),
            ("chasing", "prepare", "attack_range"), ("prepare", "chasing", "hurt"),
            ("prepare", "attack", "prepare_time"), ("attack", "cool_down", "landed"),
            ("attack", "chasing", "attack_time"), ("cool_down", "idle", "cool_down_time")]:
        assert condition in arrows.pop((start, end))
    assert not arrows


def test_the_demons_level_has_every_key_that_the_editor_writes(root, shared):
    def keys(project):
        definitions, level = project["defs"], project["levels"][0]
        layer = next(layer for layer in level["layerInstances"] if layer["entityInstances"])
        entity = next(entity for entity in layer["entityInstances"] if entity["fieldInstances"])
        definition = next(entity for entity in definitions["entities"] if entity["fieldDefs"])
        return [set(part) for part in (
            project, definitions, definitions["layers"][0], definitions["enums"][0], definition,
            definition["fieldDefs"][0], level, layer, entity, entity["fieldInstances"][0])]
    theirs = json.loads((shared / "levels/Typical_2D_platformer_example.ldtk").read_text())
    assert keys(json.loads((root / "sim/games/demon.ldtk").read_text())) == keys(theirs)


def test_the_two_sides_of_the_fatboss_mirror_exactly(foliot):
    """All three attacks from the left and the flight back, against the same from the right."""
    foliot("new", "fatboss", "copy")

    def fight(side):
        game = foliot.write("copy/fight.yaml", f"""
            include: [fatboss.yaml]
            alone: {{kind: fatboss, zone: hangar, at: [{-330 * side}, 0], facing: {side},
                     vars: {{post: side_post}}}}
            player: {{kind: hero, zone: hangar, at: [{70 * side}, 150], facing: {side}}}
        """)
        heal = [{"tick": tick, "entity": 6, "edit": {"health": 6}} for tick in range(2, 800, 5)]
        log = write_log(foliot, [JOIN, *heal])
        for state in foliot.trace("run", game, "--ticks", 800, "--seed", 2, "--inputs", log):
            yield [(entity["kind"], entity["states"], entity["health"],
                    *((x * side, y) for x, y in (entity["position"], entity["velocity"])))
                   for entity in state["entities"]]

    seen = set()
    for tick, (left, right) in enumerate(zip(fight(1), fight(-1), strict=True)):
        assert left == right, f"tick {tick}"
        seen |= {left[0][1]["fatboss"].split(".")[-1], left[-1][0]}
    assert {"sweep", "salvo", "ram", "moving", "pellet"} <= seen


# Rooms that a test steps by hand -----------------------------------------------------------------

class Stage:
    """A paused built-in game with one player, who is also its operator."""

    def __init__(self, serve, game, *args):
        self.player = serve(game, "--paused", "--no-record", *args, game=None).join(token=TOKEN)
        self.ask = self.player.ask
        self.step_to(1)

    def step_to(self, tick):
        self.ask("step", ticks=tick - self.ask("status")["tick"])

    def send(self, **input):
        self.player.send("input", **input)
        self.player.sync()

    def edit(self, entity, **fields):
        self.ask("input", input={"entity": entity["id"], "edit": fields})

    def the(self, kind):
        """The entity as the player's client has it."""
        return only(kind, self.player.entities.values())


def test_the_demons_animation_and_its_drawing_data_reach_a_client(serve):
    stage = Stage(serve, "demon")
    assert stage.player.welcome["game"]["animations"]["attack"]["look"] == {
        "sheet": "demon/attack.png", "offset": [24, -8], "flipped_offset": [-24, -8],
        "tint": "#ffd0b0"}
    stage.edit(
        stage.player.me, position=[911, 338]
    )  # Three steps take its side to the door, at 928.
    stage.send(set={"run": 1})
    stage.step_to(5)  # The demon's first step.
    for ticks, frame in [(4, 0), (5, 1), (9, 2), (26, 5), (27, 0)]:
        stage.step_to(5 + ticks)
        demon = stage.the("demon")
        assert (demon["animation"], demon["frame"], demon["facing"]) == ("fly", frame, -1)


@pytest.mark.parametrize("history", ["0", "64K", "256M"])
def test_every_punch_counts_once_across_a_save_a_load_and_a_rewind(serve, history):
    stage = Stage(serve, "portals", "--history", history)

    def punch():
        """A hand at 1 m/s on a shade at rest takes an eighth, in the next tick and no other."""
        before = stage.the("shade")["health"]
        stage.edit(stage.the("shade"), position=[0, 0.9, -2.5], velocity=[0, 0, 0])
        stage.send(signal="left_hand", vector=[1, 0, 0])
        assert stage.the("shade")["health"] == before
        stage.ask("step")
        assert stage.the("shade")["health"] == before - 1 / 8

    def health_later():
        stage.ask("step", ticks=10)
        return stage.the("shade")["health"]

    stage.step_to(130)
    punch()
    saved = stage.ask("save")["data"]  # The shade has yet to read its `hurt`.
    punch()
    assert health_later() == 6 / 8

    stage.ask("load", data=saved)
    assert health_later() == 7 / 8
    punch()  # On tick 142.
    punch()
    assert health_later() == 5 / 8
    if history == "0":
        return

    stage.ask("seek", tick=140)  # Looking back and playing forward again repeats both.
    stage.step_to(153)
    assert stage.the("shade")["health"] == 5 / 8
    stage.ask("rewind", tick=142)  # Going back between the two forgets the second.
    assert health_later() == 6 / 8


def test_a_slowed_enemys_own_clock_and_true_velocity_reach_a_client(serve):
    stage = Stage(serve, "portals")
    stage.step_to(149)
    stage.send(signal="slow_time")
    stage.step_to(189)
    before = stage.the("shade")["position"][2]
    stage.step_to(190)
    shade = stage.the("shade")
    assert (shade["pace"], shade["lag"], stage.player.me["pace"]) == (0.25, 40 * 0.75, 1)
    assert shade["velocity"][2] < -1
    assert (shade["position"][2] - before) * 60 == pytest.approx(
        shade["velocity"][2] * shade["pace"], abs=0.01)
    assert stage.player.me["vars"]["mana"] == pytest.approx(0.5 + 40 / 960, abs=0.01)


def test_no_frame_shows_a_traveller_in_the_wrong_place(serve):
    stage = Stage(serve, "portals")
    stage.edit(stage.player.me, position=[0, 0.9, 4.4])  # A jump, on tick 2, to five steps away.
    stage.send(set={"move": [0, 0, 1]})
    for tick in range(2, 12):
        stage.step_to(tick)
        me = stage.player.me
        zone, shift, jump = ("atrium", 0, 2) if tick < 6 else ("gallery", -9, 6)
        assert (me["zone"], me["teleported_at"], me["velocity"]) == (zone, jump, [0, 0, 4])
        assert me["position"][2] == pytest.approx(4.4 + (tick - 1) / 15 + shift, abs=0.001)
        assert {entity["zone"] for entity in stage.player.entities.values()} == {zone}
