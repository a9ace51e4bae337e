// Building a tree, from the top down. A node's items are cut in two at the middle of their centres'
// longest side, and the fullest part is cut again until there is a part for each slot.
// Each cut halves one of three 50-bit axes or the range of items, which bounds the depth.
#include "sim/space/node.h"

#include <string.h>

#define ITEM 3          // The key after the three axes, which tells apart items on one point.
#define NOWHERE 0x1p100 // An unused slot's `min`.
#define SHORT_LIST 32

typedef struct fo_tree_item {
    int64_t key[4]; // Twice the centre, then the item.
} fo_tree_item;

// A run of items, and limits that their keys lie within.
typedef struct part {
    fo_tree_item *items;
    size_t count;
    int64_t min[4], max[4];
} part;

typedef struct builder {
    fo_tree *tree;
    const fo_box *boxes;
} builder;

static void tighten(part *run, unsigned key) {
    int64_t min = INT64_MAX, max = INT64_MIN;
    for (size_t i = 0; i < run->count; i++) {
        min = FO_MIN(min, run->items[i].key[key]);
        max = FO_MAX(max, run->items[i].key[key]);
    }
    run->min[key] = min;
    run->max[key] = max;
}

static unsigned key_to_cut(const part *run) {
    unsigned longest = ITEM;
    int64_t length = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t side = run->max[axis] - run->min[axis];
        longest = side > length ? axis : longest;
        length = FO_MAX(length, side);
    }
    return longest;
}

// Moves the items with a key of at most `middle` to the front, and counts them. It always swaps,
// because a branch on the key would be guessed wrongly half the time.
static size_t partition(const part *run, unsigned key, int64_t middle) {
    fo_tree_item *front = run->items;
    for (fo_tree_item *at = run->items, *end = at + run->count; at < end; at++) {
        bool low = at->key[key] <= middle;
        fo_tree_item moved = *at;
        *at = *front;
        *front = moved;
        front += low;
    }
    return (size_t)(front - run->items);
}

// Cuts a part of two or more items, and gives the upper half to `upper`. The limits are only
// measured again when a cut misses, which is rare among evenly spread items.
static void cut(part *run, part *upper) {
    for (;;) {
        unsigned key = key_to_cut(run);
        int64_t middle = run->min[key] + (run->max[key] - run->min[key]) / 2;
        size_t count = partition(run, key, middle);
        if (count > 0 && count < run->count) {
            *upper = *run;
            upper->items += count;
            upper->count -= count;
            upper->min[key] = middle + 1;
            run->count = count;
            run->max[key] = middle;
            return;
        }
        tighten(run, key);
    }
}

// Cuts parts[0] into parts in order, until each fits one node or the slots run out.
static unsigned share_out(part parts[FO_SLOTS]) {
    unsigned count = 1;
    for (; count < FO_SLOTS; count++) {
        unsigned fullest = 0;
        for (unsigned i = 1; i < count; i++) {
            fullest = parts[i].count > parts[fullest].count ? i : fullest;
        }
        if (parts[fullest].count <= FO_SLOTS) {
            break;
        }
        part *run = &parts[fullest];
        memmove(run + 1, run, (count - fullest) * sizeof *run);
        cut(run, run + 1);
    }
    return count;
}

static void clear_node(fo_tree_node *node, unsigned dimensions) {
    for (unsigned slot = 0; slot < FO_SLOTS; slot++) {
        node->child[slot] = 0;
        node->lowest[slot] = FO_NO_ITEM;
    }
    for (unsigned axis = 0; axis < dimensions; axis++) {
        for (unsigned slot = 0; slot < FO_SLOTS; slot++) {
            node->axis[axis].min.slot[slot] = NOWHERE;
            node->axis[axis].max.slot[slot] = -NOWHERE;
        }
    }
}

static void put_item(const builder *work, fo_tree_node *node, unsigned slot, int64_t item) {
    node->lowest[slot] = (uint32_t)item;
    for (unsigned axis = 0; axis < work->tree->dimensions; axis++) {
        node->axis[axis].min.slot[slot] = (double)work->boxes[item].min.axis[axis];
        node->axis[axis].max.slot[slot] = (double)work->boxes[item].max.axis[axis];
    }
}

static void put_child(fo_tree *tree, fo_tree_node *node, unsigned slot, size_t index) {
    const fo_tree_node *child = &tree->nodes.items[index];
    uint32_t lowest = FO_NO_ITEM;
    for (unsigned i = 0; i < FO_SLOTS; i++) {
        lowest = FO_MIN(lowest, child->lowest[i]);
    }
    node->child[slot] = (uint32_t)index;
    node->lowest[slot] = lowest;
    for (unsigned axis = 0; axis < tree->dimensions; axis++) {
        double min = NOWHERE, max = -NOWHERE;
        for (unsigned i = 0; i < FO_SLOTS; i++) {
            min = FO_MIN(min, child->axis[axis].min.slot[i]);
            max = FO_MAX(max, child->axis[axis].max.slot[i]);
        }
        node->axis[axis].min.slot[slot] = min;
        node->axis[axis].max.slot[slot] = max;
    }
}

// Appends a node for the run, and then all the nodes below it.
static bool add_node(const builder *work, const part *run) {
    fo_tree *tree = work->tree;
    if (!FO_RESERVE(tree->nodes, tree->nodes.count + 1)) {
        return false;
    }
    size_t index = tree->nodes.count++;
    clear_node(&tree->nodes.items[index], tree->dimensions);
    if (run->count <= FO_SLOTS) {
        for (unsigned slot = 0; slot < run->count; slot++) {
            put_item(work, &tree->nodes.items[index], slot, run->items[slot].key[ITEM]);
        }
        return true;
    }
    part parts[FO_SLOTS];
    parts[0] = *run;
    for (unsigned slot = 0, count = share_out(parts); slot < count; slot++) {
        size_t child = tree->nodes.count;
        if (parts[slot].count == 1) {
            put_item(work, &tree->nodes.items[index], slot, parts[slot].items->key[ITEM]);
        } else if (add_node(work, &parts[slot])) {
            put_child(tree, &tree->nodes.items[index], slot, child);
        } else {
            return false;
        }
    }
    return true;
}

bool fo_tree_build(fo_tree *tree, const fo_box *boxes, size_t count, unsigned dimensions) {
    tree->dimensions = dimensions;
    tree->nodes.count = tree->items.count = tree->hulls.count = 0;
    if (count == 0) {
        return true;
    }
    if (count >= FO_NO_ITEM || !FO_RESERVE(tree->items, count)) {
        return false;
    }
    part all = {.items = tree->items.items, .count = count, .max[ITEM] = (int64_t)count - 1};
    for (size_t i = 0; i < count; i++) {
        fo_vec min = boxes[i].min, max = boxes[i].max;
        int64_t z = dimensions == 3 ? min.z + max.z : 0;
        all.items[i] = (fo_tree_item){{min.x + max.x, min.y + max.y, z, (int64_t)i}};
    }
    for (unsigned axis = 0; axis < dimensions; axis++) {
        tighten(&all, axis);
    }
    if (!add_node(&(builder){tree, boxes}, &all)) {
        tree->nodes.count = 0;
        return false;
    }
    tree->items.count = count;
    return true;
}

void fo_tree_free(fo_tree *tree) {
    FO_FREE(tree->nodes);
    FO_FREE(tree->items);
    FO_FREE(tree->bounds);
    FO_FREE(tree->hulls);
}

// No two items are equal, so every C library's qsort agrees.
static int compare_items(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void fo_sort_items(fo_indices *found) {
    if (found->count > SHORT_LIST) {
        qsort(found->items, found->count, sizeof *found->items, compare_items);
        return;
    }
    for (size_t i = 1; i < found->count; i++) {
        uint32_t item = found->items[i];
        size_t at = i;
        for (; at > 0 && found->items[at - 1] > item; at--) {
            found->items[at] = found->items[at - 1];
        }
        found->items[at] = item;
    }
}
