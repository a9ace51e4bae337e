// Server hooks: code that runs beside a server, such as a fleet's agent or a file watcher. All of
// this is for the main loop's thread, where no tick runs. A hook must not block, or new clients and
// the operator wait.
#pragma once

#include "server/telemetry/log.h"

#include <uv.h>

typedef struct fo_server fo_server;

typedef struct fo_server_hook {
    void *context;
    void (*poll)(void *context); // Called about ten times a second while the server runs.
    // Optional. Called once, as the server is destroyed.
    void (*close)(void *context);
    // Optional. Whether HTTP requests may call the server by this name, besides the allowed hosts.
    bool (*knows_host)(void *context, const char *name);
} fo_server_hook;

enum { FO_MAX_SERVER_HOOKS = 4 };

void fo_server_attach(fo_server *server, fo_server_hook hook); // Call it before fo_server_run.
fo_log *fo_server_log(fo_server *server);

typedef struct fo_vitals {
    // False when some rooms should be ticking and none of them has for 3 s. One slow room among
    // others is no reason to end them all.
    bool is_healthy;
    bool is_stopping;      // Or waiting for matches to end.
    size_t rooms;          // Open ones, the first included.
    uint64_t rooms_opened; // Since the start, the first included.
    size_t occupied_rooms; // With a player connected.
    size_t players, spectators;
    size_t max_rooms, max_players; // The second is for one room.
    uint64_t ticks;                // In all rooms, since the start.
} fo_vitals;

fo_vitals fo_server_vitals(fo_server *server);

// As SIGTERM does: waits for matches to end if that is set, and stops at once when asked again.
void fo_server_stop(fo_server *server);
