// What one player has pressed since the last tick. A held input is only read once a tick, so the
// pad keeps just its latest value, and stays small however long its room is paused.
#pragma once

#include "proto/inputs.h"

enum { FO_MAX_SIGNALS_A_TICK = 64 };

// A zeroed pad is empty and ready.
typedef struct fo_pad {
    fo_inputs next;
    fo_inputs
        releases; // Bools that were set and cleared before a tick saw them, for the one after.
    size_t signal_count;
} fo_pad;

// Takes a message's inputs, or none of them if they hold one signal too many.
bool fo_pad_press(fo_pad *pad, const fo_input *inputs, size_t count, fo_error *error);
// Sets each of the game's held inputs to zero.
bool fo_pad_let_go(fo_pad *pad, const fo_game *game, int64_t player, fo_error *error);
// Call when `next` has been used, to move on by a tick.
void fo_pad_advance(fo_pad *pad);
void fo_pad_free(fo_pad *pad);
