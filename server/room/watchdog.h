// Ends a tick that runs for too long. Every world of a room polls its watchdog as it steps, on the
// room's own thread, and gives up on the tick when told to.
//
// The limit is on processor time, so that a machine which is overloaded or suspended fails no room.
#pragma once

#include "server/room/mailbox.h"

typedef enum fo_watchdog_verdict {
    FO_IN_TIME,
    FO_TICK_TOO_LONG,
    FO_ROOM_CLOSING, // It was asked to close, and its work did not end by itself.
} fo_watchdog_verdict;

// Zero it, and set the first four.
typedef struct fo_watchdog {
    fo_mailbox *mailbox;
    fo_nanos limit;                 // 0 for none.
    void (*on_hung)(void *context); // Called once, inside a tick that has taken a second.
    void *context;

    fo_nanos began;
    fo_nanos first_used; // The thread's processor time when the tick was first seen to be slow.
    bool is_tick, is_hung;
    fo_watchdog_verdict verdict;
} fo_watchdog;

// Call before one tick, which the limit then applies to.
void fo_watchdog_start_tick(fo_watchdog *watchdog);
// Call before work that may replay many ticks, such as a seek. Only closing the room ends that.
void fo_watchdog_start_work(fo_watchdog *watchdog);
// The world's `should_stop` callback. True if the work is to end.
bool fo_watchdog_poll(void *watchdog);
