// Keeps what Agones knows of a server true: its health, its counters, and whether it is Ready or
// Allocated. This follows Agones' pattern for servers that hold many matches. Each round reads the
// GameServer from the sidecar, and asks for whatever should change. It waits for every answer.
#pragma once

#include "server/agones/reservations.h"
#include "server/agones/sidecar.h"
#include "server/hook.h"

#include <stdatomic.h>

// The label that a Fleet's `allocationOverflow` gives a server that it wants to be rid of.
#define FO_RETIRING_LABEL "foliot-retiring"

enum { FO_MAX_NODE_NAMES = 8, FO_MAX_NODE_NAME = 256 };

// What the server tells the reporter.
typedef struct fo_server_report {
    fo_vitals vitals;
    fo_nanos taken_at;
    bool is_in_use; // It has a room besides its first, or lately had a player.
} fo_server_report;

// What the reporter has learnt that the server must act on.
typedef struct fo_fleet_news {
    bool should_stop; // It is retiring, and no match is left or on its way.
    char node_names[FO_MAX_NODE_NAMES][FO_MAX_NODE_NAME]; // Where Agones sends players, or empty.
} fo_fleet_news;

// One sort of request, so that its refusals are logged once and it is not repeated too soon.
typedef struct fo_topic {
    fo_sidecar_request accepted; // The last that was; zeroed before any.
    fo_nanos accepted_at, retry_at;
    bool is_failing;
} fo_topic;

// Set the first three, and the lifetime of `reservations`. The rest starts at zero.
typedef struct fo_reporter {
    unsigned port;
    fo_log *log;
    const atomic_bool *is_cancelled; // Once it is set, no further request is made.
    fo_reservations reservations;
    fo_fleet_news news;

    fo_topic health, game_server, rooms_reading, rooms, players, state;
    bool is_unreachable, is_retiring;
    int64_t reserved_rooms;
    char last_allocated[64]; // The annotation, as last seen.
    bool was_allocated;      // The state, as last seen.
    fo_nanos awaited_until;  // When to give up on the players of the last allocation.
} fo_reporter;

void fo_reporter_run_round(fo_reporter *reporter, const fo_server_report *report);
