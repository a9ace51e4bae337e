"""Playing through a real nginx, with TLS and a path prefix."""

import contextlib
import re

import pytest
from nginx import NAME, NGINX, WebClient, proxying
from serving import Refused, eventually

pytest_plugins = ["serving"]
pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")

SECRET = "secret-for-tests"


@pytest.fixture
def server(serve):
    return serve("--allow-host", NAME, "--no-record", env={"FOLIOT_SECRET": SECRET})


@pytest.fixture
def proxy(server, tmp_path):
    with proxying(tmp_path, server.port) as running:
        yield running


def connect(proxy, origin=None):
    return contextlib.closing(
        WebClient(proxy.connect(), proxy.host, "/game/", origin or f"https://{proxy.host}"))


def test_a_player_moves_through_the_proxy(proxy):
    with connect(proxy) as ann:
        ann.send("hello", protocol=1, role="player", token=SECRET)
        assert ann.expect("welcome")["player"] == 1
        ann.send("input", seq=1, set={"move": [1, 0]})
        ann.until(lambda: ann.me and ann.me["position"][0] >= 20)
        assert ann.me["position"][1] == 0 and ann.frame["ack"] == 1


def test_the_proxy_lets_in_no_stranger_and_no_other_site(proxy):
    with connect(proxy) as stranger, pytest.raises(Refused, match="bad_token"):
        stranger.send("hello", protocol=1, role="player")
        stranger.expect("welcome")
    with connect(proxy, "https://other.example") as page:
        assert page.status == 403


def test_the_viewer_and_its_files_are_under_the_prefix_and_the_metrics_are_not(proxy):
    status, head, _ = proxy.get("/game")
    assert status == 301 and re.search(r"Location: \S+/game/\r", head)
    status, _, page = proxy.get("/game/")
    files = re.findall(r'(?:src|href)="([^":#]+)"', page)
    assert status == 200 and files
    for name in files:
        assert not name.startswith("/") and proxy.get(f"/game/{name}")[0] == 200, name
    for path in "/game/metrics", "/game//metrics", "/game/%6detrics", "/game/metrics?a":
        assert proxy.get(path)[0] == 403, path


def test_a_client_that_stops_sending_receipts_is_passed_over_and_then_catches_up(server, proxy):
    with connect(proxy) as ann:
        ann.send("hello", protocol=1, role="spectator", token=SECRET, receipts=True)
        assert ann.expect("welcome")["receipts"]
        ann.expect("frame")
        ann.send_receipt()
        eventually(lambda: server.metric("frames_skipped_total") > 20)
        # So few frames fill no socket. Only the missing receipts can have stopped them.
        sent = int(server.metric("frames_sent_total"))
        assert sent < 500
        ann.until(lambda: ann.frames == sent)
        last_stale = ann.frame["tick"]
        ann.send_receipt()
        assert ann.expect("frame")["tick"] > last_stale + 20
