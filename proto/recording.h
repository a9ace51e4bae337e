// A recording, checked and indexed but not played. It never changes, so threads can share it.
//
// The file holds each tick's inputs and hash, and every so often a keyframe, which is a whole
// world. A load, rewind or reload is called a cut: it writes a keyframe too, and abandons whatever
// was recorded for later ticks. The ticks that no cut abandoned are the timeline that survived.
// Marks say where the cuts, gaps, bookmarks and failures are. replay.h plays a recording.
#pragma once

#include "proto/inputs.h"
#include "proto/save.h"

typedef struct fo_recording fo_recording;

typedef enum fo_mark_type {
    FO_MARK_START,  // The file begins with a new world.
    FO_MARK_RESUME, // The file begins with a world that was under way.
    FO_MARK_LOAD,   // This and the next three are cuts.
    FO_MARK_REWIND,
    FO_MARK_RELOAD,
    FO_MARK_GAP, // The ticks before this one could not be written, or were damaged since.
    FO_MARK_BOOKMARK,
    FO_MARK_FAILURE, // This tick passed a limit, or an invariant failed after it.
} fo_mark_type;

typedef struct fo_mark {
    fo_mark_type type;
    int64_t tick;
    const char *text;   // A bookmark's name, or a message about a failure or damage; else empty.
    bool is_abandoned;  // A later cut went back past it.
    bool is_damage;     // Of a gap: the ticks were written, but can no longer be read.
    int64_t first_lost; // Of a gap: the first tick that is missing. The last is `tick` - 1.
} fo_mark;

const char *fo_mark_name(fo_mark_type type); // "start", "rewind", "bookmark", ...

// Ticks are those of the timeline that survived.
typedef struct fo_recording_info {
    uint64_t seed; // At the first tick.
    int64_t first_tick, last_tick;
    size_t keyframe_count;
    const fo_mark *marks; // In the order in which they were made.
    size_t mark_count;
    bool has_abandoned_ticks;
    bool has_unfinished_tick; // The tick after the last was begun, and did not end.
    bool hit_limit;           // That tick passed a limit, and so will fail again in the same way.
    bool is_damaged;     // Ticks were recovered from beyond a damaged place. Each place has a mark.
    bool ends_early;     // It was never closed, or its end is cut off or damaged.
    const char *warning; // Why it ends early, or else its first damage. NULL if the file is whole.
} fo_recording_info;

// `file` is borrowed. An unfinished file opens up to its last whole tick. Damage becomes a gap that
// lasts until the next whole keyframe.
fo_recording *fo_recording_open(fo_bytes file, fo_error *error);
void fo_recording_close(fo_recording *recording); // Accepts NULL.
const fo_recording_info *fo_recording_about(const fo_recording *recording);
// Tells of each damaged place, with the ticks that it lost, and of an early end.
void fo_recording_warn(const fo_recording *recording, fo_listener listener);

// Compiles the game that was in play at `tick`. The caller owns it.
fo_game *fo_recording_game(const fo_recording *recording, int64_t tick, bool explain,
                           fo_error *error);

// Adds the inputs stamped from `first` to `last`, those of an unfinished tick included.
bool fo_recording_inputs(const fo_recording *recording, int64_t first, int64_t last,
                         fo_inputs *inputs, fo_error *error);

// The first tick from `from` on that both recordings hold, and for which they hold different
// hashes; -1 if there is none. Nothing is simulated.
int64_t fo_first_difference(const fo_recording *a, const fo_recording *b, int64_t from);
