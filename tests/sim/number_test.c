#include "sim/number/root.h"
#include "sim/number/vec.h"
#include "sim/number/wide.h"
#include "tests/support/dice.h"
#include "tests/support/exact.h"

#include <criterion/criterion.h>

#define ROUNDS 50000
#define DEGREES_PER_RADIAN 57.295779513082320876798154814105L

// Whether `result` is dividend / divisor, truncated toward zero and saturated.
static bool is_quotient(fo_number result, exact dividend, int64_t divisor) {
    int side = exact_compare(dividend, exact_of(0));
    int64_t step = side * (divisor < 0 ? -1 : 1);
    if (side == 0 || result * step < 0 || fo_abs(result) > FO_NUMBER_MAX) {
        return result == 0;
    }
    bool reached = side * exact_compare(dividend, exact_product(result, divisor)) >= 0;
    bool passed = side * exact_compare(dividend, exact_product(result + step, divisor)) >= 0;
    return reached && (!passed || fo_abs(result) == FO_NUMBER_MAX);
}

static bool is_root(fo_number result, exact square) {
    bool reached = exact_compare(square, exact_product(result, result)) >= 0;
    bool passed = exact_compare(square, exact_product(result + 1, result + 1)) >= 0;
    return result >= 0 && reached && (!passed || result == FO_NUMBER_MAX);
}

static exact exact_dot(fo_vec a, fo_vec b) {
    exact flat = exact_sum(exact_product(a.x, b.x), exact_product(a.y, b.y));
    return exact_sum(flat, exact_product(a.z, b.z));
}

static bool is_nearest(fo_number result, long double truth) {
    return fabsl((long double)result - truth * FO_ONE) < 0.500001L;
}

Test(number, both_wide_products_match_the_reference) {
    dice roll = {.seed = 1};
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t a = dice_bits(&roll) >> 1;
        uint64_t b = dice_bits(&roll) >> (1 + round % 63);
        fo_wide wide = fo_wide_portable_product(a, b);
        exact truth = exact_product((int64_t)a, (int64_t)b);
        for (unsigned i = 0; i < 8; i++) {
            uint64_t half = i < 4 ? wide.low : wide.high;
            REQUIRE((uint16_t)(half >> 16 * (i % 4)) == truth.digit[i], roll, round);
        }
        REQUIRE(!fo_wide_compare(fo_wide_product(~a, ~b), fo_wide_portable_product(~a, ~b)), roll,
                round);
    }
}

Test(number, products_and_quotients_truncate_and_saturate) {
    dice roll = {.seed = 2};
    for (int round = 0; round < ROUNDS; round++) {
        fo_number a = dice_number(&roll);
        fo_number b = dice_number(&roll);
        REQUIRE(is_quotient(fo_multiply(a, b), exact_product(a, b), FO_ONE), roll, round);
        REQUIRE(b ? is_quotient(fo_divide(a, b), exact_product(a, FO_ONE), b) : !fo_divide(a, b),
                roll, round);
        REQUIRE(is_quotient(fo_add(a, b), exact_of(a + b), 1), roll, round);
        REQUIRE(is_quotient(fo_subtract(a, b), exact_of(a - b), 1), roll, round);
        fo_number whole = fo_floor(a);
        REQUIRE(whole % FO_ONE == 0 && whole <= a && a < whole + FO_ONE, roll, round);
    }
}

Test(number, roots_lengths_and_dots_are_exact) {
    dice roll = {.seed = 3};
    for (int round = 0; round < ROUNDS; round++) {
        fo_vec a = dice_vec(&roll, 1 + (unsigned)round % 3);
        fo_vec b = dice_vec(&roll, 3);
        fo_number root = fo_sqrt(a.x);
        REQUIRE(a.x < 0 ? root == 0 : is_root(root, exact_product(a.x, FO_ONE)), roll, round);
        REQUIRE(is_root(fo_length(a), exact_dot(a, a)), roll, round);
        REQUIRE(is_quotient(fo_dot(a, b), exact_dot(a, b), FO_ONE), roll, round);
    }
}

Test(number, a_root_does_not_depend_on_its_estimate) {
    for (uint64_t square = 0; square < 200; square++) {
        for (int estimate = 0; estimate < 400; estimate += 57) {
            cr_assert(is_root(fo_root(estimate, square), exact_of((int64_t)square)));
        }
    }
}

Test(number, huge_terms_of_a_dot_cancel) {
    fo_vec a = {{FO_NUMBER_MAX, FO_NUMBER_MAX, 3 * FO_ONE}};
    fo_vec b = {{FO_NUMBER_MAX, -FO_NUMBER_MAX, -2 * FO_ONE}};
    cr_assert_eq(fo_dot(a, b), -6 * FO_ONE);
}

Test(number, limit_shortens_only_what_is_longer) {
    fo_vec v = {{0, -8 * FO_ONE, 0}};
    cr_assert_eq(fo_limit(v, 8 * FO_ONE).y, -8 * FO_ONE);
    cr_assert_eq(fo_limit(v, 3 * FO_ONE).y, -3 * FO_ONE);
    cr_assert_eq(fo_unit((fo_vec){{3 * FO_ONE, -4 * FO_ONE, 0}}).y, -52428); // 52428.8
    cr_assert_eq(fo_unit((fo_vec){{0}}).x, 0);
}

Test(number, every_sine_of_a_quadrant_is_the_nearest_number) {
    for (fo_number angle = 0; angle <= 90 * FO_ONE; angle++) {
        double truth = sin((double)angle / FO_ONE / (double)DEGREES_PER_RADIAN);
        REQUIRE(fabs((double)fo_sin(angle) - truth * FO_ONE) < 0.5 + 1e-9, (dice){0}, angle);
    }
}

Test(number, trigonometry_is_nearest_and_mirrors_exactly) {
    dice roll = {.seed = 4};
    for (int round = 0; round < ROUNDS; round++) {
        fo_number a = dice_number(&roll);
        fo_vec v = dice_vec(&roll, 2);
        long double radians = (long double)(a % (360 * FO_ONE)) / FO_ONE / DEGREES_PER_RADIAN;
        REQUIRE(is_nearest(fo_sin(a), sinl(radians)), roll, round);
        REQUIRE(is_nearest(fo_cos(a), cosl(radians)), roll, round);
        REQUIRE(fo_sin(-a) == -fo_sin(a) && fo_cos(180 * FO_ONE - a) == -fo_cos(a), roll, round);

        fo_number angle = fo_atan2(v.y, v.x), half_turn = (v.y < 0 ? -180 : 180) * FO_ONE;
        long double truth = atan2l((long double)v.y, (long double)v.x) * DEGREES_PER_RADIAN;
        REQUIRE(is_nearest(angle, truth), roll, round);
        REQUIRE((!v.x && !v.y) || fo_atan2(v.y, -v.x) == half_turn - angle, roll, round);

        fo_vec turned = fo_rotate(v, a), mirrored = fo_rotate((fo_vec){{-v.x, v.y, 0}}, -a);
        REQUIRE(mirrored.x == -turned.x && mirrored.y == turned.y, roll, round);
    }
}

Test(number, round_angles_are_exact) {
    cr_assert_eq(fo_sin(30 * FO_ONE), FO_ONE / 2);
    cr_assert_eq(fo_cos(-240 * FO_ONE), -FO_ONE / 2);
    cr_assert_eq(fo_sin(270 * FO_ONE), -FO_ONE);
    cr_assert_eq(fo_atan2(-7, -7), -135 * FO_ONE);
    cr_assert_eq(fo_atan2(0, -1), 180 * FO_ONE);
    fo_vec turned = fo_rotate((fo_vec){{5, 7, 9}}, 90 * FO_ONE);
    cr_assert(turned.x == -7 && turned.y == 5 && turned.z == 9);
}
