// A clearance map: for each cell of a grid over a flat level, how far it is from the nearest solid.
// With it, one look-up shows that a small box is near nothing, which most are.
#pragma once

#include "sim/base/list.h"
#include "sim/space/box.h"

enum { FO_CLEARANCE_BITS = 4 }; // A clearance is kept in 16ths of a cell.

typedef struct fo_clearances {
    uint8_t *cells;
    int64_t origin[2], last[2]; // The last column and row. What is past an edge counts as on it.
    unsigned shift;
} fo_clearances;

// The cells cover `extent`, and a little more. Solids may lie outside it. False if memory runs out.
bool fo_clearances_build(fo_clearances *map, const fo_box *solids, size_t count, fo_box extent);
void fo_clearances_free(fo_clearances *map);

// No solid has a point that is nearer than this to (x, y) along both axes.
static inline int64_t fo_clearance_at(const fo_clearances *map, int64_t x, int64_t y) {
    int64_t column = FO_MAX(x - map->origin[0], 0) >> map->shift;
    int64_t row = FO_MAX(y - map->origin[1], 0) >> map->shift;
    size_t cell =
        (size_t)(FO_MIN(row, map->last[1]) * (map->last[0] + 1) + FO_MIN(column, map->last[0]));
    return (int64_t)map->cells[cell] << (map->shift - FO_CLEARANCE_BITS);
}
