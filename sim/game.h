// A game: rules and levels, read from YAML, checked and compiled. It never changes once loaded,
// so any number of worlds and threads can share it.
#pragma once

#include "sim/error.h"

typedef struct fo_game fo_game;

typedef struct fo_source {
    const char *name; // A path, as it should appear in messages.
    const char *text;
    size_t size;
} fo_source;

// Fetches an included file or a level, whose `path` is already joined to the folder of the file
// that names it. Fills in the text and size, which must stay valid until the next call.
typedef bool fo_read_source(void *context, const char *path, fo_source *source, fo_error *error);

typedef struct fo_game_def {
    const fo_source *sources; // The game's own file, then any that it refers to. Copied.
    size_t source_count;
    fo_read_source *read; // Optional; asked for files that are not among `sources`.
    void *read_context;
    fo_listener listener; // Optional; hears every error and warning.
    bool explain;         // Compile scripts that report their values to an observer. Slower.
} fo_game_def;

// Returns NULL and fills `error` with the first mistake when the game has any.
fo_game *fo_game_create(const fo_game_def *def, fo_error *error);
void fo_game_destroy(fo_game *game); // Accepts NULL.

// All that the game was made from, with levels already converted. Given back as a def's
// `sources`, with no `read`, they make the same game. No name holds a folder of this machine.
const fo_source *fo_game_sources(const fo_game *game, size_t *count);

const char *fo_game_name(const fo_game *game);
unsigned fo_game_tick_rate(const fo_game *game);
unsigned fo_game_dimensions(const fo_game *game);

// The files compiled into the library, by their paths within sim/games/, in name order.
const fo_source *fo_builtin_sources(size_t *count);
