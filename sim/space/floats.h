// Four floats at a time, in GCC's and Clang's portable vectors. Compilers miss SSE2's instructions
// for some of these. They are macros because passing vectors changes the calling convention on some
// CPUs.
#pragma once

#include "sim/base/list.h"

typedef float fo_floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t fo_float_bits __attribute__((vector_size(16), aligned(4), may_alias));

#define FO_FLOATS(all) ((fo_floats){all, all, all, all})
#define FO_FLOATS_AT(address) (*(const fo_floats *)(address))
#define FO_FLOATS_ABS(a) ((fo_floats)((fo_float_bits)(a)&INT32_MAX))

#ifdef __SSE2__
#include <emmintrin.h>
#define FO_FLOATS_MIN(a, b) _mm_min_ps(a, b)
#define FO_FLOATS_MAX(a, b) _mm_max_ps(a, b)
#define FO_FLOATS_MASK(truths) ((unsigned)_mm_movemask_ps((__m128)(truths)))
#else
#define FO_FLOATS_PICK(truths, a, b) \
    ((fo_floats)(((fo_float_bits)(a) & (truths)) | ((fo_float_bits)(b) & ~(truths))))
#define FO_FLOATS_MIN(a, b) FO_FLOATS_PICK((a) < (b), a, b)
#define FO_FLOATS_MAX(a, b) FO_FLOATS_PICK((a) > (b), a, b)
#define FO_FLOATS_MASK(truths) \
    ((unsigned)(((truths)[0] & 1) | ((truths)[1] & 2) | ((truths)[2] & 4) | ((truths)[3] & 8)))
#endif
