"""What a ticket brings into a match, and what comes out when its player leaves."""

import json
import time

import pytest
from serving import TOKEN, Refused, eventually

pytest_plugins = ["serving"]

# Each `dig` earns 5 gold. Nobody but its owner's player sees the mole.
GAME = """
format: 2
name: mine
inputs: {dig: signal, pick: {type: signal, options: [axe, spade]}}
player: {kind: miner, keep: [gold, tool]}
machines:
  miner:
    vars: {gold: 1, tool: {name: none}}
    states:
      working:
        transitions:
          - {signal: dig, do: gold += 5}
          - {signal: pick, do: tool = signal.label}
kinds: {miner: {machines: [miner]}, mole: {seen_by: false}}
entities: [{kind: mole}]
"""


@pytest.fixture
def start(foliot, serve):
    foliot("ticket", "--new-key", "key")
    return lambda *flags: serve("--ticket-key-file", "key.pub", "--results", "results.jsonl",
                                "--paused", "--secret-file", foliot.write("secret", "open sesame"),
                                *flags, game=GAME)


def ticket(foliot, name, *flags):
    return foliot("ticket", "main", name, "--key-file", "key", *flags).stdout.strip()


def results(path):
    lines = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return [(line["name"], line["ticket"], line["reason"], line["vars"]["gold"]) for line in lines]


def send(client, **keys):
    client.send("input", **keys)
    client.sync()


def test_only_a_ticket_gives_first_values_and_each_player_gets_a_result(foliot, start):
    server, path = start("--record", "play.replay"), foliot.folder / "results.jsonl"
    operator = server.operator()
    ann = server.join(token=ticket(foliot, "ann", "--vars", '{"gold": 40}'))
    bob = server.join(token="open sesame", name="bob", vars={"gold": 99})
    for client in ann, bob:
        send(client, signal="dig", vars={"gold": 99})
    operator.ask("step", ticks=2)
    ann.send("leave")
    eventually(lambda: operator.ask("status")["players"] == 1)
    end = operator.ask("step")
    assert eventually(lambda: results(path)) == [("ann", True, "left", 45)]

    path.rename(foliot.folder / "taken.jsonl")
    time.sleep(3)  # The manual says to wait a second.
    server.stop()
    assert results(path) == [("bob", False, "closed", 6)]
    assert '"gold":45' in server.log.replace(" ", "")
    assert foliot.json("replay", "play.replay")["hash"] == end["hash"]


def test_a_result_can_be_the_next_tickets_vars(foliot, start):
    server, path = start("--resume"), foliot.folder / "results.jsonl"
    ann = server.join(token=ticket(foliot, "ann"))
    send(ann, signal="pick", label="spade", tick=3)
    server.operator().ask("step", ticks=4)
    server.stop()
    first = json.loads(path.read_text())
    assert (first["reason"], first["vars"]) == ("suspended", {"gold": 1, "tool": "spade"})

    server = start()
    server.join(token=ticket(foliot, "ann", "--vars", json.dumps(first["vars"])))
    server.operator().ask("step")
    server.stop()
    assert json.loads(path.read_text().splitlines()[1])["vars"] == first["vars"]


def test_a_join_that_a_rewind_undoes_has_its_first_values_again(foliot, start):
    server = start()
    operator = server.operator()
    server.join(token=ticket(foliot, "ann", "--vars", '{"gold": 40}'))
    operator.ask("step", ticks=3)
    operator.ask("rewind", tick=0)
    operator.ask("step")
    assert operator.ask("state")["players"][0]["vars"]["gold"] == 40


def test_a_ticket_with_a_var_that_the_game_does_not_keep_is_refused(foliot, start):
    with pytest.raises(Refused, match="bad_hello: .*gems"):
        start().join(token=ticket(foliot, "ann", "--vars", '{"gems": 1}'))


def test_a_spectator_sees_hidden_kinds_only_with_leave_to(foliot, start):
    server = start()
    for token, kinds in [("open sesame", []), (ticket(foliot, "ann"), []), (TOKEN, ["mole"]),
                         (ticket(foliot, "ann", "--sees-hidden"), ["mole"])]:
        frame = server.join("spectator", token=token, view="all").expect("frame")
        assert [entity["kind"] for entity in frame["entities"]] == kinds
