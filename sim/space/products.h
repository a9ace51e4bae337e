// Exact geometry needs products of two coordinates, which can take 100 bits.
#pragma once

#include "sim/number/wide.h"

static inline int fo_signum(int64_t value) {
    return (value > 0) - (value < 0);
}

// The product as a signed integer, in two's complement.
static inline fo_wide fo_signed_product(int64_t a, int64_t b) {
    fo_wide product = fo_wide_product((uint64_t)a, (uint64_t)b);
    product.high -= (a < 0 ? (uint64_t)b : 0) + (b < 0 ? (uint64_t)a : 0);
    return product;
}

static inline int fo_wide_sign(fo_wide value) {
    return value.high >> 63 ? -1 : value.high || value.low;
}

// The sign of a * b - c * d.
static inline int fo_compare_products(int64_t a, int64_t b, int64_t c, int64_t d) {
    return fo_wide_sign(fo_wide_subtract(fo_signed_product(a, b), fo_signed_product(c, d)));
}

// A fraction from 0 to 1, whose terms are below 2^126.
typedef struct fo_ratio {
    fo_wide part, whole;
} fo_ratio;

static inline fo_ratio fo_ratio_of(int64_t part, int64_t whole) {
    return (fo_ratio){{0, (uint64_t)part}, {0, (uint64_t)whole}};
}

// Negative, zero or positive, as `a` is less than, equal to or greater than `b`.
int fo_compare_ratios(fo_ratio a, fo_ratio b);

// That fraction of `value`, truncated toward zero.
int64_t fo_scale_by_ratio(int64_t value, fo_ratio ratio);
