// A session: saying hello, resuming, sending inputs, and keeping the connection healthy.
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PATIENCE = 60, DEFAULT_SILENCE = 4, HELLO_PAIRS = 13 };
#define BEAT_SECONDS 1.0
#define RECEIPT_SECONDS 0.05

typedef enum input_type { NUMBER, BOOL, VEC } input_type;

typedef struct held {
    struct held *next;
    input_type type;
    double value[3];
    int64_t seq;
    char name[];
} held;

// The receipts and pings of one connection.
typedef struct pulse {
    bool wants_receipts; // Only if the welcome says so, since a version 1 server refuses them.
    int64_t frames_read, frames_reported;
    double next_receipt, next_beat;
    double pinged_at; // 0 while no ping is out.
    // Beats are counted, not timed, so that a program which was busy does not blame the link.
    int64_t silent_beats;
} pulse;

struct fo_client {
    pulse pulse;
    fo_client_clock clock;
    fo_client_link link;
    fo_decoder *decoder;
    fo_client_prediction prediction;
    bool is_still; // The room is paused or the like, so there are no ticks to run ahead of.
    fo_client_status status;
    fo_client_error error;
    bool is_refused;   // The last message was an error that ends the game.
    bool is_fresh;     // No frame has come since the last welcome.
    bool has_told_end; // A poll has said FO_CLIENT_ENDED.
    fo_client_bytes hello, draft;
    char resume[257];
    fo_datum message;
    held *held;
    int64_t seq;
    unsigned rate;
    double patience, silence, dropped_at, retry_at;
};

static void end(fo_client *client, const char *code, const char *message) {
    if (code) {
        (void)snprintf(client->error.code, sizeof client->error.code, "%s", code);
        (void)snprintf(client->error.message, sizeof client->error.message, "%s", message);
    }
    fo_client_link_hang_up(&client->link, NULL);
    client->status = FO_CLIENT_CLOSED;
}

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

static fo_datum game_of(const fo_client *client) {
    return fo_datum_get(fo_client_welcome(client), "game");
}

static void put_vec(fo_client *client, const double vec[3]) {
    uint8_t count = fo_datum_number(fo_datum_get(game_of(client), "dimensions"), 2) == 3 ? 3 : 2;
    fo_client_add_tagged(&client->draft, 0x90 | count, 0, 0);
    for (size_t axis = 0; axis < count; axis++) {
        put_number(&client->draft, vec ? vec[axis] : 0);
    }
}

static void send_draft(fo_client *client) {
    if (client->draft.failed) {
        end(client, "no_memory", "out of memory");
    } else {
        fo_client_link_send(&client->link, client->draft.data, client->draft.size);
    }
    client->draft.size = 0;
}

// Inputs -----------------------------------------------------------------------------------------

static struct fo_predictor *live_predictor(const fo_client *client) {
    return client->status == FO_CLIENT_OPEN && !client->is_still ? client->prediction.predictor
                                                                 : NULL;
}

// `tick` is 0 for the server's next. A predictor gives one even in a paused room, or the input
// would overtake one that was stamped just before.
static fo_client_bytes *begin_input(fo_client *client, int64_t tick, uint8_t more_pairs) {
    put_map(&client->draft, 3 + more_pairs);
    put_text(put_text(&client->draft, "type"), "input");
    put_optional(put_text(&client->draft, "tick"), (double)tick);
    put_number(put_text(&client->draft, "seq"), (double)++client->seq);
    return &client->draft;
}

static void send_held(fo_client *client, held *input) {
    struct fo_predictor *predictor = client->prediction.predictor;
    const double *value = input->value;
    int64_t tick = predictor ? client->prediction.calls.set(predictor, client->seq + 1, input->name,
                                                            value[0], value[1], value[2])
                             : 0;
    fo_client_bytes *out = begin_input(client, tick, 1);
    put_map(put_text(out, "set"), 1);
    put_text(out, input->name);
    if (input->type == VEC) {
        put_vec(client, input->value);
    } else if (input->type == BOOL) {
        put_bool(out, input->value[0] != 0);
    } else {
        put_number(out, input->value[0]);
    }
    input->seq = client->seq;
    send_draft(client);
}

static int64_t hold(fo_client *client, const char *name, input_type type, const double value[3]) {
    held *input = client->held;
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
            end(client, "no_memory", "out of memory");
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
        send_held(client, input);
    }
    return input->seq;
}

int64_t fo_client_set_number(fo_client *client, const char *name, double number) {
    return hold(client, name, NUMBER, (double[3]){number});
}

int64_t fo_client_set_bool(fo_client *client, const char *name, bool truth) {
    return hold(client, name, BOOL, (double[3]){truth});
}

int64_t fo_client_set_vec(fo_client *client, const char *name, const double vec[3]) {
    return hold(client, name, VEC, vec);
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
    end(client, "disconnected", "the player left");
}

// Receipts and pings -----------------------------------------------------------------------------

static void ping(fo_client *client) {
    if (client->pulse.pinged_at == 0 &&
        fo_client_send(client, "{\"type\":\"ping\",\"id\":\"link\",\"link\":true}")) {
        client->pulse.pinged_at = fo_client_now();
    }
}

static bool owes_receipt(const fo_client *client) {
    return client->status == FO_CLIENT_OPEN && client->pulse.wants_receipts &&
           client->pulse.frames_reported < client->pulse.frames_read;
}

static void keep_healthy(fo_client *client) {
    pulse *own = &client->pulse;
    double time = fo_client_now();
    if (owes_receipt(client) && time >= own->next_receipt) {
        own->next_receipt = time + RECEIPT_SECONDS;
        own->frames_reported = own->frames_read;
        put_map(&client->draft, 2);
        put_text(put_text(&client->draft, "type"), "receipt");
        put_number(put_text(&client->draft, "frames"), (double)own->frames_read);
        send_draft(client);
    }
    if (time < own->next_beat) {
        return;
    }
    own->next_beat = time + BEAT_SECONDS;
    own->silent_beats = client->link.has_heard ? 1 : own->silent_beats + 1;
    client->link.has_heard = false;
    if (client->link.socket >= 0 && client->status != FO_CLIENT_CONNECTING && client->silence > 0 &&
        (double)own->silent_beats > client->silence) {
        fo_client_link_hang_up(&client->link, "the server has stopped answering");
    } else {
        ping(client);
    }
}

// Connecting -------------------------------------------------------------------------------------

// All but the value of the last pair, `resume`.
static void prepare_hello(fo_client_bytes *out, const fo_client_def *def) {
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

static void dial(fo_client *client) {
    client->retry_at = 0;
    client->pulse = (pulse){.next_beat = fo_client_now() + BEAT_SECONDS};
    fo_client_link_dial(&client->link);
    fo_client_add(&client->draft, client->hello.data, client->hello.size);
    put_text(&client->draft, client->resume[0] ? client->resume : NULL);
    send_draft(client);
}

fo_client *fo_client_open(const fo_client_def *def) {
    fo_client *client = calloc(1, sizeof *client);
    if (!client) {
        return NULL;
    }
    client->decoder = fo_decoder_create();
    client->rate = def->rate;
    client->prediction.calls = def->predictor;
    client->patience = def->patience != 0 ? def->patience : DEFAULT_PATIENCE;
    client->silence = def->silence != 0 ? def->silence : DEFAULT_SILENCE;
    prepare_hello(&client->hello, def);
    bool is_known = fo_client_link_resolve(&client->link, def->host, def->port);
    if (!client->decoder || client->hello.failed) {
        fo_client_close(client);
        return NULL;
    }
    if (is_known) {
        dial(client);
    } else {
        end(client, "disconnected", client->link.problem);
    }
    return client;
}

void fo_client_close(fo_client *client) {
    if (!client) {
        return;
    }
    while (client->held) {
        held *next = client->held->next;
        free(client->held);
        client->held = next;
    }
    fo_client_link_free(&client->link);
    fo_client_prediction_restart(&client->prediction, (fo_datum){0});
    fo_decoder_destroy(client->decoder);
    free(client->hello.data);
    free(client->draft.data);
    free(client);
}

static void recover(fo_client *client) {
    double time = fo_client_now();
    client->dropped_at = client->status == FO_CLIENT_OPEN ? time : client->dropped_at;
    double waited = time - client->dropped_at;
    if (client->is_refused) {
        end(client, NULL, NULL);
    } else if (client->status == FO_CLIENT_CONNECTING || waited >= client->patience) {
        end(client, "disconnected", client->link.problem);
    } else if (client->retry_at == 0) {
        // Spread out by the clock's low digits, so that clients do not all come back at once.
        double spread = 0.5 + (double)((int64_t)(time * 1e6) % 1000) / 1000;
        client->retry_at = time + (waited < 4 ? 0.05 + waited / 2 : 2) * spread;
        client->status = FO_CLIENT_RECONNECTING;
    } else if (time >= client->retry_at) {
        dial(client);
    }
}

// Listening --------------------------------------------------------------------------------------

static void hear_welcome(fo_client *client) {
    fo_datum resume = fo_datum_get(client->message, "resume");
    if (resume.at) {
        fo_datum_text(resume, client->resume, sizeof client->resume);
    }
    client->is_still &= client->status == FO_CLIENT_OPEN; // A notice follows if it still is.
    client->status = FO_CLIENT_OPEN;
    client->is_fresh = true;
    fo_client_prediction_restart(&client->prediction, fo_datum_get(client->message, "predict"));
    client->pulse.wants_receipts =
        fo_datum_number(fo_datum_get(client->message, "receipts"), 0) != 0;
    fo_client_clock_set_rates(&client->clock, (double)client->decoder->layout.tick_rate,
                              client->rate);
    ping(client);
}

static void hear_frame(fo_client *client, const fo_client_world *before) {
    const fo_client_world *world = fo_client_newest(client);
    client->pulse.frames_read++;
    fo_client_prediction_confirm(&client->prediction, fo_datum_get(client->message, "predict"));
    fo_client_clock_note_frame(&client->clock, world, fo_client_now());
    bool may_be_forgotten =
        client->is_fresh || world->you != before->you || world->epoch != before->epoch;
    for (held *input = client->held; world->you && may_be_forgotten && input; input = input->next) {
        // A reload may have taken it away.
        if (fo_datum_get(fo_datum_get(game_of(client), "inputs"), input->name).at) {
            send_held(client, input);
        }
    }
    client->is_fresh = false;
}

static void hear_refusal(fo_client *client) {
    fo_client_error *error = &client->error;
    fo_datum code = fo_datum_get(client->message, "code");
    fo_datum_text(code, error->code, sizeof error->code);
    fo_datum_text(fo_datum_get(client->message, "message"), error->message, sizeof error->message);
    client->is_refused = !fo_datum_get(client->message, "id").at && !fo_datum_is(code, "failed") &&
                         !fo_datum_is(code, "bad_input") && !fo_datum_is(code, "timeout");
}

static fo_client_news hear(fo_client *client, const uint8_t *bytes, size_t size) {
    fo_client_world before = *fo_client_newest(client);
    fo_client_news news = fo_decoder_read(client->decoder, bytes, size);
    client->message = fo_datum_open(bytes, size);
    client->is_refused = false;
    if (news == FO_CLIENT_WELCOME) {
        hear_welcome(client);
    } else if (news == FO_CLIENT_FRAME) {
        hear_frame(client, &before);
    } else if (news == FO_CLIENT_REFUSAL) {
        hear_refusal(client);
    } else if (news == FO_CLIENT_MESSAGE &&
               fo_datum_is(fo_datum_get(client->message, "type"), "room")) {
        client->is_still = !fo_datum_is(fo_datum_get(client->message, "state"), "running");
    } else if (news == FO_CLIENT_MESSAGE && client->pulse.pinged_at > 0 &&
               fo_datum_is(fo_datum_get(client->message, "id"), "link")) {
        fo_client_clock_note_round_trip(&client->clock, fo_client_now() - client->pulse.pinged_at);
        client->pulse.pinged_at = 0;
        client->message = (fo_datum){0};
        return FO_CLIENT_NOTHING; // The program did not send this ping, so it is not told.
    } else if (news == FO_CLIENT_ENDED) {
        end(client, "bad_message", "the server sent a message that is damaged or too large");
        client->has_told_end = true;
    }
    return news;
}

fo_client_news fo_client_poll(fo_client *client) {
    client->message = (fo_datum){0};
    fo_client_news news = FO_CLIENT_NOTHING;
    size_t size;
    const uint8_t *bytes;
    while (!news && (bytes = fo_client_link_receive(&client->link, &size))) {
        news = hear(client, bytes, size);
    }
    keep_healthy(client);
    if (news) {
        return news;
    }
    if (client->link.socket < 0 && client->status != FO_CLIENT_CLOSED) {
        recover(client);
    }
    if (client->status == FO_CLIENT_CLOSED && !client->has_told_end) {
        client->has_told_end = true;
        return FO_CLIENT_ENDED;
    }
    return FO_CLIENT_NOTHING;
}

void fo_client_wait(fo_client *client, double most_seconds) {
    double due = client->link.socket < 0 ? client->retry_at
                 : owes_receipt(client)  ? client->pulse.next_receipt
                                         : client->pulse.next_beat;
    double until_due = due - fo_client_now();
    fo_client_link_wait(&client->link, until_due < most_seconds ? until_due : most_seconds);
}

fo_client_status fo_client_state(const fo_client *client) {
    return client->status;
}

const fo_client_error *fo_client_last_error(const fo_client *client) {
    return &client->error;
}

fo_datum fo_client_welcome(const fo_client *client) {
    return fo_decoder_welcome(client->decoder);
}

fo_datum fo_client_message(const fo_client *client) {
    return client->message;
}

const fo_client_world *fo_client_newest(const fo_client *client) {
    return fo_decoder_world(client->decoder);
}

const fo_client_world *fo_client_sample(fo_client *client, double seconds) {
    fo_client_timing timing = fo_client_time(client);
    const fo_client_world *picture = fo_decoder_sample(client->decoder, seconds, timing.delay);
    return live_predictor(client)
               ? fo_client_prediction_apply(&client->prediction, picture, seconds,
                                            timing.server_tick + (double)timing.lead)
               : picture;
}

const struct fo_predictor *fo_client_predicted(const fo_client *client) {
    return live_predictor(client);
}

bool fo_client_next_change(fo_client *client, fo_client_change *change) {
    return fo_decoder_next_change(client->decoder, change);
}

fo_client_timing fo_client_time(const fo_client *client) {
    return fo_client_clock_read(&client->clock, fo_client_now());
}
