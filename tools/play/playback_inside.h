// What playback.c, which plays a recording, shares with verdict.c, which judges it afterwards.
#pragma once

#include "proto/replay.h"
#include "tools/play/archive.h"
#include "tools/play/flag_script.h"
#include "tools/play/playback.h"
#include "tools/play/transitions.h"

typedef struct fo_playback {
    const fo_playback_def *def;
    fo_playback_result *result;
    fo_archive archive;
    const fo_recording_info *info;
    int64_t start, end; // `start` may be FO_FIRST_TICK; `end` is INT64_MAX for all that there is.

    fo_replay *replay;
    bool has_whole_tick; // Its world did not stop part way through a tick.
    fo_flag_script condition, who;
    fo_id entity;
    bool has_seen_entity;
    bool condition_holds;
    fo_transitions transitions;
    fo_buffer change; // The first field that another game changes.
    fo_buffer new_recording;
} fo_playback;

static inline fo_world *fo_playback_world(const fo_playback *p) {
    return fo_replay_world(p->replay);
}

static inline bool fo_playback_is_trial(const fo_playback *p) {
    return p->def->world.game;
}

// Each adds a line to the result's problem. The second takes its verdict from the error's code.
void fo_playback_problem(fo_playback *p, fo_verdict verdict, const fo_error *error);
void fo_playback_error(fo_playback *p, const fo_error *error);

bool fo_playback_begin(fo_playback *p, fo_error *error);    // Starts its replay afresh, at `start`.
bool fo_playback_conclude(fo_playback *p, fo_error *error); // Judges it, and writes any outputs.
