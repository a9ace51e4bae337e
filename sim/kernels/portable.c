// The kernels in plain C, which define what the others must give.
#include "sim/kernels/kernels.h"

#include "sim/number/vec.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

static bool is_within(fo_number a, int bits) {
    return (uint64_t)(a + (INT64_C(1) << bits)) >> (bits + 1) == 0;
}

static bool is_vec_within(fo_vec v, int bits) {
    const fo_number bias = INT64_C(1) << bits;
    return (uint64_t)((v.x + bias) | (v.y + bias) | (v.z + bias)) >> (bits + 1) == 0;
}

// Small enough that the squares sum to under 2^62.
static bool is_narrow(fo_vec v) {
    return is_vec_within(v, 30);
}

static int64_t narrow_square(fo_vec v) {
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

// A quotient that is not whole is at least 1/b from a whole number, and with a dividend under 2^53
// that is more than rounding can cover. So truncating the float is exact.
static fo_number quotient(fo_number a, fo_number b) {
    if (b && is_within(a, 36)) {
        return fo_saturate((int64_t)((double)(a * FO_ONE) / (double)b));
    }
    return fo_divide(a, b);
}

static fo_number rest(fo_number a, fo_number b) {
    return b ? a - (int64_t)((double)a / (double)b) * b : 0;
}

// By repeated squaring, from the exponent's lowest bit. Each product truncates as `*` does.
static fo_number raised(fo_number base, fo_number exponent) {
    int64_t whole = fo_floor(exponent) / FO_ONE;
    fo_number result = FO_ONE;
    for (int64_t bits = fo_abs(whole); bits; bits >>= 1, base = fo_multiply(base, base)) {
        result = bits & 1 ? fo_multiply(result, base) : result;
    }
    return whole < 0 ? fo_divide(FO_ONE, result) : result;
}

static fo_number length_of(fo_vec v) {
    if (!is_narrow(v)) {
        return fo_length(v);
    }
    int64_t square = narrow_square(v);
    int64_t estimate = (int64_t)sqrt((double)square);
    estimate -= estimate * estimate > square;
    return estimate + ((estimate + 1) * (estimate + 1) <= square);
}

// The answer is only right if `sizes` stays under 2^32.
static bool is_under(fo_number x, fo_number y, uint64_t square, uint64_t *sizes) {
    *sizes |= (uint64_t)(x - INT32_MIN) | (uint64_t)(y - INT32_MIN);
    return (uint64_t)x * (uint64_t)x + (uint64_t)y * (uint64_t)y < square;
}

#define EACH_PAIR(first, second, result)   \
    for (size_t i = 0; i < lanes; i++) {   \
        fo_cell a = (first), b = (second); \
        (void)b;                           \
        out[i] = (result);                 \
    }

// The usual cases have loops of their own, with plain strides that a compiler can vectorise.
#define LANEWISE(name, result)                                                     \
    static void name(const fo_frame *frame, const fo_instruction *step) {          \
        fo_lanes left = fo_in(frame, step, 0), right = fo_in(frame, step, 1);      \
        fo_cell *restrict out = fo_out(frame, step, 0), constant = right.cells[0]; \
        size_t lanes = frame->lanes;                                               \
        if (left.spread && right.spread) {                                         \
            EACH_PAIR(left.cells[i], right.cells[i], result)                       \
        } else if (left.spread) {                                                  \
            EACH_PAIR(left.cells[i], constant, result)                             \
        } else {                                                                   \
            EACH_PAIR(left.cells[0], fo_lane(right, i), result)                    \
        }                                                                          \
    }

LANEWISE(add, fo_add(a, b))
LANEWISE(subtract, fo_subtract(a, b))
LANEWISE(multiply, fo_multiply(a, b))
LANEWISE(divide, quotient(a, b))
LANEWISE(modulo, rest(a, b))
LANEWISE(least, FO_MIN(a, b))
LANEWISE(most, FO_MAX(a, b))
LANEWISE(round_down, fo_floor(a))
LANEWISE(power, raised(a, b))
LANEWISE(root, fo_sqrt(a))
LANEWISE(sine, fo_sin(a))
LANEWISE(cosine, fo_cos(a))
LANEWISE(angle, fo_atan2(a, b))

// Sets the output's bit for each lane `i` in which `claim` holds.
#define TEST_LANES(claim)                                                      \
    for (size_t first = 0, lanes = frame->lanes; first < lanes; first += 64) { \
        uint64_t word = 0;                                                     \
        for (size_t i = FO_MIN(lanes, first + 64); i-- > first;) {             \
            word = word * 2 + (uint64_t)(claim);                               \
        }                                                                      \
        fo_out(frame, step, 0)[first / 64] = (fo_cell)word;                    \
    }

static void less(const fo_frame *frame, const fo_instruction *step) {
    fo_lanes a = fo_in(frame, step, 0), b = fo_in(frame, step, 1);
    if (a.spread && !b.spread) {
        fo_cell bound = b.cells[0];
        TEST_LANES(a.cells[i] < bound)
    } else {
        TEST_LANES(fo_lane(a, i) < fo_lane(b, i))
    }
}

static void equal(const fo_frame *frame, const fo_instruction *step) {
    fo_lanes a = fo_in(frame, step, 0), b = fo_in(frame, step, 1);
    TEST_LANES(fo_lane(a, i) == fo_lane(b, i))
}

// Flat and narrow is the usual case, so that is tried first and checked once for the whole batch.
static void shorter(const fo_frame *frame, const fo_instruction *step) {
    fo_vec_lanes v = fo_in_vec(frame, step, 0);
    fo_lanes there = fo_in(frame, step, 3);
    fo_number than = fo_lane(fo_in(frame, step, 4), 0);
    if (fo_is_flat(v) && v.x.spread && v.y.spread && is_within(than, 31)) {
        const fo_cell *x = v.x.cells, *y = v.y.cells;
        uint64_t sizes = 0, bound = (uint64_t)(than * than);
        TEST_LANES(is_under(x[i], y[i], fo_lane(there, i) ? bound : 0, &sizes))
        if (sizes >> 32 == 0) {
            return;
        }
    }
    TEST_LANES(fo_lane(there, i) && fo_length(fo_vec_lane(v, i)) < than)
}

static void within(const fo_frame *frame, const fo_instruction *step) {
    fo_vec_lanes v = fo_in_vec(frame, step, 0);
    fo_lanes radius = fo_in(frame, step, 3);
    TEST_LANES(fo_lane(radius, i) >= 0 &&
               fo_compare_lengths(fo_vec_lane(v, i), (fo_vec){{fo_lane(radius, i)}}) <= 0)
}

static void length(const fo_frame *frame, const fo_instruction *step) {
    fo_vec_lanes v = fo_in_vec(frame, step, 0);
    fo_lanes there = fo_in(frame, step, 3);
    fo_cell *restrict out = fo_out(frame, step, 0);
    for (size_t i = 0, lanes = frame->lanes; i < lanes; i++) {
        out[i] = fo_lane(there, i) ? length_of(fo_vec_lane(v, i)) : FO_NUMBER_MAX;
    }
}

static void dot(const fo_frame *frame, const fo_instruction *step) {
    fo_vec_lanes a = fo_in_vec(frame, step, 0), b = fo_in_vec(frame, step, 3);
    for (size_t i = 0; i < frame->lanes; i++) {
        fo_out(frame, step, 0)[i] = fo_dot(fo_vec_lane(a, i), fo_vec_lane(b, i));
    }
}

static void rotate(const fo_frame *frame, const fo_instruction *step) {
    fo_vec_lanes inputs = fo_in_vec(frame, step, 0);
    for (size_t i = 0; i < frame->lanes; i++) {
        fo_vec in = fo_vec_lane(inputs, i);
        fo_vec turned = fo_rotate((fo_vec){{in.x, in.y, 0}}, in.z);
        fo_out(frame, step, 0)[i] = turned.x;
        fo_out(frame, step, 1)[i] = turned.y;
    }
}

static void select_by(const fo_frame *frame, const fo_instruction *step) {
    const fo_cell *bits = fo_in(frame, step, 0).cells;
    fo_lanes set = fo_in(frame, step, 1), clear = fo_in(frame, step, 2);
    fo_cell *restrict out = fo_out(frame, step, 0);
    for (size_t i = 0, lanes = frame->lanes; i < lanes; i++) {
        fo_cell chosen = -(fo_cell)((uint64_t)bits[i / 64] >> (i % 64) & 1);
        out[i] = (fo_lane(set, i) & chosen) | (fo_lane(clear, i) & ~chosen);
    }
}

static fo_vec offset_to(const fo_small_group *small, size_t member, fo_vec from) {
    return (fo_vec){{small->axes[0][member] - from.x, small->axes[1][member] - from.y,
                     small->axes[2][member] - from.z}};
}

// With the first candidate as the origin, |m - p|^2 is |m|^2 - 2 m.p + |p|^2, and the last term is
// the same for every candidate. The rest, with an index in its low bits, fits in 64 if the sizes of
// m and p have this many between them.
enum { SCORE_BITS = 54 };

typedef struct scores {
    fo_vec slopes[FO_SMALL_GROUP];
    int64_t bases[FO_SMALL_GROUP];
    int point_bits;
} scores;

static bool prepare_scores(const fo_small_group *small, scores *out) {
    fo_vec origin = offset_to(small, 0, (fo_vec){{0}});
    int member_bits = SCORE_BITS - 45;
    for (size_t m = 0; m < small->count; m++) {
        fo_vec member = offset_to(small, m, origin);
        while (!is_vec_within(member, member_bits)) {
            member_bits++;
        }
        if (member_bits > SCORE_BITS / 2) {
            return false;
        }
        out->bases[m] = narrow_square(member) * FO_SMALL_GROUP + (int64_t)m;
        for (size_t axis = 0; axis < 3; axis++) {
            out->slopes[m].axis[axis] = member.axis[axis] * 2 * FO_SMALL_GROUP;
        }
    }
    out->point_bits = SCORE_BITS - member_bits;
    return true;
}

FO_INLINE void find_nearest(const fo_frame *frame, const fo_instruction *step,
                            const fo_small_group *restrict small, const scores *restrict known,
                            uint64_t unsure[FO_MASK_WORDS], size_t count, bool is_flat) {
    fo_vec_lanes points = fo_in_vec(frame, step, 0);
    fo_cell *restrict x = fo_out(frame, step, 0), *restrict y = fo_out(frame, step, 1);
    fo_cell *restrict z = fo_out(frame, step, 2), *restrict id = fo_out(frame, step, 3);
    for (size_t i = 0, lanes = frame->lanes; i < lanes; i++) {
        fo_vec from = fo_vec_lane(points, i), back = offset_to(small, 0, from);
        back.z = is_flat ? 0 : back.z;
        if (FO_RARELY(!is_vec_within(back, known->point_bits))) {
            unsure[i / 64] |= UINT64_C(1) << (i % 64);
            continue;
        }
        int64_t best = 0;
#pragma GCC unroll 4
        for (size_t m = 1; m < count; m++) {
            const fo_vec *slope = &known->slopes[m];
            int64_t score =
                known->bases[m] + slope->x * back.x + slope->y * back.y + slope->z * back.z;
            best = FO_MIN(best, score);
        }
        size_t winner = (uint64_t)best % FO_SMALL_GROUP;
        fo_vec offset = offset_to(small, winner, from);
        x[i] = offset.x;
        y[i] = offset.y;
        id[i] = small->ids[winner];
        if (!is_flat) {
            z[i] = offset.z;
        }
    }
}

static void nearest(const fo_frame *frame, const fo_instruction *step, const fo_small_group *small,
                    uint64_t unsure[FO_MASK_WORDS]) {
    scores known = {0};
    if (!prepare_scores(small, &known)) {
        memset(unsure, 0xff, FO_MASK_WORDS * sizeof *unsure);
    } else if (small->is_flat && small->count <= 4) { // The spare scores are 0, as the first's is.
        find_nearest(frame, step, small, &known, unsure, 4, true);
    } else if (small->is_flat) {
        find_nearest(frame, step, small, &known, unsure, small->count, true);
    } else {
        find_nearest(frame, step, small, &known, unsure, small->count, false);
    }
}

// The sizes of so few queues fit in one register, a byte each, so no store waits for the last.
static uint32_t sort_by_state(const fo_state_buckets *buckets, uint32_t row, uint32_t end) {
    _Static_assert(FO_BUCKET_FULL == 0xc0,
                   "a queue is full when its size has its top two bits set");
    uint32_t *queues = buckets->queues;
    uint64_t sizes = 0;
    for (uint32_t state = 0; state < buckets->state_count; state++) {
        sizes |= (uint64_t)buckets->sizes[state] << state * 8;
    }
    while (row < end && !(sizes & sizes << 1 & UINT64_C(0x8080808080808080))) {
        uint8_t states[FO_BUCKET_ROWS];
        fo_read_states(buckets, row, end, states);
        for (size_t i = 0; i < FO_BUCKET_ROWS; i += 8) {
            uint64_t shifts;
            memcpy(&shifts, states + i, sizeof shifts);
            shifts =
                (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(shifts) : shifts) * 8;
#pragma GCC unroll 8
            for (size_t j = 0; j < 8; j++, shifts >>= 8) {
                size_t shift = (uint8_t)shifts;
                queues[shift * (FO_QUEUE_STRIDE / 8) + (uint8_t)(sizes >> shift)] = row++;
                sizes += UINT64_C(1) << shift;
            }
        }
    }
    for (uint32_t state = 0; state < buckets->state_count; state++) {
        buckets->sizes[state] = (uint8_t)(sizes >> state * 8);
    }
    return row;
}

static void integrate_exactly(const fo_axis_motion *motion, size_t row) {
    fo_number v = motion->velocity[row];
    if (motion->acceleration) {
        v = fo_add(v, motion->acceleration[row] / motion->tick_rate);
        motion->acceleration[row] = 0;
    }
    motion->velocity[row] = v = fo_multiply(fo_add(v, motion->gravity), motion->damping);
    motion->position[row] = fo_add(motion->position[row], v / motion->tick_rate);
}

// A block of slow bodies is done in 32 bits and doubles, which every CPU has vectors for.
enum { BLOCK = 64, SLOW_BITS = 29 };

static bool are_within(const fo_cell *cells, int bits) {
    uint64_t sizes = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < BLOCK; i++) {
        sizes |= (uint64_t)(cells[i] + (INT64_C(1) << bits));
    }
    return sizes >> (bits + 1) == 0;
}

static bool integrate_block(const fo_axis_motion *motion, size_t first) {
    fo_cell *restrict velocity = motion->velocity + first;
    fo_cell *restrict position = motion->position + first;
    fo_cell *restrict acceleration = motion->acceleration ? motion->acceleration + first : NULL;
    if (!is_within(motion->gravity, SLOW_BITS) || !are_within(velocity, SLOW_BITS) ||
        (acceleration && !are_within(acceleration, SLOW_BITS)) || !are_within(position, 46)) {
        return false;
    }
    double per_tick = fo_reciprocal(motion->tick_rate), damping = (double)motion->damping / FO_ONE;
    int32_t gravity = (int32_t)motion->gravity, next[BLOCK];
    for (size_t i = 0; i < BLOCK; i++) {
        int32_t gain = acceleration ? (int32_t)((int32_t)acceleration[i] * per_tick) : 0;
        velocity[i] = next[i] = (int32_t)(((int32_t)velocity[i] + gain + gravity) * damping);
    }
    for (size_t i = 0; i < BLOCK; i++) {
        position[i] += (int32_t)(next[i] * per_tick);
    }
    if (acceleration) {
        memset(acceleration, 0, BLOCK * sizeof *acceleration);
    }
    return true;
}

static void integrate(const fo_axis_motion *motion, size_t first, size_t end) {
    for (; first < end; first += BLOCK) {
        if (end - first < BLOCK || !integrate_block(motion, first)) {
            for (size_t row = first; row < FO_MIN(end, first + BLOCK); row++) {
                integrate_exactly(motion, row);
            }
        }
    }
}

static void box_moves(const fo_plane_moves *moves, size_t count, fo_grid_box *boxes) {
    for (unsigned axis = 0; axis < 2; axis++) {
        const fo_cell *from = moves->from[axis], *to = moves->to[axis], *sizes = moves->sizes[axis];
        for (size_t i = 0; i < count; i++) {
            int64_t width = fo_abs(to[i] - from[i]) + (sizes ? sizes[i] : moves->size[axis]) + 2;
            boxes[i].centre[axis] = (float)(from[i] + to[i]) / 2;
            boxes[i].half[axis] = (float)width / 2;
        }
    }
}

static uint64_t mark_near_solids(const fo_plane_moves *moves, size_t count,
                                 const fo_clearances *map) {
    fo_number half = FO_MAX(moves->size[0], moves->size[1]) / 2;
    uint64_t marks = 0;
    for (size_t i = count; i-- > 0;) {
        fo_number x = moves->to[0][i], y = moves->to[1][i];
        int64_t step = fo_abs(x - moves->from[0][i]) | fo_abs(y - moves->from[1][i]);
        marks = marks * 2 + (half + step >= fo_clearance_at(map, x, y));
    }
    return marks;
}

static uint64_t digest(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

#define KERNEL(name, function, outputs, traits) function,
const fo_kernels fo_portable_kernels = {{FO_ARITHMETIC_OPS(KERNEL)},
                                        nearest,
                                        sort_by_state,
                                        integrate,
                                        box_moves,
                                        mark_near_solids,
                                        digest};

fo_kernels fo_fastest_kernels(void) {
    fo_kernels kernels = fo_portable_kernels;
#ifdef FO_HAS_AVX2_KERNELS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        fo_use_avx2(&kernels);
    }
#endif
    return kernels;
}
