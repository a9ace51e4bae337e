#include "server/room/watchdog.h"

#include "sim/base/list.h"

#define SLOW_TIME \
    (5 * FO_MILLISECOND) // Reading processor time is a system call, so wait this long.
#define HUNG_TIME FO_SECOND

static void start(fo_watchdog *watchdog, bool is_tick) {
    watchdog->began = fo_clock_now();
    watchdog->first_used = FO_NEVER;
    watchdog->is_tick = is_tick;
    watchdog->is_hung = false;
    watchdog->verdict = FO_IN_TIME;
}

void fo_watchdog_start_tick(fo_watchdog *watchdog) {
    start(watchdog, true);
}

void fo_watchdog_start_work(fo_watchdog *watchdog) {
    start(watchdog, false);
}

static bool is_over_limit(fo_watchdog *watchdog) {
    fo_nanos used = fo_clock_used_by(uv_thread_self());
    watchdog->first_used = FO_MIN(watchdog->first_used, used);
    return used - watchdog->first_used >= watchdog->limit;
}

bool fo_watchdog_poll(void *context) {
    fo_watchdog *watchdog = context;
    fo_nanos spent = fo_clock_now() - watchdog->began;
    // Work that will soon end by itself is left to, or stopping a server would spoil sound ticks.
    if (spent >= HUNG_TIME && fo_mailbox_ending(watchdog->mailbox) >= FO_END_FOR_NOW) {
        watchdog->verdict = FO_ROOM_CLOSING;
        watchdog->began += spent; // The timeline gets as long again to go back to a whole tick.
        watchdog->is_tick = false;
        return true;
    }
    if (!watchdog->is_tick || spent < SLOW_TIME) {
        return false;
    }
    if (spent >= HUNG_TIME && !watchdog->is_hung) {
        watchdog->is_hung = true;
        watchdog->on_hung(watchdog->context);
    }
    if (watchdog->limit && is_over_limit(watchdog)) {
        watchdog->verdict = FO_TICK_TOO_LONG;
        watchdog->is_tick = false; // The timeline now replays up to the last whole tick.
        return true;
    }
    return false;
}
