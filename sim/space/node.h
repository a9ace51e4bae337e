// The inside of a tree. A node has eight slots, each holding an item or another node, and a query
// tests all eight at once without a branch.
//
// Corners are held as doubles because every CPU can compare those side by side. They are integers
// below 2^50, so they, their differences and comparisons between them are exact.
#pragma once

#include "sim/space/tree.h"

#define FO_SLOTS 8

// Two slots' worth, in GCC's and Clang's portable vectors.
typedef double fo_pair __attribute__((vector_size(16), aligned(8)));
typedef int64_t fo_pair_bits __attribute__((vector_size(16), aligned(8)));

typedef union fo_corners {
    double slot[FO_SLOTS];
    fo_pair pair[FO_SLOTS / 2];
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
typedef struct fo_region {
    double min[3], max[3];
} fo_region;

static inline fo_region fo_region_of(fo_box box) {
    return (fo_region){{(double)box.min.x, (double)box.min.y, (double)box.min.z},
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

// One bit for each slot that overlaps `region`. A shared edge is no overlap.
static inline unsigned fo_slots_overlapping(const fo_tree_node *node, const fo_region *region,
                                            unsigned dimensions) {
    fo_pair_bits bits[FO_SLOTS / 2] = {{1, 2}, {4, 8}, {16, 32}, {64, 128}};
    for (unsigned axis = 0; axis < dimensions; axis++) {
        fo_pair low = {region->min[axis], region->min[axis]};
        fo_pair high = {region->max[axis], region->max[axis]};
        for (unsigned i = 0; i < FO_SLOTS / 2; i++) {
            bits[i] &= (fo_pair_bits)(node->axis[axis].min.pair[i] < high);
            bits[i] &= (fo_pair_bits)(node->axis[axis].max.pair[i] > low);
        }
    }
    fo_pair_bits all = bits[0] | bits[1] | bits[2] | bits[3];
    return (unsigned)(all[0] | all[1]);
}

// Takes the lowest slot out of a set that is not empty.
static inline unsigned fo_next_slot(unsigned *slots) {
    unsigned slot = (unsigned)__builtin_ctz(*slots);
    *slots &= *slots - 1;
    return slot;
}

// Puts what a query found in order.
void fo_sort_items(fo_indices *found);
