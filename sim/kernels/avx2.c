// The kernels for AVX2 that run scripts, four lanes at a time.
#include "sim/kernels/avx2.h"

#ifdef FO_HAS_AVX2_KERNELS

#include "sim/number/vec.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Arithmetic -------------------------------------------------------------------------------------

// Each of these gives a group's results, and sets the sign bit of `doubt` in a lane whose result
// may be wrong. One doubt sends the whole batch to the portable kernel.

FO_INLINE cells doubt_unless_small(cells sum, cells *doubt) {
    *doubt |= all_cells(0) - _mm256_srli_epi64(biased(sum, 46), 47);
    return sum;
}

FO_INLINE cells sum_of(cells a, cells b, cells *doubt) {
    return doubt_unless_small(a + b, doubt);
}

FO_INLINE cells difference_of(cells a, cells b, cells *doubt) {
    return doubt_unless_small(a - b, doubt);
}

FO_INLINE cells product_of(cells a, cells b, cells *doubt) {
    reals product = to_reals(a) * to_reals(b);
    *doubt |= below(all_reals(0x1p53 - 1), magnitude(product));
    return to_cells(truncated(product * all_reals(0x1p-16)));
}

// Exact for the reason given at the portable kernel. Under 2^31, the result cannot saturate.
FO_INLINE cells quotient_of(cells a, cells b, cells *doubt) {
    reals dividend = to_reals(a) * all_reals(0x1p16), quotient = dividend / to_reals(b);
    cells is_zero = _mm256_cmpeq_epi64(b, all_cells(0));
    *doubt |= below(all_reals(0x1p52), magnitude(dividend)) |
              (below(all_reals(0x1p46), magnitude(quotient)) & ~is_zero);
    return to_cells(truncated(quotient)) & ~is_zero;
}

FO_INLINE cells rest_of(cells a, cells b, const cells *doubt) {
    (void)doubt;
    reals dividend = to_reals(a), divisor = to_reals(b);
    reals rest = _mm256_fnmadd_pd(truncated(dividend / divisor), divisor, dividend);
    return to_cells(rest) & ~_mm256_cmpeq_epi64(b, all_cells(0));
}

FO_INLINE cells least_of(cells a, cells b, const cells *doubt) {
    (void)doubt;
    return choose(_mm256_cmpgt_epi64(a, b), b, a);
}

FO_INLINE cells most_of(cells a, cells b, const cells *doubt) {
    (void)doubt;
    return choose(_mm256_cmpgt_epi64(a, b), a, b);
}

#define GROUPWISE(name, op, function)                                     \
    static void name(const fo_frame *frame, const fo_instruction *step) { \
        fo_lanes a = fo_in(frame, step, 0), b = fo_in(frame, step, 1);    \
        fo_cell *out = fo_out(frame, step, 0);                            \
        cells doubt = all_cells(0);                                       \
        for (size_t i = 0, lanes = frame->lanes; i < lanes; i += 4) {     \
            store(out + i, function(group(a, i), group(b, i), &doubt));   \
        }                                                                 \
        if (FO_RARELY(to_bits(doubt))) {                                  \
            fo_portable_kernels.arithmetic[op](frame, step);              \
        }                                                                 \
    }

GROUPWISE(add, FO_OP_ADD, sum_of)
GROUPWISE(subtract, FO_OP_SUBTRACT, difference_of)
GROUPWISE(multiply, FO_OP_MULTIPLY, product_of)
GROUPWISE(divide, FO_OP_DIVIDE, quotient_of)
GROUPWISE(modulo, FO_OP_REMAINDER, rest_of)
GROUPWISE(least, FO_OP_MIN, least_of)
GROUPWISE(most, FO_OP_MAX, most_of)

// Sets the output's bits from `flags`, an expression for the group that starts at lane `i`.
#define TEST_GROUPS(flags)                                                     \
    for (size_t first = 0, lanes = frame->lanes; first < lanes; first += 64) { \
        uint64_t word = 0;                                                     \
        for (size_t i = FO_MIN(lanes, first + 64); i > first;) {               \
            i -= 4;                                                            \
            word = word << 4 | to_bits(flags);                                 \
        }                                                                      \
        fo_out(frame, step, 0)[first / 64] = (fo_cell)word;                    \
    }

static void less(const fo_frame *frame, const fo_instruction *step) {
    fo_lanes a = fo_in(frame, step, 0), b = fo_in(frame, step, 1);
    TEST_GROUPS(_mm256_cmpgt_epi64(group(b, i), group(a, i)))
}

static void equal(const fo_frame *frame, const fo_instruction *step) {
    fo_lanes a = fo_in(frame, step, 0), b = fo_in(frame, step, 1);
    TEST_GROUPS(_mm256_cmpeq_epi64(group(a, i), group(b, i)))
}

static void select_by(const fo_frame *frame, const fo_instruction *step) {
    const fo_cell *bits = fo_in(frame, step, 0).cells;
    fo_lanes set = fo_in(frame, step, 1), clear = fo_in(frame, step, 2);
    fo_cell *out = fo_out(frame, step, 0);
    const cells to_sign = _mm256_setr_epi64x(63, 62, 61, 60);
    for (size_t i = 0, lanes = frame->lanes; i < lanes; i += 4) {
        cells flags =
            _mm256_sllv_epi64(all_cells(bits[i / 64]), to_sign - all_cells((fo_cell)(i % 64)));
        store(out + i, choose(flags, group(set, i), group(clear, i)));
    }
}

// Lengths ----------------------------------------------------------------------------------------

// The sum of three squares rounds three times, so it is within this fraction of the truth.
#define SLACK 0x1p-50

FO_INLINE reals square_of(fo_vec_lanes v, bool flat, size_t first) {
    reals x = to_reals(group(v.x, first)), y = to_reals(group(v.y, first));
    reals square = _mm256_fmadd_pd(x, x, y * y);
    if (!flat) {
        reals z = to_reals(group(v.z, first));
        square = _mm256_fmadd_pd(z, z, square);
    }
    return square;
}

FO_INLINE cells is_absent(fo_lanes there, size_t first) {
    return _mm256_cmpeq_epi64(group(there, first), all_cells(0));
}

static void length(const fo_frame *frame, const fo_instruction *step) {
    fo_vec_lanes v = fo_in_vec(frame, step, 0);
    fo_lanes there = fo_in(frame, step, 3);
    fo_cell *out = fo_out(frame, step, 0);
    bool flat = fo_is_flat(v);
    cells doubt = all_cells(0);
    for (size_t i = 0, lanes = frame->lanes; i < lanes; i += 4) {
        reals root = _mm256_sqrt_pd(square_of(v, flat, i)), whole = truncated(root);
        // Below 2^26 the square is exact, and so is the truncated root. Above, the root is only in
        // doubt when it is nearly whole.
        reals off = all_reals(0.5) - magnitude(root - whole - all_reals(0.5));
        doubt |= below(off, root * all_reals(SLACK)) & below(all_reals(0x1p26 - 1), root);
        cells capped = to_cells(_mm256_min_pd(whole, all_reals((double)FO_NUMBER_MAX)));
        store(out + i, choose(is_absent(there, i), all_cells(FO_NUMBER_MAX), capped));
    }
    if (FO_RARELY(to_bits(doubt))) {
        fo_portable_kernels.arithmetic[FO_OP_LENGTH](frame, step);
    }
}

FO_INLINE cells is_shorter(reals square, reals bound, cells *doubt) {
    reals excess = square - bound;
    *doubt |= below(magnitude(excess), bound * all_reals(SLACK));
    return (cells)excess;
}

static void shorter(const fo_frame *frame, const fo_instruction *step) {
    fo_vec_lanes v = fo_in_vec(frame, step, 0);
    fo_lanes there = fo_in(frame, step, 3);
    reals than = to_reals(group(fo_in(frame, step, 4), 0)), bound = than * than;
    bool flat = fo_is_flat(v);
    cells doubt = all_cells(0);
    TEST_GROUPS(is_shorter(square_of(v, flat, i), bound, &doubt) & ~is_absent(there, i))
    if (FO_RARELY(to_bits(doubt))) {
        fo_portable_kernels.arithmetic[FO_OP_SHORTER](frame, step);
    }
}

// Looks up four cells at once in a table of `count`.
FO_INLINE cells look_up(const fo_cell *table, size_t count, cells index) {
    cells halves = _mm256_shuffle_epi32(index + index, 0xa0) + all_cells(INT64_C(1) << 32);
    cells found = _mm256_permutevar8x32_epi32(load(table), halves);
    for (size_t first = 4; first < count; first += 4) {
        cells later = _mm256_cmpgt_epi64(index, all_cells((fo_cell)first - 1));
        found = choose(later, _mm256_permutevar8x32_epi32(load(table + first), halves), found);
    }
    return found;
}

// Each candidate's index replaces the low bits of its squared distance, so the least of them names
// the winner. If the runner-up is within rounding of it, the lane is left to the caller.
FO_INLINE void find_nearest(const fo_frame *frame, const fo_instruction *step,
                            const fo_small_group *small, uint64_t unsure[FO_MASK_WORDS],
                            size_t count, size_t axes) {
    reals members[FO_SMALL_GROUP][3];
    cells indexes[FO_SMALL_GROUP];
    for (size_t m = 0; m < count; m++) {
        indexes[m] = all_cells((fo_cell)m);
        for (size_t axis = 0; axis < axes; axis++) {
            members[m][axis] = all_reals((double)small->axes[axis][m]);
        }
    }
    fo_lanes in[3] = {fo_in(frame, step, 0), fo_in(frame, step, 1), fo_in(frame, step, 2)};
    fo_cell *out[4] = {fo_out(frame, step, 0), fo_out(frame, step, 1), fo_out(frame, step, 2),
                       fo_out(frame, step, 3)};
    for (size_t i = 0, lanes = frame->lanes; i < lanes; i += 4) {
        reals from[3], best = all_reals(0x1p200), second = best;
        for (size_t axis = 0; axis < axes; axis++) {
            from[axis] = to_reals(group(in[axis], i));
        }
        for (size_t m = 0; m < count; m++) {
            reals square = all_reals(1); // Keeps it clear of the slow, subnormal floats.
            for (size_t axis = 0; axis < axes; axis++) {
                reals way = members[m][axis] - from[axis];
                square = _mm256_fmadd_pd(way, way, square);
            }
            reals marked = (reals)(((cells)square & all_cells(-FO_SMALL_GROUP)) | indexes[m]);
            second = _mm256_min_pd(second, _mm256_max_pd(best, marked));
            best = _mm256_min_pd(best, marked);
        }
        // Past 2^92 the way might saturate, which is the caller's job too.
        second = _mm256_min_pd(second, all_reals(0x1p92));
        unsigned doubt =
            to_bits((cells)second - (cells)best - all_cells(4 * (fo_cell)FO_SMALL_GROUP));
        if (FO_RARELY(doubt)) {
            unsure[i / 64] |= (uint64_t)doubt << (i % 64);
        }
        cells winner = (cells)best & all_cells(FO_SMALL_GROUP - 1);
        for (size_t axis = 0; axis < axes; axis++) {
            store(out[axis] + i, look_up(small->axes[axis], count, winner) - group(in[axis], i));
        }
        store(out[3] + i, look_up(small->ids, count, winner));
    }
}

static void nearest(const fo_frame *frame, const fo_instruction *step, const fo_small_group *small,
                    uint64_t unsure[FO_MASK_WORDS]) {
    // One to four players in the plane is so usual that each has a loop of its own, unrolled.
    switch (small->is_flat ? small->count : 0) {
    case 0:
        find_nearest(frame, step, small, unsure, small->count, 3);
        break;
    case 1:
        find_nearest(frame, step, small, unsure, 1, 2);
        break;
    case 2:
        find_nearest(frame, step, small, unsure, 2, 2);
        break;
    case 3:
        find_nearest(frame, step, small, unsure, 3, 2);
        break;
    case 4:
        find_nearest(frame, step, small, unsure, 4, 2);
        break;
    default:
        find_nearest(frame, step, small, unsure, small->count, 2);
    }
}

// Sorting rows by state --------------------------------------------------------------------------

// For each byte, the places of its set bits, a byte each. Those below a set bit say where it goes.
#define ONES(m) \
    ((m) % 2 + (m) / 2 % 2 + (m) / 4 % 2 + (m) / 8 % 2 + (m) / 16 % 2 + (m) / 32 % 2 + (m) / 64 % 2)
#define PLACE(m, bit) ((uint64_t)((m) >> (bit)&1) * (bit) << 8 * ONES((m) % (1 << (bit))))
#define PLACES(m)                                                                        \
    (PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | \
     PLACE(m, 7))
#define PLACES_4(m) PLACES(m), PLACES((m) + 1), PLACES((m) + 2), PLACES((m) + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4((m) + 4), PLACES_4((m) + 8), PLACES_4((m) + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16((m) + 16), PLACES_16((m) + 32), PLACES_16((m) + 48)
static const uint64_t places[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};

FO_INLINE uint64_t bytes_equal(const uint8_t *bytes, uint32_t value) {
    cells equal =
        _mm256_cmpeq_epi8(_mm256_loadu_si256((const cells *)bytes), _mm256_set1_epi8((char)value));
    return (uint32_t)_mm256_movemask_epi8(equal);
}

static uint32_t sort_by_state(const fo_state_buckets *buckets, uint32_t row, uint32_t end) {
    for (uint32_t longest = 0; row < end && longest < FO_BUCKET_FULL; row += FO_BUCKET_ROWS) {
        uint8_t states[FO_BUCKET_ROWS];
        fo_read_states(buckets, row, end, states);
        for (uint32_t state = 1; state < buckets->state_count; state++) {
            uint64_t found = bytes_equal(states, state) | bytes_equal(states + 32, state) << 32;
            uint32_t *next =
                buckets->queues + (size_t)state * FO_QUEUE_STRIDE + buckets->sizes[state];
            buckets->sizes[state] += (uint32_t)__builtin_popcountll(found);
            longest = FO_MAX(longest, buckets->sizes[state]);
            if (!found) {
                continue;
            }
            cells first = _mm256_set1_epi32((int)row);
#pragma GCC unroll 8
            for (size_t i = 0; i < FO_BUCKET_ROWS; i += 8, found >>= 8) {
                cells offsets =
                    _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&places[(uint8_t)found]));
                _mm256_storeu_si256((cells *)next, _mm256_add_epi32(first, offsets));
                first = _mm256_add_epi32(first, _mm256_set1_epi32(8));
                next += __builtin_popcount((uint8_t)found);
            }
        }
    }
    return row;
}

static uint64_t digest(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

void fo_use_avx2(fo_kernels *kernels) {
    fo_kernel **ops = kernels->arithmetic;
    ops[FO_OP_ADD] = add;
    ops[FO_OP_SUBTRACT] = subtract;
    ops[FO_OP_MULTIPLY] = multiply;
    ops[FO_OP_DIVIDE] = divide;
    ops[FO_OP_REMAINDER] = modulo;
    ops[FO_OP_MIN] = least;
    ops[FO_OP_MAX] = most;
    ops[FO_OP_LESS] = less;
    ops[FO_OP_EQUAL] = equal;
    ops[FO_OP_SELECT] = select_by;
    ops[FO_OP_LENGTH] = length;
    ops[FO_OP_SHORTER] = shorter;
    kernels->nearest = nearest;
    kernels->sort_by_state = sort_by_state;
    kernels->digest = digest;
    fo_use_avx2_for_bodies(kernels);
}

#endif
