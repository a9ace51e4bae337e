// A room: one world, its clock and its clients. It runs as a task on the pool, and all that it owns
// is touched only there. Other threads post letters to it and read the facts that it publishes.
#pragma once

#include "server/admission/gate.h"
#include "server/room/stage.h"
#include "server/store/spooler.h"
#include "server/system/pool.h"
#include "server/talk.h"

#define FO_BAD_RESUME "the resume token is unknown, used or expired"

typedef struct fo_room fo_room;
typedef struct fo_guest fo_guest; // A client in a room.

// What all the rooms of a server share. It does not change while they run.
typedef struct fo_house {
    size_t max_players;
    fo_nanos grace_time; // How long a player without a connection stays in the world.
    fo_nanos empty_time; // How long an empty room stays open.
    bool keeps_notes;    // Leave what a restart needs to resume each room.
    fo_pool *pool;
    fo_spooler *spooler; // NULL to record nothing.
    fo_log *log;
    fo_metrics *metrics;
    void (*on_finished)(void *context); // Called on a pool thread when a room can be destroyed.
    void *context;
} fo_house;

typedef struct fo_room_def {
    const char *name;
    fo_stage_def stage;      // Its listener is the room's to set.
    const json_t *sources;   // Optional; a game to compile in place of the stage's edition. Copied.
    const json_t *note;      // Optional; what an earlier run left. Needs fo_room_open.
    const char *record_path; // Optional; otherwise it records into the folder.
    bool is_permanent;       // It stays open while empty.
    bool is_paused;
    bool awaits_player; // It starts once there is one, who takes the place of a recorded player.
    bool has_tick_limit;
    int64_t tick_limit; // It closes after running this many.
} fo_room_def;

fo_room *fo_room_create(const fo_house *house, const fo_room_def *def, fo_error *error);
// Optional, before it starts: makes its world and its file now, to learn at once whether that
// works. Otherwise it does so on the pool, and tells whoever writes to it of a failure.
bool fo_room_open(fo_room *room, fo_error *error);
// It does not run until this, a letter or an ending, so whoever made it hears if it cannot open.
void fo_room_wake(fo_room *room);
// Only if it never ran, or is finished, or the pool has stopped. Accepts NULL.
void fo_room_destroy(fo_room *room);

typedef struct fo_room_facts {
    char game[FO_TEXT_MAX + 1];
    int64_t tick;
    size_t players, spectators; // Who are connected.
    fo_nanos due;               // Of its next tick; FO_NEVER if its clock is stopped.
    bool is_paused, is_failed, is_recorder_failing;
    bool is_attended; // An operator has steered or changed it.
    bool is_done;     // It has run the ticks that it was asked to.
    bool is_closing, is_finished;
} fo_room_facts;

const char *fo_room_name(const fo_room *room);
fo_room_facts fo_room_about(fo_room *room);

// Those that take a request take its body if they succeed. They fail if the room is closing or
// memory has run out. A guest is valid until it departs, and keeps its room from finishing.
fo_guest *fo_room_admit(fo_room *room, fo_caller caller, const fo_pass *pass, fo_request *hello);
bool fo_guest_post(fo_guest *guest, fo_request *message); // False if too many are waiting.
void fo_guest_depart(fo_guest *guest);
bool fo_room_post_request(fo_room *room, fo_caller caller, fo_request *request);
void fo_room_post_edition(fo_room *room, fo_edition *edition); // The server's game has changed.

typedef enum fo_ending {
    FO_GO_ON,
    FO_END_AFTER_MATCH, // Take no new players, and close when the match is over.
    FO_END_FOR_NOW,     // The server is stopping; a restart may resume the room.
    FO_END_FOR_GOOD,
} fo_ending;

void fo_room_end(fo_room *room, fo_ending ending); // An ending only ever gives way to a later one.
