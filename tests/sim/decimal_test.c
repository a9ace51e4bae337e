#include "foliot/number.h"
#include "sim/base/list.h"
#include "sim/number/decimal.h"
#include "tests/support/dice.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct example {
    const char *text;
    fo_number number;
} example;

static fo_parsed parse(const char *text, fo_number *number) {
    return fo_parse_number(text, strlen(text), number);
}

static bool reads_as(const char *text, fo_number expected) {
    fo_number number;
    return parse(text, &number) == FO_PARSED && number == expected;
}

Test(decimal, text_rounds_to_the_nearest_with_halves_away_from_zero) {
    const example examples[] = {
        {"0.1", 6554}, // 6553.6
        {"+5", 5 * FO_ONE},
        {".5", FO_ONE / 2},
        {"5.", 5 * FO_ONE},
        {"010", 10 * FO_ONE},
        {"1e3", 1000 * FO_ONE},
        {"-25E-2", -FO_ONE / 4},
        {"0.00000762939453125", 1}, // 2^-17
        {"-0.00000762939453125", -1},
        {"0.00000762939453124999999999999999999999999", 0},
        {"0.000000000000000000000000000001e30", FO_ONE},
        {"0e99999999999999999999999", 0},
        {"9e-99999999999999999999999", 0},
        {"-2147483647.000007", -FO_NUMBER_MAX},
    };
    for (size_t i = 0; i < FO_COUNT(examples); i++) {
        cr_expect(reads_as(examples[i].text, examples[i].number), "%s", examples[i].text);
    }
}

Test(decimal, other_text_is_refused_with_the_cause) {
    const char *wrong[] = {"", "-", ".", "e3", "1e", "1,5", "1.2.3", " 1", "+-1", "0x10", "inf"};
    const char *large[] = {"2147483648", "-2147483647.00001", "1e10", "1e99999999999999999999"};
    fo_number number;
    for (size_t i = 0; i < FO_COUNT(wrong); i++) {
        cr_expect_eq(parse(wrong[i], &number), FO_NOT_A_NUMBER, "%s", wrong[i]);
    }
    for (size_t i = 0; i < FO_COUNT(large); i++) {
        cr_expect_eq(parse(large[i], &number), FO_OUT_OF_RANGE, "%s", large[i]);
    }
}

Test(decimal, durations_come_from_the_text_and_truncate) {
    const example examples[] = {
        {"0.4s", 24 * FO_ONE},  {"0.075s", 9 * FO_ONE / 2},
        {"250ms", 15 * FO_ONE}, {"24t", 24 * FO_ONE},
        {"0.1t", 6553},         {"-0.1t", -6553},
        {"1ms", 3932},          {"1e3ms", 60 * FO_ONE},
    };
    fo_number ticks;
    for (size_t i = 0; i < FO_COUNT(examples); i++) {
        const char *text = examples[i].text;
        cr_assert_eq(fo_parse_duration(text, strlen(text), 60, &ticks), FO_PARSED, "%s", text);
        cr_expect_eq(ticks, examples[i].number, "%s", text);
    }
    cr_expect_eq(fo_parse_duration("2", 1, 60, &ticks), FO_NOT_A_NUMBER);
    cr_expect_eq(fo_parse_duration("ms", 2, 60, &ticks), FO_NOT_A_NUMBER);
    cr_expect_eq(fo_parse_duration("1e20s", 5, 1000, &ticks), FO_OUT_OF_RANGE);
}

Test(decimal, doubles_round_like_text) {
    dice roll = {.seed = 5};
    fo_number read;
    for (int round = 0; round < 20000; round++) {
        fo_number number = dice_number(&roll);
        double half_toward_zero = fo_number_to_double(number) - (double)fo_sign(number) * 0x1p-33;
        char text[64];
        snprintf(text, sizeof text, "%.17f", half_toward_zero);
        REQUIRE(fo_number_from_double(half_toward_zero, &read) == FO_PARSED, roll, round);
        REQUIRE(read == number && reads_as(text, number), roll, round);
    }
    cr_expect_eq(fo_number_from_double(NAN, &read), FO_NOT_A_NUMBER);
    cr_expect_eq(fo_number_from_double(-1e300, &read), FO_OUT_OF_RANGE);
}

Test(decimal, every_fraction_is_spelt_as_briefly_as_reads_back) {
    for (fo_number number = 1; number < FO_ONE; number++) {
        fo_decimal spelt = fo_spell(number);
        REQUIRE(spelt.size == strlen(spelt.text) && reads_as(spelt.text, number), (dice){0},
                number);
        // Neither neighbour with one place fewer will do.
        int places = (int)spelt.size - 3;
        int64_t below = number * (int64_t)llround(pow(10, places)) / FO_ONE;
        for (int64_t digits = below; digits <= below + 1; digits++) {
            char shorter[48];
            snprintf(shorter, sizeof shorter, "%" PRId64 "e-%d", digits, places);
            REQUIRE(!reads_as(shorter, number), (dice){0}, number);
        }
    }
}

Test(decimal, of_equally_short_spellings_the_nearest_is_given) {
    const example examples[] = {
        {"0", 0},
        {"0.00002", 1},
        {"-0.1", -6554},
        {"0.01563", 1024},
        {"-0.01563", -1024}, // 0.015625 is a half.
        {"-2147483646.99998", 1 - FO_NUMBER_MAX},
    };
    for (size_t i = 0; i < FO_COUNT(examples); i++) {
        fo_decimal spelt = fo_spell(examples[i].number);
        cr_expect_str_eq(spelt.text, examples[i].text);
    }
}
