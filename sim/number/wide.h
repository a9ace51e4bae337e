// Integers of 128 bits, for products of numbers that must be summed or compared exactly.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct fo_wide {
    uint64_t high, low;
} fo_wide;

// Long multiplication in halves, for CPUs without a wider product.
static inline fo_wide fo_wide_portable_product(uint64_t a, uint64_t b) {
    uint64_t a_high = a >> 32, a_low = a & UINT32_MAX, b_high = b >> 32, b_low = b & UINT32_MAX;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (first & UINT32_MAX);
    return (fo_wide){a_high * b_high + (first >> 32) + (second >> 32), a * b};
}

static inline fo_wide fo_wide_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    __uint128_t product = (__uint128_t)a * b;
    return (fo_wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
    return fo_wide_portable_product(a, b);
#endif
}

static inline fo_wide fo_wide_add(fo_wide a, fo_wide b) {
    uint64_t low = a.low + b.low;
    return (fo_wide){a.high + b.high + (low < a.low), low};
}

static inline fo_wide fo_wide_subtract(fo_wide a, fo_wide b) {
    return (fo_wide){a.high - b.high - (a.low < b.low), a.low - b.low};
}

// Negative, zero or positive, as `a` is less than, equal to or greater than `b`.
static inline int fo_wide_compare(fo_wide a, fo_wide b) {
    if (a.high != b.high) {
        return a.high < b.high ? -1 : 1;
    }
    return (a.low > b.low) - (a.low < b.low);
}

// The low 64 bits of `a` shifted right by 1 to 63 places.
static inline uint64_t fo_wide_shift(fo_wide a, unsigned places) {
    return a.high << (64 - places) | a.low >> places;
}
