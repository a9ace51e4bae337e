"""WebSocket and HTTP on the server's port."""

import asyncio
import json
import shutil
import subprocess

import msgpack
import pytest
import websockets
from serving import PATIENCE, TOKEN, crowd, eventually

pytest_plugins = ["serving"]

HELLO = {"type": "hello", "protocol": 1, "role": "player"}


def talk(server, conversation, **options):
    async def run():
        address = f"ws://127.0.0.1:{server.port}/"
        async with websockets.connect(
                address, max_size=None, max_queue=None, open_timeout=PATIENCE, **options) as link:
            return await asyncio.wait_for(conversation(link), PATIENCE)
    return asyncio.run(run())


async def greet(link):
    await link.send(json.dumps(HELLO))
    return json.loads(await link.recv())


def test_msgpack_goes_as_binary_and_json_as_text(serve):
    server = serve("--paused", "--no-record", game=crowd(1000))

    async def in_fragments(link):
        data = msgpack.packb(HELLO)
        await link.send([data[:3], data[3:]])
        await (await link.ping(b"there?"))
        return [msgpack.unpackb(await link.recv()) for _ in range(2)]
    welcome, frame = talk(server, in_fragments)
    assert welcome["player"] == 1 and len(frame["entities"]) == 1001

    async def as_text(link):
        await link.send(json.dumps(HELLO))
        return await link.recv()
    assert talk(server, as_text).startswith("{")


def test_too_large_a_message_gets_an_error_and_a_proper_close(serve):
    async def shout(link):
        await link.send(b"x" * 70000)
        error = msgpack.unpackb(await link.recv())
        await link.wait_closed()
        return error["code"], link.close_code
    assert talk(serve(), shout) == ("too_large", 1009)


def test_the_close_status_and_reason_say_what_went_wrong(serve):
    server = serve("--max-players", 1, "--no-record", "--grace", "1h")

    def ending(*messages, then=lambda: None):
        async def converse(link):
            for message in messages:
                await link.send(json.dumps(message))
            await link.recv()
            then()
            await link.wait_closed()
            return link.close_code, link.close_reason
        return talk(server, converse)

    async def leave(link):
        await greet(link)
        await link.close()
        return link.close_code

    assert talk(server, leave) == 1000  # That player keeps the only place, within the grace.
    assert ending(HELLO) == (1013, "full")
    assert ending({"type": "ping"}) == (1002, "bad_message")
    assert ending({**HELLO, "protocol": 99}) == (1002, "bad_protocol")
    assert ending({**HELLO, "role": "operator", "token": "wrong"}) == (1008, "bad_token")
    assert ending({**HELLO, "role": "spectator"}, then=server.process.terminate) == (
        1001, "closing")
    server.wait()


def test_a_foreign_origin_gets_403_unless_it_is_allowed(serve):
    server = serve("--allow-origin", "https://a.example,https://b.example")
    for origin in "https://c.example", "null", "http://127.0.0.1:1":
        with pytest.raises(websockets.InvalidStatusCode) as refusal:
            talk(server, greet, origin=origin)
        assert refusal.value.status_code == 403
    for origin in "https://b.example", f"http://127.0.0.1:{server.port}", "ws://10.1.2.3:7777":
        assert talk(server, greet, origin=origin)["type"] == "welcome"
    eventually(lambda: 'with Origin "https://c.example"' in server.log)
    assert "--allow-origin" in server.log


def test_a_foreign_host_gets_403_unless_it_is_allowed(serve):
    server = serve(env={"FOLIOT_ALLOW_HOST": "play.example,*.nodes.example"})
    assert server.get("/metrics", Host="rebound.example")[0] == 403
    assert server.get("/metrics", Host="play.example:443")[0] == 200
    assert server.get("/metrics", Host="node-7.nodes.example:7042")[0] == 200
    assert server.get("/healthz", Host="rebound.example")[::2] == (200, "ok\n")
    eventually(lambda: 'with Host "rebound.example"' in server.log)
    assert server.log.count("--allow-host") == 1


def test_odd_requests_get_the_right_status(serve):
    server = serve()
    upgrade = "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    for request, status in [
        ("GET /../game.yaml HTTP/1.1\r\nHost: localhost\r\n\r\n", 404),
        ("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n", 405),
        ("GET / HTTP/1.0\r\n\r\n", 403),
        ("GET / HTTP/1.1\r\nHost: localhost\r\nHost: other\r\n\r\n", 400),
        ("HELLO THERE\n\n", 400),
        ("GET / HTTP/1.1\r\nCookie: " + "x" * 20000, 431),
        (upgrade + "\r\n", 400),
        ("HEAD /healthz?probe HTTP/1.1\r\n\r\n", 200),
    ]:
        client = server.connect()
        client.socket.sendall(request.encode())
        assert client.stream.read().split()[1] == b"%d" % status, request[:60]


def test_the_page_comes_with_a_strict_policy_and_its_address_is_logged(serve):
    server = serve()
    status, headers, body = server.get("/")
    assert (status, headers.get_content_type()) == (200, "text/html") and "<script" in body
    policy = headers["Content-Security-Policy"]
    # It may compile WebAssembly, which lets no text be run as a script.
    assert "default-src 'none'" in policy and "'unsafe" not in policy
    eventually(lambda: f"http://127.0.0.1:{server.port}/" in server.log)


def test_metrics_count_what_happened(serve):
    server = serve("--paused")
    server.join().sync()
    server.join("spectator").sync()
    server.operator().ask("step", ticks=12)
    names = "rooms players spectators ticks_total frames_sent_total".split()
    assert [server.metric(name) for name in names] == [1, 1, 1, 12, 2 * 13]


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
def test_promtool_accepts_the_metrics(serve):
    server = serve()
    eventually(lambda: server.metric("tick_duration_seconds_count") > 3)
    done = subprocess.run(["promtool", "check", "metrics"], input=server.get("/metrics")[2],
                          capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_a_json_log_is_json_on_every_line_and_holds_no_token(serve):
    server = serve(env={"FOLIOT_LOG": "json"})
    server.join(name='"ann\\', token=TOKEN)
    server.hello("operator", token="not-the-token").last_words()
    server.stop()
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert any(line.get("room") == "main" and '"ann\\' in line["message"] for line in lines)
    assert {line["level"] for line in lines} == {"info", "warning"}
    assert TOKEN not in server.log and "not-the-token" not in server.log
