// Reading what clients send. Every failure is FO_BAD_INPUT or FO_NO_MEMORY.
#pragma once

#include "proto/msgpack.h"
#include "proto/wire/wire.h"
#include "sim/input.h"

#include <jansson.h>

typedef enum fo_request_type {
    FO_REQUEST_HELLO,
    FO_REQUEST_INPUT,
    FO_REQUEST_PING,
    FO_REQUEST_OTHER, // An operator's, or unknown.
} fo_request_type;

// One message, as the same tree whether it came as msgpack or JSON. It owns all that it points to.
typedef struct fo_request {
    fo_request_type type;
    const char *name; // Its `type`, as sent.
    // The whole map, with whole numbers as integers however they were encoded. What JSON cannot
    // hold (binary data, extensions, NaN) is an empty list, and a key that is not text is left out.
    json_t *body;
    fo_unpacked unpacked;
    bool is_json;
} fo_request;

// A message that starts with `{` is JSON. Nothing needs freeing after a failure.
bool fo_request_read(fo_request *request, const void *bytes, size_t size, fo_error *error);
void fo_request_free(fo_request *request);

// Each reads one key, for any type of request. An absent or nil key leaves `value` as it was.
bool fo_request_integer(const fo_request *request, const char *key, int64_t least, int64_t most,
                        int64_t *value, fo_error *error);
bool fo_request_text(const fo_request *request, const char *key, size_t most_bytes,
                     const char **value, fo_error *error);

// Texts are borrowed from the request, and NULL if absent.
typedef struct fo_hello {
    int64_t protocol;
    bool is_player, is_operator; // Neither, for a spectator.
    const char *name;            // At most FO_TEXT_MAX bytes, with no control character.
    const char *room, *token, *resume;
    fo_encoding encoding;
    unsigned rate; // Frames a second; 0 for every tick.
    fo_view view;
} fo_hello;

// Even after a failure `encoding` is the one to answer in, and `protocol` is FO_PROTOCOL unless the
// client asked for another, which is a failure.
bool fo_read_hello(const fo_request *request, fo_hello *hello, fo_error *error);

// An input message: an FO_SET for each held input, as written, then any FO_SIGNAL.
typedef struct fo_play {
    int64_t seq;  // -1 if absent.
    int64_t tick; // 0 if absent. The inputs' own stamps are left at 0.
    size_t count;
    fo_input inputs[FO_MAX_MESSAGE_INPUTS]; // Checked against the game. Names are the game's own.
} fo_play;

// All or nothing. `seq` is set even after a failure, if it could be read.
bool fo_read_play(const fo_request *request, const fo_game *game, int64_t player, fo_play *play,
                  fo_error *error);
