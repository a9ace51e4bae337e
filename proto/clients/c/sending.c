// The messages that a client sends: its hello, its inputs and its receipts.

#include "session.h"

#include <stdlib.h>
#include <string.h>

enum { HELLO_PAIRS = 13 };

// Writing msgpack --------------------------------------------------------------------------------

static fo_client_bytes *put_text(fo_client_bytes *out, const char *text) {
    fo_client_add_tagged(out, text ? 0xdb : 0xc0, text ? strlen(text) : 0, text ? 4 : 0);
    fo_client_add(out, text, text ? strlen(text) : 0);
    return out;
}

static void put_number(fo_client_bytes *out, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    fo_client_add_tagged(out, 0xcb, bits, sizeof bits);
}

static void put_optional(fo_client_bytes *out, double number) {
    if (number != 0) {
        put_number(out, number);
    } else {
        put_text(out, NULL);
    }
}

static void put_bool(fo_client_bytes *out, bool truth) {
    fo_client_add_tagged(out, truth ? 0xc3 : 0xc2, 0, 0);
}

static void put_map(fo_client_bytes *out, uint8_t pairs) {
    fo_client_add_tagged(out, 0x80 | pairs, 0, 0);
}

fo_datum fo_client_game(const fo_client *client) {
    return fo_datum_get(fo_client_welcome(client), "game");
}

static void put_vec(fo_client *client, const double vec[3]) {
    uint8_t count =
        fo_datum_number(fo_datum_get(fo_client_game(client), "dimensions"), 2) == 3 ? 3 : 2;
    fo_client_add_tagged(&client->draft, 0x90 | count, 0, 0);
    for (size_t axis = 0; axis < count; axis++) {
        put_number(&client->draft, vec ? vec[axis] : 0);
    }
}

static void send_draft(fo_client *client) {
    if (client->draft.failed) {
        fo_client_end(client, "no_memory", "out of memory");
    } else {
        fo_client_link_send(&client->link, client->draft.data, client->draft.size);
    }
    client->draft.size = 0;
}

// Inputs -----------------------------------------------------------------------------------------

// `tick` is 0 for the server's next. A predictor gives one even in a paused room, or the input
// would overtake one that was stamped just before.
static fo_client_bytes *begin_input(fo_client *client, int64_t tick, uint8_t more_pairs) {
    put_map(&client->draft, 3 + more_pairs);
    put_text(put_text(&client->draft, "type"), "input");
    put_optional(put_text(&client->draft, "tick"), (double)tick);
    put_number(put_text(&client->draft, "seq"), (double)++client->seq);
    return &client->draft;
}

void fo_client_send_held(fo_client *client, fo_client_held *input) {
    struct fo_predictor *predictor = client->prediction.predictor;
    const double *value = input->value;
    int64_t tick = predictor ? client->prediction.calls.set(predictor, client->seq + 1, input->name,
                                                            value[0], value[1], value[2])
                             : 0;
    fo_client_bytes *out = begin_input(client, tick, 1);
    put_map(put_text(out, "set"), 1);
    put_text(out, input->name);
    if (input->type == FO_HELD_VEC) {
        put_vec(client, input->value);
    } else if (input->type == FO_HELD_BOOL) {
        put_bool(out, input->value[0] != 0);
    } else {
        put_number(out, input->value[0]);
    }
    input->seq = client->seq;
    send_draft(client);
}

static int64_t hold(fo_client *client, const char *name, fo_client_input_type type,
                    const double value[3]) {
    fo_client_held *input = client->held;
    while (input && strcmp(input->name, name) != 0) {
        input = input->next;
    }
    if (input && input->type == type && input->value[0] == value[0] &&
        input->value[1] == value[1] && input->value[2] == value[2]) {
        return input->seq;
    }
    if (!input) {
        input = malloc(sizeof *input + strlen(name) + 1);
        if (!input) {
            fo_client_end(client, "no_memory", "out of memory");
            return client->seq;
        }
        memcpy(input->name, name, strlen(name) + 1);
        input->next = client->held;
        client->held = input;
    }
    input->type = type;
    memcpy(input->value, value, sizeof input->value);
    input->seq = client->seq + 1;
    if (client->status == FO_CLIENT_OPEN) {
        fo_client_send_held(client, input);
    }
    return input->seq;
}

int64_t fo_client_set_number(fo_client *client, const char *name, double number) {
    return hold(client, name, FO_HELD_NUMBER, (double[3]){number});
}

int64_t fo_client_set_bool(fo_client *client, const char *name, bool truth) {
    return hold(client, name, FO_HELD_BOOL, (double[3]){truth});
}

int64_t fo_client_set_vec(fo_client *client, const char *name, const double vec[3]) {
    return hold(client, name, FO_HELD_VEC, vec);
}

int64_t fo_client_signal(fo_client *client, const char *name, double value,
                         const double vector[3]) {
    return fo_client_choose(client, name, NULL, value, vector);
}

int64_t fo_client_choose(fo_client *client, const char *name, const char *label, double value,
                         const double vector[3]) {
    if (client->status == FO_CLIENT_OPEN) {
        struct fo_predictor *predictor = client->prediction.predictor;
        const double *at = vector ? vector : (const double[3]){0};
        int64_t tick = predictor
                           ? client->prediction.calls.signal(predictor, client->seq + 1, name,
                                                             label, value, at[0], at[1], at[2])
                           : 0;
        fo_client_bytes *out = begin_input(client, tick, 4);
        put_text(put_text(out, "label"), label);
        put_text(put_text(out, "signal"), name);
        put_number(put_text(out, "value"), value);
        put_text(out, "vector");
        put_vec(client, vector);
        send_draft(client);
    }
    return client->seq;
}

bool fo_client_send(fo_client *client, const char *json) {
    if (client->status == FO_CLIENT_OPEN) {
        fo_client_add(&client->draft, json, strlen(json));
        send_draft(client);
    }
    return client->status == FO_CLIENT_OPEN;
}

void fo_client_leave(fo_client *client) {
    fo_client_send(client, "{\"type\":\"leave\"}");
    fo_client_end(client, "disconnected", "the player left");
}

// The hello and receipts -------------------------------------------------------------------------

// All but the value of the last pair, `resume`.
void fo_client_prepare_hello(fo_client_bytes *out, const fo_client_def *def) {
    put_map(out, HELLO_PAIRS);
    put_text(put_text(out, "type"), "hello");
    put_number(put_text(out, "protocol"), 1);
    put_text(put_text(out, "encoding"), "packed");
    put_text(put_text(out, "role"), def->is_spectator ? "spectator" : "player");
    put_text(put_text(out, "name"), def->name);
    put_text(put_text(out, "room"), def->room);
    put_text(put_text(out, "token"), def->token);
    put_optional(put_text(out, "rate"), def->rate);
    put_bool(put_text(out, "receipts"), true);
    put_bool(put_text(out, "notices"), def->wants_notices || def->predictor.create);
    put_bool(put_text(out, "predict"), def->predictor.create);
    put_text(out, "view");
    if (def->sees_all) {
        put_text(out, "all");
    } else {
        put_map(out, 2);
        put_text(put_text(out, "zone"), def->view_zone);
        put_optional(put_text(out, "radius"), def->view_radius);
    }
    put_text(out, "resume");
}

void fo_client_send_hello(fo_client *client) {
    fo_client_add(&client->draft, client->hello.data, client->hello.size);
    put_text(&client->draft, client->resume[0] ? client->resume : NULL);
    send_draft(client);
}

void fo_client_send_receipt(fo_client *client) {
    const fo_client_pulse *own = &client->pulse;
    put_map(&client->draft, 2);
    put_text(put_text(&client->draft, "type"), "receipt");
    put_number(put_text(&client->draft, "frames"), (double)own->frames_read);
    send_draft(client);
}
