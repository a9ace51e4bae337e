#include "sim/world/players.h"

#include "sim/world/entities.h"
#include "sim/world/json_values.h"
#include "sim/world/links.h"
#include "sim/world/random.h"

// The row at which the player is, or would be put.
static uint32_t place_of_player(const fo_store *players, int64_t player) {
    return (uint32_t)fo_lower_bound(players->columns[FO_PLAYER_NUMBER], players->count, player);
}

fo_row fo_find_player(const fo_world *world, int64_t player) {
    fo_store *players = &world->stores[FO_PLAYER_TABLE];
    fo_row row = {players, player ? place_of_player(players, player) : players->count};
    return row.index < players->count && fo_get(row, FO_PLAYER_NUMBER) == player ? row
                                                                                 : (fo_row){0};
}

void fo_keep_vars(const fo_world *world, fo_row player, fo_row entity) {
    const fo_game *game = world->game;
    if (!fo_keeps(player, FO_PLAYER_POSITION)) {
        return;
    }
    fo_put_vec(player, FO_PLAYER_POSITION, fo_get_vec(entity, FO_POSITION));
    fo_put(player, FO_PLAYER_ZONE, fo_get(entity, FO_ZONE));
    for (size_t i = 0; i < game->kept.count; i++) {
        uint32_t column = entity.store->kind->plan->kept_columns[i];
        if (column) {
            fo_copy_cells(player, game->layout->kept_columns[i], entity, column,
                          fo_var_width(&game->kept.items[i]));
        }
    }
}

void fo_keep_all_vars(const fo_world *world) {
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_row entity =
            fo_keeps(player, FO_PLAYER_POSITION) ? fo_entity_of(world, player) : (fo_row){0};
        if (entity.store) {
            fo_keep_vars(world, player, entity);
        }
    }
}

void fo_give_kept_vars(const fo_world *world, fo_row player, fo_row entity) {
    const fo_game *game = world->game;
    for (size_t i = 0; i < game->kept.count; i++) {
        uint32_t column = entity.store->kind->plan->kept_columns[i];
        if (column) {
            fo_copy_cells(entity, column, player, game->layout->kept_columns[i],
                          fo_var_width(&game->kept.items[i]));
        }
    }
}

// The game's `player` placement. For a player who has become another kind, its size and vars are
// left out, since they were written for the first kind.
static fo_row place_player(fo_world *world, fo_row player) {
    uint64_t key = fo_mix(FO_PLAYERS_KEY, (uint64_t)fo_get(player, FO_PLAYER_NUMBER));
    uint32_t kind = fo_meaning_of(world->game, fo_get(player, FO_PLAYER_KIND))->kind;
    fo_placement placement = world->game->player;
    fo_placement_extras extras = *placement.extras;
    if (kind != FO_NO_INDEX && kind != placement.kind) {
        extras.has_size = false;
        extras.vars.count = 0;
        placement = (fo_placement){kind, .at = placement.at, .extras = &extras};
    }
    return fo_place(world, &placement, key, 0);
}

void fo_spawn_player(fo_world *world, fo_row player) {
    int64_t number = fo_get(player, FO_PLAYER_NUMBER);
    world->creator = FO_COST_OF_INPUTS;
    fo_row entity = place_player(world, player);
    if (entity.store) {
        fo_give_kept_vars(world, player, entity);
        fo_put(entity, FO_PLAYER, number);
        fo_set_player_links(world, entity);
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
        fo_put(player, *column, players->schema->columns.items[*column].first);
    }
    fo_put(player, FO_PLAYER_NUMBER, input->player);
    for (uint32_t i = 0; input->name && input->name[i]; i++) {
        uint64_t byte = (uint64_t)(unsigned char)input->name[i] << (i % 8 * 8);
        fo_put(player, FO_PLAYER_NAME + i / 8,
               fo_get(player, FO_PLAYER_NAME + i / 8) | (fo_cell)byte);
    }
    if (input->text) { // It was checked before the tick, so only memory can fail.
        fo_check_memory(world, fo_read_kept_vars(world->game, input->text, player, NULL));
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
