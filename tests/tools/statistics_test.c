#include "tools/table/statistics.h"

#include <criterion/criterion.h>

Test(statistics, a_percentile_is_the_least_value_with_that_many_at_or_below_it) {
    fo_sample sample = {(int64_t[]){40, -10, 30, 20}, 4};
    fo_sort_sample(&sample);
    const int64_t expected[][2] = {{0, -10}, {25, -10}, {26, 20}, {50, 20}, {76, 40}, {100, 40}};
    for (size_t i = 0; i < FO_COUNT(expected); i++) {
        cr_assert_eq(fo_percentile(&sample, (unsigned)expected[i][0]), expected[i][1]);
    }
    cr_assert_eq(fo_mean(&sample), 20);
}

Test(statistics, the_mean_of_many_large_numbers_does_not_overflow) {
    fo_sample sample = {0};
    while (sample.count < 100000) {
        cr_assert(FO_PUSH(sample, FO_NUMBER_MAX));
    }
    cr_assert_eq(fo_mean(&sample), FO_NUMBER_MAX);
    FO_FREE(sample);
}

Test(statistics, a_rate_is_never_rounded_to_always_or_never) {
    cr_assert_str_eq(fo_show_rate(0, 5000).text, "0%");
    cr_assert_str_eq(fo_show_rate(1, 5000).text, "<0.1%");
    cr_assert_str_eq(fo_show_rate(2, 3).text, "66.7%");
    cr_assert_str_eq(fo_show_rate(4999, 5000).text, ">99.9%");
    cr_assert_str_eq(fo_show_rate(5000, 5000).text, "100%");
}

Test(statistics, a_brief_number_keeps_small_fractions) {
    cr_assert_str_eq(fo_spell_briefly(-20 * FO_ONE / 3).text, "-6.67");
    cr_assert_str_eq(fo_spell_briefly(FO_NUMBER_MAX).text, "2147483647");
    cr_assert_str_eq(fo_spell_briefly(FO_ONE / 8).text, "0.125");
}
