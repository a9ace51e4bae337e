#include "tools/explore/frontier.h"

#include "foliot/number.h"
#include "sim/model/fields.h"

static size_t health_level(const fo_world *world) {
    const fo_game *game = fo_world_game(world);
    fo_state state = fo_world_state(world);
    if (state.tables[FO_WORLD_TABLE].columns[FO_OUTCOME][0]) {
        return 0;
    }
    const fo_table *players = &state.tables[FO_PLAYER_TABLE];
    int64_t level = 0;
    for (size_t i = 0; i < players->row_count; i++) {
        size_t table, row;
        if (fo_world_find(world, players->columns[FO_PLAYER_ENTITY][i], &table, &row)) {
            fo_number full = game->kinds.items[table - FO_FIRST_KIND_TABLE].health;
            fo_number health = full ? state.tables[table].columns[FO_HEALTH][row] : 0;
            level = FO_MAX(level,
                           full ? (health * FO_HEALTH_LEVELS + full - 1) / full : FO_HEALTH_LEVELS);
        }
    }
    return (size_t)FO_MIN(level, FO_HEALTH_LEVELS); // A script may have raised `max_health`.
}

static bool is_a_player(const fo_table *table, size_t row) {
    return table->columns[FO_PLAYER] && table->columns[FO_PLAYER][row];
}

// A blow counts for more the tougher its victim is, or a boss's minions would do as well as it.
static fo_number damage_dealt(const fo_world *world) {
    const fo_game *game = fo_world_game(world);
    fo_state state = fo_world_state(world);
    const fo_table *signals = &state.tables[FO_SIGNAL_TABLE];
    fo_number damage = 0;
    for (size_t i = 0; i < signals->row_count; i++) {
        size_t table, row;
        if (signals->columns[FO_SIGNAL_NAME][i] == FO_HURT &&
            fo_world_find(world, signals->columns[FO_SIGNAL_TO][i], &table, &row) &&
            !is_a_player(&state.tables[table], row)) {
            fo_number full = game->kinds.items[table - FO_FIRST_KIND_TABLE].health;
            fo_number amount = FO_MIN(signals->columns[FO_SIGNAL_VALUE][i], full);
            damage = fo_add(damage, fo_multiply(amount, full));
        }
    }
    return damage;
}

// Damage counts from the last death or outcome, as a game that restarts could be fought for ever.
fo_fight fo_fight_after_tick(fo_fight before, const fo_world *world) {
    size_t level = health_level(world);
    return (fo_fight){level, level ? fo_add(before.damage, damage_dealt(world)) : 0};
}

bool fo_keep_if_best(fo_best_fights *best, fo_fight fight) {
    for (size_t level = fight.health_level; level <= FO_HEALTH_LEVELS; level++) {
        if (fight.damage <= best->damage[level]) {
            return false;
        }
    }
    best->damage[fight.health_level] = fight.damage;
    return true;
}

bool fo_frontier_add(fo_frontier *frontier, size_t level, size_t checkpoint) {
    frontier->levels[level].tries = 0;
    return FO_PUSH(frontier->levels[level].checkpoints, (uint32_t)checkpoint);
}

// The best checkpoint may be a moment before a blow that cannot be dodged. So the longer it has led
// nowhere, the further back an episode may start.
bool fo_frontier_choose(fo_frontier *frontier, fo_random *random, size_t *checkpoint) {
    size_t level = 1 + (size_t)fo_random_below(random, FO_HEALTH_LEVELS);
    for (size_t i = level + 1; i <= FO_HEALTH_LEVELS; i++) {
        level = frontier->best.damage[i] >= frontier->best.damage[level] ? i : level;
    }
    const fo_indices *all = &frontier->levels[level].checkpoints;
    if (all->count) {
        uint64_t reach = fo_random_below(random, 3) ? 1 + frontier->levels[level].tries++ / 4 : 1;
        *checkpoint =
            all->items[all->count - 1 - fo_random_below(random, FO_MIN(reach, all->count))];
    }
    return all->count > 0;
}

void fo_frontier_free(fo_frontier *frontier) {
    for (size_t i = 0; i <= FO_HEALTH_LEVELS; i++) {
        FO_FREE(frontier->levels[i].checkpoints);
    }
}
