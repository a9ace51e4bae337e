// Everything that a timeline can look back at: its history, its bookmarks, and the recording that
// led up to it if it took one over. The timeline checks that a tick is in range before it asks.
#pragma once

#include "proto/play/history.h"
#include "proto/replay.h"

// A zeroed past is empty and ready.
typedef struct fo_past {
    fo_history history;
    fo_world *world; // For looking into the history; NULL, or at some tick of it.

    const fo_recording *lead_up; // Optional, and borrowed. It stands for the ticks before...
    int64_t lead_up_end;         // ...this one, at which the history begins.
    fo_replay *replay;           // For looking into the lead-up.
    uint64_t lead_up_games;      // Rises when that replay may have compiled another game.

    FO_LIST(fo_mark) bookmarks; // By tick. Those of the lead-up stay in its recording.
} fo_past;

void fo_past_clear(fo_past *past); // Frees all that it holds. It can then be used again.

// The earliest tick that can be looked at; `now` if there is no history.
int64_t fo_past_first_tick(const fo_past *past, int64_t now);
const fo_game *fo_past_game_at(const fo_past *past, int64_t tick); // NULL in the lead-up.
bool fo_past_uses(const fo_past *past, const fo_game *game);

// Adds the tick that these inputs have just made.
void fo_past_add(fo_past *past, const fo_world *world, const fo_input *inputs, size_t count);
bool fo_past_add_bookmark(fo_past *past, fo_mark mark); // Copies its text. False without memory.
void fo_past_forget_after(fo_past *past, int64_t tick);
// Forgets what came after the world's tick, and goes on from that world, which is of another game.
void fo_past_carry_on(fo_past *past, const fo_world *world);

// The world at an earlier tick than `now`, borrowed until the next call. `def` is that of `now`.
const fo_world *fo_past_look(fo_past *past, const fo_world_def *def, const fo_world *now,
                             int64_t tick, fo_error *error);

typedef struct fo_past_export {
    const fo_world_def *def; // As for fo_past_look.
    const fo_world *now;
    int64_t first, last;
    bool is_new; // The first tick is as its game and seed make it.
    fo_sink sink;
} fo_past_export;

// Simulates the ticks again, and writes them as one whole recording, with reloads and bookmarks.
bool fo_past_write(fo_past *past, const fo_past_export *job, fo_error *error);
