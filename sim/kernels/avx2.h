// What the kernels for AVX2 share. It has no 64-bit multiply or divide, so they work in doubles,
// which hold every number exactly. Only files that are compiled for AVX2 may use this.
#pragma once

#include "sim/kernels/kernels.h"

#ifdef __AVX2__

#include <immintrin.h>

typedef __m256i cells;
typedef __m256d reals;

FO_INLINE cells load(const fo_cell *from) {
    return _mm256_loadu_si256((const cells *)from);
}

FO_INLINE cells group(fo_lanes lanes, size_t first) {
    return load(lanes.cells + (first & lanes.spread));
}

FO_INLINE void store(fo_cell *to, cells value) {
    _mm256_storeu_si256((cells *)to, value);
}

FO_INLINE cells all_cells(fo_cell value) {
    return _mm256_set1_epi64x(value);
}

FO_INLINE reals all_reals(double value) {
    return _mm256_set1_pd(value);
}

// Near 1.5 * 2^52 a double's low bits are a whole number, so adding it converts either way.
#define MAGIC all_reals(0x1.8p52)

FO_INLINE reals to_reals(cells value) {
    return (reals)(value + (cells)MAGIC) - MAGIC;
}

FO_INLINE cells to_cells(reals whole) {
    return _mm256_sub_epi64((cells)(whole + MAGIC), (cells)MAGIC); // Wraps, unlike `-`.
}

FO_INLINE reals truncated(reals value) {
    return _mm256_round_pd(value, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
}

FO_INLINE reals magnitude(reals value) {
    return _mm256_andnot_pd(all_reals(-0.0), value);
}

FO_INLINE cells below(reals a, reals b) {
    return (cells)_mm256_cmp_pd(a, b, _CMP_LT_OQ);
}

FO_INLINE unsigned to_bits(cells flags) {
    return (unsigned)_mm256_movemask_pd((reals)flags);
}

FO_INLINE cells choose(cells flags, cells if_set, cells if_clear) {
    return (cells)_mm256_blendv_pd((reals)if_clear, (reals)if_set, (reals)flags);
}

// Has bits above `bits` set just where a value's size is 2^bits or more. Several can be ORed.
FO_INLINE cells biased(cells value, int bits) {
    return value + all_cells(INT64_C(1) << bits);
}

FO_INLINE bool overflows(cells biased_values, int bits) {
    return !_mm256_testz_si256(biased_values, all_cells(-(INT64_C(2) << bits)));
}

#endif

// The kernels for bodies, which are in a file of their own.
void fo_use_avx2_for_bodies(fo_kernels *kernels);
