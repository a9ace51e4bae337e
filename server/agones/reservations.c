#include "server/agones/reservations.h"

int64_t fo_reservations_update(fo_reservations *reservations, int64_t count, uint64_t rooms_opened,
                               fo_nanos now) {
    int64_t risen = count - reservations->expected_count, reserved = 0;
    if (risen <= 0 ||
        FO_PUSH(reservations->waiting, (fo_reservation){risen, now + reservations->lifetime})) {
        reservations->expected_count = count;
    } else {
        reserved = risen; // Without memory to note them, they are found again next time.
    }

    int64_t arrived = (int64_t)(rooms_opened - reservations->rooms_opened);
    reservations->rooms_opened = rooms_opened;
    size_t kept = 0;
    FO_EACH (each, reservations->waiting) {
        int64_t used = FO_MIN(arrived, each->rooms);
        arrived -= used;
        each->rooms -= used;
        if (each->rooms > 0 && now < each->deadline) {
            reserved += each->rooms;
            reservations->waiting.items[kept++] = *each;
        }
    }
    reservations->waiting.count = kept;
    return reserved;
}

void fo_reservations_note_change(fo_reservations *reservations, int64_t count, bool is_confirmed) {
    if (is_confirmed || count < reservations->expected_count) {
        reservations->expected_count = count;
    }
}

void fo_reservations_free(fo_reservations *reservations) {
    FO_FREE(reservations->waiting);
}
