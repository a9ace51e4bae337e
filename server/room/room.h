// A room: one match, its clock and its mailbox. It runs as a task on the pool, and all that it owns
// is touched only there. Other threads post letters to it and read the facts that it publishes.
//
// The files of this folder call each other in one direction, from the top of this list down:
//
//     room                              turns on the pool: the mail, the clock, closing
//     commands, reports, command_call   the operator's requests
//     match, ghost                      ticks and cuts; the second run of `view A B`
//     clients, recording, watchdog      frames; the file on disk; ticks that take too long
//     seats, note, session, mailbox     who plays; what a restart needs; the world; other threads
//     input_buffer, results, marks, metronome, shared_game, services
#pragma once

#include "server/room/ghost.h"
#include "server/room/match.h"

typedef struct fo_room fo_room;

// What it points to is borrowed for the room's life, but for `name` and `create_request`, and for
// the match's note, which needs fo_room_open.
typedef struct fo_room_def {
    const char *name;
    fo_match_def match;
    fo_bytes create_request; // Optional; a request whose `sources` replace the session's game.
    bool is_permanent;       // It stays open while empty.
    const char *file_name;   // Optional; for the debugger to show.
    fo_ghost_def ghost;
} fo_room_def;

fo_room *fo_room_create(const fo_room_services *services, const fo_room_def *def, fo_error *error);
// Optional, before it starts: makes its world now, to learn at once whether that works. Otherwise
// it does so on the pool, and tells whoever writes to it of a failure.
bool fo_room_open(fo_room *room, fo_error *error);
// It does not run until this, a letter or an ending, so whoever made it hears if it cannot open.
void fo_room_wake(fo_room *room);
// Only if it never ran, or is finished, or the pool has stopped. Accepts NULL.
void fo_room_destroy(fo_room *room);

const char *fo_room_name(const fo_room *room);
fo_room_facts fo_room_about(fo_room *room);
void fo_room_end(fo_room *room, fo_ending ending); // An ending only ever gives way to a later one.

// Each of these copies the bytes of a message, which the caller has already parsed and found good.

// NULL if the room is closing or memory has run out. A client is valid until it departs, and keeps
// its room from finishing. Any thread may post its messages and its departure, one at a time.
fo_room_client *fo_room_admit(fo_room *room, fo_caller caller, const fo_pass *pass, fo_bytes hello);
// An input, a ping, a receipt or a leave. False if the client has too much waiting.
bool fo_room_client_post(fo_room_client *client, fo_request_type type, fo_bytes message);
void fo_room_client_depart(fo_room_client *client);
fo_posting fo_room_post_command(fo_room *room, fo_caller caller, fo_bytes request);

// The server's game has changed; or its files have, and do not make a game.
void fo_room_post_game(fo_room *room, fo_shared_game *game);
void fo_room_post_bad_game(fo_room *room, const char *reason);
