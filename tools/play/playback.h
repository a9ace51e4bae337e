// What `replay` does with one recording. Many can be played at once, if they print nothing.
#pragma once

#include "tools/cli/junit.h"
#include "tools/play/archive.h"
#include "tools/play/outcomes.h"

// What must hold for inputs tried on another game to pass. Each includes those after it.
typedef enum fo_judge { FO_JUDGE_HASHES, FO_JUDGE_OUTCOME, FO_JUDGE_INVARIANTS } fo_judge;

typedef struct fo_playback_def {
    fo_world_def world; // With a game, if the inputs are to be tried on another.
    fo_judge judge;
    const char *from, *to; // As fo_archive_tick reads them; optional, as are the other texts.
    const char *until;     // A condition to stop at.
    bool tries_unfinished; // Also the tick that a crash left unfinished.
    bool is_strict;        // A file that is not whole fails, and is not only warned of.
    bool rewrites;         // Record it anew in place, if it passes with changes.

    // Only for a recording that is played alone.
    bool is_alone;
    const char *save, *record;
    bool prints_json, prints_trace, prints_transitions;
    const char *entity; // As fo_ask_who reads it, on the first tick on which it gives one.
} fo_playback_def;

typedef struct fo_playback_result {
    fo_verdict verdict;
    fo_buffer summary;  // Of the last state, and of what changed. Empty if nothing was played.
    fo_buffer problem;  // Why it did not pass.
    fo_buffer warnings; // A line each.
    int64_t last_tick, first_change;         // -1 if there is none.
    const char *outcome, *recorded_outcome;  // As fo_outcome_of gives them.
    fo_outcomes outcomes, recorded_outcomes; // Only on another game.
    bool is_whole;                           // The file was closed, and has no damage and no gap.
    bool invariants_hold, is_rewritten;
    uint64_t milliseconds;
} fo_playback_result;

void fo_play_back(const char *path, const fo_playback_def *def, fo_playback_result *result);
void fo_playback_result_free(fo_playback_result *result);
