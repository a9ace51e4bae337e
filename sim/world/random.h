// Random numbers. There is no generator with a state of its own: a draw is a hash of the seed, the
// tick, the entity's random key, and how many draws the entity has made in this tick. So one
// entity's draws never depend on another's, nor on the order in which entities step.
#pragma once

#include "sim/base/mix.h"
#include "sim/world/world.h"

// Stand for lists in the random keys of entities that no list of the game places.
enum { FO_PLAYERS_KEY = 1, FO_OPERATORS_KEY };

// Draw number `draw` of this tick for `key`: from `low` toward `high`, which is left out.
fo_number fo_random_between(const fo_world *world, uint64_t key, uint64_t draw, fo_number low,
                            fo_number high);
// The same, for an entity's next draw.
fo_number fo_draw_random(const fo_world *world, fo_row entity, fo_number low, fo_number high);

// The random key of an entity that has `ordinal` others of its kind before it in the list whose key
// is `list`. Adding an entity of another kind to the list therefore does not change its draws.
uint64_t fo_key_in_list(const fo_game *game, uint64_t list, uint32_t kind, uint64_t ordinal);
