// Which moving boxes overlap at any moment of a tick. A shared edge is no overlap.
#pragma once

#include "sim/space/tree.h"

// A box, or a point if `half` is zero, that goes in a straight line during one tick.
typedef struct fo_path {
    fo_vec from, to, half;
} fo_path;

// Builds the tree that the queries take, along with the same paths. False if memory runs out.
bool fo_sweep_build(fo_tree *tree, const fo_path *paths, size_t count, unsigned dimensions);

// Replaces `found` with the items that `mover` meets, in order. False if memory runs out.
bool fo_sweep_all(const fo_tree *tree, const fo_path *paths, const fo_path *mover,
                  fo_indices *found);

// The item that `mover` meets earliest, exactly, other than those in `except`; or FO_NO_ITEM.
uint32_t fo_sweep_first(const fo_tree *tree, const fo_path *paths, const fo_path *mover,
                        const uint32_t *except, size_t except_count);
