"""The server's sockets: its limit on connections, its I/O threads, and what a client may cost."""

import contextlib
import json
import os
import socket
import struct
import threading

import msgpack
import pytest
from serving import PATIENCE, TOKEN, eventually

pytest_plugins = ["serving"]


def test_the_operator_gets_in_when_the_server_is_full_and_nobody_else_does(serve):
    server = serve("--max-connections", 2, "--no-record")
    server.join(), server.join("spectator")
    assert json.loads(server.ctl("status", "--json").stdout)["room"] == "main"
    assert server.join("spectator", token=TOKEN).welcome["operator"]
    for text in False, True:
        client = server.hello(text=text)
        assert (client.stream.peek(5)[4:5] == b"{") == text
        assert client.last_words() == "full"
    assert server.metric("connections_refused_total") == 2
    wrong = {**server.env, "FOLIOT_OPERATOR_TOKEN": "not-the-token"}
    assert "not the operator token" in server.ctl("status", env=wrong, status=2).stderr


def test_silent_sockets_cannot_keep_the_operator_out(serve):
    server = serve("--max-connections", 1, "--hello-timeout", "1h", "--no-record")
    ann = server.join()
    silent = [server.connect() for _ in range(100)]
    server.ctl("status")
    assert silent[0].read() is None and ann.sync() >= 0
    assert server.metric("connections") <= 1 + 64


@pytest.mark.parametrize("answer, said", [
    (msgpack.packb({"type": "error", "code": "full", "message": "no place"}), "no place"),
    (b"\xc1", "is not a foliot server"),
    (None, "cannot go through a web proxy")])
def test_ctl_says_what_answered_when_it_is_not_json(foliot, answer, said):
    def answer_once():
        with listener.accept()[0] as peer, contextlib.suppress(ConnectionResetError):
            peer.sendall(struct.pack(">I", len(answer)) + answer if answer else b"HTTP/1.1 400")
            while peer.recv(4096):
                pass
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        threading.Thread(target=answer_once, daemon=True).start()
        done = foliot("ctl", "status", "--port", listener.getsockname()[1], status=2,
                      env={**os.environ, "FOLIOT_OPERATOR_TOKEN": TOKEN})
    assert said in done.stderr


def test_messages_sent_while_a_connection_changes_threads_arrive_in_order(serve):
    server = serve("--no-record", "--io-threads", 3)
    clients = [server.hello() for _ in range(9)]
    for number in range(100):
        for client in clients:
            client.send("ping", id=number)
    for client in clients:
        assert [client.expect("pong")["id"] for _ in range(100)] == list(range(100))


def sockets_of_each_loop(server):
    """How many sockets each of the process's epoll sets is watching."""
    folder = f"/proc/{server.process.pid}"
    kinds = {}
    for name in os.listdir(f"{folder}/fd"):
        try:
            kinds[name] = os.readlink(f"{folder}/fd/{name}")
        except FileNotFoundError:
            pass  # The server has closed it since.

    def watched(name):
        with open(f"{folder}/fdinfo/{name}") as lines:
            return [line.split()[1] for line in lines if line.startswith("tfd:")]
    return sorted(sum(kinds.get(each, "").startswith("socket:") for each in watched(name))
                  for name, kind in kinds.items() if "eventpoll" in kind)


def test_players_are_shared_among_the_io_threads(serve):
    server = serve("--no-record", "--io-threads", 3)
    for _ in range(12):
        server.join().sync()
    eventually(lambda: sockets_of_each_loop(server) == [1, 4, 4, 4])  # The one is the listener.


def test_a_peer_that_has_only_stopped_sending_gets_its_answer(serve):
    client = serve("--no-record").connect()
    client.socket.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
    client.socket.shutdown(socket.SHUT_WR)
    assert client.stream.read().endswith(b"ok\n")
