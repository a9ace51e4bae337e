"""An answer and a refusal."""

SOURCES = ["server/agones/*.c"]


def seeds():
    yield 'HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n{"count": "1"}'
    yield 'HTTP/1.1 404 Not Found\r\n\r\n{"code": 5, "message": "no such counter"}'
