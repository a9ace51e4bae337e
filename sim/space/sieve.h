// A coarse grid of bits, set wherever any of some boxes is. Most small boxes meet nothing, and this
// shows it in a few instructions however many boxes there are. It never gives the final word.
#pragma once

#include "sim/space/tree.h"

typedef struct fo_sieve {
    uint64_t *words; // NULL if it would not help, and then everything passes.
    fo_box extent;   // Of all the boxes.
    unsigned dimensions, shift;
    size_t strides[3], word_count;
} fo_sieve;

// Chooses the grid. To finish, fill it, with `word_count` words of memory.
fo_sieve fo_plan_sieve(const fo_box *boxes, size_t count, unsigned dimensions);
void fo_fill_sieve(fo_sieve *sieve, uint64_t *words, const fo_box *boxes, size_t count);

// False only if `box` neither overlaps nor shares an edge with any of the boxes.
static inline bool fo_may_meet(const fo_sieve *sieve, const fo_box *box) {
    if (!sieve->words) {
        return true;
    }
    size_t first = 0, steps[3] = {0};
    for (unsigned axis = 0; axis < sieve->dimensions; axis++) {
        int64_t origin = sieve->extent.min.axis[axis];
        int64_t low = FO_MAX(box->min.axis[axis], origin) - origin;
        int64_t high = FO_MIN(box->max.axis[axis], sieve->extent.max.axis[axis]) - origin;
        if (low > high) {
            return false;
        }
        int64_t span = (high >> sieve->shift) - (low >> sieve->shift);
        if (span > 1) {
            return true;
        }
        first += (size_t)(low >> sieve->shift) * sieve->strides[axis];
        steps[axis] = (size_t)span * sieve->strides[axis];
    }
    uint64_t found = 0;
    for (unsigned corner = 0; corner < 1U << sieve->dimensions; corner++) {
        size_t bit = first + (corner & 1 ? steps[0] : 0) + (corner & 2 ? steps[1] : 0) +
                     (corner & 4 ? steps[2] : 0);
        found |= sieve->words[bit / 64] >> (bit % 64);
    }
    return found & 1;
}
