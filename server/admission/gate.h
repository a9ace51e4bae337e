// Which hellos to admit: by a shared secret, a ticket or the operator's token.
#pragma once

#include "proto/wire/request.h"
#include "server/admission/secret.h"
#include "server/admission/ticket.h"

#define FO_MAIN_ROOM "main"

// With neither a secret nor a key, it is open to all.
typedef struct fo_gate {
    fo_secret operator_token, secret;
    bool has_key;
    fo_ticket_key key;
} fo_gate;

typedef struct fo_pass {
    bool is_operator;
    bool has_ticket; // Then `name` is vouched for.
    char room[FO_ROOM_NAME_MAX + 1], name[FO_TEXT_MAX + 1];
    bool sees_hidden; // The operator's token or the ticket lets a spectator see hidden kinds.
    char vars[FO_TICKET_EXTRAS_MAX + 1]; // The ticket's vars as a JSON object; empty without any.
} fo_pass;

// A player with a resume token gets through, for its room to judge. `now` is in Unix seconds.
// If the name of the room is no name at all, `pass->room` is empty.
bool fo_gate_admit(const fo_gate *gate, const fo_hello *hello, int64_t now, fo_pass *pass,
                   fo_error *error);
bool fo_gate_is_operator(const fo_gate *gate, const char *token);
