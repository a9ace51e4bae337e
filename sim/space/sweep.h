// Continuous collision between moving boxes: which of them overlap at any moment of a tick. Touches
// use it. A shared edge is no overlap.
#pragma once

#include "sim/space/impact.h"
#include "sim/space/tree.h"

// A box, or a point if `half` is zero, that goes in a straight line during one tick.
typedef struct fo_moving_box {
    fo_vec from, to, half;
} fo_moving_box;

static inline fo_hull fo_hull_of(const fo_moving_box *box) {
    return (fo_hull){fo_box_around(box->from, box->half), fo_box_around(box->to, box->half)};
}

// Builds the tree that the queries take, along with the same boxes. False if memory runs out.
bool fo_sweep_build(fo_tree *tree, const fo_moving_box *boxes, size_t count, unsigned dimensions);

// Replaces `found` with the items that `mover` meets, in order. False if memory runs out.
bool fo_sweep_all(const fo_tree *tree, const fo_moving_box *boxes, const fo_moving_box *mover,
                  fo_indices *found);

// The item that `mover` meets earliest, exactly, other than those in `except`; or FO_NO_ITEM.
uint32_t fo_sweep_first(const fo_tree *tree, const fo_moving_box *boxes, const fo_moving_box *mover,
                        const uint32_t *except, size_t except_count);
