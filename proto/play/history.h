// A timeline's recent past, as snapshots and the inputs between them. It only ever reads the world
// in play, so its budget cannot change what happens.
#pragma once

#include "proto/inputs.h"
#include "sim/world.h"

typedef struct fo_chapter {
    int64_t tick;
    fo_snapshot *snapshot;
    fo_inputs inputs; // Those after `tick`, up to the next chapter's.
} fo_chapter;

// A zeroed history holds nothing.
typedef struct fo_history {
    size_t budget;
    FO_LIST(fo_chapter) chapters; // Oldest first.
    size_t closed_bytes;          // Of all but the last.
} fo_history;

// Forgets everything, and begins at the world's tick. Without the memory for that, it stays empty
// until a later tick.
void fo_history_restart(fo_history *history, const fo_world *world);
void fo_history_free(fo_history *history);
size_t fo_history_size(const fo_history *history);

// Adds the tick that these inputs have just made.
void fo_history_add(fo_history *history, const fo_world *world, const fo_input *inputs,
                    size_t count);
void fo_history_forget_after(fo_history *history, int64_t tick);

// The inputs that make `tick`, which the history must hold along with the tick before.
const fo_input *fo_history_inputs(const fo_history *history, int64_t tick, size_t *count);

// Brings a world of the same game to a tick that the history holds. If `is_past` it is already at
// some tick of this history, and goes on from there if that is quicker.
bool fo_history_visit(const fo_history *history, fo_world *world, bool is_past, int64_t tick,
                      fo_error *error);
