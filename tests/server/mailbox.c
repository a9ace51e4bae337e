#include "server/room/mailbox.h"

#include <criterion/criterion.h>

enum { KIB = 1 << 10, MESSAGE_BYTES = 8 * KIB - sizeof(fo_letter) - 1 }; // A letter takes 8 KiB.

static fo_mailbox mailbox;

// Its room has a tick to come, so a letter that is not urgent wakes nothing and needs no pool.
static void open_mailbox(void) {
    fo_mailbox_init(&mailbox, NULL, NULL);
    cr_assert(fo_mailbox_publish(&mailbox, &(fo_room_facts){.due = 1}));
}

static void read_all(void) {
    fo_ending ending;
    for (fo_letter *next = fo_mailbox_take(&mailbox, &ending), *letter; (letter = next);) {
        next = letter->next;
        fo_mailbox_discard(&mailbox, letter);
    }
}

static void close_mailbox(void) {
    read_all();
    fo_mailbox_destroy(&mailbox);
}

// Posts messages until one is refused, and returns the KiB that were taken.
static size_t flood(atomic_size_t *client) {
    static const char bytes[MESSAGE_BYTES];
    fo_letter letter = {
        .type = FO_LETTER_MESSAGE, .client_bytes = client, .bytes = {bytes, sizeof bytes}};
    size_t taken = 0;
    while (fo_mailbox_post(&mailbox, letter, false) == FO_POSTED) {
        taken += 8;
    }
    return taken;
}

TestSuite(mailbox, .init = open_mailbox, .fini = close_mailbox);

Test(mailbox, a_client_may_have_two_mebibytes_waiting_and_reading_frees_them) {
    static atomic_size_t client;
    cr_assert_eq(flood(&client), 2048);
    read_all();
    cr_assert_eq(flood(&client), 2048);
}

Test(mailbox, once_the_room_has_32_mebibytes_each_client_still_gets_its_share) {
    static atomic_size_t clients[18];
    for (size_t i = 0; i < 18; i++) {
        cr_assert_eq(flood(&clients[i]), i < 16 ? 2048 : 32, "client %zu", i);
    }
}
