// Comparing two states by name, so that they may be of different games.
#pragma once

#include "sim/state.h"

#include <stdbool.h>

// Its texts last until the next change.
typedef struct fo_change {
    const char *path;  // "entities.1.health"
    const char *a, *b; // JSON; "null" on the side that lacks it.
    fo_id entity;      // FO_NONE if it is not about one.
    const char *kind;  // That entity's.
} fo_change;

typedef struct fo_diff_def {
    bool (*hear)(void *context, const fo_change *change); // Returns false to hear no more.
    void *context;
    fo_number tolerance; // Numbers and components that differ by no more than this are equal.
    // Paths to pass over, with all below them. `*` stands for any one part.
    const char *const *ignored;
    size_t ignored_count;
} fo_diff_def;

// Tells of the tick and seed, entities in id order, then the rest. With nothing ignored, states
// whose hashes differ have a change. False if memory runs out.
bool fo_state_diff(const fo_state *a, const fo_state *b, const fo_diff_def *def);
