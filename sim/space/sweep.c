// The tree holds the bounds of each box's whole move. Each node also has a hull, which is a box
// that moves along with everything below the node. Bounds are quick to test. Hulls are slower, but
// can rule out a whole crowd that moves together, so they are tried where many bounds overlap.
#include "sim/space/sweep.h"

#include "sim/base/fail.h"
#include "sim/space/node.h"

#define FEW_SLOTS 2

typedef struct sweep {
    const fo_tree *tree;
    const fo_moving_box *boxes;
    fo_hull mover;
    fo_query_box bounds;
    const uint32_t *except;
    size_t except_count;
} sweep;

// The earliest that anything in a slot can be met, and the lowest item that it can be.
typedef struct candidate {
    fo_fraction when;
    uint32_t lowest, child;
} candidate;

static inline void widen(fo_box *box, const fo_box *other) {
    for (unsigned axis = 0; axis < 3; axis++) {
        box->min.axis[axis] = FO_MIN(box->min.axis[axis], other->min.axis[axis]);
        box->max.axis[axis] = FO_MAX(box->max.axis[axis], other->max.axis[axis]);
    }
}

static fo_box swept_bounds(const fo_moving_box *box) {
    fo_hull hull = fo_hull_of(box);
    widen(&hull.start, &hull.end);
    return hull.start;
}

static inline fo_hull slot_hull(const fo_tree *tree, const fo_moving_box *boxes,
                                const fo_tree_node *node, unsigned slot) {
    uint32_t child = node->child[slot];
    return child ? tree->hulls.items[child] : fo_hull_of(&boxes[node->lowest[slot]]);
}

static fo_hull node_hull(const fo_tree *tree, const fo_moving_box *boxes,
                         const fo_tree_node *node) {
    fo_hull all = slot_hull(tree, boxes, node, 0);
    for (unsigned slot = 1; slot < FO_SLOTS && node->lowest[slot] != FO_NO_ITEM; slot++) {
        fo_hull one = slot_hull(tree, boxes, node, slot);
        widen(&all.start, &one.start);
        widen(&all.end, &one.end);
    }
    return all;
}

bool fo_sweep_build(fo_tree *tree, const fo_moving_box *boxes, size_t count, unsigned dimensions) {
    if (!FO_RESERVE(tree->bounds, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        tree->bounds.items[i] = swept_bounds(&boxes[i]);
    }
    if (!fo_tree_build(tree, tree->bounds.items, count, dimensions) ||
        !FO_RESERVE(tree->hulls, tree->nodes.count)) {
        return false;
    }
    tree->hulls.count = tree->nodes.count;
    for (size_t i = tree->nodes.count; i > 0; i--) {
        tree->hulls.items[i - 1] = node_hull(tree, boxes, &tree->nodes.items[i - 1]);
    }
    return true;
}

static sweep begin_sweep(const fo_tree *tree, const fo_moving_box *boxes,
                         const fo_moving_box *mover) {
    FO_ASSERT(tree->hulls.count == tree->nodes.count); // Made by fo_sweep_build.
    return (sweep){tree, boxes, fo_hull_of(mover), fo_query_box_of(swept_bounds(mover))};
}

// Lists the slots of a node that the mover meets, or may meet if they hold nodes.
static unsigned list_candidates(const sweep *s, uint32_t index, candidate candidates[FO_SLOTS]) {
    const fo_tree_node *node = &s->tree->nodes.items[index];
    unsigned slots = fo_slots_overlapping(node, &s->bounds, s->tree->dimensions), count = 0;
    unsigned beyond_few = slots;
    for (unsigned i = 0; i < FEW_SLOTS; i++) {
        beyond_few &= beyond_few - 1;
    }
    while (slots) {
        unsigned slot = fo_next_slot(&slots);
        candidate *next = &candidates[count];
        *next = (candidate){FO_AT_ONCE, node->lowest[slot], node->child[slot]};
        if (next->child && !beyond_few) {
            count++;
        } else {
            fo_hull hull = slot_hull(s->tree, s->boxes, node, slot);
            count += fo_hulls_meet(&s->mover, &hull, s->tree->dimensions, &next->when);
        }
    }
    return count;
}

static bool find_all(const sweep *s, uint32_t index, fo_indices *found) {
    candidate candidates[FO_SLOTS];
    for (unsigned i = 0, count = list_candidates(s, index, candidates); i < count; i++) {
        if (candidates[i].child ? !find_all(s, candidates[i].child, found)
                                : !FO_PUSH(*found, candidates[i].lowest)) {
            return false;
        }
    }
    return true;
}

bool fo_sweep_all(const fo_tree *tree, const fo_moving_box *boxes, const fo_moving_box *mover,
                  fo_indices *found) {
    found->count = 0;
    sweep s = begin_sweep(tree, boxes, mover);
    if (tree->nodes.count > 0 && !find_all(&s, 0, found)) {
        return false;
    }
    fo_sort_items(found);
    return true;
}

static bool comes_before(const candidate *a, const candidate *b) {
    int order = fo_compare_fractions(a->when, b->when);
    return order ? order < 0 : a->lowest < b->lowest;
}

static bool is_excepted(const sweep *s, uint32_t item) {
    for (size_t i = 0; i < s->except_count; i++) {
        if (s->except[i] == item) {
            return true;
        }
    }
    return false;
}

// Tries the best candidate first, so that the rest can mostly be passed over.
static void find_first(const sweep *s, uint32_t index, candidate *first) {
    candidate candidates[FO_SLOTS];
    for (unsigned count = list_candidates(s, index, candidates); count > 0; count--) {
        candidate *best = candidates;
        for (unsigned i = 1; i < count; i++) {
            best = comes_before(&candidates[i], best) ? &candidates[i] : best;
        }
        if (!comes_before(best, first)) {
            return;
        }
        if (best->child) {
            find_first(s, best->child, first);
        } else if (!is_excepted(s, best->lowest)) {
            *first = *best;
        }
        *best = candidates[count - 1];
    }
}

uint32_t fo_sweep_first(const fo_tree *tree, const fo_moving_box *boxes, const fo_moving_box *mover,
                        const uint32_t *except, size_t except_count) {
    sweep s = begin_sweep(tree, boxes, mover);
    s.except = except;
    s.except_count = except_count;
    candidate first = {.when = {1, 1}, .lowest = FO_NO_ITEM};
    if (tree->nodes.count > 0) {
        find_first(&s, 0, &first);
    }
    return first.lowest;
}
