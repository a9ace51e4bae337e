// A bounding volume hierarchy: a tree of boxes, built from scratch and never saved. Items are known
// by their place in the array that it was built from, and every tie goes to the lower item. Answers
// are exact, and cost little also when everything is on one point or very far apart.
#pragma once

#include "sim/base/list.h"
#include "sim/space/box.h"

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

// Calls `visit` for each item that overlaps `*area` or shares an edge with it, in no set order.
// The visitor may shrink `*area` to be spared further calls. If it returns false, the search ends
// and returns false.
typedef bool fo_visit_item(void *context, uint32_t item);
bool fo_tree_visit(const fo_tree *tree, const fo_box *area, fo_visit_item *visit, void *context);

// Puts what a query found in order.
void fo_sort_items(fo_indices *found);
