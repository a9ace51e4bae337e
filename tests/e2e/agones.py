"""A stand-in for the Agones sidecar, and strict checks against Agones' own descriptions."""

import datetime
import http.server
import json
import re
import threading

import jsonschema
from serving import PATIENCE


def strict(schema):
    """A copy that refuses unknown keys, and a 64-bit integer in a string that is not one."""
    schema = dict(schema)
    for key in "properties", "definitions":
        if key in schema:
            schema[key] = {name: strict(each) for name, each in schema[key].items()}
    for key in "items", "additionalProperties":
        if isinstance(schema.get(key), dict):
            schema[key] = strict(schema[key])
    if schema.get("type") == "object":
        schema.setdefault("additionalProperties", False)
    if schema.get("format") == "int64":
        schema["pattern"] = r"^-?\d+$"
    return schema


def faults(value, schema):
    return [f"{'.'.join(map(str, error.path))}: {error.message}"
            for error in jsonschema.Draft4Validator(strict(schema)).iter_errors(value)]


class Api:
    """The sidecar's REST API, from the Swagger files in a folder."""

    def __init__(self, folder):
        self.pages = [json.loads((folder / f"{name}.swagger.json").read_text())
                      for name in ("sdk", "beta")]

    def faults(self, method, path, content_type, body, reply=None):
        """What is wrong with a request, and with the stand-in's own answer to it."""
        for page in self.pages:
            for template, methods in page["paths"].items():
                operation = methods.get(method.lower())
                if operation and re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", template), path):
                    if content_type not in page["consumes"]:
                        return [f"{path} does not take {content_type}"]
                    schemas = [each["schema"] for each in operation.get("parameters", [])
                               if each["in"] == "body"] or [{"type": "null"}]
                    return [fault for value, schema in [
                        (body, schemas[0]), (reply or {}, operation["responses"]["200"]["schema"])]
                        for fault in faults(value, {**schema, "definitions": page["definitions"]})]
        return [f"there is no {method} {path}"]


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        content_type = self.headers["Content-Type"]
        status, reply = self.server.hear(self.command, self.path, content_type, data)
        self.server.is_answering.wait(PATIENCE)
        text = json.dumps(reply).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)
        except OSError:
            pass  # The server has stopped waiting.

    do_GET = do_POST = do_PUT = do_PATCH = answer

    def log_message(self, *_):
        pass


class Sidecar(http.server.ThreadingHTTPServer):
    """The sidecar, and the allocator behind it.

    It holds a port on loopback, and refuses connections to it until it is started.
    """

    def __init__(self, api):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.api = api
        self.env = {"AGONES_SDK_HTTP_PORT": str(self.server_port)}
        self.counters = {"rooms": (1, 1), "players": (0, 0)}  # As (count, capacity).
        self.labels, self.annotations, self.address = {}, {}, "node-7.cloud.example"
        self.lock = threading.RLock()
        self.on_request = lambda method, path: None  # Called just before each is carried out.
        self.state, self.paths, self.faults = "Scheduled", [], []
        self.is_answering = threading.Event()
        self.is_answering.set()
        self.thread = threading.Thread(target=self.serve_forever, args=[0.02])

    def start(self):
        self.server_activate()
        self.thread.start()
        return self

    def stop(self):
        self.is_answering.set()
        if self.thread.is_alive():
            self.shutdown()
        self.server_close()

    def allocate(self, rooms=1):
        """As allocation.yaml asks: takes the server if it has a room to spare, and counts it."""
        with self.lock:
            count, capacity = self.counters["rooms"]
            if (self.state not in ("Ready", "Allocated") or count + rooms > capacity
                    or self.labels.get("foliot-retiring") == "true"):
                return False
            self.state, self.counters["rooms"] = "Allocated", (count + rooms, capacity)
            self.annotations["agones.dev/last-allocated"] = datetime.datetime.now().isoformat()
            return True

    def hear(self, method, path, content_type, data):
        with self.lock:
            self.on_request(method, path)
            try:
                body = json.loads(data) if data else None
                status, reply = self.obey(method, path, body)
                if self.api:
                    self.faults += self.api.faults(
                        method, path, content_type, body, reply if status == 200 else None)
            except (ValueError, KeyError) as error:
                self.faults.append(f"{method} {path} {data}: {error!r}")
                status, reply = 400, {}
            self.paths.append(path)
            return status, reply

    def obey(self, method, path, body):
        name = path.removeprefix("/v1beta1/counters/")
        if name != path:
            return self.update_counter(name, body if method == "PATCH" else {})
        if path == "/gameserver":
            return 200, {
                "object_meta": {"labels": {**self.labels}, "annotations": {**self.annotations}},
                "status": {"state": self.state, "address": self.address,
                           "addresses": [{"type": "InternalDNS", "address": "node-7.internal"}]}}
        if path != "/health":
            states = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}
            self.state = states[path]
        return 200, {}

    def update_counter(self, name, change):
        """A lower capacity cuts the count down; a count that is asked for must be in range."""
        if name not in self.counters:
            return 404, {"code": 5, "message": f"no counter named {name}"}
        count, capacity = self.counters[name]
        capacity = int(change.get("capacity", capacity))
        count = int(change.get("count", min(count, capacity))) + int(change.get("countDiff", 0))
        if not 0 <= count <= capacity:
            return 400, {"code": 11, "message": "out of range"}
        self.counters[name] = count, capacity
        return 200, {"name": name, "count": str(count), "capacity": str(capacity)}
