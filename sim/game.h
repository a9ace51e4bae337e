// What foliot's own tools know of a game, beyond the library's interface.
#pragma once

#include "foliot/game.h"
#include "foliot/value.h"

// With `explain`, scripts report their values to an observer, and are slower.
fo_game *fo_game_compile(const fo_game_def *def, bool explain, fo_error *error);

// A game from the part of one that a server sends to predicting clients.
fo_game *fo_game_from_excerpt(const void *bytes, size_t size, fo_error *error);
// That part. Its text is NULL unless the game has `player.predict`.
fo_source fo_game_excerpt(const fo_game *game);

// All that the game was made from, with levels already converted. Given back as a def's
// `sources`, with no `read`, they make the same game. No name holds a folder of this machine.
const fo_source *fo_game_sources(const fo_game *game, size_t *count);

// The text of a name that state or a script holds; NULL for none.
const char *fo_game_spell(const fo_game *game, fo_cell name);

// The files compiled into the library, by their paths within sim/games/, in name order.
const fo_source *fo_builtin_sources(size_t *count);
const fo_source *fo_builtin_file(const char *path); // Or NULL.
const fo_source *fo_builtin_game(const char *name); // The file of a game such as "duel", or NULL.
void fo_list_builtin_games(char *text, size_t capacity); // "arena, demon, ..."
