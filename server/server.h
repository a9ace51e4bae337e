// A server: rooms, and the port through which clients reach them.
//
// The thread that calls fo_server_run accepts connections, decides who goes where, and serves HTTP
// and operators. I/O threads read and write the other sockets, and rooms tick on a pool of threads.
// One more thread writes recordings, and one the log.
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

    fo_game *game;      // Taken, even on failure. New rooms run it.
    fo_room_def main;   // The first room. Its name and its session's game are filled in.
    bool holds_failure; // Go on even if the only room has failed, for it to be looked at or mended.

    bool creates_rooms; // A hello may open the room that it names.
    size_t max_rooms, max_players, max_connections, max_threads;
    size_t io_threads;       // 0 for one to every two cores.
    size_t history_bytes;    // Of each room but the first.
    uint64_t max_room_bytes; // This and the next are as in fo_room_services.
    fo_nanos max_tick_time;
    fo_nanos hello_time, stall_time, grace_time, empty_time;
    fo_nanos drain_time; // How long SIGTERM waits for matches to end.

    const char *folder; // For recordings; NULL to make none.
    uint64_t rotate_bytes, budget_bytes;
    fo_nanos sync_time;       // Between the syncs of each file; 0 never to sync.
    const char *results_path; // Optional; a file that gets a line for each player who leaves.
    bool resumes; // Reopen the rooms that an earlier run left in the folder, and leave ours.
    bool logs_json;
} fo_server_def;

// Listens, and opens the first rooms. No tick runs yet.
fo_server *fo_server_create(const fo_server_def *def, fo_error *error);
const fo_address *fo_server_address(const fo_server *server);
// Returns once it has been stopped, by SIGINT or SIGTERM for one, and every room has closed.
// False if it stopped because its only room failed.
bool fo_server_run(fo_server *server);
// Finishes the recordings. False if any bytes that were meant for the disk were lost. Accepts NULL.
bool fo_server_destroy(fo_server *server);

// The files to serve over HTTP, with "index.html" at /. They are borrowed until the next call.
// Loop's thread only.
void fo_server_set_site(fo_server *server, const fo_source *files, size_t count);
// Moves every room that runs the server's game to a new one, which it takes. Loop's thread only.
void fo_server_reload(fo_server *server, fo_game *game);
// Tells those rooms' operators that the game's files have a mistake. Loop's thread only.
void fo_server_tell_bad_game(fo_server *server, const fo_error *mistake);
