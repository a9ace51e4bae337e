// A world's insides: its tables, which are its state, and the indexes and work space that serve a
// tick. The other headers of this folder each cover one part. What a tick does is in sim/tick/.
#pragma once

#include "sim/query.h"
#include "sim/space/collider.h"
#include "sim/world/directory.h"
#include "sim/world/workers.h"

// A spawn that waits for phase 6, with what it takes from an actor who may be gone by then.
typedef struct fo_pending_spawn {
    const fo_effect *effect;
    uint32_t kind;
    uint64_t ordinal; // How many of its kind the actor spawned before it in this tick.
    uint64_t key;
    fo_cell zone, facing;
    fo_id origin;
    int64_t origin_player;
    size_t initializer_count; // Its part of the world's `initializers`.
} fo_pending_spawn;

// A move to another place, by a portal or by travel(), that waits for phase 6.
typedef struct fo_teleport {
    fo_id id;
    fo_cell zone;
    fo_vec position;
} fo_teleport;

// The waiting signals of one frozen entity, a row after another; see parked_signals.h.
typedef struct fo_parked_queue {
    fo_id id;
    FO_LIST(fo_cell) cells;
} fo_parked_queue;

// An entity that emitted an event and was removed in the last tick, and a player who could not see
// it then. Player 0 stands for spectators.
typedef struct fo_unseen_emitter {
    fo_id id;
    int64_t player;
} fo_unseen_emitter;

// What is known of a zone beyond its state.
typedef struct fo_zone_cache {
    size_t wave_size; // Entities of the active wave that remain.
    bool has_player, must_reset;
} fo_zone_cache;

struct fo_world {
    fo_world_def def;
    const fo_game *game;
    fo_game *own_game; // The same, if it is to be destroyed with the world.
    fo_kernels kernels;
    fo_observer observer;
    fo_earlier_worlds past; // Only while a query runs.

    // The state.
    int64_t tick;
    fo_store *stores; // The fixed tables, then one for each kind.
    size_t store_count;
    FO_LIST(fo_parked_queue) parked; // More rows of the table of signals, in id order.

    // Indexes, which are rebuilt from the state.
    fo_table *tables; // The stores, as fo_world_state shows them.
    fo_directory directory;
    size_t entity_count;
    fo_store *first_in_use;
    fo_zone_cache *zones;
    FO_LIST(fo_unseen_emitter) unseen_emitters;
    bool knows_unseen_emitters; // This world computed its last tick, and was not loaded after it.
    fo_group_index *groups[FO_GROUP_VIEWS];
    uint64_t group_versions[FO_GROUP_VIEWS], last_group_version;
    fo_collider *colliders; // One for each space.
    // Made when first needed, by sim/physics/, which also gives the function that frees it.
    struct fo_physics *physics;
    void (*free_physics)(fo_world *world);

    // The rest means something only during a tick.
    fo_worker *workers;
    size_t worker_count, busy_workers;
    uint32_t creator; // The cost source to name if the entities now being made pass their limit.
    FO_LIST(fo_signal_range) signal_ranges;
    fo_store spare_signals;
    fo_sorter sorter, effect_order;
    FO_LIST(fo_pending_spawn) spawns;
    FO_LIST(const fo_effect *) initializers; // Each sets one field of a pending spawn.
    fo_ids becoming;                         // The entities that have called become(), in id order.
    FO_LIST(fo_teleport) teleports;
    FO_LIST(fo_id) arrivals; // Players' entities that have come into a zone.
    uint32_t *wanted_groups; // Those that wait to be gathered, with room for all.
    size_t wanted_group_count;
    fo_group_view wanted_view;
    fo_error failure; // Why the tick has stopped. Every phase ends early once this is set.
};

static inline bool fo_has_failed(const fo_world *world) {
    return world->failure.code != FO_OK;
}

// Stops the tick unless `had_memory`, which it returns.
bool fo_check_memory(fo_world *world, bool had_memory);

fo_world *fo_world_allocate(const fo_world_def *def, fo_error *error); // With no rows at all.
// Gives the world, or destroys it and fills `error` if it has failed.
fo_world *fo_world_unless_failed(fo_world *world, fo_error *error);
void fo_publish(fo_world *world); // Brings `tables` up to date with the stores.

// The one row of the world's own table, which holds shared vars and zones.
static inline fo_row fo_world_row(const fo_world *world) {
    FO_ASSERT(world->stores);
    return (fo_row){&world->stores[FO_WORLD_TABLE], 0};
}

static inline fo_store *fo_store_of(const fo_world *world, uint32_t kind) {
    return &world->stores[FO_FIRST_KIND_TABLE + kind];
}

#define FO_EACH_KIND(store, world)                                \
    for (fo_store *store = (world)->stores + FO_FIRST_KIND_TABLE; \
         (store) < (world)->stores + (world)->store_count; (store)++)

// The same, for only those that have entities. A room mostly holds few of its game's kinds.
#define FO_EACH_KIND_IN_USE(store, world) \
    for (fo_store *store = (world)->first_in_use; (store); (store) = (store)->next_in_use)

// The rows of a table that are this worker's share. Shares meet at the edge of a cache line, so
// that two workers never write to the same one.
static inline void fo_worker_rows(const fo_worker *worker, const fo_store *store, uint32_t *first,
                                  uint32_t *end) {
    uint64_t lines = (store->count + 7) / 8, workers = worker->world->busy_workers;
    *first = workers == 1 ? 0 : (uint32_t)(lines * worker->index / workers * 8);
    *end = workers == 1 ? store->count
                        : (uint32_t)FO_MIN(lines * (worker->index + 1) / workers * 8, store->count);
}

// The row's store is NULL if the entity is gone.
static inline fo_row fo_find(const fo_world *world, fo_id id) {
    const fo_directory_entry *slot = fo_directory_slot(&world->directory, id);
    return slot->id == FO_NONE || slot->table == FO_GONE
               ? (fo_row){0}
               : (fo_row){&world->stores[slot->table], slot->row};
}

// For one that must exist: an actor before phase 6, a part's holder, or a signal's receiver.
static inline fo_row fo_find_present(const fo_world *world, fo_id id) {
    fo_row row = fo_find(world, id);
    FO_ASSERT(row.store);
    return row;
}

static inline uint32_t fo_space_of(const fo_world *world, fo_row entity) {
    if (world->game->spaces.count == 1) {
        return 0;
    }
    const fo_zone *zone = fo_zone_named(world->game, fo_get(entity, FO_ZONE));
    return zone ? zone->space : 0;
}

// Who began the chain of spawns that made an entity. One that nobody spawned is its own origin.
static inline fo_id fo_origin_of(fo_row entity) {
    return fo_get(entity, FO_ORIGIN) ? fo_get(entity, FO_ORIGIN) : fo_get(entity, FO_ID);
}

static inline int64_t fo_origin_player_of(fo_row entity) {
    return fo_get(entity, fo_get(entity, FO_ORIGIN) ? FO_ORIGIN_PLAYER : FO_PLAYER);
}

// An entity's own time, which falls behind the world's while it is slowed.
static inline fo_number fo_clock_of(const fo_world *world, fo_row entity) {
    return world->tick * FO_ONE - fo_get(entity, FO_LAG);
}

// A body's move in this tick, once motion has run.
static inline fo_moving_box fo_move_of(fo_row body) {
    return (fo_moving_box){fo_get_vec(body, FO_MOVED_FROM), fo_get_vec(body, FO_POSITION),
                           fo_half_size(body)};
}

// The same for the rows from `first` on, on the floor plane.
static inline fo_plane_moves fo_plane_moves_of(const fo_world *world, fo_row first) {
    fo_floor_plane floor = fo_floor_plane_of(world->colliders->terrain);
    fo_cell *const *columns = first.store->columns;
    fo_plane_moves moves;
    for (unsigned i = 0; i < 2; i++) {
        unsigned axis = floor.axes[i];
        moves.from[i] = columns[FO_MOVED_FROM + axis] + first.index;
        moves.to[i] = columns[FO_POSITION + axis] + first.index;
        moves.sizes[i] = columns[FO_SIZE] ? columns[FO_SIZE + axis] + first.index : NULL;
        moves.size[i] = 2 * first.store->kind->plan->half.axis[axis];
    }
    return moves;
}

// A box around all of that move, and the smallest step more on every side.
static inline fo_box fo_swept_box(const fo_game *game, fo_row body) {
    fo_vec half = fo_half_size(body);
    fo_box swept = {0};
    for (unsigned axis = 0; axis < game->dimensions; axis++) {
        fo_number from = body.store->columns[FO_MOVED_FROM + axis][body.index];
        fo_number to = body.store->columns[FO_POSITION + axis][body.index];
        swept.min.axis[axis] = FO_MIN(from, to) - half.axis[axis] - 1;
        swept.max.axis[axis] = FO_MAX(from, to) + half.axis[axis] + 1;
    }
    return swept;
}
