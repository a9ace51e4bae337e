// A session: connecting, resuming, listening, and keeping the connection healthy.
#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PATIENCE = 60, DEFAULT_SILENCE = 4 };
#define BEAT_SECONDS 1.0
#define RECEIPT_SECONDS 0.05

static struct fo_predictor *live_predictor(const fo_client *client) {
    return client->status == FO_CLIENT_OPEN && !client->is_still ? client->prediction.predictor
                                                                 : NULL;
}

void fo_client_end(fo_client *client, const char *code, const char *message) {
    if (code) {
        (void)snprintf(client->error.code, sizeof client->error.code, "%s", code);
        (void)snprintf(client->error.message, sizeof client->error.message, "%s", message);
    }
    fo_client_link_hang_up(&client->link, NULL);
    client->status = FO_CLIENT_CLOSED;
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
    fo_client_pulse *own = &client->pulse;
    double time = fo_client_now();
    if (owes_receipt(client) && time >= own->next_receipt) {
        own->next_receipt = time + RECEIPT_SECONDS;
        own->frames_reported = own->frames_read;
        fo_client_send_receipt(client);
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

static void dial(fo_client *client) {
    client->retry_at = 0;
    client->pulse = (fo_client_pulse){.next_beat = fo_client_now() + BEAT_SECONDS};
    fo_client_link_dial(&client->link);
    fo_client_send_hello(client);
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
    fo_client_prepare_hello(&client->hello, def);
    bool is_known = fo_client_link_resolve(&client->link, def->host, def->port);
    if (!client->decoder || client->hello.failed) {
        fo_client_close(client);
        return NULL;
    }
    if (is_known) {
        dial(client);
    } else {
        fo_client_end(client, "disconnected", client->link.problem);
    }
    return client;
}

void fo_client_close(fo_client *client) {
    if (!client) {
        return;
    }
    while (client->held) {
        fo_client_held *next = client->held->next;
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
        fo_client_end(client, NULL, NULL);
    } else if (client->status == FO_CLIENT_CONNECTING || waited >= client->patience) {
        fo_client_end(client, "disconnected", client->link.problem);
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
    for (fo_client_held *input = client->held; world->you && may_be_forgotten && input;
         input = input->next) {
        // A reload may have taken it away.
        if (fo_datum_get(fo_datum_get(fo_client_game(client), "inputs"), input->name).at) {
            fo_client_send_held(client, input);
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
        fo_client_end(client, "bad_message",
                      "the server sent a message that is damaged or too large");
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
