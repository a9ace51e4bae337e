#include "server/room/metronome.h"

// Rooms start on a common grid, so that many are due at once and a thread wakes once for them all.
// The usual tick rates divide it, and so stay on it.
enum { GRID_RATE = 480 };

// Whole seconds are taken apart from the rest, so neither of these can overflow.
static fo_nanos time_of(uint64_t beats, unsigned rate) {
    return beats / rate * FO_SECOND + beats % rate * FO_SECOND / rate;
}

static uint64_t beats_in(fo_nanos time, unsigned rate) {
    return time / FO_SECOND * rate + time % FO_SECOND * rate / FO_SECOND;
}

fo_metronome fo_metronome_start(unsigned rate, fo_nanos now) {
    fo_nanos origin = time_of(beats_in(now, GRID_RATE) + 1, GRID_RATE);
    return (fo_metronome){.origin = origin, .beats = 1, .rate = rate};
}

fo_nanos fo_metronome_due(const fo_metronome *metronome) {
    return metronome->origin + time_of(metronome->beats, metronome->rate);
}

uint64_t fo_metronome_beat(fo_metronome *metronome, fo_nanos now) {
    fo_nanos limit = fo_metronome_due(metronome) + FO_MAX_CATCH_UP;
    uint64_t skipped = now > limit ? beats_in(now - limit, metronome->rate) : 0;
    metronome->beats += skipped + 1;
    return skipped;
}
