#include "tools/bots/tally.h"

#include <criterion/criterion.h>
#include <stdio.h>

static fo_tally tally; // Each test runs in a process of its own.

Test(tally, a_percentile_is_at_most_one_step_above_its_sample) {
    for (fo_nanos ms = 1; ms <= 200; ms++) {
        fo_tally_latency(&tally, ms * FO_MILLISECOND);
    }
    cr_assert_eq(fo_tally_percentile(&tally, 500), 100 * FO_MILLISECOND + FO_LATENCY_STEP);
    cr_assert_eq(fo_tally_percentile(&tally, 990), 198 * FO_MILLISECOND + FO_LATENCY_STEP);
    cr_assert_eq(fo_tally_percentile(&tally, 999), 200 * FO_MILLISECOND);
}

Test(tally, a_latency_beyond_the_last_step_is_not_cut_short) {
    fo_tally_latency(&tally, 1);
    fo_tally_latency(&tally, 3600 * FO_SECOND);
    cr_assert_eq(fo_tally_percentile(&tally, 500), FO_LATENCY_STEP);
    cr_assert_eq(fo_tally_percentile(&tally, 1000), 3600 * FO_SECOND);
}

Test(tally, errors_are_grouped_by_code_and_all_counted) {
    for (int i = 0; i < 100; i++) {
        char code[16];
        (void)snprintf(code, sizeof code, "code%d", i / 2);
        fo_tally_error(&tally, code, i % 2 ? "second" : "first");
    }
    cr_assert_eq(tally.errors, 100);
    cr_assert_eq(tally.error_code_count, FO_MAX_ERROR_CODES);
    cr_assert_eq(tally.error_counts[3].count, 2);
    cr_assert_str_eq(tally.error_counts[3].message, "first");
}
