"""A real nginx on loopback, with the configuration that docs/proxy.md gives."""

import contextlib
import json
import os
import pathlib
import re
import shutil
import socket
import ssl
import struct
import subprocess

import msgpack
from serving import PATIENCE, Client, eventually

PAGE = pathlib.Path(__file__).resolve().parents[2] / "docs" / "proxy.md"
NGINX = shutil.which("nginx", path=os.environ.get("PATH", os.defpath) + ":/usr/sbin")
NAME = "play.example.com"


def configuration(folder, port, server_port):
    """The page's server block, with only its ports and its folder changed."""
    block, = re.findall(r"```nginx\n(.*?)```", PAGE.read_text(), re.S)
    for old, new in [("listen 443", f"listen 127.0.0.1:{port}"), (":7777", f":{server_port}"),
                     (f"/etc/ssl/{NAME}", str(folder))]:
        assert old in block
        block = block.replace(old, new)
    spare = "".join(f"{use}_temp_path {folder}/{use};"
                    for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    return (f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
            f"http {{ access_log off; {spare}\n{block}}}\n")


class Proxy:
    def __init__(self, folder, port):
        self.port, self.host = port, f"{NAME}:{port}"
        self.certificate = folder / "fullchain.pem"
        self.tls = ssl.create_default_context(cafile=self.certificate)

    def connect(self):
        plain = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        return self.tls.wrap_socket(plain, server_hostname=NAME)

    def get(self, path):
        """The status, headers and body of a response."""
        with self.connect() as link, link.makefile("rb") as stream:
            link.sendall(f"GET {path} HTTP/1.0\r\nHost: {self.host}\r\n\r\n".encode())
            head, body = stream.read().decode().split("\r\n\r\n", 1)
        return int(head.split()[1]), head, body


@contextlib.contextmanager
def proxying(folder, server_port):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", f"/CN={NAME}",
                    "-addext", f"subjectAltName=DNS:{NAME},IP:127.0.0.1", "-keyout", "privkey.pem",
                    "-out", "fullchain.pem"], cwd=folder, check=True, capture_output=True)
    # nginx cannot pick a port. This one stays bound, so that nothing else can take it meanwhile.
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        (folder / "nginx.conf").write_text(configuration(folder, port, server_port))
        with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
            try:
                eventually(lambda: (folder / "nginx.pid").exists() or nginx.poll() is not None)
                assert nginx.poll() is None, "nginx did not start"
                yield Proxy(folder, port)
            finally:
                nginx.kill()


class WebClient(Client):
    """A client over WebSocket that reads only when it is asked to, as a stalled page would."""

    def __init__(self, link, host, path, origin):
        vars(self).update(socket=link, stream=link.makefile("rb"), text=False, frames=0,
                          welcome=None, frame={}, entities={}, worlds={})
        link.sendall(f"GET {path} HTTP/1.1\r\nHost: {host}\r\nOrigin: {origin}\r\n"
                     "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                     f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode())
        self.status = int(self.stream.readline().split()[1])
        while self.stream.readline().strip():
            pass

    def send_bytes(self, data):
        assert len(data) < 126
        self.socket.sendall(bytes([0x82, 0x80 | len(data), 0, 0, 0, 0]) + data)

    def read(self):
        kind, size = self.stream.read(2)
        if size > 125:
            form = ">H" if size == 126 else ">Q"
            size, = struct.unpack(form, self.stream.read(struct.calcsize(form)))
        data = self.stream.read(size)
        if kind == 0x88:
            return None
        message = json.loads(data) if kind == 0x81 else msgpack.unpackb(data)
        if message["type"] == "frame":
            self.frames += 1
            self.apply(message)
        return message

    def send_receipt(self):
        self.send("receipt", frames=self.frames)
