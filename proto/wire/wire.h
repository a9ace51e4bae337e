// What the messages in both directions share. Nothing in proto/wire does any I/O or framing: it
// reads one whole message, or appends one to a buffer. docs/protocol.md describes the bytes.
#pragma once

#include "foliot/value.h"

#include <stdbool.h>

enum {
    FO_PROTOCOL = 1,
    FO_MAX_WORD = 256,   // Bytes in the name of a room or a zone, or in a resume token.
    FO_MAX_TOKEN = 2048, // Bytes in a token or a ticket.
    FO_MAX_MESSAGE_INPUTS = 256,
};

// `packed` differs from `plain` only in its welcome and frames; both are msgpack.
typedef enum fo_encoding { FO_WIRE_PLAIN, FO_WIRE_JSON, FO_WIRE_PACKED } fo_encoding;

typedef enum fo_scope {
    FO_SEE_DEFAULT, // The space that a player is in; everything for a spectator.
    FO_SEE_ALL,
    FO_SEE_ZONE, // `zone`, and if that is bounded, all that is in it.
} fo_scope;

// Which entities and events a client gets.
typedef struct fo_view {
    fo_scope scope;
    char zone[FO_MAX_WORD + 1];
    fo_number radius; // If above 0, only those this near to the centre.
    bool has_center;  // Otherwise the centre is the player's entity, or the origin.
    fo_vec center;
} fo_view;
