// Playing a recording: simulating it again, and checking each tick's hash.
//
// A replay owns one world. To seek, it loads the nearest keyframe and steps on from there with the
// recorded inputs. Each replay is for one thread, and any number can share a recording.
#pragma once

#include "proto/timeline.h"
#include "sim/trace.h"

typedef struct fo_replay fo_replay;

typedef struct fo_replay_def {
    const fo_recording *recording; // Borrowed.
    // If its `game` is given, the inputs are tried on that game. A changed hash is then no error,
    // and is told by fo_replay_first_change.
    fo_world_def world;
    bool explain;         // Compile the recording's games with `explain`.
    bool abandoned;       // Play every tick in the file, also those that a cut went back past.
    fo_listener listener; // Hears what a migration to `world.game` would lose.
} fo_replay_def;

// Starts at `tick`, as by fo_replay_seek.
fo_replay *fo_replay_create(const fo_replay_def *def, int64_t tick, fo_error *error);
void fo_replay_destroy(fo_replay *replay); // Accepts NULL.

// Goes to a tick, FO_FIRST_TICK or FO_LAST_TICK, by the nearest keyframe. Invariants that fail on
// the way are passed over. With another game, it is the recorded world at `tick` that is migrated
// to it. A tick that the recording lacks is FO_BAD_INPUT, and changes nothing.
bool fo_replay_seek(fo_replay *replay, int64_t tick, fo_error *error);

bool fo_replay_is_over(const fo_replay *replay); // It is at the last whole tick.

// Plays the next tick, then any cut that follows it; across a gap, only the cut. Fails as
// fo_world_step does, or as FO_DIVERGED with the world that was computed. It can go on after
// FO_INVARIANT; after other failures, seek. Once it is over, this tries the unfinished tick.
bool fo_replay_step(fo_replay *replay, fo_error *error);

// After FO_DIVERGED, plays a copy of the world on to the next keyframe, without checking hashes, so
// that it can be compared with the world that is stored there. The caller destroys both, before
// the replay. Fails as FO_BAD_INPUT if a cut or the file's end comes first.
bool fo_replay_next_keyframe(const fo_replay *replay, fo_world **computed, fo_world **recorded,
                             fo_error *error);

// Borrowed until the next step or seek, which may replace the world, and its game too.
fo_world *fo_replay_world(const fo_replay *replay);
// Those of the last step.
const fo_inputs *fo_replay_inputs(const fo_replay *replay);
// Rises whenever a cut or a seek replaces the world, and whenever that brings another game.
uint64_t fo_replay_epoch(const fo_replay *replay);
uint64_t fo_replay_game_epoch(const fo_replay *replay);
// The first tick whose hash was not the recorded one; -1 if there has been none.
int64_t fo_replay_first_change(const fo_replay *replay);
// Watches the steps from now on, across cuts. Seeks are not watched. A note's texts last until the
// step after the next.
void fo_replay_observe(fo_replay *replay, fo_observer observer);

// Records what is played from here on, with its bookmarks, until a seek or the replay's end: a
// stretch of the recording, or the same inputs on another game.
void fo_replay_record(fo_replay *replay, fo_sink sink);

// Gives up the recording in progress without ending it, so that another recorder can go on with it.
struct fo_recorder;
void fo_replay_hand_over_recording(fo_replay *replay, struct fo_recorder *recorder);

// Destroys the replay, but hands over its world and, unless the def gave one, that world's game.
fo_loaded fo_replay_take(fo_replay *replay);
