"""The debugger's requests: the past is kept, and nothing is dropped or refused in silence."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
from serving import GAME, TOKEN, Refused, eventually

pytest_plugins = ["serving"]

FASTER = GAME.replace("input.move * 100", "input.move * 300")


def sources(text):
    return [{"name": "game.yaml", "text": text}]


def marks(operator, *types):
    return [(mark["tick"], mark["type"]) for mark in operator.ask("marks")["marks"]
            if mark["type"] in types]


def hero_x(state):
    return next(each["position"][0] for each in state["entities"] if each["kind"] == "hero")


def record(foliot, name, *more, game=GAME):
    """Ann walks right for 300 ticks, and punches on tick 50."""
    foliot.write("game.yaml", game)
    lines = [{"player": 1, **line} for line in [
        {"tick": 1, "join": "ann"}, {"tick": 1, "set": {"move": [1, 0]}},
        {"tick": 50, "signal": "punch"}]]
    foliot.write("log.jsonl", "\n".join(map(json.dumps, [*lines, *more])))
    foliot("run", "game.yaml", "--ticks", 300, "--inputs", "log.jsonl", "--record", name)
    return name


def walk(server):
    """Ann walks right for 100 ticks."""
    operator, ann = server.operator(), server.join(name="ann")
    ann.send("input", set={"move": [1, 0]})
    ann.sync()
    operator.ask("step", ticks=100)
    return operator, ann


def test_a_bookmark_lands_on_the_tick_shown_and_survives_resuming(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    operator, _ = walk(server)
    operator.ask("bookmark", name="late")
    operator.ask("seek", tick=40)
    assert operator.ask("bookmark", name="here")["last"] == 100
    operator.ask("bookmark", name="early", tick=7)
    assert marks(operator, "bookmark") == [(7, "bookmark"), (40, "bookmark"), (100, "bookmark")]
    operator.ask("resume")
    assert marks(operator, "bookmark") == [(7, "bookmark"), (40, "bookmark")]
    server.stop()
    assert foliot.json("replay", "play.replay", "--to", "here")["tick"] == 40


def test_reloads_keep_the_past_with_its_own_game(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    operator, ann = walk(server)
    operator.ask("bookmark", name="slow", tick=30)
    assert operator.ask("reload", sources=sources(FASTER))["first"] == 0
    operator.ask("step", ticks=10)
    operator.ask("reload", sources=sources(GAME + "# again\n"))
    end = operator.ask("step", ticks=10)
    assert marks(operator, "reload", "bookmark") == [
        (100, "reload"), (110, "reload"), (30, "bookmark")]
    for tick, x in (60, 60), (105, 115), (99, 99), (120, 140), (3, 3):
        operator.ask("seek", tick=tick)
        ann.sync()
        assert (ann.frame["tick"], ann.me["position"][0]) == (tick, x)

    operator.download("history", foliot.folder / "history.replay")
    states = foliot.trace("replay", "history.replay")
    assert [state["tick"] for state in states] == list(range(121))
    assert states[-1]["hash"] == end["hash"]
    assert foliot.json("replay", "history.replay", "--to", "slow")["tick"] == 30


def test_going_on_from_before_a_reload_plays_the_new_game(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    operator, _ = walk(server)
    operator.ask("reload", sources=sources(FASTER))
    operator.ask("rewind", tick=50)
    end = operator.ask("step", ticks=10)
    assert hero_x(operator.ask("state")) == 80 and hero_x(operator.ask("state", tick=49)) == 49
    assert marks(operator, "reload") == [(50, "reload")]
    server.stop()
    assert foliot.trace("replay", "play.replay")[-1]["hash"] == end["hash"]


def test_only_the_ticks_since_the_last_64_reloads_are_kept(serve):
    operator = serve("--paused", "--no-record").operator()
    for number in range(70):
        operator.ask("step")
        status = operator.ask("reload", sources=sources(f"{GAME}# {number}\n"))
    assert (status["first"], status["last"]) == (6, 70)
    assert operator.ask("seek", tick=6)["tick"] == 6


def test_an_edit_of_a_watched_file_keeps_the_future_and_a_refusal_is_told(foliot, serve):
    server = serve("--watch", "--paused")
    operator, _ = walk(server)
    operator.ask("seek", tick=40)
    for number, (text, words) in enumerate([(GAME.replace("move *", "mvoe *"), "game.yaml:12:"),
                                            (GAME.replace("ghoul", "imp"), "ghoul")], 1):
        foliot.write("game.yaml", text)
        notice = eventually(lambda: (notice := operator.ask("status")["notice"])
                            and notice["number"] >= number and notice)
        assert notice["text"].startswith("not reloaded: ") and words in notice["text"]
    assert "not reloaded" in server.ctl("status").stdout
    foliot.write("game.yaml", FASTER)
    eventually(lambda: marks(operator, "reload") == [(100, "reload")])
    status = operator.ask("status")
    assert [status[key] for key in ("first", "tick", "last", "notice")] == [0, 40, 100, None]


def test_taking_over_keeps_the_lead_up(foliot, serve):
    server = serve(record(foliot, "old.replay"), command="view", game=None)
    operator = server.operator()
    assert operator.ask("takeover", tick=200)["first"] == 0
    operator.ask("step", ticks=20)  # Nobody holds the key any more.
    eventually(lambda: operator.ask("status")["scouted"] is None)
    assert marks(operator, "wave", "death") == [(0, "wave"), (50, "death"), (56, "wave")]
    assert [hero_x(operator.ask("state", tick=tick)) for tick in (120, 220, 30)] == [120, 200, 30]
    operator.ask("bookmark", name="before", tick=120)

    operator.download("history", foliot.folder / "all.replay")
    assert [hero_x(state) for state in foliot.trace("replay", "all.replay")[1:]] == [
        min(tick, 200) for tick in range(1, 221)]
    assert foliot.json("replay", "all.replay", "--to", "before")["tick"] == 120

    operator.ask("rewind", tick=40)
    status = operator.ask("step", ticks=30)
    assert (status["first"], status["last"]) == (0, 70) and marks(operator, "death") == []
    assert hero_x(operator.ask("state")) == 40 and hero_x(operator.ask("state", tick=9)) == 9


def test_keep_future_refuses_whatever_would_drop_it(serve):
    operator, _ = walk(serve("--paused"))
    operator.ask("bookmark", name="late")
    save = operator.ask("save")["data"]
    before = operator.ask("seek", tick=40)
    for command, keys in [("resume", {}), ("rewind", {}), ("load", {"data": save}),
                          ("reload", {"sources": sources(FASTER)}),
                          ("input", {"input": {"spawn": "ghoul", "at": [0, 0]}})]:
        with pytest.raises(Refused, match="would_drop: .* 41 to 100, with 1 bookmark$"):
            operator.ask(command, keep_future=True, **keys)
    assert operator.ask("status") == before
    operator.ask("seek", tick=100)
    assert not operator.ask("resume", keep_future=True)["paused"]


def test_ctl_asks_a_person_before_it_drops_the_future_and_tells_a_script(foliot, serve):
    server = serve("--paused")
    operator, _ = walk(server)
    operator.ask("seek", tick=40)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    asked = foliot.start("ctl", "resume", "--port", server.port, env=server.env, stdin=terminal,
                         stderr=terminal)
    assert asked.wait() == 2
    os.close(terminal)  # So that a read past the last of its output fails, and does not wait.
    shown = b""
    while b"[y/N]" not in shown:
        shown += os.read(keyboard, 1000)
    os.close(keyboard)
    assert operator.ask("status")["last"] == 100
    told = server.ctl("edit", 1, "health", 1, stdin=subprocess.DEVNULL)
    assert "drops ticks 41 to 100" in told.stderr and operator.ask("status")["last"] == 40


def test_an_edit_that_changes_nothing_says_so(serve):
    server = serve("--paused")
    assert "changes nothing" in server.ctl("edit", 1, "health", 3).stderr
    server.ctl("step")
    for health in 2, 3:  # The second undoes the first, which still waits.
        assert server.ctl("edit", 1, "health", health).stderr == ""


def test_view_finds_its_marks_unasked_and_tells_players_deaths_apart(foliot, serve):
    biting = GAME.replace("{signal: halt, to: resting}",
                          "{signal: bite, do: 'strike(hero, position, 1000000, 9)'}")
    record(foliot, "old.replay", {"tick": 80, "entity": 3, "send": "bite"}, game=biting)
    operator = serve("old.replay", command="view", game=None).operator()
    eventually(lambda: operator.ask("status")["scouted"] is None)
    assert [mark for mark in operator.ask("marks")["marks"] if mark["type"] == "death"] == [
        {"tick": 50, "type": "death", "name": "ghoul", "entity": 1},
        {"tick": 80, "type": "death", "name": "hero", "entity": 2, "player": 1}]


def test_view_of_two_runs_marks_their_first_difference(foliot, serve):
    record(foliot, "a.replay")
    record(foliot, "b.replay", {"tick": 70, "player": 1, "set": {"move": [0, 0]}})
    operator = serve("a.replay", "b.replay", command="view", game=None).operator()
    status = operator.ask("status")
    assert status["file"] == "a.replay"
    assert status["ghost"] == {"file": "b.replay", "first": 0, "last": 300, "difference": 70}
    assert marks(operator, "difference") == [(70, "difference")]
    assert [hero_x(operator.ask("ghost", tick=tick)) for tick in (200, 30, 31)] == [69, 30, 31]
    with pytest.raises(Refused, match="no_history"):
        operator.ask("ghost", tick=301)

    for tick, difference in (60, None), (90, 90):
        operator.download("save", foliot.folder / "a.save", tick=tick)
        for files in ("a.save", "b.replay"), ("b.replay", "a.save"):
            status = serve(*files, command="view", game=None).operator().ask("status")
            assert status["ghost"]["difference"] == difference
    assert "game.yaml" in foliot("view", "a.replay", "game.yaml", status=2).stderr


def test_a_link_names_its_room(serve):
    server = serve()
    server.ctl("create", "den")
    assert f":{server.port}/?room=den#token=" in server.ctl("link", "--room", "den").stdout
    assert "no room" in server.ctl("link", "--room", "attic", status=2).stderr


def test_the_operators_token_plays_and_watches_where_others_need_a_secret(foliot, serve):
    server = serve("--secret-file", foliot.write("secret", "a-secret-for-players"))
    for role in "player", "spectator":
        assert server.join(role, token=TOKEN).ask("status")["room"] == "main"


def test_why_answers_as_the_command_does_in_playback_and_in_live_play(foliot, serve):
    record(foliot, "old.replay", {"tick": 70, "player": 1, "set": {"move": [0, 0]}})
    expected = foliot.json("why", "old.replay", "--entity", 2, "--field", "velocity", "--at", 90)
    operator = serve("old.replay", command="view", game=None).operator()
    assert operator.ask("why", entity=2, field="velocity", tick=90) == expected
    operator.ask("takeover", tick=80)
    operator.ask("step", ticks=15)
    assert operator.ask("why", entity=2, field="velocity", tick=90) == expected
    with pytest.raises(Refused, match="refused: .*velocity"):
        operator.ask("why", entity=2, field="velocty")


def test_trace_gives_an_entitys_rays_and_path_in_playback_and_in_live_play(foliot, serve):
    maze = Path(__file__).parents[1] / "viewer/maze.yaml"
    foliot("run", maze, "--ticks", 5, "--record", "maze.replay")
    operator = serve("maze.replay", command="view", game=None).operator()
    # The wall's near face is at x = -10. A box 20 wide passes 10 clear of its two top corners.
    expected = {"rays": [{"from": [-100, 0], "to": [100, 0], "point": [-10, 0], "found": True},
                         {"from": [-100, 0], "to": [-100, 150], "point": [-100, 150],
                          "found": False}],
                "path": [[-100, 0], [-20, -60], [20, -60], [100, 0]]}
    assert operator.ask("trace", entity=1, tick=3) == {"tick": 3, **expected}
    operator.ask("takeover", tick=5)
    operator.ask("step", ticks=2)
    assert operator.ask("trace", entity=1) == {"tick": 7, **expected}
    assert operator.ask("trace", entity=2) == {"tick": 7, "rays": [], "path": []}
    with pytest.raises(Refused, match="refused: .*does not compute tick 0"):
        operator.ask("trace", entity=1, tick=0)
    with pytest.raises(Refused, match="bad_request: `entity` must be an id"):
        operator.ask("trace")


def test_an_edit_that_leaves_a_list_as_it_is_says_so(serve):
    server = serve("--paused", game="""
format: 2
machines: {pack: {vars: {bag: {list: number, max: 3}}, states: {idle: {}}}}
kinds: {mule: {machines: [pack]}}
entities: [{kind: mule}]
""")
    for bag, is_idle in ("[]", True), ("[1, 2.5]", False), ("[1.0, 2.5]", True), ("[1]", False):
        assert ("changes nothing" in server.ctl("edit", 1, "vars.bag", bag).stderr) == is_idle
        server.ctl("step")
