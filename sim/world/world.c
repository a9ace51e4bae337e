#include "sim/world/world.h"

#include "sim/world/entities.h"
#include "sim/world/parked_signals.h"

bool fo_check_memory(fo_world *world, bool had_memory) {
    if (!had_memory && !fo_has_failed(world)) {
        fo_fail_memory(&world->failure);
    }
    return had_memory;
}

static bool init_stores(fo_world *world) {
    const fo_game *game = world->game;
    const fo_schema *fixed = game->layout->fixed;
    size_t count = FO_FIRST_KIND_TABLE + game->kinds.count;
    world->stores = calloc(count, sizeof *world->stores);
    world->tables = calloc(count, sizeof *world->tables);
    if (!world->stores || !world->tables) {
        return false;
    }
    world->store_count = count;
    for (size_t i = 0; i < count; i++) {
        const fo_kind *kind =
            i < FO_FIRST_KIND_TABLE ? NULL : &game->kinds.items[i - FO_FIRST_KIND_TABLE];
        if (!fo_store_init(&world->stores[i], kind ? &kind->plan->schema : &fixed[i], kind)) {
            return false;
        }
        world->tables[i] = game->layout->tables[i];
    }
    return fo_store_init(&world->spare_signals, &fixed[FO_SIGNAL_TABLE], NULL);
}

static bool init_indexes(fo_world *world) {
    const fo_game *game = world->game;
    world->zones = calloc(game->zones.count + 1, sizeof *world->zones);
    world->colliders = calloc(game->spaces.count, sizeof *world->colliders);
    world->wanted_groups = calloc(game->groups.count + 1, sizeof *world->wanted_groups);
    bool has_memory = world->zones && world->colliders && world->wanted_groups;
    for (fo_group_view view = 0; view < FO_GROUP_VIEWS; view++) {
        fo_expire_groups(world, view);
        world->groups[view] = calloc(game->groups.count + 1, sizeof *world->groups[view]);
        has_memory = has_memory && world->groups[view];
    }
    for (size_t space = 0; has_memory && space < game->spaces.count; space++) {
        world->colliders[space] = (fo_collider){&game->spaces.items[space].terrain};
    }
    return has_memory;
}

static void free_indexes(fo_world *world) {
    for (size_t view = 0; view < FO_GROUP_VIEWS; view++) {
        for (size_t i = 0; world->groups[view] && i < world->game->groups.count; i++) {
            fo_free_group_index(world, &world->groups[view][i]);
        }
        free(world->groups[view]);
    }
    for (size_t space = 0; world->colliders && space < world->game->spaces.count; space++) {
        fo_collider_free(&world->colliders[space]);
    }
    free(world->wanted_groups);
    free(world->colliders);
    free(world->zones);
    free(world->directory.slots);
    free(world->tables);
}

fo_world *fo_world_allocate(const fo_world_def *def, fo_error *error) {
    fo_world *world = calloc(1, sizeof *world);
    if (world) {
        world->def = *def;
        world->game = def->game;
        world->kernels = def->portable ? fo_portable_kernels : fo_fastest_kernels();
    }
    if (!world || !init_indexes(world) || !init_stores(world) || !fo_init_workers(world) ||
        !fo_rebuild_indexes(world)) {
        fo_world_destroy(world);
        fo_fail_memory(error);
        return NULL;
    }
    return world;
}

fo_world *fo_world_unless_failed(fo_world *world, fo_error *error) {
    if (!fo_has_failed(world)) {
        fo_publish(world);
        return world;
    }
    fo_pass_on(error, &world->failure);
    fo_world_destroy(world);
    return NULL;
}

void fo_world_destroy(fo_world *world) {
    if (!world) {
        return;
    }
    for (size_t i = 0; i < world->store_count; i++) {
        fo_store_free(&world->stores[i]);
    }
    if (world->free_physics) {
        world->free_physics(world);
    }
    fo_free_workers(world);
    free_indexes(world);
    fo_store_free(&world->spare_signals);
    fo_sorter_free(&world->sorter);
    fo_sorter_free(&world->effect_order);
    FO_FREE(world->signal_ranges);
    FO_FREE(world->spawns);
    FO_FREE(world->teleports);
    FO_FREE(world->arrivals);
    fo_drop_parked_signals(world);
    FO_FREE(world->unseen_emitters);
    FO_FREE(world->becoming);
    FO_FREE(world->initializers);
    free(world->stores);
    fo_game_destroy(world->own_game);
    free(world);
}

void fo_world_keep_game(fo_world *world, fo_game *game) {
    world->own_game = game;
}

void fo_publish(fo_world *world) {
    for (size_t i = 0; i < world->store_count; i++) {
        world->tables[i].columns = world->stores[i].columns;
        world->tables[i].row_count = world->stores[i].count;
    }
}

const fo_game *fo_world_game(const fo_world *world) {
    return world->game;
}

int64_t fo_world_tick(const fo_world *world) {
    return world->tick;
}

fo_state fo_world_state(const fo_world *world) {
    fo_settle_signals(world);
    return (fo_state){world->def.seed, world->tick, world->tables, world->store_count};
}

uint64_t fo_world_hash(const fo_world *world) {
    fo_state state = fo_world_state(world);
    return fo_state_hash(&state);
}

bool fo_world_find(const fo_world *world, fo_id id, size_t *table, size_t *row) {
    fo_row found = fo_find(world, id);
    if (found.store) {
        *table = (size_t)(found.store - world->stores);
        *row = found.index;
    }
    return found.store;
}
