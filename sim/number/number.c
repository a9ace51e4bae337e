// Roots and trigonometry. An angle is folded into one quadrant or octant first and the result is
// unfolded after rounding, which is what makes mirrored angles agree exactly.
#include "foliot/number.h"

#include "sim/base/list.h"
#include "sim/number/root.h"
#include "sim/number/wide.h"

#define RIGHT_ANGLE (90 * FO_ONE)

// Series are summed in fine numbers, which have 60 bits after the point.
#define FINE_BITS 60
#define FINE (UINT64_C(1) << FINE_BITS)
#define RADIANS_PER_DEGREE UINT64_C(321956420358983237)  // Times 2^64.
#define DEGREES_PER_RADIAN UINT64_C(4128596020240314225) // Times 2^56.

// 1/1!, 1/3!, ... 1/19!
static const uint64_t sine_terms[] = {
    FINE,
    FINE / 6,
    FINE / 120,
    FINE / 5040,
    FINE / 362880,
    FINE / 39916800,
    FINE / 6227020800,
    FINE / 1307674368000,
    FINE / 355687428096000,
    FINE / 121645100408832000,
};

static const uint64_t arctangent_terms[] = {
    FINE,      FINE / 3,  FINE / 5,  FINE / 7,  FINE / 9,  FINE / 11, FINE / 13, FINE / 15,
    FINE / 17, FINE / 19, FINE / 21, FINE / 23, FINE / 25, FINE / 27, FINE / 29, FINE / 31,
};

fo_number fo_sqrt(fo_number a) {
    return a > 0 ? fo_root((double)(a * FO_ONE), (uint64_t)(a * FO_ONE)) : 0;
}

static uint64_t fine_product(uint64_t a, uint64_t b) {
    return fo_wide_shift(fo_wide_product(a, b), FINE_BITS);
}

// a / b to 48 bits, for a < b < 2^48: long division, 16 bits at a time.
static uint64_t fine_ratio(uint64_t a, uint64_t b) {
    uint64_t ratio = 0;
    for (int step = 0; step < 3; step++) {
        ratio = ratio << 16 | (a << 16) / b;
        a = (a << 16) % b;
    }
    return ratio << (FINE_BITS - 48);
}

// terms[0] x - terms[1] x^3 + terms[2] x^5 - ..., by Horner's rule. No partial sum is negative.
static uint64_t odd_series(uint64_t x, const uint64_t *terms, size_t count) {
    uint64_t square = fine_product(x, x), sum = terms[count - 1];
    for (size_t i = count - 1; i > 0; i--) {
        sum = terms[i - 1] - fine_product(square, sum);
    }
    return fine_product(x, sum);
}

// The number nearest to a value that has `bits` bits after the point.
static fo_number nearest_number(uint64_t value, unsigned bits) {
    return (fo_number)(((value >> (bits - 17)) + 1) / 2);
}

fo_number fo_sin(fo_number degrees) {
    fo_number angle = fo_abs(degrees) % (4 * RIGHT_ANGLE);
    bool negative = (degrees < 0) != (angle >= 2 * RIGHT_ANGLE);
    angle %= 2 * RIGHT_ANGLE;
    angle = FO_MIN(angle, 2 * RIGHT_ANGLE - angle);
    uint64_t radians = fine_product((uint64_t)angle << 40, RADIANS_PER_DEGREE);
    uint64_t sine = odd_series(radians, sine_terms, FO_COUNT(sine_terms));
    return (negative ? -1 : 1) * nearest_number(sine, FINE_BITS);
}

fo_number fo_cos(fo_number degrees) {
    return fo_sin(degrees + RIGHT_ANGLE);
}

// For a slope of at most 5/12, where the series converges quickly.
static fo_number gentle_angle(fo_number rise, fo_number run) {
    uint64_t slope = fine_ratio((uint64_t)rise, (uint64_t)run);
    uint64_t radians = odd_series(slope, arctangent_terms, FO_COUNT(arctangent_terms));
    return nearest_number(fine_product(radians, DEGREES_PER_RADIAN), 56);
}

// For a slope of at most 1. A steep one is measured back from the diagonal.
static fo_number octant_angle(fo_number rise, fo_number run) {
    if (12 * rise <= 5 * run) {
        return gentle_angle(rise, run);
    }
    return RIGHT_ANGLE / 2 - gentle_angle(run - rise, run + rise);
}

fo_number fo_atan2(fo_number y, fo_number x) {
    fo_number rise = fo_abs(y), run = fo_abs(x), longer = FO_MAX(rise, run);
    if (longer == 0) {
        return 0;
    }
    fo_number shallow = octant_angle(FO_MIN(rise, run), longer);
    fo_number angle = rise <= run ? shallow : RIGHT_ANGLE - shallow;
    angle = x < 0 ? 2 * RIGHT_ANGLE - angle : angle;
    return y < 0 ? -angle : angle;
}
