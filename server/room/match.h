// A match: everything that is played in one room, with no thread or clock of its own. It joins the
// session, the seats, the clients and the recording, and keeps them in step with each other through
// ticks and cuts. The room calls it from its turns, and so do the operator's commands.
#pragma once

#include "server/room/clients.h"
#include "server/room/recording.h"
#include "server/room/watchdog.h"

typedef struct fo_match_def {
    fo_room_session_def
        session;             // Its listener and its world's `should_stop` are the match's to set.
    const json_t *note;      // Optional; what an earlier run of the server left.
    const char *record_path; // Optional; otherwise it records into the folder.
    bool has_own_game;       // It does not follow the server's game when that is reloaded.
    bool is_paused;
    bool awaits_player;  // It starts when the first player comes.
    bool are_seats_free; // A player of any name takes the place of a recorded one.
    bool has_tick_limit;
    int64_t tick_limit; // It is over after running this many.
} fo_match_def;

// Read it freely, and change it only through the functions below.
typedef struct fo_match {
    const fo_room_context *room;
    enum { FO_MATCH_UNOPENED, FO_MATCH_OPEN, FO_MATCH_CLOSED } phase;
    const char *parting_code; // Once it is closed, the error for anyone who asks for it.
    fo_sentence parting;

    fo_room_session session;
    fo_seats seats;
    fo_room_clients clients;
    fo_room_recording recording;
    fo_watchdog watchdog;

    bool has_own_game, is_paused, awaits_player;
    int64_t ticks_left;        // Until its limit; INT64_MAX if it has none.
    fo_error failure;          // FO_OK unless the world has stopped.
    fo_inputs operator_inputs; // For the next tick.
    fo_inputs batch;           // All the inputs of the tick that is being run.
} fo_match;

// The match must not move afterwards. It holds nothing until it is opened.
void fo_match_init(fo_match *match, const fo_room_context *room, fo_mailbox *mailbox);
// With `creates_file_now`, it fails if the recording's file cannot be made.
bool fo_match_open(fo_match *match, const fo_match_def *def, bool creates_file_now,
                   fo_error *error);
// Sends everyone away and finishes the recording. Only the first call does anything.
void fo_match_close(fo_match *match, bool can_resume, const char *code, const char *reason);
// Work that the watchdog ended because the room is closing may have left a world half done, so call
// this after such work, before the world is read again.
void fo_match_close_if_interrupted(fo_match *match);

bool fo_match_can_step(const fo_match *match);
// Runs one tick, and sends its frames. With `is_last`, clients at a lower rate get it too.
void fo_match_step(fo_match *match, bool is_last);
void fo_match_set_paused(fo_match *match, bool is_paused);
bool fo_match_is_over(const fo_match *match); // It has an outcome, has failed or has no players.

// False if the client was sent away. Otherwise greet it, once the room has published its facts.
bool fo_match_admit(fo_match *match, fo_room_client *client, const fo_request *hello);
// Tells the clients if the match has been paused, resumed or the like since they last heard.
void fo_match_notify(fo_match *match);
// Looks after the recording, slow clients and the search for marks. Returns when to call it again.
fo_nanos fo_match_do_chores(fo_match *match, fo_nanos now);

// What an operator can do. One that is refused changes nothing.
bool fo_match_seek(fo_match *match, int64_t tick, fo_error *error);
bool fo_match_drop_future(fo_match *match, fo_error *error); // Whatever follows the tick shown.
bool fo_match_take_over(fo_match *match, fo_error *error);   // At the tick shown.
bool fo_match_load(fo_match *match, fo_bytes save, fo_error *error);
bool fo_match_reload(fo_match *match, fo_shared_game *game, fo_error *error); // At the latest tick.
bool fo_match_add_inputs(fo_match *match, const fo_inputs *inputs, fo_error *error);

static inline const fo_game *fo_match_game(const fo_match *match) {
    return fo_world_game(match->session.world);
}
