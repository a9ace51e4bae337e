// A progress bar on stderr. It shows only on a terminal, and only once the work has taken a moment.
// Start with `fo_progress bar = {.label = "replaying", .total = ticks}`.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct fo_progress {
    const char *label;
    uint64_t total;
    uint64_t next_draw; // By fo_milliseconds; 0 before the first update.
    bool is_drawn;
} fo_progress;

void fo_progress_update(fo_progress *bar, uint64_t done); // Cheap enough for every tick.
void fo_progress_clear(fo_progress *bar);                 // Call before printing, and at the end.

uint64_t fo_milliseconds(void); // A clock that only goes forward.
