// The table of players: one row for each who has joined, in the order of their numbers. A player
// has at most one entity, and has none between a death and a respawn.
#pragma once

#include "sim/world/world.h"

fo_row fo_find_player(const fo_world *world, int64_t player); // With a NULL store if not joined.

static inline fo_row fo_entity_of(const fo_world *world, fo_row player) {
    return fo_find(world, fo_get(player, FO_PLAYER_ENTITY));
}

// Applies an FO_JOIN from one who has not joined yet.
void fo_add_player(fo_world *world, const fo_input *input);
// Its entity is only marked as despawned, so that one removal can serve many who leave.
void fo_remove_player(fo_world *world, fo_row player);
// Makes the game's `player` placement for a player who has no entity.
void fo_spawn_player(fo_world *world, fo_row player);

// While a player's entity has a kept var, the entity's value is the true one, and the player's row
// holds a copy. These bring that copy, and the player's last place, up to date.
void fo_keep_vars(const fo_world *world, fo_row player, fo_row entity);
void fo_keep_all_vars(const fo_world *world);
// The other way, for a player's new entity.
void fo_give_kept_vars(const fo_world *world, fo_row player, fo_row entity);
