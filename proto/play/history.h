// A timeline's recent past, as snapshots and the inputs between them. It only ever reads the world
// in play, so its budget cannot change what happens.
#pragma once

#include "proto/inputs.h"
#include "sim/world.h"

enum { FO_HISTORY_RELOADS = 64 }; // The ticks before so many reloads are forgotten.

// A snapshot, and the inputs that were played from it.
typedef struct fo_chapter {
    int64_t tick;
    fo_snapshot *snapshot;
    const fo_game *game; // Borrowed.
    bool is_reload;      // The world was moved to another game at `tick`.
    fo_inputs inputs;    // Those after `tick`, up to the next chapter's.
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
// Goes on with a world of another game, which takes the place of the one at the same tick.
void fo_history_add_reload(fo_history *history, const fo_world *world);
void fo_history_forget_after(fo_history *history, int64_t tick);

// The chapter that `tick` is played from. The history must not be empty.
const fo_chapter *fo_history_chapter(const fo_history *history, int64_t tick);

// The inputs that make `tick`, which the history must hold along with the tick before.
const fo_input *fo_history_inputs(const fo_history *history, int64_t tick, size_t *count);

// Brings a world to a tick that the history holds. It must be a world of that tick's game. If
// `is_past` it is already at some tick of this history, and goes on from there if that is quicker.
bool fo_history_visit(const fo_history *history, fo_world *world, bool is_past, int64_t tick,
                      fo_error *error);
