"""A stand-in for the Agones sidecar, and strict checks against Agones' own descriptions."""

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

    def faults(self, method, path, content_type, body):
        for page in self.pages:
            for template, methods in page["paths"].items():
                operation = methods.get(method.lower())
                if operation and re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", template), path):
                    if content_type not in page["consumes"]:
                        return [f"{path} does not take {content_type}"]
                    schema, = (each["schema"] for each in operation["parameters"]
                               if each["in"] == "body")
                    return faults(body, {**schema, "definitions": page["definitions"]})
        return [f"there is no {method} {path}"]


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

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
    """Holds a port on loopback, and refuses connections to it until it is started."""

    def __init__(self, api):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.api = api
        self.env = {"AGONES_SDK_HTTP_PORT": str(self.server_port)}
        self.counters = {"rooms": None, "players": None}  # Those declared, as (count, capacity).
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

    def hear(self, method, path, content_type, data):
        try:
            body = json.loads(data)
            found = self.api.faults(method, path, content_type, body) if self.api else []
            reply = (400, {}) if found else self.obey(path, body)
        except (ValueError, KeyError) as error:
            found, reply = [f"{method} {path} {data}: {error!r}"], (400, {})
        self.faults += found
        self.paths.append(path)
        return reply

    def obey(self, path, body):
        name = path.removeprefix("/v1beta1/counters/")
        if name == path:
            if path != "/health":
                states = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}
                self.state = states[path]
            return 200, {}
        if name not in self.counters:
            return 404, {"code": 5, "message": f"no counter named {name}"}
        count, capacity = int(body["count"]), int(body["capacity"])
        if not 0 <= count <= capacity:
            raise ValueError("out of range")
        self.counters[name] = count, capacity
        return 200, {"name": name, **body}
