// What a bot presses. It knows nothing of a game but the inputs that its welcome lists.
#pragma once

#include "proto/msgpack.h"
#include "sim/base/list.h"
#include "tools/explore/bots.h"

typedef struct fo_gamepad {
    FO_LIST(struct fo_bot_control) controls;
    FO_LIST(struct fo_bot_option) options; // Those of all its signals.
    fo_vec min, max;                       // The corners of where it points.
    size_t signal_count;
    unsigned dimensions;
    fo_random random;
} fo_gamepad;

bool fo_gamepad_learn(fo_gamepad *gamepad, const msgpack_object *game); // False if memory runs out.
void fo_gamepad_free(fo_gamepad *gamepad);

// Writes an `input` message that gives each held input a new value, and now and then a signal.
void fo_gamepad_press(fo_gamepad *gamepad, uint64_t seq, fo_writer *out);
