#include "server/room/metronome.h"

#include <criterion/criterion.h>

Test(metronome, a_day_of_late_beats_does_not_drift) {
    fo_metronome metronome = fo_metronome_start(60, 5 * FO_SECOND);
    fo_nanos first = fo_metronome_due(&metronome);
    uint64_t skipped = 0;
    for (int beat = 0; beat < 24 * 3600 * 60; beat++) {
        skipped += fo_metronome_beat(&metronome, fo_metronome_due(&metronome) + FO_MILLISECOND);
    }
    cr_assert_eq(skipped, 0);
    cr_assert_eq(fo_metronome_due(&metronome) - first, FO_SECOND * 24 * 3600);
}

Test(metronome, catches_up_a_quarter_second_of_a_stall_and_skips_the_rest) {
    fo_metronome metronome = fo_metronome_start(100, 0);
    fo_nanos now = fo_metronome_due(&metronome) + 10 * FO_SECOND;
    uint64_t skipped = 0, run = 0;
    for (; fo_metronome_due(&metronome) <= now; run++) {
        skipped += fo_metronome_beat(&metronome, now);
    }
    cr_assert_eq(skipped, 975);
    cr_assert_eq(run, 26); // The 25 that are behind, and the one that is due now.
}

Test(metronome, rooms_started_close_together_are_due_together) {
    fo_metronome a = fo_metronome_start(60, 7 * FO_SECOND + 100000);
    fo_metronome b = fo_metronome_start(60, 7 * FO_SECOND + 900000);
    cr_assert_eq(fo_metronome_due(&a), fo_metronome_due(&b));
}
