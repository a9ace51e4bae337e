#include "sim/space/box_queries.h"

#include "sim/space/impact.h"
#include "sim/space/node.h"

#define FURTHEST (INT64_C(1) << 50) // Wider than any gap between two boxes.

static bool any_overlap(const fo_tree *tree, const fo_tree_node *node, const fo_query_box *query) {
    for (unsigned slots = fo_slots_overlapping(node, query, tree->dimensions); slots;) {
        uint32_t child = node->child[fo_next_slot(&slots)];
        if (!child || any_overlap(tree, &tree->nodes.items[child], query)) {
            return true;
        }
    }
    return false;
}

bool fo_tree_overlaps(const fo_tree *tree, fo_box box) {
    fo_query_box query = fo_query_box_of(box);
    return tree->nodes.count > 0 && any_overlap(tree, tree->nodes.items, &query);
}

bool fo_tree_holds(const fo_tree *tree, fo_vec point) {
    return fo_tree_overlaps(tree, (fo_box){point, {{point.x + 1, point.y + 1, point.z + 1}}});
}

static bool any_crossed(const fo_tree *tree, const fo_tree_node *node, const fo_hull *line,
                        const fo_query_box *bounds) {
    for (unsigned slots = fo_slots_overlapping(node, bounds, tree->dimensions); slots;) {
        unsigned slot = fo_next_slot(&slots);
        fo_box box = fo_slot_box(node, slot, tree->dimensions);
        fo_fraction when;
        if (fo_hulls_meet(line, &(fo_hull){box, box}, tree->dimensions, &when) &&
            (!node->child[slot] ||
             any_crossed(tree, &tree->nodes.items[node->child[slot]], line, bounds))) {
            return true;
        }
    }
    return false;
}

bool fo_tree_crosses(const fo_tree *tree, fo_vec from, fo_vec to) {
    fo_hull line = {{from, from}, {to, to}};
    fo_query_box bounds;
    for (unsigned axis = 0; axis < 3; axis++) {
        bounds.min[axis] = (double)FO_MIN(from.axis[axis], to.axis[axis]);
        bounds.max[axis] = (double)FO_MAX(from.axis[axis], to.axis[axis]);
    }
    return tree->nodes.count > 0 && any_crossed(tree, tree->nodes.items, &line, &bounds);
}

// The space ahead of a box's leading face. Its far end is drawn in to each solid that is found.
typedef struct corridor {
    const fo_tree *tree;
    fo_query_box query;
    unsigned axis;
    bool forward;
    double face;
} corridor;

static void shorten(corridor *ahead, const fo_tree_node *node) {
    unsigned axis = ahead->axis;
    double *end = ahead->forward ? &ahead->query.max[axis] : &ahead->query.min[axis];
    const fo_corners *faces = ahead->forward ? &node->axis[axis].min : &node->axis[axis].max;
    double sign = ahead->forward ? 1 : -1;
    unsigned slots = fo_slots_overlapping(node, &ahead->query, ahead->tree->dimensions);
    while (slots) {
        unsigned slot = fo_next_slot(&slots);
        double face = faces->slot[slot];
        if (sign * face >= sign * *end) {
            continue;
        }
        if (node->child[slot]) {
            shorten(ahead, &ahead->tree->nodes.items[node->child[slot]]);
        } else if (sign * face >= sign * ahead->face) {
            *end = face;
        }
    }
}

int64_t fo_tree_gap(const fo_tree *tree, fo_box box, unsigned axis, int direction, int64_t reach) {
    if (tree->nodes.count == 0) {
        return reach + 1;
    }
    bool forward = direction > 0;
    int64_t face = forward ? box.max.axis[axis] : box.min.axis[axis];
    int64_t length = FO_MIN(reach, FURTHEST) + 1;
    corridor ahead = {tree, fo_query_box_of(box), axis, forward, (double)face};
    // It begins just behind the face, to take in a flush solid of no thickness.
    ahead.query.min[axis] = (double)(face - (forward ? 1 : length));
    ahead.query.max[axis] = (double)(face + (forward ? length : 1));
    shorten(&ahead, tree->nodes.items);
    int64_t gap =
        forward ? (int64_t)ahead.query.max[axis] - face : face - (int64_t)ahead.query.min[axis];
    return gap < length ? gap : reach + 1;
}

static bool visit_node(const fo_tree *tree, const fo_tree_node *node, const fo_box *area,
                       fo_visit_item *visit, void *context) {
    fo_query_box query = fo_query_box_of(*area);
    for (unsigned axis = 0; axis < 3; axis++) {
        query.min[axis]--;
        query.max[axis]++;
    }
    for (unsigned slots = fo_slots_overlapping(node, &query, tree->dimensions); slots;) {
        unsigned slot = fo_next_slot(&slots);
        uint32_t child = node->child[slot];
        if (child ? !visit_node(tree, &tree->nodes.items[child], area, visit, context)
                  : !visit(context, node->lowest[slot])) {
            return false;
        }
    }
    return true;
}

bool fo_tree_visit(const fo_tree *tree, const fo_box *area, fo_visit_item *visit, void *context) {
    return tree->nodes.count == 0 || visit_node(tree, tree->nodes.items, area, visit, context);
}
