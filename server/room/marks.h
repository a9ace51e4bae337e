// The marks on the debugger's timeline: waves, deaths and outcomes, found by watching each tick,
// and whatever else their owner adds. They need only a world, so they work with no room too.
#pragma once

#include "proto/recording.h"
#include "sim/state/writer.h"

enum { FO_MAX_PLAY_MARKS = 4096 };

typedef struct fo_play_mark {
    int64_t tick;
    const char *type; // A literal, such as "wave", "death" or "reload".
    fo_id entity;     // Who died, or FO_NONE.
    int64_t player;   // Whose entity that was, or 0.
    int64_t until;    // The last tick of a gap, or 0.
    uint32_t wave;    // From 1, or 0.
    char name[164];   // The zone, the kind or a message. A copy, since the game may change.
} fo_play_mark;

typedef struct fo_wave_watch {
    size_t field; // In the world's table.
    bool was_active;
} fo_wave_watch;

// Zeroed, it is empty and ready. Marks are a convenience: without memory, some are left out.
typedef struct fo_marks {
    FO_LIST(fo_play_mark) list; // By tick.
    FO_LIST(fo_wave_watch) waves;
    bool had_outcome;
    uint64_t version; // Rises when the list changes.
} fo_marks;

// Call for a first world, and after a cut. Forgets all that is later than it, or before `first`.
void fo_marks_start(fo_marks *marks, const fo_world *world, int64_t first);
// Call after each tick. `first` is the oldest tick that is still of interest.
void fo_marks_note(fo_marks *marks, const fo_world *world, int64_t first);
// Adds a mark at the latest tick. A long name is cut short.
void fo_marks_add(fo_marks *marks, int64_t tick, const char *type, const char *name);
// Marks the latest tick as unrecorded, as part of the gap before it unless `is_new`.
void fo_marks_add_gap(fo_marks *marks, int64_t tick, bool is_new);
void fo_marks_free(fo_marks *marks);

// Each adds the marks up to tick `last` to an open list, as the operator's `marks` gives them. The
// second takes those of a recording or a timeline: its bookmarks, cuts, gaps and failures.
void fo_write_play_marks(fo_writer *out, const fo_marks *marks, int64_t last);
void fo_write_recorded_marks(fo_writer *out, const fo_mark *marks, size_t count, int64_t last);
// Opens one more mark's map, for the caller to add to and end.
void fo_begin_mark(fo_writer *out, int64_t tick, const char *type, const char *name);
