"""What `foliot ticket` puts in a ticket besides the room and the player."""

import base64
import json

import pytest

pytest_plugins = ["serving"]


@pytest.fixture
def mint(foliot):
    foliot("ticket", "--new-key", "key")
    return lambda *flags, **options: foliot(
        "ticket", "main", "ann", "--key-file", "key", *flags, **options)


def test_extras_are_a_fourth_part_and_the_ticket_admits_its_player(mint, serve):
    assert mint().stdout.count(".") == 3
    values = {f"var{n}": n + 0.1 for n in range(40)}
    ticket = mint("--vars", json.dumps(values), "--sees-hidden").stdout.strip()
    extras = json.loads(base64.urlsafe_b64decode(ticket.split(".")[3] + "=="))
    assert extras == {"vars": values, "sees_hidden": True}
    serve("--ticket-key-file", "key.pub", "--no-record").join("spectator", token=ticket)


@pytest.mark.parametrize("text, said", [
    ("gold=40", "takes a JSON object"), ("[40]", "takes a JSON object"),
    (json.dumps({"name": "x" * 1024}), "at most 1,024 bytes")], ids=["words", "list", "long"])
def test_wrong_vars_are_refused(mint, text, said):
    assert said in mint("--vars", text, status=2).stderr
