// Making, reading and destroying a world.
#include "sim/tick/core.h"

#include <string.h>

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

static bool init_workers(fo_world *world) {
    const fo_layout *layout = world->game->layout;
    size_t count = world->def.run_jobs ? FO_MIN(FO_MAX(world->def.threads, 1), FO_MAX_WORKERS) : 1;
    world->workers = aligned_alloc(_Alignof(fo_worker), count * sizeof *world->workers);
    if (!world->workers) {
        return false;
    }
    bool has_memory = true;
    for (size_t i = 0; i < count; i++) {
        fo_worker *worker = &world->workers[i];
        *worker = (fo_worker){.world = world, .index = i};
        // The spare lines keep one worker's counters off the cache line of another's.
        worker->queues =
            calloc((layout->most_states + 1) * FO_QUEUE_STRIDE, sizeof *worker->queues);
        worker->queue_sizes = calloc(layout->most_states + 32, sizeof *worker->queue_sizes);
        worker->blame = calloc(layout->culprits.count + 16, sizeof *worker->blame);
        has_memory = has_memory && worker->queues && worker->queue_sizes && worker->blame;
    }
    world->worker_count = count;
    return has_memory;
}

fo_world *fo_world_allocate(const fo_world_def *def, fo_error *error) {
    fo_world *world = calloc(1, sizeof *world);
    if (world) {
        world->def = *def;
        world->game = def->game;
        world->kernels = def->portable ? fo_portable_kernels : fo_fastest_kernels();
        world->zones = calloc(def->game->zones.count + 1, sizeof *world->zones);
        world->rosters = calloc(def->game->groups.count + 1, sizeof *world->rosters);
    }
    if (!world || !world->zones || !world->rosters || !init_stores(world) || !init_workers(world) ||
        !fo_rebuild_indexes(world)) {
        fo_world_destroy(world);
        fo_fail_memory(error);
        return NULL;
    }
    return world;
}

// Growing by halves would, for a moment, need over twice the memory of a very large table.
static void reserve_for_placements(fo_world *world) {
    const fo_placements *placements = &world->game->entities;
    for (size_t i = placements->count; i-- > 0;) { // A kind's last ordinal says how many there are.
        const fo_placement *placement = &placements->items[i];
        fo_store *store = fo_store_of(world, placement->kind);
        fo_check_memory(world, fo_store_reserve(store, (size_t)placement->ordinal + 1));
    }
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

fo_world *fo_world_create(const fo_world_def *def, fo_error *error) {
    fo_world *world = fo_world_allocate(def, error);
    if (!world) {
        return NULL;
    }
    fo_store_add(&world->stores[FO_WORLD_TABLE]); // There is always room for one row.
    reserve_for_placements(world);
    fo_place_all(world, &world->game->entities, 0, NULL, false);
    fo_turn_zones(world);
    return fo_world_unless_failed(world, error);
}

static void free_worker(fo_worker *worker) {
    free(worker->frame.cells);
    free(worker->queues);
    free(worker->queue_sizes);
    free(worker->blame);
    free(worker->arguments);
    fo_sorter_free(&worker->taking);
    FO_FREE(worker->reading);
    FO_FREE(worker->found);
    FO_FREE(worker->effects);
    FO_FREE(worker->contacts);
}

void fo_world_destroy(fo_world *world) {
    if (!world) {
        return;
    }
    for (size_t i = 0; i < world->store_count; i++) {
        fo_store_free(&world->stores[i]);
    }
    for (size_t i = 0; i < world->worker_count; i++) {
        free_worker(&world->workers[i]);
    }
    for (size_t i = 0; world->rosters && i < world->game->groups.count; i++) {
        fo_free_roster(world, &world->rosters[i]);
    }
    fo_store_free(&world->spare_signals);
    fo_sorter_free(&world->sorter);
    fo_sorter_free(&world->effect_order);
    FO_FREE(world->mail);
    FO_FREE(world->births);
    FO_FREE(world->trips);
    FO_FREE(world->arrivals);
    FO_FREE(world->boxes);
    FO_FREE(world->sieve_words);
    free(world->stores);
    free(world->tables);
    free(world->directory.slots);
    free(world->zones);
    free(world->rosters);
    free(world->workers);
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

fo_id fo_world_player_entity(const fo_world *world, int64_t player) {
    fo_row row = fo_find_player(world, player);
    return row.store ? fo_get(row, FO_PLAYER_ENTITY) : FO_NONE;
}
