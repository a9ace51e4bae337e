// Explaining a recording: what an entity did on a tick, what last changed a field, or when a
// transition was last taken.
//
// The tick is played again, on a copy of the game whose scripts report their values. The answer is
// one map, which docs/explaining.md describes. The terminal and the debugger both show that map.
// Nothing here prints or shares state, so any thread may ask.
#pragma once

#include "proto/recording.h"

typedef struct fo_why_def {
    const fo_recording *recording;
    int64_t tick;      // FO_LAST_TICK is the end, even if that tick passed a limit.
    fo_id entity;      // FO_NONE for the world.
    const char *field; // Optional. A path or its end, such as "vars.rage", "rage" or "position.x".

    // Optional, in place of a field: a transition of the entity, by its place in its state's list.
    const char *machine, *state;
    uint32_t transition;

    fo_world_def world; // For its functions and the like. Its `game` must be NULL.
    // Optional. Hears how many ticks a search has looked back through, of how many there are.
    void (*progress)(void *context, int64_t done, int64_t total);
    void *context;
} fo_why_def;

// Writes the answer. A question that has none fails as FO_BAD_INPUT, with nothing written.
bool fo_write_why(const fo_why_def *def, fo_writer *out, fo_error *error);

// Writes the rays that the def's entity cast in its tick, and the last path that it asked for. This
// is the operator's `trace`, in docs/operator.md.
bool fo_write_trace(const fo_why_def *def, fo_writer *out, fo_error *error);

// Refuses a tick that the recording does not compute, and replaces FO_LAST_TICK by its number.
bool fo_check_why_tick(const fo_recording *recording, int64_t *tick, fo_error *error);
