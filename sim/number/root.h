// Exact square roots at the speed of the floating-point unit.
#pragma once

#include <math.h>
#include <stdint.h>

// The truncated root of an integer below 2^100, given as a close estimate and as its low 64 bits.
// The estimate only says where to start. Its root is so near that the remainder fits 64 bits, where
// wrapping arithmetic finds it exactly, so the answer does not depend on how floats round.
static inline int64_t fo_root(double estimate, uint64_t low_bits) {
    int64_t root = (int64_t)sqrt(estimate);
    int64_t remainder = (int64_t)(low_bits - (uint64_t)root * (uint64_t)root);
    while (remainder < 0) {
        root--;
        remainder += 2 * root + 1;
    }
    while (remainder > 2 * root) {
        remainder -= 2 * root + 1;
        root++;
    }
    return root;
}
