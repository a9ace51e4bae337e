// One scripted player. It uses the C client's link and decoder and not its session, which speaks
// only `packed` and would hide a dropped connection by resuming.
#pragma once

#include "proto/clients/c/internal.h"
#include "tools/bots/gamepad.h"
#include "tools/bots/tally.h"

enum { FO_BOT_MAX_UNANSWERED = 256 }; // A bot with so many holds its next input back.

typedef struct fo_bot_hello {
    const char *encoding, *name;
    const char *room, *token; // Either may be NULL.
    uint64_t rate;
} fo_bot_hello;

typedef struct fo_player_bot {
    fo_tally *tally;
    fo_client_link link;
    fo_decoder *decoder; // Only for `packed`.
    fo_unpacked message;
    fo_buffer draft;
    fo_gamepad gamepad;
    bool speaks_json;
    bool has_joined;      // A frame has come.
    bool was_sent_away;   // The last message was an error, which explains a hang-up.
    uint64_t sent, acked; // The `seq` of the last input sent, and of the last one answered.
    fo_nanos sent_at[FO_BOT_MAX_UNANSWERED]; // By `seq`, as a ring.
} fo_player_bot;

// Takes a connected socket and says hello. What goes wrong, here and below, goes in the tally.
void fo_bot_open(fo_player_bot *bot, int socket, const fo_bot_hello *hello);
void fo_bot_close(fo_player_bot *bot);

static inline bool fo_bot_is_connected(const fo_player_bot *bot) {
    return bot->link.is_connected;
}

void fo_bot_listen(fo_player_bot *bot); // Reads what has come.
void fo_bot_act(fo_player_bot *bot);    // Sends one input.
