// Appends a recording to a sink. Nothing here fails: what the sink refuses becomes a gap.
// A zeroed recorder is idle, and writes nothing.
#pragma once

#include "proto/timeline.h"

typedef struct fo_recorder {
    fo_sink sink;
    fo_buffer out;
    uint32_t chain;       // The last checksum that the sink took.
    unsigned game_copies; // How many the file holds of the game that is in play.
    bool has_begun_tick;  // Inputs were written, and no hash since.
    bool is_in_gap;
    int64_t kept; // The last recorded tick that still leads to the present.
    int64_t next_keyframe;
    uint64_t byte_count, gap_count;
} fo_recorder;

// `is_new` says that the world is as its game and seed make it.
void fo_recorder_start(fo_recorder *recorder, fo_sink sink, const fo_world *world, bool is_new);
void fo_recorder_end(fo_recorder *recorder, const fo_world *world); // Leaves it idle.

// Writes the inputs, steps the world, and writes what came of it. Returns fo_world_step's verdict,
// and fills `error`, which must not be NULL, unless that is FO_OK.
fo_status fo_record_step(fo_recorder *recorder, fo_world *world, const fo_input *inputs,
                         size_t count, fo_error *error);
void fo_record_cut(fo_recorder *recorder, const fo_world *world, fo_mark_type cause,
                   bool is_new_game);
void fo_record_mark(fo_recorder *recorder, fo_mark mark); // A bookmark or a failure.
