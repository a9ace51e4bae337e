// A uniform grid of boxes on a plane, rebuilt from scratch by a counting sort. It is far quicker to
// build and to search than a tree, but only for boxes that are of a size and evenly spread.
// Building it says whether they are. A few boxes all go in one cell, wherever they lie.
//
// It works in floats, four at a time, so it only narrows a search down to candidates. It allows for
// its own rounding, and never leaves out a true answer. The caller settles the rest exactly.
#pragma once

#include "sim/space/floats.h"
#include "sim/space/tree.h"

typedef struct fo_grid_box {
    float centre[2], half[2];
} fo_grid_box;

// A zeroed grid is empty and ready. Any number of threads may search one.
typedef struct fo_grid {
    FO_LIST(fo_grid_box) boxes; // The caller fills this, and then builds. An item is a place in it.
    bool is_usable;             // If not, it must not be searched.

    fo_floats origin, last_lines; // As x, y, x and y.
    float cell_size, cells_per_step;
    int32_t last[2]; // The last column and row. There is an empty one beyond each edge.
    float reach[2];  // The largest `half`.
    float farthest;  // The largest coordinate, which says how far rounding can go.
    // The rest are in the order of cells, row by row, so neighbours in a row are one run.
    fo_indices starts, cells, items;
    FO_LIST(float) values;
    float *centres[2], *halves[2];
} fo_grid;

bool fo_grid_build(fo_grid *grid); // False if memory runs out.
void fo_grid_free(fo_grid *grid);

static inline bool fo_grid_is_one_cell(const fo_grid *grid) {
    return !grid->last[0] && !grid->last[1];
}

// The item whose centre is surely the nearest to a point, other than `except`. It gives FO_NO_ITEM
// if a quick look nearby cannot tell.
uint32_t fo_grid_nearest_quickly(const fo_grid *grid, float x, float y, uint32_t except);

// These two replace `found`, in no set order, and give false if memory runs out.
// Every item whose centre may be the nearest.
bool fo_grid_nearest(const fo_grid *grid, float x, float y, uint32_t except, fo_indices *found);
// Every item that may overlap or share an edge with the box.
bool fo_grid_touching(const fo_grid *grid, fo_grid_box box, fo_indices *found);

// A bit for each of up to 64 boxes, which is set if it may touch some item.
uint64_t fo_grid_mark_touching(const fo_grid *grid, const fo_grid_box *boxes, size_t count);
