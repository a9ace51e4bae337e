// What a bot presses. It knows nothing of a game but the inputs that its welcome lists.
#pragma once

#include "proto/msgpack.h"
#include "sim/base/list.h"
#include "tools/explore/explore.h"

typedef struct fo_bot_pad {
    FO_LIST(struct fo_bot_control) controls;
    size_t signal_count;
    unsigned dimensions;
    fo_random random;
} fo_bot_pad;

bool fo_bot_pad_learn(fo_bot_pad *pad, const msgpack_object *game); // False if memory runs out.
void fo_bot_pad_free(fo_bot_pad *pad);

// Writes an `input` message that gives each held input a new value, and now and then a signal.
void fo_bot_pad_press(fo_bot_pad *pad, uint64_t seq, fo_writer *out);
