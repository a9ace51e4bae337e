// Scrambling bits, for random draws, keys and lookup tables.
#pragma once

#include <stdint.h>

// Folds `value` into `state` with SplitMix64's step and finaliser.
static inline uint64_t fo_mix(uint64_t state, uint64_t value) {
    uint64_t bits = state + (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

// XXH3 of a text's bytes.
uint64_t fo_digest(const char *text);
