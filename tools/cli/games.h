// Opening a GAME: a path, or the name of a built-in game. A file wins over a built-in.
#pragma once

#include "sim/game.h"
#include "tools/cli/folders.h"

#define FO_DEFAULT_GAME "arena"

typedef struct fo_opening {
    fo_listener listener; // Optional; hears every error and warning, even that there is no file.
    bool explain;         // As for fo_game_compile.
    fo_paths *files;      // Optional; gets each path asked of the disk, so that it can be watched.
    // Optional. New values for constants, which win over those of --set.
    const fo_constant_value *constants;
    size_t constant_count;
} fo_opening;

enum { FO_MOST_SET_FLAGS = 256 };

// Reads NAME=VALUE, which is borrowed, and applies it to every game that is opened from now on.
// It is for --set, and must be called before there are threads.
bool fo_set_constant(const char *assignment, fo_error *error);

// A NULL `name` is the default game.
fo_game *fo_open_game(const char *name, fo_opening opening, fo_error *error);

// A game whose own files are in memory. They may include files on disk, and built-in ones by a
// path through FO_BUILT_IN_FOLDER.
#define FO_BUILT_IN_FOLDER "(built-in)/"
fo_game *fo_open_sources(const fo_source *sources, size_t count, fo_opening opening,
                         fo_error *error);

// As fo_open_game, for most commands: prints all of a game's errors, and none of its warnings. On
// NULL, exit with FO_EXIT_BAD.
fo_game *fo_open_game_or_complain(const char *name);
fo_listener fo_error_complainer(void); // The listener that it uses.
