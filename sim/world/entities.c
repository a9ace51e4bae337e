#include "sim/world/entities.h"

#include "sim/number/vec.h"
#include "sim/world/limits.h"
#include "sim/world/observe.h"
#include "sim/world/parked_signals.h"
#include "sim/world/players.h"
#include "sim/world/random.h"
#include "sim/world/skeleton.h"

#include <string.h>

// The directory ----------------------------------------------------------------------------------

// Enters the rows from `first` on in the directory. Gives how many of their ids were new to the
// directory.
static size_t record_addresses(fo_world *world, const fo_store *store, uint32_t first) {
    const fo_directory directory = world->directory;
    const fo_cell *ids = store->columns[FO_ID];
    uint32_t table = (uint32_t)(store - world->stores);
    size_t added = 0;
    for (uint32_t row = first, count = store->count; row < count; row++) {
        fo_directory_entry *slot = fo_directory_slot(&directory, ids[row]);
        added += slot->id == FO_NONE;
        *slot = (fo_directory_entry){ids[row], table, row};
    }
    world->directory.used += added;
    return added;
}

// This also clears out the slots of entities that are gone. False if an id comes twice, or memory
// runs out.
static bool rebuild_directory(fo_world *world, size_t room) {
    fo_directory *directory = &world->directory;
    size_t size = 16;
    while (size < room + room / 2) {
        size *= 2;
    }
    if (directory->slots && size == directory->mask + 1) {
        memset(directory->slots, 0, size * sizeof *directory->slots);
    } else {
        fo_directory_entry *slots = calloc(size, sizeof *slots);
        if (!slots) {
            return fo_check_memory(world, false);
        }
        free(directory->slots);
        *directory = (fo_directory){slots, size - 1};
    }
    directory->used = 0;
    bool are_unique = true;
    FO_EACH_KIND (store, world) {
        are_unique &= record_addresses(world, store, 0) == store->count;
    }
    return are_unique;
}

static bool make_room_in_directory(fo_world *world, size_t more) {
    size_t size = world->directory.mask + 1;
    return world->directory.used + more <= size - size / 4 ||
           rebuild_directory(world, world->entity_count + FO_MAX(more, world->entity_count / 2));
}

static fo_zone_cache *wave_cache(const fo_world *world, fo_row entity) {
    const fo_zone *zone = fo_zone_named(world->game, fo_get(entity, FO_WAVE));
    return zone ? &world->zones[zone - world->game->zones.items] : NULL;
}

static void list_kinds_in_use(fo_world *world) {
    fo_store **link = &world->first_in_use;
    FO_EACH_KIND (store, world) {
        *link = store;
        link = store->count ? &store->next_in_use : link;
    }
    *link = NULL;
}

static void add_kind_in_use(fo_world *world, fo_store *store) {
    fo_store **link = &world->first_in_use;
    while (*link && *link < store) {
        link = &(*link)->next_in_use;
    }
    store->next_in_use = *link;
    *link = store;
}

bool fo_rebuild_indexes(fo_world *world) {
    list_kinds_in_use(world);
    fo_drop_parked_signals(world);
    world->knows_unseen_emitters = false;
    world->entity_count = 0;
    memset(world->zones, 0, world->game->zones.count * sizeof *world->zones);
    FO_EACH_KIND (store, world) {
        world->entity_count += store->count;
        for (fo_row row = {store, 0}; store->columns[FO_WAVE] && row.index < store->count;
             row.index++) {
            fo_zone_cache *cache = wave_cache(world, row);
            if (cache) {
                cache->wave_size++;
            }
        }
    }
    fo_publish(world);
    return rebuild_directory(world, world->entity_count);
}

// Making -----------------------------------------------------------------------------------------

static void pass_entity_limit(fo_world *world) {
    // The tick is lost anyway, so its account of effects can be reused for spawns.
    int64_t *costs = world->workers[0].costs;
    memset(costs, 0, world->game->layout->cost_sources.count * sizeof *costs);
    world->workers[0].load++;
    costs[world->creator] = 1;
    FO_EACH (pending, world->spawns) {
        costs[pending->effect->site->cost_source]++;
    }
    fo_pass_limit(world, "entities", world->game->limits.entities, costs);
}

fo_row fo_create(fo_world *world, uint32_t kind, uint64_t key, fo_vec position, fo_cell zone) {
    fo_row globals = fo_world_row(world);
    fo_id id = fo_get(globals, FO_LAST_ID) + 1;
    if (!fo_has_failed(world) &&
        ((int64_t)world->entity_count >= world->game->limits.entities || id > FO_INTEGER_MAX)) {
        pass_entity_limit(world);
    }
    if (fo_is_interrupted(&world->workers[0])) {
        fo_collect_charges(world);
    }
    if (fo_has_failed(world) || !make_room_in_directory(world, 1)) {
        return (fo_row){0};
    }
    fo_row row = fo_store_add(fo_store_of(world, kind));
    if (!fo_check_memory(world, row.store)) {
        return row;
    }
    if (row.index == 0) {
        add_kind_in_use(world, row.store);
    }
    fo_put(globals, FO_LAST_ID, id);
    fo_put(row, FO_ID, id);
    fo_put(row, FO_RANDOM_KEY, (fo_cell)key);
    fo_put_if_kept(row, FO_ZONE, zone);
    fo_put_vec(row, FO_POSITION, position);
    FO_EACH (plan, row.store->kind->plan->machines) {
        uint32_t depth = plan->machine->states.items[fo_get(row, plan->state_column)].depth;
        for (uint32_t i = 0; i < depth; i++) {
            fo_put(row, plan->entered_column + i, world->tick * FO_ONE);
        }
    }
    record_addresses(world, row.store, row.index);
    world->entity_count++;
    return row;
}

static void override_vars(fo_row entity, const fo_overrides *vars) {
    FO_EACH (override, *vars) {
        fo_put_value(entity,
                     entity.store->kind->plan->var_columns[override->var] + override->offset,
                     override->value);
    }
}

void fo_finish_entity(fo_world *world, fo_row entity) {
    if (fo_is_watched(world, FO_NOTE_SPAWNED, fo_get(entity, FO_ID))) {
        fo_note note = {.type = FO_NOTE_SPAWNED,
                        .other = fo_get(entity, FO_OWNER),
                        .origin = fo_origin_of(entity)};
        fo_notify(world, note, entity, NULL);
    }
    fo_create_parts(world, entity);
}

void fo_create_parts(fo_world *world, fo_row holder) {
    const fo_kind *kind = holder.store->kind;
    for (size_t i = 0; i < kind->parts.count; i++) {
        const fo_part *part = &kind->parts.items[i];
        uint64_t key = fo_mix((uint64_t)fo_get(holder, FO_RANDOM_KEY), i);
        fo_row row = fo_create(world, part->kind, key, fo_bone_position(holder, part->bone),
                               fo_get(holder, FO_ZONE));
        if (!row.store) {
            return;
        }
        fo_put(row, FO_OWNER, fo_get(holder, FO_ID));
        fo_put_if_kept(row, FO_ORIGIN, fo_origin_of(holder));
        fo_put_if_kept(row, FO_ORIGIN_PLAYER, fo_origin_player_of(holder));
        fo_put(row, FO_BONE, kind->bones.items[part->bone].symbol);
        fo_put_if_kept(row, FO_FACING, fo_get(holder, FO_FACING));
        override_vars(row, &part->vars);
        fo_finish_entity(world, row);
    }
}

fo_row fo_place(fo_world *world, const fo_placement *placement, uint64_t key, fo_cell zone) {
    const fo_placement_extras *extras = placement->extras;
    fo_vec at = placement->at;
    for (uint64_t axis = 0; axis < 3; axis++) {
        fo_number spread = extras->spread.axis[axis];
        if (spread) { // Its scripts count draws up from 0, so they never reach this one.
            fo_number offset = fo_random_between(world, key, ~axis, -spread, spread);
            at.axis[axis] = fo_add(at.axis[axis], offset);
        }
    }
    fo_row row = fo_create(world, placement->kind, key, at, extras->zone ? extras->zone : zone);
    if (row.store) {
        fo_put_vec(row, FO_VELOCITY, extras->velocity);
        fo_put_if_kept(row, FO_FACING, extras->faces_left ? -FO_ONE : FO_ONE);
        if (extras->has_size) {
            fo_put_vec(row, FO_SIZE, extras->size);
        }
        override_vars(row, &extras->vars);
    }
    return row;
}

void fo_place_all(fo_world *world, const fo_placements *placements, uint64_t key,
                  const fo_zone *zone, bool is_wave) {
    const fo_game *game = world->game;
    fo_cell round =
        zone ? fo_get(fo_world_row(world), fo_zone_column(game, zone, FO_ZONE_ROUND)) : 0;
    world->creator = zone ? fo_cost_of_zone(game, zone) : FO_COST_OF_INPUTS;
    make_room_in_directory(world, placements->count);
    FO_EACH (placement, *placements) {
        uint64_t own_key = fo_key_in_list(game, key, placement->kind, placement->ordinal);
        int64_t copies = placement->extras->count +
                         fo_multiply(placement->extras->growth, fo_whole(round)) / FO_ONE;
        for (int64_t copy = 0; copy < copies && !fo_has_failed(world); copy++) {
            fo_row row = fo_place(world, placement, fo_mix(own_key, (uint64_t)copy),
                                  zone ? zone->symbol : 0);
            if (row.store && is_wave) {
                fo_put(row, FO_WAVE, zone->symbol);
                wave_cache(world, row)->wave_size++;
            }
            if (row.store) {
                fo_finish_entity(world, row);
            }
        }
    }
}

// Removing ---------------------------------------------------------------------------------------

static void despawn_orphaned_parts(fo_world *world) {
    FO_EACH (kind, world->game->layout->part_kinds) {
        FO_EACH_ROW (part, fo_store_of(world, *kind)) {
            if (fo_get(part, FO_BONE) &&
                fo_get(fo_find_present(world, fo_get(part, FO_OWNER)), FO_DESPAWNED)) {
                fo_put(part, FO_DESPAWNED, 1);
            }
        }
    }
}

// Takes an entity that is about to be removed out of the indexes, and away from its player.
static void unlink_entity(fo_world *world, fo_row entity) {
    if (fo_is_watched(world, FO_NOTE_REMOVED, fo_get(entity, FO_ID))) {
        fo_notify(world, (fo_note){.type = FO_NOTE_REMOVED}, entity, NULL);
    }
    fo_zone_cache *cache = wave_cache(world, entity);
    if (cache) {
        cache->wave_size--;
    }
    fo_row player = fo_find_player(world, fo_get(entity, FO_PLAYER));
    if (player.store) {
        fo_keep_vars(world, player, entity);
        fo_put(player, FO_PLAYER_ENTITY, FO_NONE);
        fo_put(player, FO_PLAYER_LOST, world->tick);
    }
    fo_directory_slot(&world->directory, fo_get(entity, FO_ID))->table = FO_GONE;
    world->entity_count--;
}

// Closes the gaps in a stretch of rows, moving those that stay down to `to`. Gives how many stay.
static uint32_t close_gaps(fo_store *store, uint32_t to, uint32_t first, uint32_t end) {
    fo_cell *despawned = store->columns[FO_DESPAWNED];
    uint32_t rows[FO_LANES], kept = 0;
    for (uint32_t row = first; row < end; row++) {
        if (!despawned[row]) {
            rows[kept++] = row;
        }
    }
    memset(despawned + first, 0, (end - first) * sizeof *despawned);
    FO_EACH (column, store->schema->stored) {
        fo_cell *cells = store->columns[*column], *next = cells + to;
#pragma GCC unroll 4
        for (size_t i = 0; i < kept; i++) {
            next[i] = cells[rows[i]];
        }
    }
    return kept;
}

static void compact(fo_world *world, fo_store *store) {
    const fo_cell *despawned = store->columns[FO_DESPAWNED];
    uint32_t count = store->count, first = count;
    if (!despawned || fo_are_all(despawned, count, 0)) {
        return;
    }
    for (uint32_t row = 0; row < count; row++) {
        if (despawned[row]) {
            unlink_entity(world, (fo_row){store, row});
            first = FO_MIN(first, row);
        }
    }
    store->count = first;
    for (uint32_t row = first; row < count; row += FO_LANES) {
        store->count += close_gaps(store, store->count, row, FO_MIN(count, row + FO_LANES));
    }
    record_addresses(world, store, first);
}

void fo_remove_despawned(fo_world *world) {
    despawn_orphaned_parts(world);
    for (fo_store **link = &world->first_in_use; *link;) {
        compact(world, *link);
        if ((*link)->count) {
            link = &(*link)->next_in_use;
        } else {
            *link = (*link)->next_in_use;
        }
    }
}
