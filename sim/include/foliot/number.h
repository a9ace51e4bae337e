// Exact fixed-point arithmetic. Results saturate, and `*` and `/` truncate toward zero, so a
// mirrored scene stays exactly mirrored.
#pragma once

#include "foliot/api.h"
#include "foliot/value.h"

#include <stdbool.h>

FO_BEGIN_API

fo_number fo_number_near(double real); // The nearest; 0 for a NaN.

static inline double fo_number_to_double(fo_number number) {
    return (double)number / FO_ONE; // Always exact.
}

static inline fo_number fo_saturate(int64_t raw) {
    return raw > FO_NUMBER_MAX ? FO_NUMBER_MAX : raw < -FO_NUMBER_MAX ? -FO_NUMBER_MAX : raw;
}

static inline fo_number fo_whole(int64_t count) {
    return count > INT32_MAX ? FO_NUMBER_MAX : count < -INT32_MAX ? -FO_NUMBER_MAX : count * FO_ONE;
}

static inline fo_number fo_abs(fo_number a) {
    return a < 0 ? -a : a;
}

static inline fo_number fo_sign(fo_number a) {
    return ((a > 0) - (a < 0)) * FO_ONE;
}

static inline fo_number fo_floor(fo_number a) {
    return a - (fo_number)((uint64_t)a % FO_ONE);
}

static inline fo_number fo_add(fo_number a, fo_number b) {
    return fo_saturate(a + b);
}

static inline fo_number fo_subtract(fo_number a, fo_number b) {
    return fo_saturate(a - b);
}

static inline fo_number fo_multiply(fo_number a, fo_number b) {
    int64_t product;
    // A product past 2^63 is past 2^47 once scaled, so it saturates.
    if (__builtin_mul_overflow(a, b, &product)) {
        return (a < 0) != (b < 0) ? -FO_NUMBER_MAX : FO_NUMBER_MAX;
    }
    return fo_saturate(product / FO_ONE);
}

static inline fo_number fo_divide(fo_number a, fo_number b) {
    return b ? fo_saturate(a * FO_ONE / b) : 0; // Numbers are below 2^47, so a * 2^16 fits.
}

static inline fo_number fo_remainder(fo_number a, fo_number b) {
    return b ? a % b : 0;
}

fo_number fo_sqrt(fo_number a); // Truncates; 0 for a negative.

// Angles are degrees. Each is exactly symmetric under mirroring: sin(-a) = -sin(a),
// cos(180 - a) = -cos(a), and atan2(y, -x) = 180 - atan2(y, x) for y >= 0.
fo_number fo_sin(fo_number degrees);
fo_number fo_cos(fo_number degrees);
fo_number fo_atan2(fo_number y, fo_number x); // From -180 to 180; 0 for (0, 0).

FO_END_API
