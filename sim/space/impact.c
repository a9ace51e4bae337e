#include "sim/space/impact.h"

typedef struct window {
    fo_fraction opens, closes;
} window;

// Narrows the window to when a depth, going evenly from `start` to `end`, is above zero. False if
// it never is.
static bool while_positive(window *open, int64_t start, int64_t end) {
    if (start <= 0 && end > 0) {
        fo_fraction rises = {(uint64_t)-start, (uint64_t)(end - start)};
        open->opens = fo_compare_fractions(rises, open->opens) > 0 ? rises : open->opens;
    } else if (start > 0 && end <= 0) {
        fo_fraction falls = {(uint64_t)start, (uint64_t)(start - end)};
        open->closes = fo_compare_fractions(falls, open->closes) < 0 ? falls : open->closes;
    }
    return start > 0 || end > 0;
}

static bool while_past(window *open, const fo_hull *a, const fo_hull *b, unsigned axis) {
    return while_positive(open, a->start.max.axis[axis] - b->start.min.axis[axis],
                          a->end.max.axis[axis] - b->end.min.axis[axis]);
}

// Boxes overlap while, on every axis, each one's `max` is past the other's `min`.
bool fo_hulls_meet(const fo_hull *a, const fo_hull *b, unsigned dimensions, fo_fraction *when) {
    window open = {FO_AT_ONCE, {1, 1}};
    for (unsigned axis = 0; axis < dimensions; axis++) {
        if (!while_past(&open, a, b, axis) || !while_past(&open, b, a, axis)) {
            return false;
        }
    }
    *when = open.opens;
    return fo_compare_fractions(open.opens, open.closes) < 0;
}

// Narrows the window to when a depth is zero or more. False if it never is.
static bool while_not_negative(window *open, int64_t start, int64_t end) {
    if (start < 0 && end >= 0) {
        fo_fraction rises = {(uint64_t)-start, (uint64_t)(end - start)};
        open->opens = fo_compare_fractions(rises, open->opens) > 0 ? rises : open->opens;
    } else if (start >= 0 && end < 0) {
        fo_fraction falls = {(uint64_t)start, (uint64_t)(start - end)};
        open->closes = fo_compare_fractions(falls, open->closes) < 0 ? falls : open->closes;
    }
    return start >= 0 || end >= 0;
}

bool fo_hull_touches(const fo_hull *hull, const fo_box *box, fo_fraction *when) {
    window open = {FO_AT_ONCE, {1, 1}};
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t min = box->min.axis[axis], max = box->max.axis[axis];
        if (!while_not_negative(&open, hull->start.max.axis[axis] - min,
                                hull->end.max.axis[axis] - min) ||
            !while_not_negative(&open, max - hull->start.min.axis[axis],
                                max - hull->end.min.axis[axis])) {
            return false;
        }
    }
    *when = open.opens;
    return fo_compare_fractions(open.opens, open.closes) <= 0;
}
