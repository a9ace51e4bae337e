// The files that a game is made of. Each is named by its path from the game's own folder, so a save
// that carries them loads anywhere and tells nothing of this machine.
#pragma once

#include "sim/load/loader.h"

// The name of the file that `path` means in the file that holds it; or NULL, with the cause
// reported.
const char *fo_load_file_name(fo_loader *loader, const fo_node *path);
const char *fo_join_file_name(fo_loader *loader, const char *beside, const char *path);
const fo_source *fo_given_file(fo_loader *loader, const char *name); // From the def's `sources`.
// The source is named as messages should show it, and lasts until the next call.
bool fo_fetch_file(fo_loader *loader, const char *name, fo_source *source, fo_error *error);
bool fo_has_kept_file(const fo_loader *loader, const char *name);
// Reads a file as data, and keeps it among the game's sources.
const fo_node *fo_keep_file(fo_loader *loader, const char *name, fo_source source);
const fo_node *fo_keep_csv_file(fo_loader *loader, const char *name, fo_source source);
// With the game's folder in front, as messages show it.
const char *fo_shown_file_name(fo_loader *loader, const char *name);

// A file that includes the game's own and sets the def's constants. It goes first among the game's
// sources, so that they make the same game again without the def.
fo_source fo_make_settings_file(fo_loader *loader, const char *own);
