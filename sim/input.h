// For those who read inputs from text.
#pragma once

#include "foliot/input.h"
#include "sim/game.h"

// The type that an FO_EDIT of `path` must have, for readers of text in which 3 might be a number or
// an id. Fails if no such field can be edited. A list is FO_TEXT, and is given as JSON.
bool fo_game_edit_type(const fo_game *game, const char *path, fo_type *type, fo_error *error);
