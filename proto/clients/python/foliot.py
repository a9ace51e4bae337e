"""A client for the foliot game server, for QA scripts and bots. It needs only the standard library.

    with foliot.Client("127.0.0.1", port, name="ann") as client:
        client.set(move=[1, 0])
        world = client.until(lambda world: world.outcome)
"""

from __future__ import annotations

import copy
import dataclasses
import itertools
import json
import random
import socket
import struct
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

Message = dict[str, Any]

_ONE = 65536
_MAX_MESSAGE = 2**28
_MAX_SPEED = 2**31
_BEAT = 1.0  # Seconds between pings.
_RECEIPT_SPACING = 0.05
_FRAMES_KEPT = 4096
_PASSING_ERRORS = ("bad_input", "failed", "timeout")  # The game goes on after these.


class FoliotError(Exception):
    """A refusal by the server, with its `code`; or "disconnected", or "bad_message"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


@dataclasses.dataclass(frozen=True)
class World:
    """What the client knows at one tick. Later frames never change it or its entities."""

    epoch: int = 0
    tick: int = 0
    entities: dict[int, Message] = dataclasses.field(default_factory=dict)
    zones: dict[str, Message] = dataclasses.field(default_factory=dict)
    shared: Message = dataclasses.field(default_factory=dict)
    outcome: str | None = None
    players: list[Message] = dataclasses.field(default_factory=list)
    events: list[Message] = dataclasses.field(default_factory=list)  # Those of this frame.
    you: int | None = None
    ack: int | None = None
    died: list[int] = dataclasses.field(default_factory=list)  # Removed, and not just out of view.
    personal: Message = dataclasses.field(default_factory=dict)  # Also in its entity's `vars`.

    def of_kind(self, kind: str) -> list[Message]:
        """That kind's entities, in id order."""
        return [entity for _, entity in sorted(self.entities.items()) if entity["kind"] == kind]


class _Unpacker:
    """Reads as much of msgpack as the server writes, which is all but extensions."""

    CONSTANTS = {0xC0: None, 0xC2: False, 0xC3: True}
    # The number that follows each of the other tags: a length, or the value itself.
    FORMATS = dict(zip([*range(0xC4, 0xC7), *range(0xCA, 0xD4), *range(0xD9, 0xE0)],
                       (struct.Struct(">" + code) for code in "BHI" "fdBHIQbhiq" "BHIHIHI")))

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise ValueError("it is cut short")
        return self.data[self.at - size:self.at]

    def value(self) -> Any:
        tag = self.data[self.at]
        self.at += 1
        if tag < 0x80 or tag >= 0xE0:
            return tag if tag < 0x80 else tag - 256
        if tag in self.CONSTANTS:
            return self.CONSTANTS[tag]
        if tag < 0xC0:
            size = tag & (15 if tag < 0xA0 else 31)
        else:
            size, = self.FORMATS[tag].unpack(self.take(self.FORMATS[tag].size))
        if tag < 0x90 or tag >= 0xDE:
            return {self.value(): self.value() for _ in range(size)}
        if tag < 0xA0 or tag >= 0xDC:
            return [self.value() for _ in range(size)]
        if tag < 0xC0 or tag >= 0xD9:
            return self.take(size).decode()
        return self.take(size) if tag < 0xCA else size


class _Bits:
    """The codes of docs/packed.md. The bits are a text of 0s and 1s, which Python scans fastest."""

    def __init__(self, data: bytes) -> None:
        self.text = bin(int.from_bytes(b"\1" + data, "big"))[3:]
        self.at = 0

    def count(self) -> int:
        one = self.text.index("1", self.at, self.at + 54)
        self.at = 2 * one - self.at + 1
        if self.at > len(self.text):
            raise ValueError("it is cut short")
        return int(self.text[one:self.at], 2) - 1

    def places(self) -> list[int]:
        steps = (self.count() + 1 for _ in range(self.count()))
        return [end - 1 for end in itertools.accumulate(steps)]

    def corrections(self, rows: int) -> dict[int, int]:
        count = self.count()
        shift = min(self.count(), 53) if count else 0
        corrections, row = {}, -1
        for _ in range(count):
            row += self.count() + 1
            size = (self.count() + 1) << shift
            corrections[row] = -size if self.text[self.at] == "1" else size
            self.at += 1
        if row >= rows:
            raise ValueError("it corrects a row that is not there")
        return corrections


class _Field:
    """One field of a table: its columns, and for motion their memories."""

    def __init__(self, field: Message, layout: Message) -> None:
        self.type: str = field["type"]
        # "lengths.vars.bag" is the length of the list "vars.bag", whose items come before it.
        self.is_length: bool = field["path"].startswith("lengths.")
        self.path = [int(part) if part.isascii() and part.isdigit() else part
                     for part in field["path"].removeprefix("lengths.").split(".")]
        self.names = layout["names"][field["names"]] if self.type == "name" else []
        moves = self.type in ("velocity", "position")
        self.unit = layout["step"] if moves else 1 / _ONE
        width = layout["dimensions"] if moves or self.type == "vec" else 1
        self.columns: list[list[int]] = [[] for _ in range(16 if self.type == "text" else width)]
        self.memories: list[list[int]] = [[] for _ in range(width if moves else 0)]

    def value(self, row: int) -> Any:
        cell = self.columns[0][row]
        match self.type:
            case "velocity" | "position" | "vec":
                return [column[row] * self.unit for column in self.columns]
            case "number":
                return cell / _ONE if cell % _ONE else cell // _ONE
            case "bool":
                return bool(cell)
            case "entity":
                return cell or None
            case "name":
                return self.names[cell]
            case "text":
                data = b"".join(column[row].to_bytes(4, "little") for column in self.columns)
                return data.partition(b"\0")[0].decode()
        return cell

    def store(self, into: Any, row: int) -> None:
        """Stores a row's value at its path. The items of a list come in order."""
        for key, inner in zip(self.path, [*self.path[1:], None]):
            value = self.value(row) if inner is None else [] if isinstance(inner, int) else {}
            if isinstance(key, str):
                into.setdefault(key, value)
            elif key == len(into):
                into.append(value)
            into = into[key]
        if self.is_length:
            del into[self.value(row):]


def _clamp_speeds(speeds: list[int]) -> list[int]:
    is_fast = min(speeds) < -_MAX_SPEED or max(speeds) > _MAX_SPEED
    return [min(max(speed, -_MAX_SPEED), _MAX_SPEED) for speed in speeds] if is_fast else speeds


class _Table:
    def __init__(self, table: Message, layout: Message, tick_rate: int) -> None:
        self.name: str = table["name"]
        self.fields = [_Field(field, layout) for field in table["fields"]]
        self.tick_rate = tick_rate
        self.rows = 0
        self.added: set[int] = set()
        self.removed: list[int] = []  # The first cell of each row that the last frame removed.
        self.changed: dict[Any, set[int]] = {}  # For each top-level key, the rows that it changed.

    def read(self, bits: _Bits, full: bool, elapsed: int) -> None:
        if full:
            self.reorder(range(self.rows), [])
        removed, added = bits.places(), bits.places()
        self.removed = [self.fields[0].columns[0][row] for row in removed]
        self.added, self.changed = set(added), {}
        self.reorder(removed, added)
        if not self.rows:
            return
        distances: list[list[int]] = []
        for field in self.fields:
            changed = self.changed.setdefault(field.path[0], set())
            for axis, cells in enumerate(field.columns):
                changes = bits.corrections(self.rows)
                if field.type == "velocity":
                    changes = self.accelerate(changes, field.memories[axis])
                elif field.type == "position":
                    changes = self.move(changes, field.memories[axis], distances[axis])
                for row, change in changes.items():
                    cells[row] += change
                changed.update(changes)
            for memory, row in itertools.product(field.memories, added):
                memory[row] = 0
            if field.type == "velocity":
                distances = [self.distances(speeds, gains, elapsed)
                             for speeds, gains in zip(field.columns, field.memories)]
        for memory in (memory for field in self.fields for memory in field.memories if full):
            for row, value in bits.corrections(self.rows).items():
                memory[row] = value

    def reorder(self, removed: Sequence[int], added: list[int]) -> None:
        self.rows += len(added) - len(removed)
        if added and added[-1] >= self.rows:
            raise ValueError("it adds a row beyond the end")
        for column in (column for f in self.fields for column in (*f.columns, *f.memories)):
            for row in reversed(removed):
                del column[row]
            for row in added:
                column.insert(row, 0)

    @staticmethod
    def accelerate(corrections: dict[int, int], memory: list[int]) -> dict[int, int]:
        for row, correction in corrections.items():
            memory[row] += correction
        return {row: change for row, change in enumerate(memory) if change}

    @staticmethod
    def distances(speeds: list[int], gains: list[int], elapsed: int) -> list[int]:
        """How far each row has gone since the last frame, had its velocity changed evenly."""
        return [speed * elapsed - gain * (elapsed - 1) // 2
                for speed, gain in zip(_clamp_speeds(speeds), _clamp_speeds(gains))]

    def move(self, corrections: dict[int, int], memory: list[int],
             distances: list[int]) -> dict[int, int]:
        rate, half, changes = self.tick_rate, self.tick_rate // 2, {}
        for row, distance in enumerate(distances):
            total = memory[row] + distance
            change = (total + half) // rate
            memory[row] = total - change * rate
            if correction := corrections.get(row):
                change += correction
                memory[row] = -half if correction > 0 else rate - 1 - half
            if change:
                changes[row] = change
        return changes

    def row(self, row: int, whole: bool = True) -> Message:
        """A whole row, or only its first field and the keys that changed."""
        keys: Message = {}
        for field in self.fields:
            if whole or field is self.fields[0] or row in self.changed[field.path[0]]:
                field.store(keys, row)
        return keys

    def changed_rows(self) -> list[int]:
        return sorted(self.added.union(*self.changed.values()))


class Decoder:
    """Rebuilds the server's world from its messages. It does no I/O, so it suits any transport."""

    def __init__(self) -> None:
        self.world = World()
        self._tables: list[_Table] = []

    def read(self, data: bytes) -> Message:
        """Reads one message, in any encoding and without its length, and applies it to `world`."""
        try:
            message: Message = json.loads(data) if data[:1] == b"{" else _Unpacker(data).value()
            if message["type"] == "welcome" and (layout := message.get("layout")):
                self._tables = [_Table(t, layout, message["tick_rate"]) for t in layout["tables"]]
            elif message["type"] == "frame":
                self._apply(self._unpack(message) if "data" in message else message)
            return message
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError,
                ValueError) as problem:
            raise FoliotError("bad_message", "the server sent a damaged message") from problem

    def _unpack(self, frame: Message) -> Message:
        """Turns a packed frame into the plain one."""
        bits = _Bits(frame["data"])
        elapsed = bits.count()
        for table in self._tables:
            table.read(bits, frame["full"], elapsed)
        world, players, events, *kinds = self._tables
        plain = frame | (world.row(0) if world.changed_rows() else {})
        if players.changed_rows() or players.removed:
            plain["players"] = [players.row(row) for row in range(players.rows)]
        plain["events"] = [events.row(row) for row in range(events.rows)]
        plain["removed"] = [gone for kind in kinds for gone in kind.removed]
        plain["entities"] = [
            {"kind": kind.name, "health": None, "states": {}, "vars": {}, **kind.row(row)}
            if row in kind.added else kind.row(row, whole=False)
            for kind in kinds for row in kind.changed_rows()]
        return plain

    def _apply(self, frame: Message) -> None:
        old = World(you=self.world.you, ack=self.world.ack) if frame["full"] else self.world
        entities = dict(old.entities)
        for gone in frame["removed"]:
            del entities[gone]
        for keys in frame["entities"]:
            entities[keys["id"]] = entities.get(keys["id"], {}) | keys
        news = {f.name: frame[f.name] for f in dataclasses.fields(World) if f.name in frame}
        world = dataclasses.replace(old, **{"events": [], "died": [], **news, "entities": entities})
        if world.personal and world.you is not None and (own := entities.get(world.you)):
            entities[world.you] = own | {"vars": own["vars"] | world.personal}
        self.world = world


class _Pulse:
    """Keeps one connection healthy, with receipts for its frames and a ping every second."""

    def __init__(self, send: Callable[[Message], None]) -> None:
        self.send = send
        self.is_welcome = self.wants_receipts = False
        self.frames_read = self.frames_reported = 0
        self.next_beat = self.next_receipt = 0.0
        self.is_pinging = False
        # Beats are counted, not timed, so that a script which was busy does not blame the link.
        self.silent_beats = 0

    def hear(self, message: Message) -> None:
        self.frames_read += message["type"] == "frame"
        if message["type"] == "welcome":
            self.is_welcome, self.wants_receipts = True, message.get("receipts") is True
            self.next_beat = 0
        elif message["type"] == "pong" and message.get("id") == "link":
            self.is_pinging = False

    def run(self) -> float:
        """Sends what is due, and returns the seconds until more may be."""
        now = time.monotonic()
        if now >= self.next_beat:
            self.next_beat = now + _BEAT
            self.silent_beats += 1
            if self.is_welcome and not self.is_pinging:
                self.is_pinging = True
                self.send({"type": "ping", "id": "link", "link": True})
        if self.wants_receipts and self.frames_reported < self.frames_read:
            if now < self.next_receipt:
                return min(self.next_beat, self.next_receipt) - now
            self.next_receipt, self.frames_reported = now + _RECEIPT_SPACING, self.frames_read
            self.send({"type": "receipt", "frames": self.frames_read})
        return self.next_beat - now


class Client:
    """One connection over TCP. It has no thread: it reads while a call waits.

    `hello` takes name, room, token, resume, encoding, rate, view, receipts and notices. A call that
    waits longer than `timeout` seconds raises TimeoutError. After a dropped connection, or one that
    has been silent for `silence` seconds, the client tries to resume for `patience` seconds. An
    input that the server refuses raises FoliotError from the call that next waits, and the client
    stays usable.
    """

    def __init__(self, host: str, port: int, role: str = "player", *, timeout: float = 30,
                 patience: float = 60, silence: float = 4, **hello: Any) -> None:
        self.room_state = "running"  # Kept up to date if `notices=True`.
        self.welcome: Message = {}
        self.timeout = timeout
        self._address = (host, port)
        self._patience = patience
        self._hello = {"type": "hello", "protocol": 1, "role": role, "encoding": "packed", **hello}
        self._decoder = Decoder()
        self._unread: deque[World] = deque(maxlen=_FRAMES_KEPT)
        self._held: Message = {}
        self._serial = 0
        self._is_fresh = True  # No frame has come since the last welcome.
        self._dropped_at: float | None = None
        self._socket: socket.socket | None = None
        self._received = bytearray()
        self._silence = silence
        self._pulse = _Pulse(self.send)
        try:
            self._connect()
            deadline = self._deadline(None)
            while not (self.welcome if role == "operator" else self._unread):
                self._receive(deadline)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def world(self) -> World:
        """The world as of the newest frame that has been read."""
        return self._decoder.world

    @property
    def game(self) -> Message:
        game: Message = self.welcome["game"]
        return game

    def next(self, timeout: float | None = None) -> World:
        """The world of the next frame, beginning with the first."""
        deadline = self._deadline(timeout)
        while not self._unread:
            self._receive(deadline)
        return self._unread.popleft()

    def frames(self) -> Iterator[World]:
        """Every frame's world, until the server closes the room."""
        try:
            while True:
                yield self.next()
        except FoliotError as error:
            if error.code != "closing":
                raise

    def until(self, test: Callable[[World], object], timeout: float | None = None) -> World:
        """The first world that passes `test`, of those that `next` has not given, or the newest."""
        deadline = self._deadline(timeout)
        world = self._unread.popleft() if self._unread else self.world
        while not test(world):
            world = self.next(deadline - time.monotonic())
        return world

    def set(self, inputs: Message | None = None, /, **more: Any) -> int:
        """Sets held inputs. Returns the seq, which `world.ack` reaches once they are applied."""
        inputs = copy.deepcopy({**(inputs or {}), **more})
        self._held |= inputs
        return self.input(set=inputs)

    def signal(self, name: str, value: float | None = None,
               vector: Sequence[float] | None = None, label: str | None = None) -> int:
        return self.input(signal=name, value=value, vector=vector, label=label)

    def input(self, **keys: Any) -> int:
        """Sends an input message with any keys, such as a `tick` to apply it on."""
        self._serial += 1
        self.send({"type": "input", "seq": self._serial, **keys})
        return self._serial

    def ping(self) -> float:
        """The round trip, in seconds."""
        start = time.monotonic()
        self._ask({"type": "ping"})
        return time.monotonic() - start

    def request(self, command: str, /, **arguments: Any) -> Any:
        """Runs an operator's command, and gives its result."""
        return self._ask({**arguments, "type": "request", "command": command})["result"]

    def send(self, message: Message) -> None:
        data = json.dumps(message, allow_nan=False).encode()
        link = self._link(self.timeout)
        try:
            link.sendall(struct.pack(">I", len(data)) + data)
        except ConnectionError:
            pass  # The next read finds out why, and resumes if it can.

    def leave(self) -> None:
        """Gives up the player's place at once, and closes. After `close` it is kept for a while."""
        self.send({"type": "leave"})
        self.close()

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None

    def _deadline(self, timeout: float | None) -> float:
        return time.monotonic() + (self.timeout if timeout is None else timeout)

    def _link(self, timeout: float) -> socket.socket:
        if not self._socket:
            raise FoliotError("disconnected", "the client is closed")
        self._socket.settimeout(timeout)
        return self._socket

    def _connect(self) -> None:
        self._socket = socket.create_connection(self._address, self.timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._received.clear()
        self._pulse = _Pulse(self.send)
        self.send(self._hello)

    def _resume(self) -> None:
        self.close()
        self._dropped_at = self._dropped_at or time.monotonic()
        while self.welcome and (waited := time.monotonic() - self._dropped_at) < self._patience:
            # Spread out, so that a server's clients do not all come back in the same instant.
            time.sleep(min(0.05 + waited / 2, 2) * random.uniform(0.5, 1.5))
            try:
                return self._connect()
            except OSError:
                self.close()
        raise FoliotError("disconnected", "the server closed the connection")

    def _read(self, deadline: float) -> bytes | None:
        """The next message's bytes, or None if the connection dropped."""
        while True:
            until_due = self._pulse.run() if self._socket else _BEAT
            size = int.from_bytes(self._received[:4], "big")
            if size > _MAX_MESSAGE:
                raise FoliotError("bad_message", "this is not a foliot server")
            if len(self._received) >= 4 + size:
                data = bytes(self._received[4:4 + size])
                del self._received[:4 + size]
                return data
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError(f"gave up waiting at tick {self.world.tick}")
            try:
                chunk = self._link(min(left, until_due)).recv(1 << 16)
            except TimeoutError:
                if self.welcome and 0 < self._silence < self._pulse.silent_beats:
                    return None
                continue
            except OSError:
                return None
            if not chunk:
                return None
            self._received += chunk
            self._pulse.silent_beats = 0

    def _receive(self, deadline: float) -> Message | None:
        """Reads and acts on one message. None if it had to resume instead."""
        data = self._read(deadline)
        if data is None:
            self._resume()
            return None
        before = self.world
        message = self._decoder.read(data)
        self._pulse.hear(message)
        if message["type"] == "room":
            self.room_state = message["state"]
        elif message["type"] == "welcome":
            self.room_state = "running" if self._dropped_at else self.room_state
            self.welcome, self._is_fresh, self._dropped_at = message, True, None
            self._hello["resume"] = message.get("resume", self._hello.get("resume"))
        elif message["type"] == "frame":
            self._unread.append(self.world)
            self._hold_again(before)
        elif message["type"] == "error" and not (message["code"] == "timeout" and self.welcome):
            if message["code"] not in _PASSING_ERRORS and message.get("id") is None:
                self.close()
            raise FoliotError(message["code"], message["message"])
        return message

    def _hold_again(self, before: World) -> None:
        now = self.world
        self._serial = max(self._serial, now.ack or 0)  # An earlier client's, after `resume`.
        if now.you and (self._is_fresh or (now.you, now.epoch) != (before.you, before.epoch)):
            # One a message, so that a bad one spoils no other. A reload may have taken some away.
            for name, value in self._held.items():
                if name in self.game["inputs"]:
                    self.input(set={name: value})
        self._is_fresh = False

    def _ask(self, request: Message) -> Message:
        self._serial += 1
        asked, deadline = self._serial, self._deadline(None)
        self.send({**request, "id": asked})
        while message := self._receive(deadline):
            if message.get("id") == asked:
                return message
        raise FoliotError("disconnected", "the connection dropped before the answer came")
