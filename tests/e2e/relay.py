"""A stand-in for the network between one client and the server, which can be made to misbehave."""

import contextlib
import socket
import threading
import time


class Relay:
    """Listens on a port of its own. With `trickle`, it passes on one byte at a time."""

    def __init__(self, server_port, trickle=False, input_delay=0):
        self.server_port = server_port
        self.trickle = trickle
        self.input_delay = input_delay  # Seconds for which what the client sends is held up.
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.flowing = threading.Event()  # Clear it, and nothing more is read from the server.
        self.flowing.set()
        self.connections = 0
        self.sending = threading.Lock()  # Held while anything is sent to the server.
        self.client = self.server = None
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, server = self.listener.accept()[0], socket.socket()
                server.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16384)
                server.connect(("127.0.0.1", self.server_port))
                self.client, self.server = client, server
                self.connections += 1
                for ends in (client, server), (server, client):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink):
        is_from_server = source is self.server
        with source, contextlib.suppress(OSError):
            while data := source.recv(1 if self.trickle else 65536):
                if is_from_server:
                    self.flowing.wait()
                    sink.sendall(data)
                else:
                    time.sleep(self.input_delay)
                    with self.sending:
                        sink.sendall(data)
                time.sleep(0.00005 if self.trickle else 0)
            sink.shutdown(socket.SHUT_WR)

    def stall(self):
        """Passes on nothing more from the server, until `flowing` is set."""
        self.flowing.clear()

    def drop(self):
        """Breaks the connection, but takes the next."""
        for end in self.server, self.client:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.flowing.set()
