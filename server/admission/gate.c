#include "server/admission/gate.h"

#include "sim/base/fail.h"

#include <stdio.h>
#include <string.h>

bool fo_gate_is_operator(const fo_gate *gate, const char *token) {
    fo_secret given = fo_secret_of(token);
    return fo_secrets_match(&gate->operator_token, &given);
}

static void set_room(fo_pass *pass, const char *room) {
    (void)snprintf(pass->room, sizeof pass->room, "%s", fo_is_room_name(room) ? room : "");
}

static bool admit_ticket(const fo_ticket *ticket, const fo_hello *hello, int64_t now, fo_pass *pass,
                         fo_error *error) {
    if (hello->room && strcmp(hello->room, ticket->room) != 0) {
        return fo_fail(error, FO_BAD_INPUT, "the ticket is for another room");
    }
    set_room(pass, ticket->room);
    if (now >= ticket->expires) {
        return fo_fail(error, FO_BAD_INPUT, "the ticket has expired");
    }
    pass->has_ticket = true;
    pass->sees_hidden = ticket->sees_hidden;
    memcpy(pass->vars, ticket->vars, sizeof pass->vars);
    memcpy(pass->name, ticket->player, sizeof pass->name);
    return true;
}

static bool admit_token(const fo_gate *gate, const fo_hello *hello, int64_t now, fo_pass *pass,
                        fo_error *error) {
    fo_secret given = fo_secret_of(hello->token);
    pass->is_operator = pass->sees_hidden = fo_secrets_match(&gate->operator_token, &given);
    if (pass->is_operator || fo_secrets_match(&gate->secret, &given) ||
        (!gate->secret.is_set && !gate->has_key)) {
        return true;
    }
    if (!hello->token) {
        return fo_fail(error, FO_BAD_INPUT, "this server needs a token");
    }
    if (!gate->has_key) {
        return fo_fail(error, FO_BAD_INPUT, FO_BAD_TOKEN);
    }
    fo_ticket ticket;
    return fo_ticket_read(hello->token, &gate->key, &ticket, error) &&
           admit_ticket(&ticket, hello, now, pass, error);
}

bool fo_gate_admit(const fo_gate *gate, const fo_hello *hello, int64_t now, fo_pass *pass,
                   fo_error *error) {
    *pass = (fo_pass){0};
    set_room(pass, hello->room ? hello->room : FO_MAIN_ROOM);
    (void)snprintf(pass->name, sizeof pass->name, "%s", hello->name ? hello->name : "");
    return admit_token(gate, hello, now, pass, error) || (hello->is_player && hello->resume);
}
