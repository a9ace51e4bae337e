"""A client of protocol 1, written from the manual alone. It stands for the programs in the field,
so it is never taught anything new."""

import json
import socket
import struct

import msgpack

PATIENCE = 120
WORLD_KEYS = ("epoch", "tick", "full", "zones", "shared", "outcome", "players", "ack", "you")


def parse(data):
    return json.loads(data) if data[:1] == b"{" else msgpack.unpackb(data)


class Bits:
    def __init__(self, data):
        self.bits = (byte >> shift & 1 for byte in data for shift in range(7, -1, -1))

    def count(self):
        zeros, value = 0, 1
        while not next(self.bits):
            zeros += 1
        for _ in range(zeros):
            value = value * 2 + next(self.bits)
        return value - 1

    def places(self):
        places = [-1]
        for _ in range(self.count()):
            places.append(places[-1] + 1 + self.count())
        return places[1:]

    def corrections(self, rows):
        found, row = [0] * rows, -1
        count = self.count()
        shift = self.count() if count else 0
        for _ in range(count):
            row += 1 + self.count()
            found[row] = (self.count() + 1 << shift) * (-1 if next(self.bits) else 1)
        return found


class Table:
    """A row is a list of [cell, memory], one for each column."""

    def __init__(self, about, layout, rate):
        self.name, self.fields = about["name"], about["fields"]
        self.layout, self.rate = layout, rate
        self.types = [field["type"] for field in self.fields for _ in range(self.width(field))]
        self.rows = []

    def width(self, field):
        vec = self.layout["dimensions"]
        return {"integer": 1, "number": 1, "bool": 1, "entity": 1, "name": 1, "text": 16,
                "vec": vec, "velocity": vec, "position": vec}[field["type"]]

    def read(self, bits, full, elapsed):
        removed = bits.places()
        self.rows = [row for i, row in enumerate([] if full else self.rows) if i not in removed]
        added = bits.places()
        for place in added:
            self.rows.insert(place, [[0, 0] for _ in self.types])
        moving = [c for c, sort in enumerate(self.types) if sort in ("velocity", "position")]
        for column in range(len(self.types)) if self.rows else []:
            for row, correction in zip(self.rows, bits.corrections(len(self.rows))):
                row[column] = self.predict(row, column, correction, elapsed)
            for place in added:
                self.rows[place][column][1] = 0
        for column in moving if full and self.rows else []:
            for row, correction in zip(self.rows, bits.corrections(len(self.rows))):
                row[column][1] += correction

    def predict(self, row, column, correction, elapsed):
        cell, memory = row[column]
        if self.types[column] == "velocity":
            return [cell + memory + correction, memory + correction]
        if self.types[column] != "position":
            return [cell + correction, 0]
        velocity = row[self.types.index("velocity") + column - self.types.index("position")]
        speed, gain = (max(-2**31, min(2**31, part)) for part in velocity)
        total, half = memory + speed * elapsed - gain * (elapsed - 1) // 2, self.rate // 2
        whole = (total + half) // self.rate
        left = total - whole * self.rate
        return [cell + whole + correction,
                -half if correction > 0 else self.rate - 1 - half if correction < 0 else left]

    def meaning(self, field, rest_of_row):
        cells = [next(rest_of_row)[0] for _ in range(self.width(field))]
        if field["type"] == "text":
            data = b"".join(struct.pack("<I", cell & 0xFFFFFFFF) for cell in cells)
            return data.split(b"\0")[0].decode()
        if field["type"] == "name":
            return self.layout["names"][field["names"]][cells[0]]
        unit = {"number": 2**-16, "vec": 2**-16, "velocity": self.layout["step"],
                "position": self.layout["step"]}.get(field["type"], 1)
        return [cell * unit for cell in cells] if len(cells) > 1 else cells[0] * unit

    def contents(self):
        return [{field["path"]: self.meaning(field, row) for field in self.fields}
                for row in map(iter, self.rows)]


class Mind:
    """What one connection has been told."""

    def __init__(self):
        self.world, self.entities, self.tables = {}, {}, []

    def hear(self, data):
        """Gives the message; for a frame, the whole world after it; None for an unknown type."""
        message = parse(data)
        if message["type"] == "welcome" and "layout" in message:
            self.tables = [Table(about, message["layout"], message["tick_rate"])
                           for about in message["layout"]["tables"]]
        if message["type"] != "frame":
            return message if message["type"] in ("welcome", "pong", "error", "reply") else None
        self.world = {**self.world, **{key: message[key] for key in WORLD_KEYS if key in message}}
        return {"type": "frame", **self.world,
                **(self.unpack(message) if self.tables else self.apply(message))}

    def apply(self, frame):
        self.entities = {} if frame["full"] else dict(self.entities)
        for entity in frame["entities"]:
            self.entities[entity["id"]] = {**self.entities.get(entity["id"], {}), **entity}
        for gone in frame["removed"]:
            del self.entities[gone]
        return {"entities": [entity for _, entity in sorted(self.entities.items())],
                "events": frame.get("events", [])}

    def unpack(self, frame):
        bits = Bits(frame["data"])
        elapsed = bits.count()
        for table in self.tables:
            table.read(bits, frame["full"], elapsed)
        return {"tables": {table.name: table.contents() for table in self.tables}}


class Line:
    def __init__(self, port):
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as link:
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.stream = link.makefile("rwb")

    def send(self, data):
        self.stream.write(struct.pack(">I", len(data)) + data)
        self.stream.flush()

    def read_through(self, last_types):
        """The messages up to one of a type, or up to the end of the connection."""
        heard = []
        while header := self.stream.read(4):
            heard.append(data := self.stream.read(struct.unpack(">I", header)[0]))
            if parse(data)["type"] in last_types:
                break
        return heard


def converse(port, steps):
    """Takes [who, bytes to send, types to read through], and gives what each step heard."""
    lines, heard = {}, []
    for who, data, last_types in steps:
        line = lines[who] = lines.get(who) or Line(port)
        line.send(data)
        heard.append(line.read_through(last_types) if last_types else [])
    for line in lines.values():
        line.stream.close()
    return heard


def understand(steps, heard):
    """What each step's messages mean, by their type."""
    minds, meant = {}, {}
    for number, ((who, _, _), messages) in enumerate(zip(steps, heard)):
        for message in filter(None, map(minds.setdefault(who, Mind()).hear, messages)):
            meant.setdefault(f"step {number}: {message['type']}", []).append(message)
    return meant
