// libfoliot: a deterministic game simulation, to run inside your own program.
//
// A function that can fail returns false or NULL and fills its `error`, which may be NULL.
// This header adds files to what the ones below declare.
#pragma once

#include "foliot/number.h"
#include "foliot/predictor.h"
#include "foliot/world.h"

FO_BEGIN_API

const char *fo_version(void); // Of the library, such as "2.0.0".

// Reads a game, with what it includes, from the disk. Nothing else here touches the system.
fo_game *fo_game_open(const char *path, fo_error *error);

// Where bytes go. `write` takes all of them and returns true, or takes none and returns false.
typedef struct fo_sink {
    bool (*write)(void *context, const void *bytes, size_t size);
    void *context;
} fo_sink;

// Each calls `write` once: with a save, which carries the game, or with one line of JSON.
bool fo_world_save(const fo_world *world, fo_sink sink, fo_error *error);
bool fo_world_json(const fo_world *world, fo_sink sink, fo_error *error);

// The contents of a save or a recording. They are not needed once the call returns.
typedef struct fo_file {
    const void *bytes;
    size_t size;
    // Optional. Hears that a recording was cut short or damaged, of invariants that fail as it is
    // replayed, and of each thing that a migration would lose.
    fo_listener listener;
} fo_file;

// A save's world, or a recording's last. With no game in `def`, the world has the file's own, and
// destroys it in the end. With another, it migrates. The seed is always the file's.
fo_world *fo_world_load(const fo_world_def *def, const fo_file *file, fo_error *error);

// Simulates a recording again from its first tick, on its own game, and gives the last world.
// Fails as FO_DIVERGED at the first tick whose hash is not the recorded one.
fo_world *fo_world_replay(const fo_world_def *def, const fo_file *file, fo_error *error);

// Timelines --------------------------------------------------------------------------------------

// A world with its recent history and its recording. Whatever changes the world goes through it.
typedef struct fo_timeline fo_timeline;

// Begins at tick 0, or if there is a `file`, where fo_world_load would. History is kept within
// about `history_bytes`. The `recording` is optional. If it refuses bytes, play goes on unrecorded,
// and about once a second of play it is offered a keyframe that marks the gap.
fo_timeline *fo_timeline_begin(const fo_world_def *def, const fo_file *file, size_t history_bytes,
                               fo_sink recording, fo_error *error);
void fo_timeline_destroy(fo_timeline *timeline); // Ends the recording properly. Accepts NULL.

// Borrowed. Read it, but do not step it or roll it back.
fo_world *fo_timeline_world(const fo_timeline *timeline);

// The inputs reach the recording before the tick runs. It fails as fo_world_step does, except that
// after FO_LIMIT or FO_NO_MEMORY the world is back at its last whole tick, if memory allows.
bool fo_timeline_step(fo_timeline *timeline, const fo_input *inputs, size_t count, fo_error *error);
// Goes back to a tick that history holds. Any other is FO_BAD_INPUT, and changes nothing.
bool fo_timeline_rewind(fo_timeline *timeline, int64_t tick, fo_error *error);

FO_END_API
