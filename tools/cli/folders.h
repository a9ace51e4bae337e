// Searching and filling folders. Errors are FO_IO, and name the path.
#pragma once

#include "sim/game.h"
#include "tools/cli/files.h"

typedef FO_LIST(char *) fo_paths;

// Appends `path` if it is a file, whatever its name. For a folder, appends in name order the files
// at any depth whose names end in `ending`, but passes over hidden names and links to folders.
bool fo_find_files(const char *path, const char *ending, fo_paths *found, fo_error *error);
bool fo_paths_add(fo_paths *paths, const char *path, fo_error *error); // Copies it.
void fo_paths_free(fo_paths *paths);

// Writes FOLDER/TITLE.ENDING, making the folder, and appends its path to `written`. Any text will
// do as a title: "Boss gets up!" gives Boss-gets-up, and then Boss-gets-up-2 if `written` has that
// or, unless `force`, if a different file is there.
bool fo_write_named(const char *folder, const char *title, const char *ending,
                    const fo_buffer *contents, bool force, fo_paths *written, fo_error *error);

bool fo_make_folders(const char *path, fo_error *error); // Like mkdir -p.
// Writes one of a game's files, making its folder, and prints the path, which must hold a slash.
bool fo_write_source(char *path, const fo_source *source, fo_error *error);
