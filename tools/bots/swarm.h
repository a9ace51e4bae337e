// Many bots on one thread. They all join, play for a time, and wait for their last answers.
#pragma once

#include "server/admission/ticket.h"
#include "tools/bots/tally.h"

typedef struct fo_swarm_def {
    const char *host;
    unsigned port;
    const char *room;      // NULL for the first room. Several are named ROOM-1, ROOM-2 and so on.
    size_t rooms, players; // The second is for each room.
    const char *secret;    // Optional.
    const fo_ticket_key *key; // Optional; a private one, to mint each bot a ticket.
    const char *encoding;
    uint64_t frame_rate, input_rate;
    uint64_t seed;
    fo_nanos play_time;
    fo_nanos patience; // For joining, and again for the last answers.
} fo_swarm_def;

// Fails if it cannot start or connect. Any later trouble goes in the tally, which starts zeroed.
bool fo_swarm_run(const fo_swarm_def *def, fo_tally *tally, fo_error *error);
