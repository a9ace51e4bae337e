// A game: rules and levels, read from YAML, checked and compiled. It never changes once loaded,
// so any number of worlds and threads can share it.
#pragma once

#include "foliot/api.h"
#include "foliot/error.h"

FO_BEGIN_API

typedef struct fo_game fo_game;

typedef struct fo_source {
    const char *name; // A path, as it should appear in messages.
    const char *text;
    size_t size;
} fo_source;

// Fetches an included file or a level, whose `path` is already joined to the folder of the file
// that names it. Fills in the text and size, which must stay valid until the next call.
typedef bool fo_read_source(void *context, const char *path, fo_source *source, fo_error *error);

// A new value for one of the game's constants, written as in YAML: "3", "0.5s" or "[1, 2]".
typedef struct fo_constant_value {
    const char *name, *value;
} fo_constant_value;

// Zero is the default for every member, here and in each other def.
typedef struct fo_game_def {
    const fo_source *sources; // The game's own file, then any that it refers to. Copied.
    size_t source_count;
    fo_read_source *read; // Optional; asked for files that are not among `sources`.
    void *read_context;
    fo_listener listener; // Optional; hears every error and warning.
    // Optional. The game gains a small first file that sets them, so saves carry them too.
    const fo_constant_value *constants;
    size_t constant_count;
    void *reserved[6]; // Room for later releases. Leave it zero.
} fo_game_def;

// These return NULL, and fill `error` with the first mistake, when the game has any.
fo_game *fo_game_create(const fo_game_def *def, fo_error *error);
fo_game *fo_game_builtin(const char *name, fo_error *error); // Such as "duel".
void fo_game_destroy(fo_game *game);                         // Accepts NULL.

const char *fo_game_name(const fo_game *game);
unsigned fo_game_tick_rate(const fo_game *game);
unsigned fo_game_dimensions(const fo_game *game);

FO_END_API
