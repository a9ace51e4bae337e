// Queries by distance. Squared distances are estimated in floating point, eight at a time. Two
// estimates that are too close to call are settled in integers, so rounding never decides.
#include "sim/number/wide.h"
#include "sim/space/node.h"

#include <string.h>

// An estimate is the bits of a double, which order as integers do, with its slot in the last three.
// That and rounding move it by under 16, so estimates further apart than DOUBT are in true order.
typedef int64_t estimate;
#define DOUBT 64
#define SLOT_BITS (FO_SLOTS - 1)
#define VISITED INT64_MAX
#define TOO_FAR 0x1p120 // Past any item, and short of an unused slot.

typedef union estimates {
    estimate slot[FO_SLOTS];
    fo_doubles_bits pair[FO_SLOTS / 2];
} estimates;

typedef struct search {
    const fo_tree *tree;
    fo_vec point;
    fo_query_box place; // The point again, for the estimates.
    estimate reach;     // To the best item so far, or the radius.
    uint32_t except;
    const fo_tree_node *best_node;
    unsigned best_slot;
} search;

static estimate estimate_of(double squared) {
    estimate bits;
    memcpy(&bits, &squared, sizeof bits);
    return bits;
}

static search begin_search(const fo_tree *tree, fo_vec point, double squared_reach) {
    return (search){tree, point, fo_query_box_of((fo_box){point, point}),
                    estimate_of(squared_reach)};
}

static inline void estimate_slots(const search *s, const fo_tree_node *node, estimates *out) {
    const fo_doubles zero = {0, 0};
    const fo_query_box place = s->place;
    bool deep = s->tree->dimensions == 3;
    __builtin_prefetch(node->child);
    for (unsigned i = 0; i < FO_SLOTS / 2; i++) {
        fo_doubles x = FO_PAIR_MAX(FO_PAIR_GAP(node, 0, i, &place), zero);
        fo_doubles y = FO_PAIR_MAX(FO_PAIR_GAP(node, 1, i, &place), zero);
        fo_doubles sum = x * x + y * y;
        if (deep) {
            fo_doubles z = FO_PAIR_MAX(FO_PAIR_GAP(node, 2, i, &place), zero);
            sum += z * z;
        }
        out->pair[i] =
            ((fo_doubles_bits)sum & ~(int64_t)SLOT_BITS) | (fo_doubles_bits){2 * i, 2 * i + 1};
    }
}

static fo_wide squared_distance(const search *s, const fo_tree_node *node, unsigned slot) {
    fo_box box = fo_slot_box(node, slot, s->tree->dimensions);
    fo_wide sum = {0};
    for (unsigned axis = 0; axis < s->tree->dimensions; axis++) {
        int64_t at = s->point.axis[axis];
        int64_t gap = FO_MAX(FO_MAX(box.min.axis[axis] - at, at - box.max.axis[axis]), 0);
        sum = fo_wide_add(sum, fo_wide_product((uint64_t)gap, (uint64_t)gap));
    }
    return sum;
}

// Whether a slot could hold something better than the best so far. Asking this of whole nodes is
// what keeps a pile of items on one point from being searched through.
static bool beats_best(const search *s, const fo_tree_node *node, unsigned slot) {
    int order = fo_wide_compare(squared_distance(s, node, slot),
                                squared_distance(s, s->best_node, s->best_slot));
    return order ? order < 0 : node->lowest[slot] < s->best_node->lowest[s->best_slot];
}

static estimate least_of(const estimates *all) {
    const estimate *e = all->slot;
    estimate a = FO_MIN(e[0], e[1]), b = FO_MIN(e[2], e[3]);
    estimate c = FO_MIN(e[4], e[5]), d = FO_MIN(e[6], e[7]);
    a = FO_MIN(a, b);
    c = FO_MIN(c, d);
    return FO_MIN(a, c);
}

// A large tree is not in the cache, and the runner-up can be on its way while the best is searched.
static void fetch_early(const fo_tree_node *node) {
    for (size_t at = 0; at <= offsetof(fo_tree_node, axis[2]); at += 64) {
        __builtin_prefetch((const char *)node + at);
    }
}

static void find_nearest(search *s, const fo_tree_node *node) {
    estimates slots;
    estimate_slots(s, node, &slots);
    for (estimate next = least_of(&slots), after; next <= s->reach + DOUBT; next = after) {
        unsigned slot = next & SLOT_BITS;
        slots.slot[slot] = VISITED;
        after = least_of(&slots);
        if (s->best_node && next >= s->reach - DOUBT && !beats_best(s, node, slot)) {
            continue;
        }
        if (node->child[slot]) {
            fetch_early(&s->tree->nodes.items[node->child[after & SLOT_BITS]]);
            find_nearest(s, &s->tree->nodes.items[node->child[slot]]);
        } else if (node->lowest[slot] != s->except) {
            s->reach = next;
            s->best_node = node;
            s->best_slot = slot;
        }
    }
}

uint32_t fo_tree_nearest(const fo_tree *tree, fo_vec point, uint32_t except) {
    if (tree->nodes.count == 0) {
        return FO_NO_ITEM;
    }
    search s = begin_search(tree, point, TOO_FAR);
    s.except = except;
    find_nearest(&s, tree->nodes.items);
    return s.best_node ? s.best_node->lowest[s.best_slot] : FO_NO_ITEM;
}

static bool find_within(const search *s, const fo_tree_node *node, fo_wide squared_radius,
                        fo_indices *found) {
    estimates slots;
    estimate_slots(s, node, &slots);
    unsigned near = 0;
    for (unsigned slot = 0; slot < FO_SLOTS; slot++) {
        near |= (unsigned)(slots.slot[slot] <= s->reach + DOUBT) << slot;
    }
    while (near) {
        unsigned slot = fo_next_slot(&near);
        if (slots.slot[slot] >= s->reach - DOUBT &&
            fo_wide_compare(squared_distance(s, node, slot), squared_radius) > 0) {
            continue;
        }
        const fo_tree_node *child = &s->tree->nodes.items[node->child[slot]];
        if (node->child[slot] ? !find_within(s, child, squared_radius, found)
                              : !FO_PUSH(*found, node->lowest[slot])) {
            return false;
        }
    }
    return true;
}

bool fo_tree_within(const fo_tree *tree, fo_vec centre, fo_number radius, fo_indices *found) {
    found->count = 0;
    if (tree->nodes.count == 0 || radius < 0) {
        return true;
    }
    search s = begin_search(tree, centre, (double)radius * (double)radius);
    fo_wide squared_radius = fo_wide_product((uint64_t)radius, (uint64_t)radius);
    if (!find_within(&s, tree->nodes.items, squared_radius, found)) {
        return false;
    }
    fo_sort_items(found);
    return true;
}
