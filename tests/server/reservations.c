#include "server/agones/reservations.h"

#include <criterion/criterion.h>

static fo_reservations ledger = {.lifetime = 100, .expected_count = 1, .rooms_opened = 1};

static void tear_down(void) {
    fo_reservations_free(&ledger);
}

TestSuite(reservations, .fini = tear_down);

Test(reservations, each_lasts_until_its_own_deadline_and_a_room_uses_the_oldest) {
    cr_assert_eq(fo_reservations_update(&ledger, 3, 1, 0), 2);
    cr_assert_eq(fo_reservations_update(&ledger, 4, 1, 50), 3);
    cr_assert_eq(fo_reservations_update(&ledger, 4, 2, 99), 2);
    cr_assert_eq(fo_reservations_update(&ledger, 4, 2, 100), 1);
    cr_assert_eq(fo_reservations_update(&ledger, 4, 2, 150), 0);
}

Test(reservations, the_servers_own_changes_reserve_nothing_and_hide_nothing) {
    cr_assert_eq(fo_reservations_update(&ledger, 1, 3, 0), 0);
    fo_reservations_note_change(&ledger, 3, true);
    cr_assert_eq(fo_reservations_update(&ledger, 3, 3, 1), 0);
    fo_reservations_note_change(&ledger, 1, true);
    cr_assert_eq(fo_reservations_update(&ledger, 3, 3, 2), 2);
}

Test(reservations, a_change_whose_answer_was_lost_hides_no_allocation) {
    fo_reservations_note_change(&ledger, 5, true);
    fo_reservations_note_change(&ledger, 3, false); // It was carried out; then came two matches.
    cr_assert_eq(fo_reservations_update(&ledger, 5, 1, 0), 2);
    fo_reservations_note_change(&ledger, 6, false); // This one was not; then came one match.
    cr_assert_eq(fo_reservations_update(&ledger, 6, 1, 0), 3);
}
