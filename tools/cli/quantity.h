// Counts, sizes and times as people write them. Each reader takes the whole text or fails.
#pragma once

#include "foliot/value.h"
#include "sim/base/fail.h"

bool fo_parse_whole(const char *text, uint64_t *whole);
// K, M and G are powers of 1024, in either case, and may be followed by "B" or "iB".
bool fo_parse_bytes(const char *text, uint64_t *bytes);

// A time that waits for a tick rate to give it a meaning. One of its members is 0.
typedef struct fo_time {
    int64_t ticks, nanoseconds;
} fo_time;

// Reads ticks ("90", "90t") or units from large to small ("1h", "39m30s", "1.5s", "250ms").
bool fo_parse_time(const char *text, fo_time *time);
// The first tick that reaches the time; at most FO_TICK_MAX.
int64_t fo_time_ticks(fo_time time, unsigned tick_rate);

typedef struct fo_label {
    char text[40];
} fo_label;

fo_label fo_time_label(int64_t tick, unsigned tick_rate); // "39m30.25s"; reads back as `tick`.
fo_label fo_bytes_label(uint64_t bytes);                  // "1.5 MiB"

static inline const char *fo_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
