// The rooms that Agones has promised to matches whose players have not come yet.
//
// An allocation adds to the server's `rooms` counter, and the server takes away. So the counter
// should be the open rooms and the reservations together. Any rise that the server did not make is
// a reservation, and lasts until a room opens or its time runs out. In doubt this counts too many,
// which leaves a room unused for a while, and never too few, which would turn a match away.
#pragma once

#include "server/system/clock.h"
#include "sim/base/list.h"

typedef struct fo_reservation {
    int64_t rooms;
    fo_nanos deadline;
} fo_reservation;

typedef struct fo_reservations {
    fo_nanos lifetime;
    FO_LIST(fo_reservation) waiting; // The oldest first.
    int64_t expected_count; // What the counter is, at least, if nobody else has changed it.
    uint64_t rooms_opened;  // How many had ever been opened at the last update.
} fo_reservations;

// Takes in a reading of the counter and of how many rooms have ever been opened, the second made
// before the first. Returns how many rooms are reserved now.
int64_t fo_reservations_update(fo_reservations *reservations, int64_t count, uint64_t rooms_opened,
                               fo_nanos now);
// Notes that the server asked for the counter to go from its last reading to `count`. If the
// request was not confirmed, it may or may not have been carried out.
void fo_reservations_note_change(fo_reservations *reservations, int64_t count, bool is_confirmed);
void fo_reservations_free(fo_reservations *reservations);
