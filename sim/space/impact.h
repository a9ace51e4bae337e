// Time of impact: when two moving boxes first overlap, as an exact fraction of their move.
#pragma once

#include "sim/number/wide.h"
#include "sim/space/tree.h"

// A box whose corners go in straight lines, from `start` at moment 0 to `end` at moment 1.
typedef struct fo_hull {
    fo_box start, end;
} fo_hull;

typedef struct fo_fraction {
    uint64_t part, whole;
} fo_fraction;

#define FO_AT_ONCE ((fo_fraction){0, 1})

static inline int fo_compare_fractions(fo_fraction a, fo_fraction b) {
    return fo_wide_compare(fo_wide_product(a.part, b.whole), fo_wide_product(b.part, a.whole));
}

// False if they never overlap. Otherwise `when` is the moment at which they begin to.
bool fo_hulls_meet(const fo_hull *a, const fo_hull *b, unsigned dimensions, fo_fraction *when);

// The same for a moving box and a still one, except that a shared edge or corner is enough.
bool fo_hull_touches(const fo_hull *hull, const fo_box *box, fo_fraction *when);
