#include "proto/wire/bits.h"

// `width` is at most 32.
static inline void put(fo_bits *bits, uint64_t value, unsigned width) {
    bits->pending = bits->pending << width | value;
    bits->count += width;
    if (bits->count >= 32) {
        bits->count -= 32;
        unsigned char *room = (unsigned char *)fo_buffer_extend(bits->out, 4);
        for (unsigned i = 0; room && i < 4; i++) {
            room[i] = (unsigned char)(bits->pending >> (bits->count + 24 - 8 * i));
        }
    }
}

static void put_wide(fo_bits *bits, uint64_t value, unsigned width) {
    put(bits, value >> 32, width > 32 ? width - 32 : 0);
    put(bits, value & UINT32_MAX, width > 32 ? 32 : width);
}

static inline void put_count(fo_bits *bits, uint64_t count) {
    unsigned zeros = 63 - (unsigned)__builtin_clzll(count + 1);
    if (zeros < 16) {
        put(bits, count + 1, 2 * zeros + 1);
    } else {
        put_wide(bits, 0, zeros);
        put_wide(bits, count + 1, zeros + 1);
    }
}

void fo_bits_count(fo_bits *bits, uint64_t count) {
    put_count(bits, count);
}

void fo_bits_corrections(fo_bits *bits, const int64_t *corrections, size_t rows) {
    size_t count = 0;
    uint64_t any = 0;
    for (size_t row = 0; row < rows; row++) {
        count += corrections[row] != 0;
        any |= (uint64_t)corrections[row];
    }
    put_count(bits, count);
    if (!count) {
        return;
    }
    // Most numbers change by whole units, whose sixteen low zeros are then sent only once.
    unsigned shift = (unsigned)__builtin_ctzll(any);
    put_count(bits, shift);
    for (size_t row = 0, next = 0; row < rows; row++) {
        int64_t correction = corrections[row];
        if (correction) {
            put_count(bits, row - next);
            put_count(bits, ((uint64_t)(correction < 0 ? -correction : correction) >> shift) - 1);
            put(bits, correction < 0, 1);
            next = row + 1;
        }
    }
}

void fo_bits_finish(fo_bits *bits) {
    put(bits, 0, -bits->count % 8);
    while (bits->count) {
        bits->count -= 8;
        fo_buffer_add(bits->out, &(unsigned char){(unsigned char)(bits->pending >> bits->count)},
                      1);
    }
}
