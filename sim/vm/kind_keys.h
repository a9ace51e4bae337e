// Running the programs of a kind's `touch`, `apart` and `seen_by`. They only read, and they see the
// world as it is now, so any number of workers may run them at once.
#pragma once

#include "sim/world/world.h"

// Gathers what the programs of every kind ask about. Call it on one thread, after the world has
// changed and before any of them runs.
void fo_prepare_kind_keys(fo_world *world);

// The value of a program for one entity and one `other`. It counts as one pass of a loop.
fo_cell fo_ask_about(fo_worker *worker, const fo_program *program, fo_row self, fo_cell other);
// The same for each of the rows from `first` on, up to FO_LANES of them.
void fo_ask_rows_about(fo_worker *worker, const fo_program *program, fo_row first, size_t count,
                       fo_cell other, fo_vec *answers);

static inline bool fo_passes(fo_worker *worker, const fo_filtered_group *group, fo_row self,
                             fo_id other) {
    return !group->condition || fo_ask_about(worker, group->condition, self, other);
}
