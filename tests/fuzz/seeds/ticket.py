"""Claims for the target to sign, a ticket with a wrong signature, and keys."""

import base64

SOURCES = ["server/admission/ticket.c"]


def seeds():
    yield "1800000000.den.YW5u"
    extras = b'{"vars": {"gold": 40.5, "at": [1, 2], "mood": "calm"}, "sees_hidden": true}'
    yield b"1800000000.den.YW5u." + base64.urlsafe_b64encode(extras).rstrip(b"=")
    yield "9999999999." + "r" * 64 + "." + "w6nDqcOp" * 10
    yield "1800000000.den.YW5u." + "A" * 86
    yield from (f"foliot-{sort}-" + "a1" * 32 for sort in ("public", "private"))
