"""Who plays whom through loads, rewinds and dropped links, and what players are told."""

import base64
import json

import pytest
from serving import GAME, TOKEN, eventually

pytest_plugins = ["serving"]


def save_of(foliot, *names):
    """Each of these players has walked right for ten ticks, and still holds the key."""
    lines = [{"tick": 1, "player": player, **line} for player, name in enumerate(names, 1)
             for line in ({"join": name}, {"set": {"move": [1, 0]}})]
    foliot.write("game.yaml", GAME)
    foliot.write("log.jsonl", "\n".join(map(json.dumps, lines)))
    foliot("run", "game.yaml", "--ticks", 10, "--inputs", "log.jsonl", "--save", "old.save")
    return base64.b64encode((foliot.folder / "old.save").read_bytes()).decode()


def press(client, **held):
    client.send("input", set=held)
    client.sync()


def who(client):
    client.sync()
    return next((player["player"], player["name"]) for player in client.frame["players"]
                if player["entity"] == client.frame["you"])


def test_after_a_load_each_player_has_the_character_of_their_name(foliot, serve):
    data = save_of(foliot, "ann", "bob", "cat")
    server = serve("--paused")
    operator = server.operator()
    zed, bob, ann = (server.join(name=name) for name in ("zed", "bob", "ann"))
    operator.ask("step")
    press(ann, move=[-1, 0])  # It waits for a tick, under the number that she had.
    operator.ask("load", data=data)
    operator.ask("step", ticks=3)
    assert [who(client) for client in (ann, bob, zed)] == [(1, "ann"), (2, "bob"), (4, "zed")]
    assert [client.welcome["player"] for client in (ann, bob, zed)] == [1, 2, 4]
    assert [client.me["position"][0] for client in (ann, bob, zed)] == [7, 10, 0]
    assert server.join(name="cat").welcome["player"] == 3
    assert server.join(resume=ann.welcome["resume"]).welcome["player"] == 1


@pytest.mark.parametrize("later, x", [(0, 5), (-1, 2), (1, 8)])
def test_after_a_rewind_a_held_key_is_as_the_player_last_left_it(serve, later, x):
    server = serve("--paused")
    operator, ann = server.operator(), server.join()
    press(ann, move=[1, 0])
    operator.ask("step", ticks=10)
    press(ann, move=[later, 0])
    operator.ask("step", ticks=10)
    operator.ask("rewind", tick=5)
    operator.ask("step", ticks=3)
    ann.sync()
    assert ann.me["position"] == [x, 0]


def test_play_on_an_opened_save_takes_its_hero(foliot, serve):
    save_of(foliot, "ann")
    server = serve("old.save", command="view", game=None)
    zed = server.join(name="zed", token=TOKEN)
    zed.ask("step")
    assert who(zed) == (1, "ann")
    assert [entity["kind"] for entity in zed.entities.values()].count("hero") == 1


def drop(operator, client):
    client.close()
    eventually(lambda: operator.ask("status")["players"] == 0)


def test_a_token_is_good_until_the_client_shows_that_it_has_the_next(serve):
    server = serve("--paused")
    operator, client = server.operator(), server.join()
    token = client.welcome["resume"]
    for _ in range(3):
        drop(operator, client)
        client = server.join(resume=token)
        assert client.welcome["player"] == 1
    client.sync()
    drop(operator, client)
    assert server.hello(resume=token).last_words() == "bad_resume"


def test_a_link_that_is_dead_but_looks_open_does_not_spend_the_token(serve):
    server = serve("--paused")
    token = server.join().welcome["resume"]
    silent = server.join(resume=token, receipts=True)
    client = server.join(resume=token, receipts=True)
    assert silent.last_words() == "replaced"
    client.expect("frame")
    client.send("receipt", frames=1)
    client.sync()
    assert server.hello(resume=token).last_words() == "bad_resume"


def test_a_player_who_says_leave_goes_on_the_next_tick_for_good(serve):
    server = serve("--paused", "--grace", "1h")
    operator, ann = server.operator(), server.join(name="ann")
    operator.ask("step")
    ann.send("leave")
    assert "error" not in [message["type"] for message in iter(ann.read, None)]
    assert server.hello(resume=ann.welcome["resume"]).last_words() == "bad_resume"
    operator.ask("step")
    assert operator.ask("state")["players"] == []


def notices(client):
    """Those that have come so far, as (state, tick, cause)."""
    client.send("ping", id=0)
    messages = iter(lambda: (message := client.read())["type"] != "pong" and message, False)
    return [(message["state"], message["tick"], message.get("cause"))
            for message in messages if message["type"] == "room"]


def test_clients_who_ask_are_told_of_pauses_rewinds_and_failures(serve):
    server = serve("--paused", "--hold", game=GAME + "invariants: {early: now < 20}\n")
    operator, ann, old = server.operator(), server.join(notices=True), server.join()
    operator.ask("step", ticks=10)
    assert notices(ann) == [("paused", 0, None)]
    operator.ask("seek", tick=4)
    assert notices(ann) == [("past", 4, None)]
    operator.ask("resume")
    eventually(lambda: operator.ask("status")["failure"])
    assert notices(ann) == [("paused", 4, "rewind"), ("running", 4, None), ("failed", 20, None)]
    assert notices(old) == []


def test_a_client_that_sends_no_receipt_gets_no_more_frames_until_it_does(serve):
    server = serve("--no-record")
    ann = server.join(receipts=True)
    assert ann.welcome["receipts"]
    eventually(lambda: server.metric("frames_skipped_total") >= 20)
    tick = ann.sync()
    assert ann.frame["tick"] <= tick - 20
    ann.send("receipt", frames=len(ann.worlds))
    frame = ann.expect("frame")
    assert frame["full"] and frame["tick"] > tick
