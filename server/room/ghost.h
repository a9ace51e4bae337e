// A second run that the debugger draws beside the room's own, for `foliot view A B`. It is a
// recording or a save, and is only ever read.
#pragma once

#include "server/room/session.h"

typedef struct fo_ghost_def {
    const char *name; // Of its file. Borrowed, as the file is.
    fo_bytes file;    // Empty for no ghost.
} fo_ghost_def;

// Zeroed, there is no ghost.
typedef struct fo_ghost {
    const char *name;
    fo_tick_range range;
    int64_t difference; // The first tick at which the two runs differ; -1 if they never do.

    fo_recording *recording; // These two are NULL for a save.
    fo_replay *replay;
    fo_loaded save;
} fo_ghost;

// Compares it with the file that `session` has just opened. Close it whether or not this fails.
bool fo_ghost_open(fo_ghost *ghost, const fo_ghost_def *def, fo_room_session *session,
                   fo_error *error);
void fo_ghost_close(fo_ghost *ghost);

// Its world at a tick, borrowed until the next call. A save has the same world at every tick.
const fo_world *fo_ghost_at(fo_ghost *ghost, int64_t tick, fo_error *error);
