#include "sim/space/clearances.h"

#include <string.h>

enum {
    LEAST_SHIFT = 19,      // Cells of 8 units.
    CELLS_PER_SOLID = 256, // These two bound the memory.
    MOST_CELLS = 1 << 22,
    SIGHT = 6,      // In cells. A solid counts only so near, and no clearance is larger.
    MOST_WORK = 16, // For each cell. Solids that overlap more than this make the map useless.
};

static void lay_out(fo_clearances *map, fo_box extent, size_t most) {
    for (map->shift = LEAST_SHIFT;; map->shift++) {
        for (unsigned axis = 0; axis < 2; axis++) {
            map->origin[axis] = extent.min.axis[axis] - ((int64_t)(SIGHT + 1) << map->shift);
            map->last[axis] =
                ((extent.max.axis[axis] - map->origin[axis]) >> map->shift) + SIGHT + 1;
        }
        if (map->last[0] < (int64_t)most &&
            (map->last[0] + 1) * (map->last[1] + 1) <= (int64_t)most) {
            return;
        }
    }
}

// How far a column or a row is from a solid. The outermost ones go on for ever.
static int64_t gap_to(const fo_clearances *map, unsigned axis, int64_t line, const fo_box *solid) {
    int64_t low = map->origin[axis] + (line << map->shift), high = low + (INT64_C(1) << map->shift);
    int64_t before = line == map->last[axis] ? 0 : solid->min.axis[axis] - high;
    int64_t after = line == 0 ? 0 : low - solid->max.axis[axis];
    return FO_MAX(FO_MAX(before, after), 0) >> (map->shift - FO_CLEARANCE_BITS);
}

// Gives how many cells it looked at.
static size_t add_solid(fo_clearances *map, const fo_box *solid) {
    int64_t first[2], last[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        first[axis] =
            FO_MAX((FO_MAX(solid->min.axis[axis] - map->origin[axis], 0) >> map->shift) - SIGHT, 0);
        last[axis] =
            FO_MIN((FO_MAX(solid->max.axis[axis] - map->origin[axis], 0) >> map->shift) + SIGHT,
                   map->last[axis]);
        first[axis] = FO_MIN(first[axis], last[axis]); // It may lie wholly past the far edge.
    }
    size_t work = 0;
    for (int64_t row = first[1]; row <= last[1]; row++) {
        uint8_t *cells = map->cells + row * (map->last[0] + 1);
        int64_t across = gap_to(map, 1, row, solid);
        for (int64_t column = first[0]; column <= last[0]; column++, work++) {
            int64_t along = gap_to(map, 0, column, solid);
            cells[column] = (uint8_t)FO_MIN(cells[column], FO_MAX(across, along));
        }
    }
    return work;
}

bool fo_clearances_build(fo_clearances *map, const fo_box *solids, size_t count, fo_box extent) {
    lay_out(map, extent, FO_MIN((count + 32) * CELLS_PER_SOLID, MOST_CELLS));
    size_t cells = (size_t)((map->last[0] + 1) * (map->last[1] + 1)), work = 0;
    if (!(map->cells = malloc(cells))) {
        return false;
    }
    memset(map->cells, SIGHT << FO_CLEARANCE_BITS, cells);
    for (size_t i = 0; i < count; i++) {
        work += add_solid(map, &solids[i]);
        if (work > MOST_WORK * cells + count * CELLS_PER_SOLID) {
            memset(map->cells, 0, cells);
            break;
        }
    }
    return true;
}

void fo_clearances_free(fo_clearances *map) {
    free(map->cells);
    *map = (fo_clearances){0};
}
