"""History, ctl, view, serving a recording, and --watch."""

import base64
import json
import stat
import time

import pytest
from serving import GAME, TOKEN, Refused, crowd, eventually, seen

pytest_plugins = ["serving"]


def refusal(operator, command, **keys):
    with pytest.raises(Refused) as raised:
        operator.ask(command, **keys)
    return raised.value.code


def move(client, x):
    client.send("input", set={"move": [x, 0]})
    client.sync()


@pytest.fixture
def recording(foliot):
    """Ann walks right for 300 ticks, and punches on tick 50."""
    foliot.write("game.yaml", GAME)
    foliot.write("log.jsonl", "\n".join(json.dumps({"player": 1, **line}) for line in [
        {"tick": 1, "join": "ann"}, {"tick": 1, "set": {"move": [1, 0]}},
        {"tick": 50, "signal": "punch"}]))
    foliot("run", "game.yaml", "--ticks", 300, "--inputs", "log.jsonl", "--record", "old.replay")
    return "old.replay"


def test_a_request_without_the_token_is_refused(serve):
    server = serve()
    stranger, player, guesser = server.connect(), server.join(), server.join(token=TOKEN[:-1])
    for client in stranger, player, guesser:
        client.send("request", id=1, command="pause")
        assert client.last_words() == "bad_token"
    assert server.hello("operator").last_words() == "bad_token"
    wrong = {**server.env, "FOLIOT_OPERATOR_TOKEN": "not-the-token"}
    assert "token" in server.ctl("pause", env=wrong, status=2).stderr
    assert not server.join(token=TOKEN).ask("status")["paused"]


def test_a_token_that_the_server_made_is_private_and_ctl_finds_it(foliot, serve):
    server = serve(env={"FOLIOT_OPERATOR_TOKEN": ""})
    path = foliot.folder / "foliot" / f"{server.port}.token"
    token = path.read_text().strip()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "paused" in server.ctl("pause").stdout
    assert server.ctl("link").stdout == f"http://127.0.0.1:{server.port}/#token={token}\n"
    server.stop()
    assert token not in server.log and not list(path.parent.iterdir())


def test_a_pause_stops_timers_and_is_not_recorded(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    operator, watcher = server.operator(), server.join("spectator")
    operator.ask("step", ticks=11)  # The ghoul entered `resting` on tick 1, for 20 ticks.
    eventually(lambda: server.metric("recorder_queue_bytes") == 0)
    size = (foliot.folder / "play.replay").stat().st_size
    operator.ask("create", room="clock")
    eventually(lambda: operator.ask("status", room="clock")["tick"] > 30)
    operator.ask("seek", tick=3)
    assert operator.ask("seek", tick=11)["last"] == 11
    assert (foliot.folder / "play.replay").stat().st_size == size
    operator.ask("resume")
    watcher.until(lambda: watcher.entities[1]["states"]["walker"] == "walking")
    assert watcher.frame["tick"] == 21


def test_scrubbing_shows_clients_the_past_and_keeps_the_future(serve):
    server = serve("--paused")
    operator, ann = server.operator(), server.join()
    move(ann, 1)
    end = operator.ask("step", ticks=300)
    for tick in 100, 3, 299:
        assert operator.ask("seek", tick=tick)["last"] == 300
        ann.sync()
        assert ann.frame["tick"] == tick and ann.me["position"] == [tick, 0]
        assert seen(ann.entities.values()) == ann.worlds[0, tick]
    assert operator.ask("state", tick=40)["tick"] == 40
    assert operator.ask("step", ticks=-9)["tick"] == 290
    assert operator.ask("step", ticks=10)["hash"] == end["hash"]
    assert refusal(operator, "seek", tick=301) == "no_history"


def test_a_rewind_drops_the_abandoned_futures_inputs(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    operator, ann = server.operator(), server.join()
    operator.ask("step", ticks=120)
    move(ann, 1)
    operator.ask("step", ticks=180)
    bob = server.join()
    operator.ask("step")
    ann.send("input", tick=330, set={"move": [2, 0]})
    ann.sync()
    assert operator.ask("rewind", tick=100)["last"] == 100
    operator.ask("step", ticks=25)
    move(ann, -1)
    end = operator.ask("step", ticks=25)
    ann.sync()
    bob.sync()
    assert ann.frame["epoch"] > 0 and ann.me["position"] == [-25, 0]
    assert bob.me["kind"] == "hero"  # His joining was undone, so he joined again.
    server.stop()
    state = foliot.json("replay", "play.replay")
    assert (state["tick"], state["hash"]) == (150, end["hash"])


def test_resuming_from_the_past_plays_on_from_there(serve):
    operator = serve("--paused").operator()
    operator.ask("step", ticks=5000)
    operator.ask("seek", tick=10)
    status = operator.ask("resume")
    assert (status["tick"], status["last"], status["paused"]) == (10, 10, False)


def test_after_a_load_there_is_no_other_timelines_past(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    operator = server.operator()
    operator.ask("step", ticks=90)
    saved = foliot.json("run", "game.yaml", "--ticks", 60, "--seed", 5, "--save", "other.save")
    status = json.loads(server.ctl("load", "other.save", "--json").stdout)
    assert (status["first"], status["tick"], status["hash"]) == (60, 60, saved["hash"])
    assert refusal(operator, "step", ticks=-1) == "no_history"
    damaged = base64.b64encode((foliot.folder / "other.save").read_bytes()[:-9]).decode()
    assert refusal(operator, "load", data=damaged) == "refused"
    end = operator.ask("step", ticks=5)
    server.stop()
    assert foliot.json("replay", "play.replay")["hash"] == end["hash"]


def test_the_size_of_history_changes_nothing_and_it_replays(foliot, serve):
    ends = []
    for budget in "1K", "64M":
        server = serve("--paused", "--seed", 3, "--history", budget, game=crowd(3))
        ends.append(server.operator().ask("step", ticks=1200))
        server.ctl("history", "history.replay", "--force")
        states = foliot.trace("replay", "history.replay")
        assert (states[0]["tick"], states[-1]["hash"]) == (ends[-1]["first"], ends[-1]["hash"])
    assert ends[0]["first"] > ends[1]["first"] == 0
    assert ends[0]["hash"] == ends[1]["hash"]


def test_ctl_changes_are_recorded(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    server.ctl("step", "0.25s")
    server.ctl("bookmark", "calm")
    server.ctl("spawn", "ghoul", "-7,8.5")
    server.ctl("signal", 1, "halt")
    server.ctl("edit", 1, "health", 1.5)
    server.ctl("step")
    first, second = (json.loads(server.ctl("inspect", id).stdout)["entity"] for id in (1, 2))
    assert (first["health"], first["states"]) == (1.5, {"walker": "resting"})
    assert second["position"] == [-7, 8.5]
    state = json.loads(server.ctl("state").stdout)

    server.ctl("save", "calm.save", "calm")
    assert foliot.json("show", "calm.save") == json.loads(server.ctl("state", "-1").stdout)
    assert "calm" in server.ctl("marks").stdout
    assert "walker" in json.loads(server.ctl("game").stdout)["machines"]
    assert "ghoul" in server.ctl("spawn", "gohul", "0,0", status=2).stderr
    assert "status" in server.ctl("stauts", status=2).stderr
    server.ctl("edit", 99, "health", 1, status=2)
    server.stop()
    assert foliot.json("replay", "play.replay") == state
    marks = serve("play.replay", command="view", game=None).operator().ask("marks")["marks"]
    assert {"tick": 25, "type": "bookmark", "name": "calm"} in marks


def test_ctl_replaces_a_save_but_not_the_live_recording(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    server.ctl("step", 5)
    eventually(lambda: (foliot.folder / "play.replay").stat().st_size)
    for action in "save", "history":
        assert "--force" in server.ctl(action, "play.replay", status=2).stderr
    for place, tick in ("start", 0), ("end", 5):
        server.ctl("save", "a.save", place)
        assert foliot.json("show", "a.save")["tick"] == tick
    server.ctl("bookmark", "late")
    server.ctl("step")
    server.stop()
    for place, tick in ("late", 5), ("end", 6):
        viewed = serve("play.replay", "--from", place, command="view", game=None)
        assert viewed.operator().ask("status")["tick"] == tick


def test_bad_requests_change_nothing(serve):
    operator = serve("--paused").operator(text=True)
    operator.ask("step", ticks=20)
    before = operator.ask("seek", tick=10)
    lossy = [{"name": "a.yaml", "text": "name: empty"}]
    for code, command, keys in [
        ("bad_request", "dance", {}),
        ("bad_request", "seek", {"tick": "soon"}),
        ("bad_request", "load", {"data": "%%%"}),
        ("bad_request", "inspect", {}),
        ("no_room", "status", {"room": "attic"}),
        ("refused", "input", {"input": {"player": 1, "join": "ghost"}}),
        ("refused", "input", {"input": {"entity": 1, "edit": {"id": 5}}}),
        ("refused", "reload", {"sources": [{"name": "a.yaml", "text": "nme: ["}]}),
        ("refused", "reload", {"sources": lossy}),
        ("refused", "takeover", {}),
    ]:
        assert refusal(operator, command, **keys) == code, command
    assert operator.ask("status") == before


def test_marks_name_waves_and_deaths_and_follow_a_rewind(serve):
    server = serve("--paused")
    operator, ann = server.operator(), server.join()
    operator.ask("step", ticks=9)
    ann.send("input", signal="punch")
    ann.sync()
    operator.ask("step", ticks=20)
    first_wave = {"tick": 0, "type": "wave", "name": "crypt", "wave": 1}
    assert operator.ask("marks")["marks"] == [
        first_wave, {"tick": 10, "type": "death", "name": "ghoul", "entity": 1},
        {"tick": 16, "type": "wave", "name": "crypt", "wave": 2}]
    operator.ask("rewind", tick=5)
    assert operator.ask("marks")["marks"] == [first_wave]


def test_a_held_failure_can_be_rewound(serve):
    server = serve("--hold", game=GAME + "invariants: {early: now < 5}\n")
    operator = server.operator()
    assert "early" in eventually(lambda: operator.ask("status")["failure"])
    assert refusal(operator, "resume") == "refused"
    assert operator.ask("rewind", tick=2)["failure"] is None
    assert operator.ask("step")["tick"] == 3


def test_a_recording_plays_to_ordinary_clients(foliot, serve, recording):
    server = serve("--play", recording, "--from", 240, "--paused", game=None)
    operator, watcher = server.operator(), server.join("spectator")
    assert refusal(operator, "bookmark", name="no") == "refused"
    operator.ask("resume")
    watcher.until(lambda: watcher.frame["tick"] == 300)
    truth = foliot.trace("replay", recording, "--from", 240)
    assert list(watcher.worlds.values()) == [seen(state["entities"]) for state in truth]
    eventually(lambda: operator.ask("status")["paused"])


def test_a_player_takes_over_a_recording_when_the_operator_says(foliot, serve, recording):
    server = serve("--play", recording, "--paused", "--record", "new.replay", game=None)
    operator, zed = server.operator(), server.join(name="zed")
    assert "player" not in zed.welcome
    assert operator.ask("takeover", tick=100)["mode"] == "live"
    assert zed.expect("welcome")["player"] == 1
    move(zed, -2)
    end = operator.ask("step", ticks=10)
    zed.sync()
    assert zed.me["position"] == [80, 0]
    server.stop()
    assert foliot.json("replay", "new.replay")["hash"] == end["hash"]


def test_take_over_waits_for_its_player(serve, recording):
    zed = serve("--play", recording, "--from", "2s", "--takeover", game=None).join()
    assert (zed.welcome["tick"], zed.welcome["player"]) == (200, 1)
    zed.until(lambda: zed.frame["tick"] > 200)
    assert zed.me["position"] == [200, 0]


def test_view_opens_a_recording_or_a_save_paused(foliot, serve, recording):
    operator = serve(recording, command="view", game=None).operator()
    status = operator.ask("status")
    assert [status[key] for key in ("mode", "paused", "tick", "last")] == ["playback", True, 0, 300]
    eventually(lambda: [mark["tick"] for mark in operator.ask("marks")["marks"]] == [0, 50, 56])
    operator.download("save", foliot.folder / "middle.save", tick=150)
    assert operator.ask("step")["tick"] == 1

    status = serve("middle.save", command="view", game=None).operator().ask("status")
    assert status["paused"]
    assert status["hash"] == foliot.json("replay", recording, "--to", 150)["hash"]
    assert not (foliot.folder / "recordings").exists()
    assert "game.yaml" in foliot("view", "game.yaml", status=2).stderr


def test_a_reload_keeps_the_inputs_that_wait_and_an_unchanged_file_keeps_history(foliot, serve):
    server = serve("--watch", "--paused")
    operator = server.operator()
    operator.ask("step", ticks=10)
    foliot.write("game.yaml", "oops: [")
    eventually(lambda: "not reloaded" in server.log)
    foliot.write("game.yaml", GAME)
    time.sleep(0.6)  # A slow machine can only make this miss a fault.
    assert operator.ask("status")["first"] == 0
    server.ctl("edit", 1, "health", 1.5)
    foliot.write("game.yaml", GAME + "# edited\n")
    eventually(lambda: "reloaded yard" in server.log)
    operator.ask("step")
    assert operator.ask("inspect", entity=1)["entity"]["health"] == 1.5


def test_questions_stop_at_a_load(foliot, serve):
    server = serve("--paused", "--record", "play.replay")
    foliot("run", "game.yaml", "--ticks", 1000, "--save", "far.save")
    for words in ("step", 10), ("load", "far.save"), ("step", 400):
        server.ctl(*words)
    server.stop()
    why = "why", "play.replay", "--entity", 1
    assert "since the load at tick 1000" in foliot(*why, "--field", "health").stdout
    assert "comes from a load" in foliot(*why, "--at", 1000, status=2).stderr
    done = foliot("replay", "play.replay", "--from", 5, "--to", 500, "--json", status=2)
    assert "gap after tick 10" in done.stderr and not done.stdout


def test_watch_reloads_a_good_edit_and_only_reports_a_bad_one(foliot, serve):
    server = serve("--watch", "--paused", "--record", "play.replay")
    operator, ann = server.operator(), server.join()
    move(ann, 1)
    before = operator.ask("step", ticks=10)

    foliot.write("game.yaml", GAME.replace("input.move *", "input.mvoe *"))
    eventually(lambda: "game.yaml:12:" in server.log)
    foliot.write("game.yaml", GAME.replace("resting", "sitting"))
    eventually(lambda: "main: not reloaded" in server.log)
    assert {**operator.ask("status"), "notice": None} == before

    foliot.write("game.yaml", GAME.replace("input.move * 100", "input.move * 300"))
    assert ann.expect("welcome")["player"] == 1
    end = operator.ask("step", ticks=10)
    ann.sync()
    assert ann.me["position"] == [40, 0]
    server.stop()
    assert foliot.json("replay", "play.replay")["hash"] == end["hash"]


def test_set_holds_through_a_watched_edit_and_ctl_can_set_anew(foliot, serve):
    game = GAME.replace("* 100", "* speed") + "constants: {speed: 100}\n"
    server = serve("--watch", "--paused", "--set", "speed=200", game=game)
    operator, ann = server.operator(), server.join()
    move(ann, 1)
    operator.ask("step")
    foliot.write("game.yaml", game + "# edited\n")
    eventually(lambda: "reloaded yard" in server.log)
    operator.ask("step")
    server.ctl("reload", "game.yaml", "--set", "speed=500")
    operator.ask("step")
    ann.sync()
    assert ann.me["position"] == [2 + 2 + 5, 0]
    assert "--set is for" in server.ctl("pause", "--set", "speed=1", status=2).stderr


def test_a_game_with_a_plugin_is_served_and_viewed(foliot, serve, root):
    plugin = foliot.path.parent / "foliot_plugin_example.so"
    if not plugin.exists():
        pytest.skip("this build has no example plugin")
    server = serve("--paused", "--record", "play.replay", "--plugin", plugin,
                   game=(root / "proto/examples/plugin.yaml").read_text())
    end = server.operator().ask("step", ticks=91)
    server.stop()
    operator = serve("play.replay", "--plugin", plugin, command="view", game=None).operator()
    assert operator.ask("seek", tick=91)["hash"] == end["hash"]
    assert operator.ask("inspect", entity=1)["entity"]["position"] == [100, 0]
