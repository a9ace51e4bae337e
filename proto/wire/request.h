// Reading what clients send. fo_request_read parses one message into a tree, and the other
// functions read a hello, an input or single keys from that tree. Every failure is FO_BAD_INPUT or
// FO_NO_MEMORY, with a message that can be sent back to the client.
#pragma once

#include "proto/msgpack.h"
#include "proto/wire/wire.h"
#include "sim/input.h"

typedef enum fo_request_type {
    FO_REQUEST_HELLO,
    FO_REQUEST_INPUT,
    FO_REQUEST_PING,
    FO_REQUEST_RECEIPT,
    FO_REQUEST_OTHER, // An operator's, or unknown.
} fo_request_type;

// One message, as the same tree whether it came as msgpack or JSON. It owns all that it points to.
typedef struct fo_request {
    fo_request_type type;
    const char *name;     // Its `type`, as sent.
    fo_unpacked unpacked; // The tree. Every text in it ends in a zero.
    char *bytes;          // A copy of a msgpack message, which the tree's texts point into.
    bool is_json;
} fo_request;

// A message that starts with `{` is JSON. Nothing needs freeing after a failure.
bool fo_request_read(fo_request *request, const void *bytes, size_t size, fo_error *error);
void fo_request_free(fo_request *request);

const msgpack_object *fo_request_get(const fo_request *request, const char *key); // NULL for nil.
bool fo_request_is_true(const fo_request *request, const char *key);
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
    bool predicts;       // It asks for what it takes to predict its own player.
    bool sends_receipts; // It offers to say how many frames it has read.
} fo_hello;

// Even after a failure `encoding` is the one to answer in, and `protocol` is FO_PROTOCOL unless the
// client asked for another, which is a failure.
bool fo_read_hello(const fo_request *request, fo_hello *hello, fo_error *error);

// A ping that asks only whether the connection is alive, and so should not wait for a room.
bool fo_is_link_ping(const fo_request *request);

// How many frames the client has read since it connected.
bool fo_read_receipt(const fo_request *request, int64_t *frames, fo_error *error);

// An input message: an FO_SET for each held input, as written, then any FO_SIGNAL.
typedef struct fo_play {
    int64_t seq;  // -1 if absent.
    int64_t tick; // 0 if absent. The inputs' own stamps are left at 0.
    size_t count;
    fo_input inputs[FO_MAX_MESSAGE_INPUTS]; // Checked against the game. Texts are the game's own.
} fo_play;

// All or nothing. `seq` is set even after a failure, if it could be read.
bool fo_read_play(const fo_request *request, const fo_game *game, int64_t player, fo_play *play,
                  fo_error *error);
