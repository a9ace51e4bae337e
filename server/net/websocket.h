// WebSocket messages, from and to bytes.
#pragma once

#include "sim/base/buffer.h"

typedef enum fo_opcode {
    FO_WS_TEXT = 1,
    FO_WS_BINARY = 2,
    FO_WS_CLOSE = 8,
    FO_WS_PING = 9,
    FO_WS_PONG = 10,
} fo_opcode;

typedef struct fo_websocket fo_websocket;

typedef struct fo_websocket_event {
    enum { FO_WS_NOTHING, FO_WS_MESSAGE, FO_WS_FRAGMENT, FO_WS_TOO_LARGE, FO_WS_BROKEN } type;
    fo_opcode opcode;
    const char *bytes; // Borrowed until the next event.
    size_t size;
} fo_websocket_event;

fo_websocket *fo_websocket_create(void);            // NULL without memory.
void fo_websocket_destroy(fo_websocket *websocket); // Accepts NULL.

// Feed it what was received, then take events until FO_WS_NOTHING. `bytes` is borrowed until then.
void fo_websocket_feed(fo_websocket *websocket, const char *bytes, size_t size);
fo_websocket_event fo_websocket_next(fo_websocket *websocket, size_t max_size);

enum { FO_WS_HEADER_MAX = 10, FO_WS_KEY_SIZE = 24, FO_WS_ACCEPT_SIZE = 28 };

// Writes what goes before a server's message, and returns its size.
size_t fo_websocket_header(uint8_t header[FO_WS_HEADER_MAX], fo_opcode opcode, size_t size);
// The answer to a Sec-WebSocket-Key. False if that is not a key.
bool fo_websocket_accept(const char *key, char accept[FO_WS_ACCEPT_SIZE + 1]);
