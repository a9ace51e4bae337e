// Writing what the server sends, frames apart. Each appends one message to `out`, without its
// length, and reports running out of memory through `out->failed`.
#pragma once

#include "proto/wire/request.h"
#include "sim/game.h"
#include "sim/state/writer.h"

#include <jansson.h>

// JSON or msgpack, whichever the encoding's messages are.
fo_writer fo_wire_writer(fo_buffer *out, fo_encoding encoding);

typedef struct fo_welcome {
    const fo_game *game;
    int64_t tick;
    int64_t player;      // 0 for a spectator.
    const char *resume;  // Optional.
    const json_t *more;  // Optional; a map of further keys, such as `room` and `operator`.
    bool wants_receipts; // Only for a client whose hello offered them.
    bool predicts;       // The client asked to, so it gets the game's excerpt if there is one.
} fo_welcome;

void fo_write_welcome(fo_buffer *out, fo_encoding encoding, const fo_welcome *welcome);

void fo_write_ping_reply(fo_buffer *out, fo_encoding encoding, const fo_request *ping,
                         int64_t tick);

// `id` is optional: the `id` of the request, or the `seq` of the input, that is refused.
void fo_write_error(fo_buffer *out, fo_encoding encoding, const char *code, const char *message,
                    const msgpack_object *id);

// Any other message. `message` is a map with a `type`.
void fo_write_message(fo_buffer *out, fo_encoding encoding, const json_t *message);
