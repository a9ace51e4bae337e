// The codes that the packed encoding is made of. docs/packed.md defines each.
#pragma once

#include "sim/base/buffer.h"

typedef struct fo_bits {
    fo_buffer *out;
    uint64_t pending; // Its low `count` bits are not yet in the buffer.
    unsigned count;
} fo_bits;

void fo_bits_count(fo_bits *bits, uint64_t count);
void fo_bits_corrections(fo_bits *bits, const int64_t *corrections, size_t rows);
void fo_bits_finish(fo_bits *bits); // Pads to a whole byte.
