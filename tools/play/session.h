// A session is a game being played with no clients, as by `run` and `synctest`. It is set up from
// [GAME], --seed, --load, --inputs and --ticks, and holds the timeline and the input log.
#pragma once

#include "tools/cli/command.h"
#include "tools/cli/folders.h"
#include "tools/play/archive.h"

// clang-format off
#define FO_SESSION_FLAGS                                                                         \
    {"inputs", FO_FLAG_TEXT, "LOG", "Apply an input log; - is standard input."},                 \
    {"seed", FO_FLAG_WHOLE, "S", "Seed the random draws.", .fallback = "0", .excludes = "load"}, \
    {"load", FO_FLAG_TEXT, "SAVE", "Go on from a save or a recording's end, migrating it to GAME."}
// clang-format on

typedef struct fo_session {
    fo_game *game; // NULL if the world runs the loaded file's own.
    fo_timeline *timeline;
    fo_inputs inputs;
    size_t next_input;
    int64_t last_tick;
    fo_paths files; // All that were read.

    fo_timeline_def def;
    fo_archive loaded;
} fo_session;

// Complains of what is wrong and returns an exit status. Close the session either way.
int fo_session_open(fo_session *session, const fo_args *args, fo_world_def world);
void fo_session_close(fo_session *session);

// Takes the log's inputs for the next tick.
const fo_input *fo_session_inputs(fo_session *session, size_t *count);

// After a tick has passed a limit, makes the last whole one again by playing from the start. That
// is slow, but it spares every other run the cost of snapshots.
bool fo_session_restore_tick(fo_session *session, fo_error *error);
