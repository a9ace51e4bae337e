#include "sim/world/players.h"

#include "sim/world/entities.h"
#include "sim/world/random.h"

// The row at which the player is, or would be put.
static uint32_t place_of_player(const fo_store *players, int64_t player) {
    uint32_t low = 0, high = players->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (players->columns[FO_PLAYER_NUMBER][middle] < player) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

fo_row fo_find_player(const fo_world *world, int64_t player) {
    fo_store *players = &world->stores[FO_PLAYER_TABLE];
    fo_row row = {players, player ? place_of_player(players, player) : players->count};
    return row.index < players->count && fo_get(row, FO_PLAYER_NUMBER) == player ? row
                                                                                 : (fo_row){0};
}

void fo_spawn_player(fo_world *world, fo_row player) {
    int64_t number = fo_get(player, FO_PLAYER_NUMBER);
    world->creator = FO_COST_OF_INPUTS;
    fo_row entity =
        fo_place(world, &world->game->player, fo_mix(FO_PLAYERS_KEY, (uint64_t)number), 0);
    if (entity.store) {
        fo_put(entity, FO_PLAYER, number);
        fo_put(player, FO_PLAYER_ENTITY, fo_get(entity, FO_ID));
        fo_put(player, FO_PLAYER_LOST, 0);
        fo_check_memory(world, FO_PUSH(world->arrivals, fo_get(entity, FO_ID)));
        fo_finish_entity(world, entity);
    }
}

void fo_add_player(fo_world *world, const fo_input *input) {
    fo_store *players = &world->stores[FO_PLAYER_TABLE];
    fo_row player = {players, place_of_player(players, input->player)};
    if (!fo_check_memory(world, fo_store_add(players).store)) {
        return;
    }
    fo_store_move(players, player.index + 1, player.index, players->count - 1 - player.index);
    FO_EACH (column, players->schema->stored) {
        fo_put(player, *column, 0);
    }
    fo_put(player, FO_PLAYER_NUMBER, input->player);
    for (uint32_t i = 0; input->name && input->name[i]; i++) {
        uint64_t byte = (uint64_t)(unsigned char)input->name[i] << (i % 8 * 8);
        fo_put(player, FO_PLAYER_NAME + i / 8,
               fo_get(player, FO_PLAYER_NAME + i / 8) | (fo_cell)byte);
    }
    if (world->game->has_player) {
        fo_spawn_player(world, player);
    }
}

void fo_remove_player(fo_world *world, fo_row player) {
    fo_row entity = fo_entity_of(world, player);
    if (entity.store) {
        fo_put(entity, FO_DESPAWNED, 1);
    }
    fo_store *players = player.store;
    fo_store_move(players, player.index, player.index + 1, --players->count - player.index);
}

fo_id fo_world_player_entity(const fo_world *world, int64_t player) {
    fo_row row = fo_find_player(world, player);
    return row.store ? fo_get(row, FO_PLAYER_ENTITY) : FO_NONE;
}
