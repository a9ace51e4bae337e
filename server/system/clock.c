#include "server/system/clock.h"

#include <time.h>

fo_nanos fo_clock_now(void) {
    return uv_hrtime();
}

int64_t fo_clock_unix_ms(void) {
    uv_timeval64_t now = {0};
    (void)uv_gettimeofday(&now);
    return now.tv_sec * 1000 + now.tv_usec / 1000;
}

fo_nanos fo_clock_used_by(uv_thread_t thread) {
    clockid_t clock;
    struct timespec used = {0};
    if (pthread_getcpuclockid(thread, &clock) == 0) {
        (void)clock_gettime(clock, &used);
    }
    return (fo_nanos)used.tv_sec * FO_SECOND + (fo_nanos)used.tv_nsec;
}

// libuv's timers count whole milliseconds, which is as much as a tick may be late. A condition
// variable waits to the nanosecond.
void fo_clock_wait(uv_cond_t *condition, uv_mutex_t *lock, fo_nanos deadline) {
    fo_nanos now = fo_clock_now();
    if (deadline == FO_NEVER) {
        uv_cond_wait(condition, lock);
    } else if (deadline > now) {
        (void)uv_cond_timedwait(condition, lock, deadline - now);
    }
}
