"""The conformance suite that every client library passes. witnesses.py says how one takes part."""

import contextlib
import itertools
import re
import socket
import struct
import threading
import time

import msgpack
import pytest
from clients import FAIR, connect
from conftest import ROOT, Foliot
from serving import TOKEN, Server, eventually
from witnesses import EVERY_WAY, LIBRARIES, Programs, Witness

pytest_plugins = ["serving"]

DRAWING = [name for name in LIBRARIES if not name.startswith("python")]
OVER_TCP = [name for name in LIBRARIES if "-tcp-" in name]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    with Programs(tmp_path_factory.mktemp("programs")) as built:
        yield built


def start_server(stack, binary, tmp_path_factory, game):
    """A paused server, and its operator."""
    server = Server(Foliot(binary, tmp_path_factory.mktemp("server")), "--seed", 1, "--paused",
                    "--no-record", game=game)
    stack.callback(server.stop)
    return server.port, stack.enter_context(connect(server.port, "operator", token=TOKEN))


def start_witnesses(stack, programs, names, port, **options):
    witnesses = {}
    for name in names:
        witness = witnesses[name] = Witness(programs, name, port, **options)
        stack.callback(witness.close)
    wait_for_all(witnesses, lambda witness: witness.worlds)
    return witnesses


def wait_for_all(witnesses, test):
    for witness in witnesses.values():
        eventually(lambda: witness.check_running() or test(witness))


# It holds the server's world on every frame, whatever happens -------------------------------------

# What docs/protocol.md says that a client gets, and the keys whose default is 1.
PUBLIC = re.compile(
    r"tick|outcome|shared\.score|zones\.\w+\.(cleared|round|asleep|slow|waves\..*)"
    r"|players\.\d+\.(player|name|entity|vars\.bag\..*)|events\..*"
    r"|entities\.\d+\.(id|kind|health|lag|pace|player|zone|facing|animation|frame|teleported_at"
    r"|(position|velocity|states|entered)\..*|vars\.(?!secret).*)")
ONLY_IN_FRAMES = re.compile(
    r"epoch|you|ack|(died|personal)\..*|events\.\d+\.tick|.*\.(animated_at|lengths\..*)")
ONE_BY_DEFAULT = re.compile(r".*\.(facing|pace|slow)")
MOTION = re.compile(r"entities\.\d+\.(position|velocity)\..")


def flatten(value, path=""):
    """Paths and values, with numbers in 65536ths, and without what is at its default."""
    if isinstance(value, (dict, list)):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        for key, inner in pairs:
            yield from flatten(inner, f"{path}.{key}" if path else key)
    elif (value or 0) != (1 if ONE_BY_DEFAULT.fullmatch(path) else 0):
        yield path, value if isinstance(value, str) else round(value * 65536)


def seen_in(world):
    return {path: value for path, value in flatten(world) if not ONLY_IN_FRAMES.fullmatch(path)}


def expected_of(state, is_packed, you=None):
    state = state | {"entities": {entity["id"]: entity for entity in state["entities"]}}
    public = {path: value for path, value in flatten(state) if PUBLIC.fullmatch(path)
              and (not path.endswith(".ammo") or path == f"entities.{you}.vars.ammo")}
    for path in filter(MOTION.fullmatch, list(public) if is_packed else []):
        public[path] = (public[path] + 2048) // 4096 * 4096
        if not public[path]:
            del public[path]
    return public


class Session:
    """A paused server, which moves only when told, and every state that it has been in."""

    def __init__(self, operator):
        self.operator = operator
        self.witnesses = {}
        self.states = {}
        self.do("status")

    def do(self, command, wait=True, **arguments):
        status = self.operator.request(command, **arguments)
        self.moment = (status["epoch"], status["tick"])
        self.state = self.states[self.moment] = self.operator.request("state")
        for witness in self.witnesses.values() if wait else []:
            eventually(lambda: witness.has_seen(self.moment))

    def play(self, ticks, wait=True):
        for _ in range(ticks):
            self.do("step", wait)

    def play_until_heroes(self, test, wait=True):
        def all_pass():
            self.play(1, wait)
            heroes = [entity for entity in self.state["entities"] if entity["kind"] == "hero"]
            return len(heroes) == len(self.witnesses) and all(map(test, heroes))
        eventually(all_pass)

    def play_until_walking(self):
        """The witnesses set `move` once, so after any upset only their libraries can restore it."""
        self.play_until_heroes(lambda hero: hero["velocity"] == [0, 120])
        self.play(8)

    def stall(self):
        for witness in self.witnesses.values():
            witness.relay.flowing.clear()
            for _ in range(6):  # The pongs fill the socket much sooner than frames would.
                witness.say(type="ping", id="x" * 60000)
            witness.say(type="input", set={"brace": True}, padding="x" * 126)
        self.play_until_heroes(lambda hero: hero["vars"]["braced"], wait=False)
        self.play(5, wait=False)
        self.missed = self.moment[0], self.moment[1] - 1
        for witness in self.witnesses.values():
            witness.relay.flowing.set()
        self.do("status")

    def drop(self):
        for witness in self.witnesses.values():
            seen = len(witness.worlds)
            witness.relay.drop()
            eventually(lambda: witness.has_seen(self.moment, seen))

    def retire(self):
        old = [entity["id"] for entity in self.state["entities"] if entity["kind"] == "hero"]
        for hero in old:
            self.do("input", input={"entity": hero, "send": "retire"})
        self.play_until_heroes(lambda hero: hero["id"] not in old)


@pytest.fixture(scope="module")
def session(binary, programs, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        port, operator = start_server(stack, binary, tmp_path_factory, FAIR)
        session = Session(operator)
        session.play(20)
        session.witnesses = start_witnesses(stack, programs, EVERY_WAY, port)
        session.do("status")
        before_anyone = session.moment[1]
        session.play_until_walking()

        session.stall()
        session.drop()
        session.play_until_walking()
        session.retire()
        session.play_until_walking()
        session.do("rewind", tick=session.moment[1] - 5)
        session.play_until_walking()
        session.do("rewind", tick=before_anyone)
        session.play_until_walking()

        # A new kind and a new public var, which shift the tables and columns of `packed`.
        edited = (FAIR.replace("statue: {}", "statue: {}\n  acorn: {}")
                  .replace("vars: {friend:", "vars: {age: 3, friend:")
                  .replace("public: [friend", "public: [age, friend"))
        session.do("reload", sources=[{"name": "fair.yaml", "text": edited}])
        session.do("input", input={"spawn": "acorn", "at": [0.03125, -0.03125], "zone": "cellar"})
        session.play_until_walking()

        # Format 2, with a kept list that grows and shrinks, and a personal var.
        edited = "format: 2\n" + (
            edited.replace("respawn: 3t", "respawn: 3t, keep: [bag, ammo]")
            .replace("vars: {braced:", "vars: {bag: {list: number, max: 3}, ammo: 0, braced:")
            .replace("public: [braced]", "public: [braced, bag, ammo]\n    personal: [ammo]")
            .replace("braced = input.brace", """if every(2t) { ammo += player }
          if len(bag) == 3 { remove(bag, 0); remove(bag, 0) } else { append(bag, ticks) }"""))
        session.do("reload", sources=[{"name": "fair.yaml", "text": edited}])
        session.play_until_walking()
    return session


@pytest.mark.parametrize("name", EVERY_WAY)
def test_its_world_is_the_servers_on_every_frame(session, name):
    witness = session.witnesses[name]
    players = set()
    for world in witness.worlds:
        state = session.states[world["epoch"], world["tick"]]
        seen = seen_in(world)
        assert seen == expected_of(state, name.endswith("packed"), world["you"])
        if world["you"]:
            players.add(seen[f"entities.{world['you']}.player"])
    moments = {(world["epoch"], world["tick"]) for world in witness.worlds}
    assert len(players) == 1, "it stays the same player"
    assert witness.relay.connections == 2
    assert session.missed not in moments and len(moments) > 50
    assert len({epoch for epoch, _ in moments}) == 5


@pytest.mark.parametrize("name", EVERY_WAY)
def test_a_list_has_its_true_length_and_a_personal_var_is_among_its_own(session, name):
    lengths = set()
    for world in session.witnesses[name].worlds[-6:]:
        you = int(world["you"])
        own = world.get("entities", {}).get(str(you))  # C's witness has paths for keys.
        length = len(own["vars"]["bag"]) if own else world[f"entities.{you}.lengths.vars.bag"]
        entities = session.states[world["epoch"], world["tick"]]["entities"]
        assert [length] == [len(each["vars"]["bag"]) for each in entities if each["id"] == you]
        assert seen_in(world)[f"entities.{you}.vars.ammo"] > 0
        lengths.add(length)
    assert lengths == {1, 2, 3}


EXTREMES = """
name: extremes
tick_rate: 999
inputs: {move: vec}
machines:
  wild:
    states:
      flying:
        tick: if chance(0.3) { velocity = vec(random(-1, 1) * 2147483647, random(-9, 9)) }
  calm: {states: {falling: {tick: "accelerate(vec(-33333, 7777))"}}}
kinds: {wild: {machines: [wild]}, calm: {machines: [calm], drag: 20}}
entities: [{kind: wild, at: [0, 0], count: 3}, {kind: calm, at: [0, 0], count: 3, spread: [9, 9]}]
"""


@pytest.mark.parametrize("name", [name for name in OVER_TCP if re.match("py|node|csharp", name)])
def test_packed_holds_at_a_lower_rate_and_the_highest_speeds(serve, programs, request, name):
    port = serve(game=EXTREMES).port
    witness = Witness(programs, name, port, rate=140)
    request.addfinalizer(witness.close)
    eventually(lambda: len(witness.worlds) > 20)
    with connect(port, "operator", token=TOKEN) as operator:
        for world in witness.worlds[:20]:
            state = operator.request("state", tick=world["tick"])
            assert seen_in(world) == expected_of(state, is_packed=True)


# It draws smoothly, keeps time, and outlives its link ---------------------------------------------

# Players stand at the origin and see 13 units. Entity 1 walks 2 units a tick, and so is out of view
# from tick 7. Entity 2 rings on ticks 2 and 6, and is gone on tick 10.
PARADE = """
name: parade
tick_rate: 10
inputs: {move: vec}
player: {kind: hero, at: [0, 0]}
machines:
  walk: {states: {on: {tick: "velocity = vec(20, 0)"}}}
  bell:
    states:
      on:
        tick: |
          if now == 2t or now == 6t { emit("ding") }
          if now == 10t { despawn() }
kinds: {hero: {}, walker: {machines: [walk]}, bell: {machines: [bell]}}
entities: [{kind: walker, at: [0, 0]}, {kind: bell, at: [0, 0]}]
"""


@pytest.fixture(scope="module")
def parade(binary, programs, tmp_path_factory):
    """Frames for ticks 4, 8 and 12; then a slow link, a stutter, a dead link and the room's end."""
    with contextlib.ExitStack() as stack:
        port, operator = start_server(stack, binary, tmp_path_factory, PARADE)
        everyone = start_witnesses(stack, programs, LIBRARIES, port, rate=1, silence=3, radius=13)
        drawing = {name: everyone[name] for name in DRAWING}
        for tick in 0, 4, 8, 12:
            if tick:
                operator.request("step", ticks=4)
            wait_for_all(drawing, lambda each: any(at == tick for at, _, _ in each.pictures[-1:]))
        for witness in everyone.values():
            witness.parade = list(witness.pictures)
            witness.links = witness.relay.connections
            witness.relay.input_delay = 0.3
            witness.relay.stall()
        wait_for_all(everyone, lambda each: each.relay.connections > each.links)
        for witness in everyone.values():
            witness.relay.flowing.set()

        def step_until_the_slow_link_shows():
            operator.request("step")
            time.sleep(0.1)
            return all(each.clocks[-1][0] > 0.1 for each in drawing.values())
        eventually(step_until_the_slow_link_shows)
        operator.request("close", room="main")
        wait_for_all(everyone, lambda each: each.ended)
    return everyone


@pytest.mark.parametrize("name", DRAWING)
def test_the_picture_moves_evenly_between_frames(parade, name):
    between = [(tick, x) for tick, x, _ in parade[name].parade if 0 < tick < 4]
    assert between and all(x == pytest.approx(2 * tick, abs=0.001) for tick, x in between)


@pytest.mark.parametrize("name", DRAWING)
def test_each_change_is_told_once_as_the_picture_reaches_its_tick(parade, name):
    due = {("appeared", 1): 0, ("appeared", 2): 0, ("effect", 1): 2, ("effect", 2): 6,
           ("left", 1): 8, ("died", 2): 10}
    pictures = [(-1, 0, []), *parade[name].parade]
    told = [(tuple(change), before, tick) for (before, _, _), (tick, _, changes)
            in itertools.pairwise(pictures) for change in changes if change[1] <= 2]
    assert sorted(change for change, _, _ in told) == sorted(due)
    for change, before, tick in told:
        assert due[change] <= tick and (before < due[change] or not due[change]), change


@pytest.mark.parametrize("name", LIBRARIES)
def test_it_gives_up_a_silent_link_and_resumes_as_the_same_player(parade, name):
    witness = parade[name]
    assert witness.worlds[-1]["tick"] > 12
    assert len({world["you"] for world in witness.worlds if world["you"]}) == 1
    assert witness.ended == "closing"


@pytest.mark.parametrize("name", DRAWING)
def test_its_clock_leads_by_half_the_round_trip_and_more(parade, name):
    witness = parade[name]
    (round_trip, delay, lead, server_tick), tick = witness.clocks[-1], witness.worlds[-1]["tick"]
    ticks_away = round_trip / 2 * 10
    assert ticks_away + 1 <= lead <= ticks_away + 2.5 + 2  # The jitter is at most 0.25 s.
    assert tick + ticks_away - 0.001 <= server_tick and delay == pytest.approx(2)


def test_the_delay_grows_when_frames_come_late(serve, programs):
    with contextlib.ExitStack() as stack:
        port = serve("--no-record", game=PARADE.replace("rate: 10", "rate: 50")).port
        witnesses = start_witnesses(stack, programs, DRAWING, port)

        def stutter():
            for witness in witnesses.values():
                witness.relay.stall()
            time.sleep(0.2)
            for witness in witnesses.values():
                witness.relay.flowing.set()
            time.sleep(0.1)
            # Two frames are 0.04 s. A frame that is 0.15 s late calls for 0.02 + 1.5 * 0.15.
            return all(max(clock[1] for clock in each.clocks) > 0.24 for each in witnesses.values())
        eventually(stutter)


# It plays a version 1 server, and refuses damage --------------------------------------------------

def first_visit(encoding):
    """What version 1 sent to a player in its pinned exchange, up to its second welcome."""
    exchange = msgpack.unpackb((ROOT / "tests/pinned/v1" / f"{encoding}.wire").read_bytes())
    messages = [message for (who, _, _), heard in zip(exchange["steps"], exchange["heard"])
                for message in heard if who == "ann"]
    return messages[:1] + list(itertools.takewhile(lambda data: b"welcome" not in data[:20],
                                                   messages[1:]))


@pytest.mark.parametrize("name", OVER_TCP)
def test_it_sends_no_receipt_unasked_and_stops_at_a_damaged_frame(programs, request, name):
    messages = first_visit(name.split("-")[2])
    frames = [data for data in messages if b"frame" in data[:20]]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        witness = Witness(programs, name, listener.getsockname()[1])
        request.addfinalizer(witness.close)
        listener.settimeout(300)
        link = listener.accept()[0]
    with link:
        sent = []
        reader = threading.Thread(target=lambda: sent.extend(iter(lambda: link.recv(65536), b"")))
        reader.start()
        link.sendall(b"".join(struct.pack(">I", len(data)) + data for data in messages))
        wait_for_all({name: witness}, lambda each: len(each.worlds) == len(frames))
        time.sleep(0.1)  # A receipt would be due by now.
        link.sendall(struct.pack(">I", len(frames[0]) // 2) + frames[0][:len(frames[0]) // 2])
        wait_for_all({name: witness}, lambda each: each.ended)
        link.shutdown(socket.SHUT_RD)
        reader.join()
    assert witness.ended == "bad_message" and len(frames) > 1
    assert b"receipts" in b"".join(sent) and b"frames" not in b"".join(sent)
