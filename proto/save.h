// Saves: one world and its game, in one self-contained file. A save is stored as a recording of no
// length, so whatever loads a save can load any tick of a recording too.
#pragma once

#include "proto/msgpack.h"
#include "sim/world.h"

#define FO_FILE_VERSION 1

// These stand for the ends of a recording.
#define FO_LAST_TICK INT64_C(-1)
#define FO_FIRST_TICK INT64_C(-2)

typedef enum fo_file_type { FO_OTHER_FILE, FO_SAVE_FILE, FO_RECORDING_FILE } fo_file_type;

// What a file says that it is. Its first 32 bytes are enough.
fo_file_type fo_file_type_of(fo_bytes file);

// Appends a save to `out`. The same world always gives the same bytes.
bool fo_save_write(const fo_world *world, fo_buffer *out, fo_error *error);

typedef struct fo_load_def {
    fo_bytes file; // A save or a recording. It is not needed afterwards.
    bool has_tick; // Take a recording at `tick`, and not at its last whole one.
    int64_t tick;
    // If its `game` is NULL, the file's own is used. If it is another, the world migrates to it.
    fo_world_def world;
    fo_listener listener; // Hears what a migration would lose, and of a recording's damage.
} fo_load_def;

typedef struct fo_loaded {
    fo_world *world;
    fo_game *game; // The file's own, if the def gave none; else NULL.
} fo_loaded;

// Reads no other file. On failure `loaded` is zeroed.
bool fo_load(const fo_load_def *def, fo_loaded *loaded, fo_error *error);
void fo_loaded_free(fo_loaded *loaded);
