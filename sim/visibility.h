// Which entities a kind's `seen_by` hides from whom. Asking changes no state and no hash.
#pragma once

#include "sim/world.h"

bool fo_game_hides_entities(const fo_game *game); // Whether any kind has `seen_by`.

// Replaces `hidden` with the ids, in order, that must be kept from a player. They include entities
// that emitted an event in the last tick and were then removed. For player 0, a spectator, every
// entity of a kind with `seen_by` is hidden; so it is if the condition passes the limit on loops.
// The parts of a hidden entity are hidden too. Fails only if memory runs out.
bool fo_world_find_hidden(fo_world *world, int64_t player, fo_ids *hidden, fo_error *error);

bool fo_ids_contain(const fo_ids *sorted, fo_id id);
