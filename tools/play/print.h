// Printing states, for programs and for people.
#pragma once

#include "sim/base/buffer.h"
#include "sim/state/diff.h"
#include "sim/world.h"

// `only`, unless it is FO_NONE, is the one entity to print.
bool fo_print_state_json(const fo_world *world, fo_id only, fo_error *error);
// A field a line, so that a text diff of two of them reads well.
bool fo_print_state(const fo_world *world, fo_id only, fo_error *error);

// "tick 120 (2s), 3 entities, hash 5d1c0e77a3b2f904"
void fo_add_summary(fo_buffer *out, const fo_world *world);
const char *fo_outcome_of(const fo_world *world); // "won", "lost" or "none"; a constant.

// Appends "entities.1.health is 1, not 2" for the first difference. False if there is none.
bool fo_add_first_change(fo_buffer *out, const fo_world *expected, const fo_world *found);
// Appends such a line for each of the first `most` differences, and then how many more there are.
void fo_add_changes(fo_buffer *out, const fo_world *expected, const fo_world *found, size_t most);
