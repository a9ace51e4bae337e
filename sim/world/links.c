#include "sim/world/links.h"

#include "sim/world/players.h"
#include "sim/world/random.h"

static fo_cell key_in_round(const fo_game *game, fo_placed placed, fo_cell round) {
    uint64_t name = game->layout->symbols.digests[placed.zone];
    uint64_t list = placed.zone ? fo_mix(fo_mix(name, (uint64_t)round), 0) : 0;
    return (fo_cell)fo_mix(fo_key_in_list(game, list, placed.kind, placed.ordinal), 0);
}

// A zone's entities were placed in its first round, unless it has been cleared since. The search is
// from the end, where those that were just placed are.
static fo_row find_placed(const fo_world *world, fo_placed placed) {
    const fo_game *game = world->game;
    const fo_zone *zone = fo_zone_named(game, placed.zone);
    fo_cell round =
        zone ? fo_get(fo_world_row(world), fo_zone_column(game, zone, FO_ZONE_ROUND)) : 0;
    fo_cell first = key_in_round(game, placed, 0), latest = key_in_round(game, placed, round);
    fo_store *store = fo_store_of(world, placed.kind);
    for (fo_row row = {store, store->count}; row.index-- > 0;) {
        if (fo_get(row, FO_RANDOM_KEY) == first || fo_get(row, FO_RANDOM_KEY) == latest) {
            return row;
        }
    }
    return (fo_row){0};
}

// A list's first column is its length.
static void point_at(const fo_world *world, const fo_link *link, fo_row holder, fo_row target) {
    // A player may have become another kind.
    if (!target.store || holder.store != fo_store_of(world, link->holder.kind)) {
        return;
    }
    uint32_t column = holder.store->kind->plan->var_columns[link->var];
    fo_put(holder, column + link->item, fo_get(target, FO_ID));
    if (link->item) {
        fo_put(holder, column, FO_MAX(fo_get(holder, column), link->item));
    }
}

void fo_set_links(fo_world *world, const fo_zone *zone) {
    fo_symbol list = zone ? zone->symbol : 0;
    FO_EACH (link, world->game->links) {
        if (link->is_players && link->target.zone == list) {
            fo_row target = find_placed(world, link->target);
            FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
                point_at(world, link, fo_entity_of(world, player), target);
            }
        } else if (!link->is_players && (link->holder.zone == list || link->target.zone == list)) {
            point_at(world, link, find_placed(world, link->holder),
                     find_placed(world, link->target));
        }
    }
}

void fo_set_player_links(fo_world *world, fo_row entity) {
    FO_EACH (link, world->game->links) {
        if (link->is_players) {
            point_at(world, link, entity, find_placed(world, link->target));
        }
    }
}
