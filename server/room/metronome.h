// When a room's ticks are due. Every deadline is worked out from one origin, so error never adds
// up.
#pragma once

#include "server/system/clock.h"

// After a stall, a room runs the ticks of this long back to back, and gives up on the rest.
#define FO_MAX_CATCH_UP (250 * FO_MILLISECOND)

typedef struct fo_metronome {
    fo_nanos origin;
    uint64_t beats; // Since the origin, counting the one that is due next.
    unsigned rate;
} fo_metronome;

// The first beat is about one period after `now`.
fo_metronome fo_metronome_start(unsigned rate, fo_nanos now);
fo_nanos fo_metronome_due(const fo_metronome *metronome);
// Takes the beat that is due. Returns how many it skipped for being too far behind.
uint64_t fo_metronome_beat(fo_metronome *metronome, fo_nanos now);
