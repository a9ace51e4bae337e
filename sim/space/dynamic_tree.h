// A tree whose boxes can move after it is built. A move only widens the nodes above the box, which
// suits the short moves of one tick. The next tick builds the tree again.
#pragma once

#include "sim/space/tree.h"

// A zeroed one is empty and ready. Fill `boxes`, build, and query `tree`.
typedef struct fo_dynamic_tree {
    FO_LIST(fo_box) boxes;
    fo_tree tree;
    fo_indices item_slots, node_slots; // Where each is held, as a node * FO_SLOTS + a slot.
} fo_dynamic_tree;

bool fo_dynamic_tree_build(fo_dynamic_tree *dynamic, unsigned dimensions); // False without memory.
void fo_dynamic_tree_move(fo_dynamic_tree *dynamic, uint32_t item, fo_box box);
void fo_dynamic_tree_free(fo_dynamic_tree *dynamic);
