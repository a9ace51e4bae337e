#include "tests/support/dice.h"

#include "foliot/number.h"
#include "sim/base/list.h"
#include "sim/base/mix.h"

#include <criterion/criterion.h>
#include <inttypes.h>

uint64_t dice_bits(dice *roll) {
    return fo_mix(fo_mix(0, roll->seed), roll->rolls++);
}

uint32_t dice_below(dice *roll, uint32_t count) {
    return (uint32_t)(dice_bits(roll) % count);
}

int64_t dice_between(dice *roll, int64_t low, int64_t high) {
    return low + (int64_t)(dice_bits(roll) % (uint64_t)(high - low + 1));
}

bool dice_one_in(dice *roll, uint32_t count) {
    return dice_below(roll, count) == 0;
}

fo_number dice_number(dice *roll) {
    int64_t size = INT64_C(1) << dice_below(roll, 48);
    if (dice_one_in(roll, 16)) {
        size = FO_NUMBER_MAX - dice_below(roll, 3);
    } else if (dice_one_in(roll, 8)) {
        size += dice_between(roll, -1, 1);
    } else {
        size = dice_between(roll, 0, size);
    }
    return fo_saturate(dice_one_in(roll, 2) ? size : -size);
}

fo_vec dice_vec(dice *roll, unsigned dimensions) {
    fo_vec v = {{0}};
    for (unsigned axis = 0; axis < dimensions; axis++) {
        v.axis[axis] = dice_number(roll);
    }
    return v;
}

fo_vec dice_vec_of_scale(dice *roll, unsigned dimensions) {
    const int64_t ranges[] = {4, 500 * FO_ONE, INT32_MAX, INT64_C(1) << 33};
    uint64_t scale = roll->seed / 2 % (FO_COUNT(ranges) + 2);
    fo_vec v = dice_vec(roll, dimensions);
    for (unsigned axis = 0; axis < dimensions && scale < FO_COUNT(ranges); axis++) {
        v.axis[axis] = dice_between(roll, -ranges[scale], ranges[scale]);
    }
    return v;
}

void dice_fail(const char *claim, int line, uint64_t seed, int64_t round) {
    cr_assert_fail("line %d, seed %" PRIu64 ", round %" PRId64 ": %s", line, seed, round, claim);
}
