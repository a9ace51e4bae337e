// A failure that bots found, and making it small enough to read.
#pragma once

#include "proto/timeline.h"
#include "tools/explore/bots.h"

typedef struct fo_finding {
    fo_load_def start;
    fo_moves moves; // Played from the start, they fail on `tick` with `error`.
    int64_t tick;
    fo_error error;
    size_t first_move_count; // As it was found.
    bool is_smallest;        // Shrinking ended before its budget did.
} fo_finding;

// The invariant or limit that an error of `game` is about.
const char *fo_failure_name(const fo_game *game, const fo_error *error);
bool fo_fails_alike(const fo_finding *finding, const fo_error *error);
// A world at the start, which is tick 0 unless there is a file.
fo_world *fo_open_start(const fo_load_def *start, fo_error *error);

// Drops inputs and idle time while it still fails the same way, playing at most `budget` ticks.
bool fo_shrink(fo_finding *finding, int64_t budget, bool shows_progress, fo_error *error);
bool fo_record_finding(const fo_finding *finding, fo_buffer *recording, fo_error *error);
