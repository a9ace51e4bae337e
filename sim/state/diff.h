// Comparing two states by name, so that they may be of different games.
#pragma once

#include "foliot/world.h"
#include "sim/state.h"

typedef struct fo_diff_def {
    fo_hear_change *hear;
    void *context;
    fo_number tolerance; // Numbers and components that differ by no more than this are equal.
    // Paths to pass over, with all below them. `*` stands for any one part.
    const char *const *ignored;
    size_t ignored_count;
    // Match entities by their random key, and not by id. A pair whose ids differ has a change to
    // `id`, and paths use its id in `a`. Fields that refer to the two are then equal.
    bool matches_by_key;
} fo_diff_def;

// Tells of the tick and seed, entities in id order, then the rest. With nothing ignored, states
// whose hashes differ have a change. False if memory runs out.
bool fo_state_diff(const fo_state *a, const fo_state *b, const fo_diff_def *def);
