"""The libraries' own calls, their examples, and the SDL2 renderer, against the real server."""

import ctypes
import os
import re
import socket
import struct
import subprocess
import sys

import pytest
from clients import CLIENTS, NODE, WITNESS, connect, library
from conftest import PATIENCE
from relay import Relay
from serving import TOKEN, eventually
from witnesses import GODOT, SANITIZERS, build_csharp, godot_environment

pytest_plugins = ["serving"]

WALK = """
name: walk
look: {background: "#102030"}
inputs:
  move: {type: vec, max: 1}
  shout: signal
  lean: {type: number, max: 3, look: {keys: [KeyN, KeyM]}}
player: {kind: hero, at: [0, 0]}
world: {solids: [{min: [100, -50], max: [120, 50]}]}
machines:
  hero:
    vars: {leaning: 0}
    public: [leaning]
    states:
      alive:
        tick: velocity = input.move * 120; leaning = input.lean
        transitions: [{signal: shout, do: 'emit("shout", position, signal.value)'}]
kinds:
  hero: {machines: [hero], size: [20, 20], look: {color: "#00ff00"}}
  rock: {look: {color: "#ff0000", shape: circle, radius: 10}}
entities: [{kind: rock, at: [-200, 100]}]
"""


@pytest.fixture
def port(serve):
    return serve(game=WALK).port


def run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=PATIENCE)


def example(language, binary, port):
    if language == "c":
        return run(binary.parent / "foliot_client_example", "127.0.0.1", port)
    if language == "python":
        return run(sys.executable, CLIENTS / "python" / "example.py", "127.0.0.1", port)
    return run(*NODE, CLIENTS / "javascript" / "example.js", f"{language}://127.0.0.1:{port}")


@pytest.mark.parametrize("language", ["c", "python", "tcp", "ws"])
def test_each_example_walks_though_every_message_comes_a_byte_at_a_time(binary, port, language):
    relay = Relay(port, trickle=True)
    done = example(language, binary, relay.port)
    relay.close()
    assert done.returncode == 0, done.stderr
    start, end = map(float, re.fullmatch(r"walked from (\S+) to (\S+)\n", done.stdout).groups())
    assert start == 0 and 30 <= end <= 90  # The wall is at 100.


@pytest.mark.parametrize("language", ["c", "python", "tcp"])
def test_each_example_says_when_no_server_is_there(binary, language):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = example(language, binary, deaf.getsockname()[1])
    assert done.returncode == 1 and "refused" in done.stderr.lower()


@pytest.mark.skipif(bool(SANITIZERS), reason="a sanitizer can learn nothing from it")
def test_the_csharp_sample_walks_or_says_that_no_server_is_there(foliot, port):
    command = build_csharp(foliot.folder / "Walk.exe", CLIENTS / "csharp/Samples~/Walk/Walk.cs")
    done = run(*command, f"tcp://localhost:{port}")
    assert re.fullmatch(r"walked from 0 to [3-9]\d\S*\n", done.stdout), done.stderr
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = run(*command, f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert done.returncode == 1 and "refused" in done.stderr.lower()


def test_python_signals_pings_and_goes_on_after_a_refusal(port):
    with connect(port, token=TOKEN, rate=20) as client:
        client.until(lambda world: world.you)
        client.signal("whisper")
        with pytest.raises(library.FoliotError, match="bad_input.*whisper"):
            client.ping()
        with pytest.raises(library.FoliotError, match="bad_request"):
            client.request("dance")
        seq = client.signal("shout", 2.5)
        world = client.until(lambda world: world.events)
        assert (world.ack, world.events[0]["value"]) == (seq, 2.5)
        assert [rock["position"] for rock in world.of_kind("rock")] == [[-200, 100]]
        assert client.ping() > 0 and client.request("status")["players"] == 1
        with pytest.raises(TimeoutError):
            client.until(lambda world: world.outcome, timeout=0.05)


def test_a_replaced_client_does_not_fight_for_its_place(port):
    with connect(port) as first:
        seq = first.set(move=[0, 1])
        first.until(lambda world: world.ack == seq)
        with connect(port, resume=first.welcome["resume"]) as second:
            assert second.welcome["player"] == first.welcome["player"]
            assert second.set(move=[1, 0]) > seq
            with pytest.raises(library.FoliotError, match="replaced"):
                first.until(lambda world: False)
            with pytest.raises(library.FoliotError, match="disconnected"):
                first.ping()


def test_javascript(port):
    done = run(*NODE, WITNESS / "client.test.js", port, TOKEN)
    assert done.returncode == 0, done.stdout + done.stderr


class Display:
    """An X server with no screen, whose pixels can be read and whose keys can be pressed."""

    def __init__(self, foliot):
        xvfb = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "960x600x24",
                                 "-noreset", "-fbdir", foliot.folder],
                                stdout=subprocess.PIPE, text=True)
        self.process, self.name = xvfb, ":" + xvfb.stdout.readline().strip()
        self.file = foliot.folder / "Xvfb_screen0"
        self.x11, self.xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self.x11.XOpenDisplay.restype = ctypes.c_void_p
        self.link = ctypes.c_void_p(self.x11.XOpenDisplay(self.name.encode()))

    def pixel(self, x, y):
        with self.file.open("rb") as file:
            file.seek(-4 * (960 * (600 - y) - x), os.SEEK_END)
            return struct.unpack("=I", file.read(4))[0] & 0xFFFFFF

    def key(self, character, is_down):
        code = self.x11.XKeysymToKeycode(self.link, ctypes.c_ulong(ord(character))) & 255
        self.xtest.XTestFakeKeyEvent(self.link, code, is_down, ctypes.c_ulong(0))
        self.x11.XFlush(self.link)

    def close(self):
        self.x11.XCloseDisplay(self.link)
        with self.process:
            self.process.terminate()


def play_by_keyboard(display, port):
    """The hero is 20 units wide, in the middle of the window, at one pixel to a unit."""
    eventually(lambda: (display.pixel(486, 306), display.pixel(280, 400)) == (0x00FF00, 0xFF0000))
    eventually(lambda: display.pixel(955, 5) == 0x102030)

    display.key("d", True)  # It stops at the wall, with the camera 90 further right.
    eventually(lambda: (display.pixel(190, 400), display.pixel(280, 400)) == (0xFF0000, 0x102030))
    with connect(port, "spectator", token=TOKEN) as client:
        client.until(lambda world: world.of_kind("hero")[0]["position"] == [90, 0])
        display.key("n", True)
        client.until(lambda world: world.of_kind("hero")[0]["vars"]["leaning"] == -3)
        display.key(" ", True)
        world = client.until(lambda world: world.events)
        assert world.events[0]["name"] == "shout" and world.players[0]["name"] == "sam"
        client.request("close", room="main")


@pytest.mark.skipif(bool(SANITIZERS), reason="a sanitizer can learn nothing from it")
def test_the_godot_sample_draws_the_game_and_plays_it_by_keyboard(foliot, port, request):
    display = Display(foliot)
    request.addfinalizer(display.close)
    env = {**os.environ, **godot_environment(foliot.folder, display.name),
           "FOLIOT_URL": f"tcp://127.0.0.1:{port}", "FOLIOT_NAME": "sam"}
    with (foliot.folder / "godot.txt").open("w+") as log:
        godot = subprocess.Popen([*GODOT, "--position", "0,0", "--frame-delay", "30"], env=env,
                                 stdout=log, stderr=log)
        foliot.started.append(godot)
        play_by_keyboard(display, port)
        godot.kill()
        log.seek(0)
        assert "SCRIPT ERROR" not in log.read()


def test_the_sdl_renderer_draws_the_game_and_plays_it_by_keyboard(foliot, binary, port, request):
    program = binary.parent / "foliot_sdl"
    if not program.exists():
        pytest.skip("SDL2 was not found when this was built")
    display = Display(foliot)
    request.addfinalizer(display.close)
    # The graphics libraries keep memory until the process ends.
    env = {**os.environ, "DISPLAY": display.name, "SDL_VIDEODRIVER": "x11",
           "SDL_FRAMEBUFFER_ACCELERATION": "0", "SDL_RENDER_DRIVER": "software",
           "ASAN_OPTIONS": "detect_leaks=0"}
    renderer = subprocess.Popen([program, "127.0.0.1", str(port), "sam"], env=env,
                                stdout=subprocess.PIPE, text=True)
    foliot.started.append(renderer)
    play_by_keyboard(display, port)
    assert renderer.wait(PATIENCE) == 0
    assert "shout        Space" in renderer.stdout.read()


def test_the_javascript_types_are_made_from_the_source(root, tmp_path):
    tools = root / "tests" / "node_modules" / ".bin"
    if not tools.is_dir():
        pytest.skip("TypeScript is not installed; run tools/test")
    subprocess.run(["npm", "run", "--silent", "types", "--", "--outDir", tmp_path], check=True,
                   cwd=CLIENTS / "javascript",
                   env={**os.environ, "PATH": f"{tools}:{os.environ['PATH']}"})
    kept, made = ({path.relative_to(folder): path.read_text() for path in folder.rglob("*.ts")}
                  for folder in (CLIENTS / "javascript" / "types", tmp_path))
    assert made and kept == made, "run `npm run types`"
