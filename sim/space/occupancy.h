// An occupancy grid: a coarse grid with one bit for each cell, set if any of some boxes reaches
// into that cell. Most small boxes are near nothing, and the grid shows that in a few instructions,
// however many boxes there are. When it says "maybe", the caller asks a tree for the exact answer.
#pragma once

#include "sim/space/tree.h"

typedef struct fo_occupancy {
    uint64_t *words; // NULL if it would not help, and then every answer is "maybe".
    fo_box extent;   // Of all the boxes.
    unsigned dimensions, shift;
    size_t strides[3], word_count;
} fo_occupancy;

// Planning chooses the cells. The caller then supplies `word_count` words of memory to fill.
fo_occupancy fo_occupancy_plan(const fo_box *boxes, size_t count, unsigned dimensions);
void fo_occupancy_fill(fo_occupancy *grid, uint64_t *words, const fo_box *boxes, size_t count);

// False only if `box` neither overlaps nor shares an edge with any of the boxes.
static inline bool fo_occupancy_may_touch(const fo_occupancy *grid, const fo_box *box) {
    if (!grid->words) {
        return true;
    }
    size_t first = 0, steps[3] = {0};
    for (unsigned axis = 0; axis < grid->dimensions; axis++) {
        int64_t origin = grid->extent.min.axis[axis];
        int64_t low = FO_MAX(box->min.axis[axis], origin) - origin;
        int64_t high = FO_MIN(box->max.axis[axis], grid->extent.max.axis[axis]) - origin;
        if (low > high) {
            return false;
        }
        int64_t span = (high >> grid->shift) - (low >> grid->shift);
        if (span > 1) {
            return true;
        }
        first += (size_t)(low >> grid->shift) * grid->strides[axis];
        steps[axis] = (size_t)span * grid->strides[axis];
    }
    uint64_t found = 0;
    for (unsigned corner = 0; corner < 1U << grid->dimensions; corner++) {
        size_t bit = first + (corner & 1 ? steps[0] : 0) + (corner & 2 ? steps[1] : 0) +
                     (corner & 4 ? steps[2] : 0);
        found |= grid->words[bit / 64] >> (bit % 64);
    }
    return found & 1;
}
