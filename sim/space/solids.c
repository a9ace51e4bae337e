#include "sim/space/solids.h"

#include "sim/space/meeting.h"
#include "sim/space/node.h"

#define FURTHEST (INT64_C(1) << 50) // Wider than any gap between two boxes.

static bool any_overlap(const fo_tree *solids, const fo_tree_node *node, const fo_region *region) {
    for (unsigned slots = fo_slots_overlapping(node, region, solids->dimensions); slots;) {
        uint32_t child = node->child[fo_next_slot(&slots)];
        if (!child || any_overlap(solids, &solids->nodes.items[child], region)) {
            return true;
        }
    }
    return false;
}

bool fo_solids_overlap(const fo_tree *solids, fo_box box) {
    fo_region region = fo_region_of(box);
    return solids->nodes.count > 0 && any_overlap(solids, solids->nodes.items, &region);
}

bool fo_solids_hold(const fo_tree *solids, fo_vec point) {
    return fo_solids_overlap(solids, (fo_box){point, {{point.x + 1, point.y + 1, point.z + 1}}});
}

static bool any_crossed(const fo_tree *solids, const fo_tree_node *node, const fo_hull *line,
                        const fo_region *bounds) {
    for (unsigned slots = fo_slots_overlapping(node, bounds, solids->dimensions); slots;) {
        unsigned slot = fo_next_slot(&slots);
        fo_box box = fo_slot_box(node, slot, solids->dimensions);
        fo_moment when;
        if (fo_hulls_meet(line, &(fo_hull){box, box}, solids->dimensions, &when) &&
            (!node->child[slot] ||
             any_crossed(solids, &solids->nodes.items[node->child[slot]], line, bounds))) {
            return true;
        }
    }
    return false;
}

bool fo_solids_cross(const fo_tree *solids, fo_vec from, fo_vec to) {
    fo_hull line = {{from, from}, {to, to}};
    fo_region bounds;
    for (unsigned axis = 0; axis < 3; axis++) {
        bounds.min[axis] = (double)FO_MIN(from.axis[axis], to.axis[axis]);
        bounds.max[axis] = (double)FO_MAX(from.axis[axis], to.axis[axis]);
    }
    return solids->nodes.count > 0 && any_crossed(solids, solids->nodes.items, &line, &bounds);
}

// The space ahead of a box's leading face. Its far end is drawn in to each solid that is found.
typedef struct corridor {
    const fo_tree *solids;
    fo_region region;
    unsigned axis;
    bool forward;
    double face;
} corridor;

static void shorten(corridor *ahead, const fo_tree_node *node) {
    unsigned axis = ahead->axis;
    double *end = ahead->forward ? &ahead->region.max[axis] : &ahead->region.min[axis];
    const fo_corners *faces = ahead->forward ? &node->axis[axis].min : &node->axis[axis].max;
    double sign = ahead->forward ? 1 : -1;
    unsigned slots = fo_slots_overlapping(node, &ahead->region, ahead->solids->dimensions);
    while (slots) {
        unsigned slot = fo_next_slot(&slots);
        double face = faces->slot[slot];
        if (sign * face >= sign * *end) {
            continue;
        }
        if (node->child[slot]) {
            shorten(ahead, &ahead->solids->nodes.items[node->child[slot]]);
        } else if (sign * face >= sign * ahead->face) {
            *end = face;
        }
    }
}

int64_t fo_solids_gap(const fo_tree *solids, fo_box box, unsigned axis, int direction,
                      int64_t reach) {
    if (solids->nodes.count == 0) {
        return reach + 1;
    }
    bool forward = direction > 0;
    int64_t face = forward ? box.max.axis[axis] : box.min.axis[axis];
    int64_t length = FO_MIN(reach, FURTHEST) + 1;
    corridor ahead = {solids, fo_region_of(box), axis, forward, (double)face};
    // It begins just behind the face, to take in a flush solid of no thickness.
    ahead.region.min[axis] = (double)(face - (forward ? 1 : length));
    ahead.region.max[axis] = (double)(face + (forward ? length : 1));
    shorten(&ahead, solids->nodes.items);
    int64_t gap =
        forward ? (int64_t)ahead.region.max[axis] - face : face - (int64_t)ahead.region.min[axis];
    return gap < length ? gap : reach + 1;
}
