// Waves and deaths, noted as they happen, for the debugger's timeline.
#pragma once

#include "sim/base/list.h"
#include "sim/world.h"

enum { FO_MAX_MOMENTS = 4096 };

typedef struct fo_play_moment {
    int64_t tick;
    fo_id entity;  // Who died; FO_NONE for a wave.
    uint32_t wave; // From 1.
    char name[60]; // The zone or the kind. A copy, as a recording's game may change.
} fo_play_moment;

typedef struct fo_wave_watch {
    size_t field; // In the world's table.
    bool was_active;
} fo_wave_watch;

// Zeroed, it is empty and ready. Marks are a convenience: without memory, some are left out.
typedef struct fo_marks {
    FO_LIST(fo_play_moment) moments;
    FO_LIST(fo_wave_watch) waves;
    uint64_t version;
} fo_marks;

// Call for a first world, and after a cut. Forgets all that is later than it, or before `first`.
void fo_marks_start(fo_marks *marks, const fo_world *world, int64_t first);
// Call after each tick. `first` is the oldest tick that is still of interest.
void fo_marks_note(fo_marks *marks, const fo_world *world, int64_t first);
void fo_marks_free(fo_marks *marks);
