// What a room shows: live play, a past tick of it, or a recording. It has no clock and no clients.
//
// Live play is a timeline, and playback is a replay. Taking a recording over turns the one into the
// other, and the recording then stays open, as the lead-up to the timeline's history.
#pragma once

#include "proto/replay.h"
#include "server/room/marks.h"
#include "server/room/shared_game.h"

typedef struct fo_room_session_def {
    fo_shared_game *game;
    bool keeps_file_game; // Otherwise a file's world migrates to `game`.
    uint64_t seed;
    fo_bytes file; // Optional: a save or a recording. Borrowed while it is played or is a lead-up.
    bool has_tick; // Where in a recording to start. Otherwise at its start if played, else its end.
    int64_t tick;
    bool is_playback;
    bool keeps_lead_up; // Live play that starts from a recording can look back into it.
    size_t history_bytes;
    fo_world_def world;   // How every world is run. Its game and seed are not used.
    fo_listener listener; // Hears what a migration would lose, and that a recording is damaged.
} fo_room_session_def;

// Read it freely, and change it only through the functions below.
typedef struct fo_room_session {
    fo_room_session_def def; // Its game is NULL while the game in play is one from a file.
    const fo_world *world;   // The one shown.
    uint64_t cuts, games;    // Rise when the world shown jumps, and when its game is another.

    fo_timeline *timeline; // NULL in playback.
    bool is_past;          // The tick shown is not the timeline's latest.
    int64_t past_tick;
    const fo_game *shown_game;
    uint64_t lead_up_games;
    FO_LIST(fo_shared_game *) earlier_games; // Those that the history may still need.
    fo_marks marks;                          // Of live play.

    fo_recording *recording; // The one that is played, or is the lead-up; else NULL.
    fo_replay *replay;       // NULL in live play.
    fo_replay *peeker;       // For reading a tick of the playback other than the one shown.
    fo_replay *scout;        // Runs ahead, a little at a time, to find the recording's marks.
    fo_marks scouted;
} fo_room_session;

typedef struct fo_tick_range {
    int64_t first, last;
} fo_tick_range;

bool fo_room_session_open(fo_room_session *session, const fo_room_session_def *def,
                          fo_error *error);
void fo_room_session_close(fo_room_session *session); // Accepts one that failed to open.

fo_tick_range fo_room_session_range(const fo_room_session *session);
// The world that the next tick is played from, which is not the one shown if that is a past one.
const fo_world *fo_room_session_present(const fo_room_session *session);

// Runs the next tick, which must not be a past one. Playback ignores the inputs.
bool fo_room_session_step(fo_room_session *session, const fo_inputs *inputs, fo_error *error);
// Shows another tick in the range, and drops nothing.
bool fo_room_session_seek(fo_room_session *session, int64_t tick, fo_error *error);
// Makes the tick shown the latest, and live: a rewind, or taking over a recording.
bool fo_room_session_commit(fo_room_session *session, fo_error *error);
bool fo_room_session_load(fo_room_session *session, fo_bytes save, fo_error *error);
// Migrates the present world. A past tick that is shown stays shown.
bool fo_room_session_reload(fo_room_session *session, fo_shared_game *game, fo_error *error);
bool fo_room_session_bookmark(fo_room_session *session, int64_t tick, const char *name,
                              fo_error *error);

// The world at another tick. After this, or any direct call on the timeline, call
// fo_room_session_settle, since a past world is only borrowed from the timeline.
const fo_world *fo_room_session_peek(fo_room_session *session, int64_t tick, fo_error *error);
void fo_room_session_settle(fo_room_session *session);

// Looks for marks in one more tick of the recording. Call it for as long as there is a `scout`.
void fo_room_session_scout(fo_room_session *session);
// Adds every mark in the range to an open list.
void fo_room_session_write_marks(const fo_room_session *session, fo_writer *out);
uint64_t fo_room_session_marks_version(const fo_room_session *session);
