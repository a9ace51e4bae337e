// Tickets: a matchmaker's signed word that a player may enter a room until some time. They use
// Ed25519, so a server holds only the public key and cannot mint one. A ticket is
//
//     EXPIRES.ROOM.PLAYER.SIGNATURE    or    EXPIRES.ROOM.PLAYER.EXTRAS.SIGNATURE
//
// with the time in Unix seconds and all after the room in base64url without padding. EXTRAS is a
// JSON object. What is signed is "foliot-ticket-1." and all before the last dot.
#pragma once

#include "foliot/error.h"
#include "proto/wire/wire.h"

enum { FO_ROOM_NAME_MAX = 64, FO_KEY_BYTES = 32, FO_TICKET_EXTRAS_MAX = 1024 };

#define FO_ROOM_NAME_RULE "a room's name is 1 to 64 letters, digits, '-' or '_'"
#define FO_BAD_TOKEN "the token is not valid"
// Jansson's flags for writing extras. Fifteen digits hold any number that a game can.
#define FO_TICKET_JSON (JSON_COMPACT | JSON_REAL_PRECISION(15))
#define FO_LATEST_EXPIRY INT64_C(9999999999) // Ten digits, so that any ticket fits in a token.

bool fo_is_room_name(const char *name); // These go into file names, so they are plain.

// Written as "foliot-public-" or "foliot-private-" and 64 hex digits, so that the two are never
// mixed up. A private key is an Ed25519 seed.
typedef struct fo_ticket_key {
    bool is_private;
    uint8_t bytes[FO_KEY_BYTES];
} fo_ticket_key;

typedef struct fo_word {
    char text[FO_MAX_WORD + 1];
} fo_word;

fo_ticket_key fo_key_generate(void);
fo_ticket_key fo_key_public(const fo_ticket_key *key);
fo_word fo_key_spell(const fo_ticket_key *key);
bool fo_key_parse(const char *text, bool is_private, fo_ticket_key *key, fo_error *error);

typedef struct fo_ticket {
    int64_t expires;
    char room[FO_ROOM_NAME_MAX + 1], player[FO_TEXT_MAX + 1];
    char
        extras[FO_TICKET_EXTRAS_MAX + 1]; // As signed; empty if it has none. The rest is from them.
    char vars[FO_TICKET_EXTRAS_MAX + 1];  // A JSON object of the player's first vars, or empty.
    bool sees_hidden;
} fo_ticket;

typedef struct fo_ticket_text {
    char text[FO_MAX_TOKEN + 1];
} fo_ticket_text;

bool fo_ticket_fill(fo_ticket *ticket, const char *room, const char *player, int64_t expires,
                    fo_error *error);
// `extras` is a JSON object that may have `vars` and `sees_hidden`. Other keys are ignored.
bool fo_ticket_add_extras(fo_ticket *ticket, const char *extras, fo_error *error);
fo_ticket_text fo_ticket_sign(const fo_ticket *ticket, const fo_ticket_key *private_key);
// Checks its signature and form, but not its time. Only a ticket with a good signature is told what
// is wrong with it.
bool fo_ticket_read(const char *text, const fo_ticket_key *public_key, fo_ticket *ticket,
                    fo_error *error);
