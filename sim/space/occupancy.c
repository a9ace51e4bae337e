#include "sim/space/occupancy.h"

#include <string.h>

// Enough cells that most are empty. Boxes that would mark the grid many times over make it useless.
enum { CELLS_PER_BOX = 64, MAX_CELLS = 1 << 26, MAX_MARKS_PER_CELL = 2 };

static size_t cell_of(const fo_occupancy *grid, const fo_vec *point, unsigned axis) {
    int64_t offset = axis < grid->dimensions ? point->axis[axis] - grid->extent.min.axis[axis] : 0;
    return (size_t)(offset >> grid->shift);
}

// Sets the strides for the grid's shift. False if there would be more than `most` cells.
static bool lay_out(fo_occupancy *grid, uint64_t most) {
    uint64_t cells = 1;
    for (unsigned axis = 0; axis < grid->dimensions; axis++) {
        int64_t side = grid->extent.max.axis[axis] - grid->extent.min.axis[axis];
        uint64_t across = (uint64_t)(side >> grid->shift) + 1;
        grid->strides[axis] = (size_t)cells;
        if (across > most || (cells *= across) > most) {
            return false;
        }
    }
    grid->word_count = (size_t)cells / 64 + 1;
    return true;
}

fo_occupancy fo_occupancy_plan(const fo_box *boxes, size_t count, unsigned dimensions) {
    fo_occupancy grid = {.dimensions = dimensions};
    if (count) {
        grid.extent = boxes[0];
    }
    for (size_t i = 1; i < count; i++) {
        for (unsigned axis = 0; axis < dimensions; axis++) {
            fo_number *min = &grid.extent.min.axis[axis], *max = &grid.extent.max.axis[axis];
            *min = FO_MIN(*min, boxes[i].min.axis[axis]);
            *max = FO_MAX(*max, boxes[i].max.axis[axis]);
        }
    }
    // Cells under 16 units across would be smaller than what is asked about.
    grid.shift = 20;
    while (!lay_out(&grid, FO_MIN(((uint64_t)count + 1) * CELLS_PER_BOX, MAX_CELLS))) {
        grid.shift++;
    }
    return grid;
}

void fo_occupancy_fill(fo_occupancy *grid, uint64_t *words, const fo_box *boxes, size_t count) {
    size_t marks_left = grid->word_count * 64 * MAX_MARKS_PER_CELL + count * 8;
    memset(words, 0, grid->word_count * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        const fo_box *box = &boxes[i];
        size_t left = cell_of(grid, &box->min, 0), right = cell_of(grid, &box->max, 0);
        for (size_t z = cell_of(grid, &box->min, 2); z <= cell_of(grid, &box->max, 2); z++) {
            for (size_t y = cell_of(grid, &box->min, 1); y <= cell_of(grid, &box->max, 1); y++) {
                size_t row = y * grid->strides[1] + z * grid->strides[2];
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
    grid->words = words;
}
