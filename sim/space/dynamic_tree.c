#include "sim/space/dynamic_tree.h"

#include "sim/space/node.h"

bool fo_dynamic_tree_build(fo_dynamic_tree *dynamic, unsigned dimensions) {
    fo_tree *tree = &dynamic->tree;
    if (!fo_tree_build(tree, dynamic->boxes.items, dynamic->boxes.count, dimensions) ||
        !FO_RESERVE(dynamic->item_slots, dynamic->boxes.count) ||
        !FO_RESERVE(dynamic->node_slots, tree->nodes.count)) {
        return false;
    }
    for (uint32_t index = 0; index < tree->nodes.count; index++) {
        const fo_tree_node *node = &tree->nodes.items[index];
        for (unsigned slot = 0; slot < FO_SLOTS && node->lowest[slot] != FO_NO_ITEM; slot++) {
            uint32_t *held = node->child[slot] ? &dynamic->node_slots.items[node->child[slot]]
                                               : &dynamic->item_slots.items[node->lowest[slot]];
            *held = index * FO_SLOTS + slot;
        }
    }
    return true;
}

void fo_dynamic_tree_move(fo_dynamic_tree *dynamic, uint32_t item, fo_box box) {
    dynamic->boxes.items[item] = box;
    for (uint32_t held = dynamic->item_slots.items[item];;
         held = dynamic->node_slots.items[held / FO_SLOTS]) {
        fo_tree_node *node = &dynamic->tree.nodes.items[held / FO_SLOTS];
        unsigned slot = held % FO_SLOTS;
        for (unsigned axis = 0; axis < dynamic->tree.dimensions; axis++) {
            double *min = &node->axis[axis].min.slot[slot], *max = &node->axis[axis].max.slot[slot];
            double low = (double)box.min.axis[axis], high = (double)box.max.axis[axis];
            *min = node->child[slot] ? FO_MIN(*min, low) : low;
            *max = node->child[slot] ? FO_MAX(*max, high) : high;
        }
        if (held < FO_SLOTS) {
            return;
        }
    }
}

void fo_dynamic_tree_free(fo_dynamic_tree *dynamic) {
    FO_FREE(dynamic->boxes);
    fo_tree_free(&dynamic->tree);
    FO_FREE(dynamic->item_slots);
    FO_FREE(dynamic->node_slots);
}
