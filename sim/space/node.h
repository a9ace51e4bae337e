// The inside of a tree. A node has eight slots, each holding an item or another node, and a query
// tests all eight at once without a branch.
//
// Corners are held as doubles because every CPU can compare those side by side. They are integers
// below 2^50, so they, their differences and comparisons between them are exact.
#pragma once

#include "sim/space/tree.h"

#define FO_SLOTS 8

// Two slots' worth, in GCC's and Clang's portable vectors.
typedef double fo_doubles __attribute__((vector_size(16), aligned(8)));
typedef int64_t fo_doubles_bits __attribute__((vector_size(16), aligned(8)));

#define FO_PAIR(both) ((fo_doubles){both, both})

// The larger of each two, and one bit for each true comparison. Compilers miss SSE2's instructions
// for these. They are macros because passing vectors changes the calling convention on some CPUs.
#ifdef __SSE2__
#include <emmintrin.h>
#define FO_PAIR_MAX(a, b) _mm_max_pd(a, b)
#define FO_PAIR_MASK(truths) ((unsigned)_mm_movemask_pd((__m128d)(truths)))
#else
#define FO_PAIR_MAX(a, b) ((fo_doubles){FO_MAX((a)[0], (b)[0]), FO_MAX((a)[1], (b)[1])})
#define FO_PAIR_MASK(truths) ((unsigned)(((truths)[0] & 1) | ((truths)[1] & 2)))
#endif

typedef union fo_corners {
    double slot[FO_SLOTS];
    fo_doubles pair[FO_SLOTS / 2];
} fo_corners;

// The root is node 0. An unused slot is inside out, so that nothing overlaps it or is near it.
typedef struct fo_tree_node {
    uint32_t child[FO_SLOTS];  // 0 if the slot holds an item. Children come after their parents.
    uint32_t lowest[FO_SLOTS]; // The item, or the lowest one below; FO_NO_ITEM if unused.
    struct {
        fo_corners min, max;
    } axis[3];
} fo_tree_node;

// A query's box, in the nodes' terms.
typedef struct fo_query_box {
    double min[3], max[3];
} fo_query_box;

static inline fo_query_box fo_query_box_of(fo_box box) {
    return (fo_query_box){{(double)box.min.x, (double)box.min.y, (double)box.min.z},
                          {(double)box.max.x, (double)box.max.y, (double)box.max.z}};
}

static inline fo_box fo_slot_box(const fo_tree_node *node, unsigned slot, unsigned dimensions) {
    fo_box box = {0};
    for (unsigned axis = 0; axis < dimensions; axis++) {
        box.min.axis[axis] = (int64_t)node->axis[axis].min.slot[slot];
        box.max.axis[axis] = (int64_t)node->axis[axis].max.slot[slot];
    }
    return box;
}

// The room between a query and two slots along one axis: negative where they overlap on it.
#define FO_PAIR_GAP(node, a, i, query)                                  \
    FO_PAIR_MAX((node)->axis[a].min.pair[i] - FO_PAIR((query)->max[a]), \
                FO_PAIR((query)->min[a]) - (node)->axis[a].max.pair[i])

// One bit for each slot that overlaps `query`. A shared edge is no overlap.
static inline unsigned fo_slots_overlapping(const fo_tree_node *node, const fo_query_box *query,
                                            unsigned dimensions) {
    unsigned slots = 0;
    __builtin_prefetch(node->child);
    for (unsigned i = 0; i < FO_SLOTS / 2; i++) {
        // How far apart they are on the axis that parts them most.
        fo_doubles gap =
            FO_PAIR_MAX(FO_PAIR_GAP(node, 0, i, query), FO_PAIR_GAP(node, 1, i, query));
        if (dimensions == 3) {
            gap = FO_PAIR_MAX(gap, FO_PAIR_GAP(node, 2, i, query));
        }
        slots |= FO_PAIR_MASK(gap < FO_PAIR(0)) << 2 * i;
    }
    return slots;
}

// Takes the lowest slot out of a set that is not empty.
static inline unsigned fo_next_slot(unsigned *slots) {
    unsigned slot = (unsigned)__builtin_ctz(*slots);
    *slots &= *slots - 1;
    return slot;
}
