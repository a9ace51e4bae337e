// A server: rooms, and the port through which clients reach them.
//
// The thread that calls fo_server_run reads every socket and decides who goes where. Rooms tick on
// a pool of threads and write their own frames. One more thread writes recordings, and one the log.
#pragma once

#include "server/room/room.h"

typedef struct fo_server fo_server;

// All that it points to is borrowed for the server's life, but for the game.
typedef struct fo_server_def {
    const char *host;
    unsigned port;
    fo_gate gate;
    bool is_public; // It may listen beyond loopback though the gate is open.
    const char *const *allowed_hosts, *const *allowed_origins; // Optional; each ends with NULL.
    const fo_source *site; // The files to serve over HTTP, with "index.html" at /.
    size_t site_count;

    fo_game *game;      // Taken, even on failure. New rooms run it.
    fo_room_def main;   // The first room. Its name and its stage's edition are filled in.
    bool holds_failure; // Go on even if the only room has failed, for it to be looked at or mended.

    bool creates_rooms; // A hello may open the room that it names.
    size_t max_rooms, max_players, max_connections, max_threads;
    size_t io_threads;    // 0 for one to every two cores.
    size_t history_bytes; // Of each room but the first.
    fo_nanos hello_time, stall_time, grace_time, empty_time;
    fo_nanos drain_time; // How long SIGTERM waits for matches to end.

    const char *folder; // For recordings; NULL to make none.
    uint64_t rotate_bytes, budget_bytes;
    bool resumes; // Reopen the rooms that an earlier run left in the folder, and leave ours.
    bool logs_json;
} fo_server_def;

// Listens, and opens the first rooms. No tick runs yet.
fo_server *fo_server_create(const fo_server_def *def, fo_error *error);
const fo_address *fo_server_address(const fo_server *server);
// Returns once it has been stopped, by SIGINT or SIGTERM for one, and every room has closed.
// False if it stopped because its only room failed.
bool fo_server_run(fo_server *server);
// Finishes the recordings. Accepts NULL.
void fo_server_destroy(fo_server *server);

// Moves every room that runs the server's game to a new one, which it takes. Loop's thread only.
void fo_server_reload(fo_server *server, fo_game *game);
