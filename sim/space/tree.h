// A bounding volume hierarchy: a tree of boxes, built from scratch and never saved. Items are known
// by their place in the array that it was built from, and every tie goes to the lower item. Answers
// are exact, and cost little also when everything is on one point or very far apart.
#pragma once

#include "foliot/value.h"
#include "sim/base/list.h"

// A point is a box whose corners are equal. Corners are not saturated, so a box that hangs over
// the end of the numbers may reach twice FO_NUMBER_MAX.
typedef struct fo_box {
    fo_vec min, max;
} fo_box;

static inline fo_box fo_box_around(fo_vec centre, fo_vec half) {
    return (fo_box){{{centre.x - half.x, centre.y - half.y, centre.z - half.z}},
                    {{centre.x + half.x, centre.y + half.y, centre.z + half.z}}};
}

#define FO_NO_ITEM UINT32_MAX

// A zeroed tree is empty and ready. Any number of threads may query one.
typedef struct fo_tree {
    unsigned dimensions;
    FO_LIST(struct fo_tree_node) nodes;
    FO_LIST(struct fo_tree_item) items; // Work space for building.
    FO_LIST(fo_box) bounds;             // These two serve a tree of moving boxes (sweep.h).
    FO_LIST(struct fo_hull) hulls;
} fo_tree;

// Copies the boxes and reuses the tree's memory. False if memory runs out.
bool fo_tree_build(fo_tree *tree, const fo_box *boxes, size_t count, unsigned dimensions);
void fo_tree_free(fo_tree *tree);

// The item whose box is nearest to `point`, other than `except`; or FO_NO_ITEM.
uint32_t fo_tree_nearest(const fo_tree *tree, fo_vec point, uint32_t except);

// Replaces `found` with the items no further than `radius` from `centre`, in order. False if
// memory runs out.
bool fo_tree_within(const fo_tree *tree, fo_vec centre, fo_number radius, fo_indices *found);
