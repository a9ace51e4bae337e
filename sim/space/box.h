// Upright boxes, and the tests between two of them.
#pragma once

#include "foliot/number.h"

// A point is a box whose corners are equal. Corners are not saturated, so a box that hangs over
// the end of the numbers may reach twice FO_NUMBER_MAX.
typedef struct fo_box {
    fo_vec min, max;
} fo_box;

// One of the six ways to go along an axis.
typedef struct fo_direction {
    unsigned axis;
    int sign; // -1 or 1.
} fo_direction;

static inline fo_direction fo_opposite(fo_direction way) {
    return (fo_direction){way.axis, -way.sign};
}

static inline bool fo_is_same_direction(fo_direction a, fo_direction b) {
    return a.axis == b.axis && a.sign == b.sign;
}

static inline fo_box fo_box_around(fo_vec centre, fo_vec half) {
    return (fo_box){{{centre.x - half.x, centre.y - half.y, centre.z - half.z}},
                    {{centre.x + half.x, centre.y + half.y, centre.z + half.z}}};
}

// A box round the whole of a straight move, and the smallest step more on every side.
static inline fo_box fo_box_round_move(fo_vec from, fo_vec to, fo_vec half) {
    fo_box box;
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t a = from.axis[axis], b = to.axis[axis];
        box.min.axis[axis] = (a < b ? a : b) - half.axis[axis] - 1;
        box.max.axis[axis] = (a < b ? b : a) + half.axis[axis] + 1;
    }
    return box;
}

static inline fo_vec fo_box_centre(const fo_box *box) {
    return (fo_vec){{(box->min.x + box->max.x) / 2, (box->min.y + box->max.y) / 2,
                     (box->min.z + box->max.z) / 2}};
}

// The coordinate of the face that leads when the box goes that way.
static inline int64_t fo_box_face(const fo_box *box, fo_direction way) {
    return way.sign > 0 ? box->max.axis[way.axis] : box->min.axis[way.axis];
}

// The space that the leading face passes through as the box goes `distance` that way.
static inline fo_box fo_box_ahead(fo_box box, fo_direction way, int64_t distance) {
    int64_t face = fo_box_face(&box, way);
    box.min.axis[way.axis] = way.sign > 0 ? face : face - distance;
    box.max.axis[way.axis] = way.sign > 0 ? face + distance : face;
    return box;
}

// The box after it has gone `distance` that way. Its centre stops at the end of the numbers.
static inline fo_box fo_box_moved(fo_box box, fo_direction way, int64_t distance) {
    int64_t centre = (box.min.axis[way.axis] + box.max.axis[way.axis]) / 2;
    int64_t change = fo_saturate(centre + way.sign * distance) - centre;
    box.min.axis[way.axis] += change;
    box.max.axis[way.axis] += change;
    return box;
}

// The box after the least move that takes it inside `bounds`, on each axis on which it fits.
static inline fo_box fo_box_moved_into(fo_box box, const fo_box *bounds) {
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t under = bounds->min.axis[axis] - box.min.axis[axis];
        int64_t over = box.max.axis[axis] - bounds->max.axis[axis];
        box = fo_box_moved(box, (fo_direction){axis, 1}, under > 0 ? under : over > 0 ? -over : 0);
    }
    return box;
}

static inline bool fo_boxes_overlap_on(const fo_box *a, const fo_box *b, unsigned axis) {
    return a->min.axis[axis] < b->max.axis[axis] && b->min.axis[axis] < a->max.axis[axis];
}

// A shared edge is no overlap.
static inline bool fo_boxes_overlap(const fo_box *a, const fo_box *b, unsigned dimensions) {
    return fo_boxes_overlap_on(a, b, 0) && fo_boxes_overlap_on(a, b, 1) &&
           (dimensions == 2 || fo_boxes_overlap_on(a, b, 2));
}

// Whether they overlap, or share an edge or a corner.
static inline bool fo_boxes_touch(const fo_box *a, const fo_box *b) {
    bool touch = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        touch &= a->min.axis[axis] <= b->max.axis[axis] && b->min.axis[axis] <= a->max.axis[axis];
    }
    return touch;
}

// How far `box` can go that way until it is flush with `other`. Negative if it would never get
// there, because `other` is behind it, beside it, or overlaps it already.
static inline int64_t fo_box_gap(const fo_box *box, fo_direction way, const fo_box *other,
                                 unsigned dimensions) {
    for (unsigned axis = 0; axis < dimensions; axis++) {
        if (axis != way.axis && !fo_boxes_overlap_on(box, other, axis)) {
            return -1;
        }
    }
    return (fo_box_face(other, fo_opposite(way)) - fo_box_face(box, way)) * way.sign;
}

// Whether a face of one lies against a face of the other. To meet at a corner is not enough.
static inline bool fo_boxes_are_flush(const fo_box *a, const fo_box *b, unsigned dimensions) {
    bool are_flush = false;
    for (unsigned axis = 0; axis < dimensions; axis++) {
        are_flush |= fo_box_gap(a, (fo_direction){axis, 1}, b, dimensions) == 0 ||
                     fo_box_gap(a, (fo_direction){axis, -1}, b, dimensions) == 0;
    }
    return are_flush;
}
