// What client.c and sending.c share: the inside of an fo_client.
#pragma once

#include "internal.h"

typedef enum fo_client_input_type {
    FO_HELD_NUMBER,
    FO_HELD_BOOL,
    FO_HELD_VEC
} fo_client_input_type;

typedef struct fo_client_held {
    struct fo_client_held *next;
    fo_client_input_type type;
    double value[3];
    int64_t seq;
    char name[];
} fo_client_held;

// The receipts and pings of one connection.
typedef struct fo_client_pulse {
    bool wants_receipts; // Only if the welcome says so, since a version 1 server refuses them.
    int64_t frames_read, frames_reported;
    double next_receipt, next_beat;
    double pinged_at; // 0 while no ping is out.
    // Beats are counted, not timed, so that a program which was busy does not blame the link.
    int64_t silent_beats;
} fo_client_pulse;

struct fo_client {
    fo_client_pulse pulse;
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
    fo_client_held *held;
    int64_t seq;
    unsigned rate;
    double patience, silence, dropped_at, retry_at;
};

// Closes it for good. A NULL `code` keeps the last error.
void fo_client_end(fo_client *client, const char *code, const char *message);
fo_datum fo_client_game(const fo_client *client); // From its last welcome.

void fo_client_prepare_hello(fo_client_bytes *out, const fo_client_def *def);
void fo_client_send_hello(fo_client *client);
void fo_client_send_held(fo_client *client, fo_client_held *input);
void fo_client_send_receipt(fo_client *client);
