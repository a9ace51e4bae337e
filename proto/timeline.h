// A timeline joins a world, its recent history and its recorder. Whatever changes the world goes
// through it, so that all of it is recorded. foliot.h has the part that hosts may use.
#pragma once

#include "foliot.h"
#include "proto/recording.h"

// A recording in it has no gap: if the recorder runs out of memory, the buffer fails.
fo_sink fo_buffer_sink(fo_buffer *buffer);

typedef struct fo_timeline_def {
    // Where to begin. With no `file`, it is tick 0 of `start.world`. With a recording, this resumes
    // after a crash or takes over play. A game given here or below is borrowed until it is
    // replaced.
    fo_load_def start;
    fo_sink sink;         // Optional. Nothing is hashed without one.
    size_t history_bytes; // One keyframe and the inputs since it are kept even if they do not fit.
    bool is_bare;         // Keep no history at all: nothing to rewind to, also after FO_LIMIT.
    // History reaches back across reloads. A game is then borrowed while fo_timeline_uses it.
    bool spans_reloads;
    // Optional, and borrowed: the recording in `start`, opened. History then reaches back into the
    // ticks that led up to the start, until the budget first makes it forget something.
    const fo_recording *lead_up;
} fo_timeline_def;

fo_timeline *fo_timeline_create(const fo_timeline_def *def, fo_error *error);

// With fo_timeline_rewind, the three cuts. One that is refused changes nothing. A load empties the
// history, and so does a reload unless the history spans reloads. A rewind to a tick of an earlier
// game migrates that tick's world to the game in play. Of `def->world`, only `game` is used.
bool fo_timeline_load(fo_timeline *timeline, const fo_load_def *def, fo_error *error);
bool fo_timeline_reload(fo_timeline *timeline, const fo_game *game, fo_listener losses,
                        fo_error *error);
// Whether the present or any tick in history is of this game.
bool fo_timeline_uses(const fo_timeline *timeline, const fo_game *game);

enum { FO_BOOKMARK_MAX = 200, FO_BOOKMARKS_KEPT = 1000 }; // Bytes in a name; the latest so many.

// Names the present tick, or any tick in history.
bool fo_timeline_bookmark(fo_timeline *timeline, const char *name, fo_error *error);
bool fo_timeline_bookmark_at(fo_timeline *timeline, int64_t tick, const char *name,
                             fo_error *error);

// The world at any tick in history, without disturbing play; give it to fo_save_write to save that
// tick. Borrowed until the next call on the timeline. Looking a little further on is cheap.
const fo_world *fo_timeline_look(fo_timeline *timeline, int64_t tick, fo_error *error);

// Writes the history from `first` to `last` as a whole recording. It simulates those ticks again.
bool fo_timeline_write_history(fo_timeline *timeline, int64_t first, int64_t last, fo_sink sink,
                               fo_error *error);

// Ends the recording, if there is one, and begins a self-contained one in `sink`, unless that is
// zeroed. The old sink has had its last bytes before the new one has its first.
void fo_timeline_record(fo_timeline *timeline, fo_sink sink);

typedef struct fo_timeline_info {
    int64_t first_tick, tick; // History holds both, and all between.
    int64_t lead_up_end;      // History has the lead-up's ticks up to this one; -1 if it has none.
    uint64_t lead_up_games;   // Rises when looking into the lead-up compiles a game afresh.
    size_t history_bytes;
    uint64_t epoch;          // Rises with each cut.
    uint64_t recorded_bytes; // Taken by the present sink.
    uint64_t gap_count;
    bool is_in_gap;           // The sink refused, and has taken no keyframe since.
    bool is_broken;           // A tick is half done. Only a load can mend it.
    const fo_mark *bookmarks; // By tick; borrowed until the timeline next changes.
    size_t bookmark_count;
} fo_timeline_info;

fo_timeline_info fo_timeline_about(const fo_timeline *timeline);
