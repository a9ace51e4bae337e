#include "sim/space/sieve.h"

#include <string.h>

// Enough cells that most are empty. Boxes that would mark the grid many times over make it useless.
enum { CELLS_PER_BOX = 64, MAX_CELLS = 1 << 26, MAX_MARKS_PER_CELL = 2 };

static size_t cell_of(const fo_sieve *sieve, const fo_vec *point, unsigned axis) {
    int64_t offset =
        axis < sieve->dimensions ? point->axis[axis] - sieve->extent.min.axis[axis] : 0;
    return (size_t)(offset >> sieve->shift);
}

// Sets the strides for the sieve's shift. False if there would be more than `most` cells.
static bool lay_out(fo_sieve *sieve, uint64_t most) {
    uint64_t cells = 1;
    for (unsigned axis = 0; axis < sieve->dimensions; axis++) {
        int64_t side = sieve->extent.max.axis[axis] - sieve->extent.min.axis[axis];
        uint64_t across = (uint64_t)(side >> sieve->shift) + 1;
        sieve->strides[axis] = (size_t)cells;
        if (across > most || (cells *= across) > most) {
            return false;
        }
    }
    sieve->word_count = (size_t)cells / 64 + 1;
    return true;
}

fo_sieve fo_plan_sieve(const fo_box *boxes, size_t count, unsigned dimensions) {
    fo_sieve sieve = {.dimensions = dimensions};
    if (count) {
        sieve.extent = boxes[0];
    }
    for (size_t i = 1; i < count; i++) {
        for (unsigned axis = 0; axis < dimensions; axis++) {
            fo_number *min = &sieve.extent.min.axis[axis], *max = &sieve.extent.max.axis[axis];
            *min = FO_MIN(*min, boxes[i].min.axis[axis]);
            *max = FO_MAX(*max, boxes[i].max.axis[axis]);
        }
    }
    // Cells under 16 units across would be smaller than what is asked about.
    sieve.shift = 20;
    while (!lay_out(&sieve, FO_MIN(((uint64_t)count + 1) * CELLS_PER_BOX, MAX_CELLS))) {
        sieve.shift++;
    }
    return sieve;
}

void fo_fill_sieve(fo_sieve *sieve, uint64_t *words, const fo_box *boxes, size_t count) {
    size_t marks_left = sieve->word_count * 64 * MAX_MARKS_PER_CELL + count * 8;
    memset(words, 0, sieve->word_count * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        const fo_box *box = &boxes[i];
        size_t left = cell_of(sieve, &box->min, 0), right = cell_of(sieve, &box->max, 0);
        for (size_t z = cell_of(sieve, &box->min, 2); z <= cell_of(sieve, &box->max, 2); z++) {
            for (size_t y = cell_of(sieve, &box->min, 1); y <= cell_of(sieve, &box->max, 1); y++) {
                size_t row = y * sieve->strides[1] + z * sieve->strides[2];
                if (right - left >= marks_left) {
                    return;
                }
                marks_left -= right - left + 1;
                for (size_t bit = row + left; bit <= row + right; bit++) {
                    words[bit / 64] |= UINT64_C(1) << (bit % 64);
                }
            }
        }
    }
    sieve->words = words;
}
