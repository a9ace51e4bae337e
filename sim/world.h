// What foliot's own tools do with a world, beyond the library's interface.
#pragma once

#include "foliot/world.h"
#include "sim/base/list.h"
#include "sim/game.h"
#include "sim/input.h"
#include "sim/state.h"

typedef FO_LIST(fo_id) fo_ids;

// The version of the rules that a game's `format` does not choose. sim/model/rules.h has the rest.
#define FO_RULES 1

// Makes a world from a state, by name, with the state's seed, and without running any game logic.
// Tables of kinds and fields may come in any order, and only their paths, types, columns, widths
// and names are read. A state that no play could reach is refused as FO_BAD_FILE.
fo_world *fo_world_restore(const fo_world_def *def, const fo_state *state, fo_error *error);

// Makes a world of another game, all or nothing. New vars take their first values and the game's
// `renames` apply. Each thing that would be lost goes to `losses`, and the first, as FO_LOST, to
// `error`.
fo_world *fo_world_migrate(const fo_world_def *def, const fo_world *from, fo_listener losses,
                           fo_error *error);

// Another world with the same def and state. It reuses `old`, which is NULL or an earlier copy of a
// world of the same game. Returns NULL, and destroys `old`, if memory runs out.
fo_world *fo_world_copy(const fo_world *world, fo_world *old);

void fo_world_keep_game(fo_world *world, fo_game *game); // To destroy with it. Accepts NULL.

fo_state fo_world_state(const fo_world *world); // Borrowed until the world next changes.
// Where an entity is in the state. False if it is gone.
bool fo_world_find(const fo_world *world, fo_id id, size_t *table, size_t *row);

// Like fo_game_check_input, but also refuses an operator's input that a step would ignore.
bool fo_world_check_input(const fo_world *world, const fo_input *input, fo_error *error);
// Refuses, as FO_NO_FUNCTION and by name, a world that lacks one of its game's host functions.
bool fo_world_check_functions(const fo_world *world, fo_error *error);

size_t fo_snapshot_size(const fo_snapshot *snapshot);
