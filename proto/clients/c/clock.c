// Keeps time with the server, from when its frames arrive.
#include "internal.h"

#define MAX_JITTER 0.25 // More delay than this would hurt more than a stutter does.
#define PAUSE 0.5       // A frame that is this late means that the world had stopped.

static double least(double a, double b) {
    return a < b ? a : b;
}

static double most(double a, double b) {
    return a > b ? a : b;
}

void fo_client_clock_set_rates(fo_client_clock *clock, double tick_rate, double frame_rate) {
    clock->tick_time = 1 / tick_rate;
    clock->frame_time = 1 / (frame_rate > 0 ? least(frame_rate, tick_rate) : tick_rate);
    clock->epoch = -1;
}

void fo_client_clock_note_round_trip(fo_client_clock *clock, double time) {
    clock->round_trip += clock->round_trip > 0 ? (time - clock->round_trip) / 4 : time;
}

void fo_client_clock_note_frame(fo_client_clock *clock, const fo_client_world *frame, double now) {
    double late = now - frame->tick * clock->tick_time - clock->origin;
    double seconds = now - clock->arrived_at;
    if (frame->epoch != clock->epoch || late > PAUSE) {
        clock->origin += late;
    } else {
        clock->jitter = most(clock->jitter * most(0, 1 - seconds / 4), least(late, MAX_JITTER));
        clock->origin += late < 0 ? late : late * least(1, seconds / 2);
    }
    clock->epoch = frame->epoch;
    clock->arrived_at = now;
}

fo_client_timing fo_client_clock_read(const fo_client_clock *clock, double now) {
    fo_client_timing timing = {.round_trip = clock->round_trip, .jitter = clock->jitter};
    if (clock->arrived_at > 0) {
        double time = least(now, clock->arrived_at + clock->frame_time + PAUSE);
        double ahead = (clock->round_trip / 2 + clock->jitter) / clock->tick_time;
        timing.delay = clock->frame_time + most(clock->frame_time, 1.5 * clock->jitter);
        timing.server_tick = (time - clock->origin + clock->round_trip / 2) / clock->tick_time;
        timing.lead = (int64_t)ahead + ((double)(int64_t)ahead < ahead) + 1;
    }
    return timing;
}
