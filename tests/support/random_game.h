// Seeded random games that use every feature of scripts, on values from the whole range.
#pragma once

#include "sim/base/buffer.h"
#include "sim/input.h"

#define RANDOM_INPUTS_MAX 4

// Appends a valid game that starts with a few entities more than `crowd`. An odd seed gives one
// of format 2.
void write_random_game(uint64_t seed, unsigned crowd, fo_buffer *text);

// Makes up what two players and an operator do in a tick of that game, and returns how many inputs
// that is.
size_t random_inputs(uint64_t seed, int64_t tick, fo_input inputs[RANDOM_INPUTS_MAX]);
