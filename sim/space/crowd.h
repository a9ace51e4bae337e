// Separation for crowds: each body finds the few nearest that it overlaps, and is nudged away from
// them. Bodies are circles on the floor. docs/solids.md has the rule.
//
// The index is a uniform grid that wraps around, so that a far straggler costs nothing. Bodies in
// overfull cells also go into a tree, which finds the nearest in a pile without reading the pile.
#pragma once

#include "sim/base/sort.h"
#include "sim/space/tree.h"

enum { FO_MOST_NEIGHBOURS = 6 };

// A wider body counts as this wide, which keeps squared distances within 64 bits.
#define FO_WIDEST_CIRCLE (16384 * FO_ONE)

typedef struct fo_circle {
    int64_t at[2], radius;
    int64_t low,
        high; // Its extent up and down. Bodies that do not overlap there ignore each other.
    fo_number mass;
    uint64_t key; // Breaks ties, and gives bodies on one point their directions.
    fo_id id;
} fo_circle;

// A zeroed one is empty and ready. Fill `circles`, then build. Any number of threads may query it.
typedef struct fo_crowd_index {
    FO_LIST(fo_circle) circles;

    bool is_flat; // All bodies overlap up and down, as in two dimensions.
    double cells_per_unit;
    unsigned side_bits;
    fo_indices cell_starts, cells; // Where each cell's spots begin, and each circle's cell.
    FO_LIST(struct fo_crowd_spot) spots;

    fo_sorter piled; // The tree's items, as circles, in the order that breaks ties.
    FO_LIST(fo_box) boxes;
    fo_tree tree;
    FO_LIST(int64_t) least_radii; // Below each node.
} fo_crowd_index;

// `widest` is the largest radius of any body that will ask. False if memory runs out.
bool fo_crowd_index_build(fo_crowd_index *index, int64_t widest, bool is_flat);
void fo_crowd_index_free(fo_crowd_index *index);

// Places in `circles`, in no set order.
typedef struct fo_neighbours {
    unsigned count;
    uint32_t items[FO_MOST_NEIGHBOURS];
} fo_neighbours;

// The nearest circles that `self` overlaps, leaving out the one with its own id.
fo_neighbours fo_find_neighbours(const fo_crowd_index *index, const fo_circle *self);

// How far `self` yields to them in one tick, as x and y on the floor.
fo_vec fo_separation(const fo_crowd_index *index, const fo_circle *self, const fo_neighbours *near);
