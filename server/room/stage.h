// What a room shows: live play, a past tick of it, or a recording. It has no clock and no clients.
#pragma once

#include "proto/replay.h"
#include "proto/timeline.h"
#include "server/room/edition.h"
#include "server/room/marks.h"

typedef struct fo_stage_def {
    fo_edition *edition;
    bool keeps_file_game; // Otherwise a file's world migrates to `edition`.
    uint64_t seed;
    fo_bytes file; // Optional: a save or a recording. Borrowed for as long as it is played back.
    bool has_tick; // Where in a recording to start. Otherwise at its start if played, else its end.
    int64_t tick;
    bool is_playback;
    size_t history_bytes;
    fo_listener listener; // Hears what a migration would lose, and that a recording was cut short.
} fo_stage_def;

// Read it freely, and change it only through the functions below.
typedef struct fo_stage {
    fo_stage_def def;      // Its edition is NULL while the game in play is one from a file.
    const fo_world *world; // The one shown.
    uint64_t cuts, games;  // Rise when it jumps, and when its game is another.
    fo_marks marks;

    fo_timeline *timeline; // NULL in playback.
    bool is_past;
    int64_t past_tick;

    fo_recording *recording; // This and the rest are NULL in live play.
    fo_replay *replay;
    fo_replay *scout;  // Runs ahead, a little at a time, to find the marks.
    fo_replay *peeker; // For reading a tick other than the one shown.
    bool is_scouted;
} fo_stage;

typedef struct fo_tick_range {
    int64_t first, last;
} fo_tick_range;

bool fo_stage_open(fo_stage *stage, const fo_stage_def *def, fo_error *error);
void fo_stage_close(fo_stage *stage); // Accepts one that is zeroed, or that failed to open.

fo_tick_range fo_stage_range(const fo_stage *stage);
// The bookmarks, among other marks of a recording's.
const fo_mark *fo_stage_bookmarks(const fo_stage *stage, size_t *count);

// Runs the next tick, which must not be a past one. Playback ignores the inputs.
bool fo_stage_step(fo_stage *stage, const fo_inputs *inputs, fo_error *error);
// Shows another tick in the range, and drops nothing.
bool fo_stage_seek(fo_stage *stage, int64_t tick, fo_error *error);
// Makes the tick shown the latest, and live: a rewind, or taking over a recording.
bool fo_stage_commit(fo_stage *stage, fo_error *error);
bool fo_stage_load(fo_stage *stage, fo_bytes save, fo_error *error);
bool fo_stage_reload(fo_stage *stage, fo_edition *edition, fo_error *error);

// The world at another tick. After this, or any direct call on the timeline, call fo_stage_settle,
// since a past world is only borrowed from it.
const fo_world *fo_stage_peek(fo_stage *stage, int64_t tick, fo_error *error);
void fo_stage_settle(fo_stage *stage);

// Looks for marks in one more tick of a recording. False when there are no more.
bool fo_stage_scout(fo_stage *stage);
