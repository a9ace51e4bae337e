// Quick copies of a world's state, which never leave the process.
#include "sim/world/entities.h"

#include <string.h>

struct fo_snapshot {
    const fo_game *game;
    uint64_t seed;
    int64_t tick;
    size_t capacity;
    fo_cell cells[]; // For each table, its count of rows, then its stored columns.
};

fo_snapshot *fo_snapshot_take(const fo_world *world, fo_snapshot *old) {
    fo_settle_signals(world);
    size_t cells = 0;
    for (size_t i = 0; i < world->store_count; i++) {
        cells += 1 + world->stores[i].count * world->stores[i].schema->stored.count;
    }
    fo_snapshot *snapshot = old;
    if (!old || old->capacity < cells || old->capacity / 2 > cells) {
        free(old);
        snapshot = malloc(sizeof *snapshot + cells * sizeof(fo_cell));
        if (!snapshot) {
            return NULL;
        }
        snapshot->capacity = cells;
    }
    snapshot->game = world->game;
    snapshot->seed = world->def.seed;
    snapshot->tick = world->tick;
    fo_cell *next = snapshot->cells;
    for (const fo_store *store = world->stores; store < world->stores + world->store_count;
         store++) {
        *next++ = store->count;
        FO_EACH (column, store->schema->stored) {
            memcpy(next, store->columns[*column], store->count * sizeof *next);
            next += store->count;
        }
    }
    return snapshot;
}

size_t fo_snapshot_size(const fo_snapshot *snapshot) {
    return sizeof *snapshot + snapshot->capacity * sizeof(fo_cell);
}

void fo_snapshot_destroy(fo_snapshot *snapshot) {
    free(snapshot);
}

bool fo_world_roll_back(fo_world *world, const fo_snapshot *snapshot, fo_error *error) {
    if (snapshot->game != world->game) {
        return fo_fail(error, FO_BAD_INPUT, "the snapshot is of another game");
    }
    world->failure.code = FO_OK;
    world->def.seed = snapshot->seed;
    world->tick = snapshot->tick;
    const fo_cell *next = snapshot->cells;
    for (fo_store *store = world->stores; store < world->stores + world->store_count; store++) {
        if (!fo_check_memory(world, fo_store_fill(store, (size_t)*next++, false))) {
            return fo_fail_memory(error);
        }
        FO_EACH (column, store->schema->stored) {
            memcpy(store->columns[*column], next, store->count * sizeof *next);
            next += store->count;
        }
    }
    return fo_rebuild_indexes(world) || fo_fail_memory(error);
}

fo_world *fo_world_copy(const fo_world *world, fo_world *old) {
    fo_settle_signals(world);
    fo_world *copy = old ? old : fo_world_allocate(&world->def, NULL);
    bool has_memory = copy;
    for (size_t i = 0; has_memory && i < world->store_count; i++) {
        const fo_store *store = &world->stores[i];
        has_memory = fo_store_fill(&copy->stores[i], store->count, false);
        for (size_t c = 0; has_memory && c < store->schema->stored.count; c++) {
            uint32_t column = store->schema->stored.items[c];
            memcpy(copy->stores[i].columns[column], store->columns[column],
                   store->count * sizeof(fo_cell));
        }
    }
    if (!has_memory || !fo_rebuild_indexes(copy)) {
        fo_world_destroy(copy);
        return NULL;
    }
    copy->def.seed = world->def.seed;
    copy->tick = world->tick;
    return copy;
}
