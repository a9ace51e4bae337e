// Seeded random values for property tests. The same seed gives the same values on every machine.
#pragma once

#include "foliot/value.h"

#include <stdbool.h>

// Start with `dice roll = {.seed = 41}`. C leaves the order of arguments open, so roll at most once
// in an expression.
typedef struct dice {
    uint64_t seed, rolls;
} dice;

uint64_t dice_bits(dice *roll);
uint32_t dice_below(dice *roll, uint32_t count);
int64_t dice_between(dice *roll, int64_t low, int64_t high); // Both ends included.
bool dice_one_in(dice *roll, uint32_t count);

// Any number. Every size is as likely as any other, and powers of two and the ends of the range
// come up often.
fo_number dice_number(dice *roll);
fo_vec dice_vec(dice *roll, unsigned dimensions);
// Keeps to one range of sizes for each pair of seeds. Fast paths need a whole batch to be small.
fo_vec dice_vec_of_scale(dice *roll, unsigned dimensions);

// Fails the test with the seed and the round. Unlike cr_assert, it costs nothing when it holds.
#define REQUIRE(claim, roll, round) \
    ((claim) ? (void)0 : dice_fail(#claim, __LINE__, (roll).seed, (int64_t)(round)))
void dice_fail(const char *claim, int line, uint64_t seed, int64_t round);
