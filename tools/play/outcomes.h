// The outcomes that a world went through. A game may play on after a win, so its last tick alone
// does not show whether it was won.
#pragma once

#include "proto/replay.h"

typedef struct fo_outcome_change {
    int64_t tick;
    const char *outcome; // As fo_outcome_of gives it.
} fo_outcome_change;

// Each tick on which the outcome became another, starting from none. A zeroed list is empty.
typedef FO_LIST(fo_outcome_change) fo_outcomes;

// Call it after every tick.
bool fo_track_outcome(fo_outcomes *outcomes, const fo_world *world, fo_error *error);
// Plays a recording on its own game, from the tick `first` until it reaches `last` or ends.
bool fo_recorded_outcomes(const fo_recording *recording, int64_t first, int64_t last,
                          fo_outcomes *outcomes, fo_error *error);

const char *fo_last_outcome(const fo_outcomes *outcomes);
size_t fo_count_wins(const fo_outcomes *outcomes);

// Whether both have the same outcomes in the same order, on whatever ticks. If they do not, this
// fails as FO_DIVERGED and describes the first that differs.
bool fo_check_outcomes(const fo_outcomes *recorded, const fo_outcomes *found, fo_error *error);
