#include "tools/cli/quantity.h"

#include "sim/base/list.h"

#include <criterion/criterion.h>
#include <inttypes.h>

static int64_t ticks(const char *text, unsigned tick_rate) {
    fo_time time;
    return fo_parse_time(text, &time) ? fo_time_ticks(time, tick_rate) : -1;
}

Test(quantity, a_time_is_the_first_tick_that_reaches_it) {
    cr_assert_eq(ticks("90", 60), 90);
    cr_assert_eq(ticks("90t", 1000), 90);
    cr_assert_eq(ticks("39m30s", 60), (39 * 60 + 30) * 60);
    cr_assert_eq(ticks("1.5h", 20), 5400 * 20);
    cr_assert_eq(ticks("1h1m1s1ms", 1000), 3661001);
    cr_assert_eq(ticks("0.1s", 60), 6);
    cr_assert_eq(ticks("0.075s", 60), 5); // 4.5 ticks.
    cr_assert_eq(ticks(".5s", 60), 30);
    cr_assert_eq(ticks("1e3", 60), 1000);
    cr_assert_eq(ticks("0s", 60), 0);
    cr_assert_eq(ticks("1000000h", 1000), FO_TICK_MAX);
}

Test(quantity, what_is_not_a_time_is_refused) {
    static const char *const texts[] = {"",    "s",   "1.5",  "-1s", "30s39m",     "1s1s",
                                        "1m5", "1 s", "1sec", "1S",  "2147483648", "99999999999h"};
    for (size_t i = 0; i < FO_COUNT(texts); i++) {
        cr_assert_eq(ticks(texts[i], 60), -1, "\"%s\"", texts[i]);
    }
}

Test(quantity, a_label_reads_back_as_its_tick) {
    static const unsigned rates[] = {1, 7, 60, 144, 999, 1000};
    cr_assert_str_eq(fo_time_label(142215, 60).text, "39m30.25s");
    for (size_t i = 0; i < FO_COUNT(rates); i++) {
        for (int64_t tick = 0; tick < FO_TICK_MAX; tick += 1 + tick / 500) {
            cr_assert_eq(ticks(fo_time_label(tick, rates[i]).text, rates[i]), tick,
                         "tick %" PRId64 " at %u a second", tick, rates[i]);
        }
    }
}

Test(quantity, sizes_count_in_powers_of_1024_and_do_not_wrap) {
    uint64_t bytes;
    cr_assert(fo_parse_bytes("4096", &bytes) && bytes == 4096);
    cr_assert(fo_parse_bytes("64k", &bytes) && bytes == 65536);
    cr_assert(fo_parse_bytes("8GiB", &bytes) && bytes == UINT64_C(8589934592));
    cr_assert_not(fo_parse_bytes("17179869184G", &bytes)); // 2^64
    cr_assert_not(fo_parse_bytes("M", &bytes));
    cr_assert(fo_parse_whole("18446744073709551615", &bytes) && bytes == UINT64_MAX);
    cr_assert_not(fo_parse_whole("18446744073709551616", &bytes));
}
