"""Playing through a real nginx, with TLS and a path prefix."""

import contextlib
import re

import pytest
from nginx import NAME, NGINX, WebClient, proxying
from serving import Refused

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
