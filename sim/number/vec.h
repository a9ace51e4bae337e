// Vectors of exact numbers. All three axes are always computed, and z stays 0 in two dimensions.
#pragma once

#include "foliot/number.h"

static inline bool fo_vec_is_zero(fo_vec v) {
    return !v.x && !v.y && !v.z;
}

// For two values of one type.
static inline bool fo_is_same_value(fo_value a, fo_value b) {
    return a.type == FO_VEC ? a.vec.x == b.vec.x && a.vec.y == b.vec.y && a.vec.z == b.vec.z
                            : a.cell == b.cell;
}

static inline fo_vec fo_vec_add(fo_vec a, fo_vec b) {
    return (fo_vec){{fo_add(a.x, b.x), fo_add(a.y, b.y), fo_add(a.z, b.z)}};
}

static inline fo_vec fo_vec_subtract(fo_vec a, fo_vec b) {
    return (fo_vec){{fo_subtract(a.x, b.x), fo_subtract(a.y, b.y), fo_subtract(a.z, b.z)}};
}

static inline fo_vec fo_vec_multiply(fo_vec v, fo_number n) {
    return (fo_vec){{fo_multiply(v.x, n), fo_multiply(v.y, n), fo_multiply(v.z, n)}};
}

static inline fo_vec fo_vec_divide(fo_vec v, fo_number n) {
    return (fo_vec){{fo_divide(v.x, n), fo_divide(v.y, n), fo_divide(v.z, n)}};
}

fo_number fo_length(fo_vec v);                 // Exact, then truncated and saturated.
fo_vec fo_unit(fo_vec v);                      // v / length(v)
fo_vec fo_limit(fo_vec v, fo_number most);     // unit(v) * most if length(v) > most, else v
fo_number fo_dot(fo_vec a, fo_vec b);          // Sums exactly and truncates once.
fo_vec fo_rotate(fo_vec v, fo_number degrees); // Turns x toward y, and keeps z.

// Below, at or above zero as `a` is shorter than `b`, as long or longer. It takes no root, so it is
// exact.
int fo_compare_lengths(fo_vec a, fo_vec b);
