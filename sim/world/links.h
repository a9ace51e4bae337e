// Links: entity vars that a placement points at the entity of another placement, so that a lever
// can name its door. Ids are not known until entities are made, so each end is found by its random
// key.
#pragma once

#include "sim/world/world.h"

// Call it once a list of `entities` has been placed: a zone's, or with NULL the game's own. It sets
// each link that has an end in that list, if both its ends exist.
void fo_set_links(fo_world *world, const fo_zone *zone);

// Sets the links of the `player` placement on a player's new entity.
void fo_set_player_links(fo_world *world, fo_row entity);
