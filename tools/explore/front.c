// Novelty alone seldom wins a fight: most new things are ways to lose it. The front is the worlds
// that have done the most harm to others for the health that their players have left.
#include "foliot/number.h"
#include "sim/model/fields.h"
#include "tools/explore/explore.h"

size_t fo_health_level(const fo_world *world) {
    const fo_game *game = fo_world_game(world);
    if (!game->has_player || fo_world_state(world).tables[FO_WORLD_TABLE].columns[FO_OUTCOME][0]) {
        return 0;
    }
    const fo_table *table = &fo_world_state(world).tables[FO_FIRST_KIND_TABLE + game->player.kind];
    fo_number full = game->kinds.items[game->player.kind].health;
    int64_t level = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        int64_t own = full ? (table->columns[FO_HEALTH][row] * FO_HEALTH_LEVELS + full - 1) / full
                           : FO_HEALTH_LEVELS;
        level = FO_MAX(level, own);
    }
    return (size_t)level;
}

// A blow counts for more the tougher its victim is, or a boss's minions would do as well as it.
fo_number fo_harm_done(const fo_world *world) {
    const fo_game *game = fo_world_game(world);
    const fo_table *signals = &fo_world_state(world).tables[FO_SIGNAL_TABLE];
    fo_number harm = 0;
    for (size_t i = 0; game->has_player && i < signals->row_count; i++) {
        size_t table, row;
        if (signals->columns[FO_SIGNAL_NAME][i] == FO_HURT &&
            fo_world_find(world, signals->columns[FO_SIGNAL_TO][i], &table, &row) &&
            table - FO_FIRST_KIND_TABLE != game->player.kind) {
            fo_number full = game->kinds.items[table - FO_FIRST_KIND_TABLE].health;
            harm =
                fo_add(harm, fo_multiply(FO_MIN(signals->columns[FO_SIGNAL_VALUE][i], full), full));
        }
    }
    return harm;
}

bool fo_is_advance(const fo_front *front, size_t level, fo_number harm) {
    for (size_t i = level; level && i <= FO_HEALTH_LEVELS; i++) {
        if (harm <= front->levels[i].harm) {
            return false;
        }
    }
    return level > 0;
}

bool fo_advance(fo_front *front, size_t level, fo_number harm, size_t camp) {
    front->levels[level].harm = harm;
    front->levels[level].tries = 0;
    return FO_PUSH(front->levels[level].camps, (uint32_t)camp);
}

// The foremost may be a moment from a blow that cannot be dodged, so the longer it has led nowhere,
// the further back an outing may start.
bool fo_choose_from_front(fo_front *front, fo_random *random, size_t *camp) {
    size_t level = 1 + (size_t)fo_random_below(random, FO_HEALTH_LEVELS);
    for (size_t i = level + 1; i <= FO_HEALTH_LEVELS; i++) {
        level = front->levels[i].harm >= front->levels[level].harm ? i : level;
    }
    const fo_indices *camps = &front->levels[level].camps;
    if (camps->count) {
        uint64_t reach = fo_random_below(random, 3) ? 1 + front->levels[level].tries++ / 4 : 1;
        *camp =
            camps->items[camps->count - 1 - fo_random_below(random, FO_MIN(reach, camps->count))];
    }
    return camps->count > 0;
}

void fo_front_free(fo_front *front) {
    for (size_t i = 0; i <= FO_HEALTH_LEVELS; i++) {
        FO_FREE(front->levels[i].camps);
    }
}
