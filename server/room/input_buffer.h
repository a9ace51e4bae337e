// What one player has pressed since the last tick. A held input is read only once a tick, so the
// buffer keeps just its latest value, and stays small however long its room is paused.
#pragma once

#include "proto/inputs.h"
#include "sim/world.h"

enum { FO_MAX_SIGNALS_A_TICK = 64 };

// A zeroed buffer is empty and ready. The `player` of its inputs means nothing.
typedef struct fo_input_buffer {
    fo_inputs next;     // For the next tick.
    fo_inputs releases; // For the one after: bools that were set and cleared before a tick ran.
    fo_inputs latest;   // The last value that the player gave each held input.
    size_t signal_count;
} fo_input_buffer;

// Takes a message's inputs, or none of them if they hold one signal too many.
bool fo_input_buffer_press(fo_input_buffer *buffer, const fo_input *inputs, size_t count,
                           fo_error *error);
// Sets each of the game's held inputs to zero. Without memory, some may stay as they are.
void fo_input_buffer_release_all(fo_input_buffer *buffer, const fo_game *game);
// A rewind or load can bring back a key that the player has since let go of. This gives each input
// that the player's entity holds in `world` the value that the player last gave it.
void fo_input_buffer_correct(fo_input_buffer *buffer, const fo_world *world, int64_t player);
// Call when `next` has been used, to move on by a tick.
void fo_input_buffer_advance(fo_input_buffer *buffer);
void fo_input_buffer_free(fo_input_buffer *buffer);
