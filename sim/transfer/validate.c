// What must be true of any world between ticks. A file comes from a stranger, and the phases rely
// on all of this without checking again.
#include "sim/transfer/transfer.h"

#include "foliot/number.h"
#include "sim/base/text.h"
#include "sim/world/entities.h"
#include "sim/world/players.h"
#include "sim/world/ranges.h"
#include "sim/world/skeleton.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct check {
    fo_world *world;
    fo_status code;
} check;

// For a fault of the whole state. `fault` begins with a path, as JSON and diffs give it.
static bool require_of_world(const check *k, bool holds, const char *fault) {
    return holds || (!fo_has_failed(k->world) &&
                     fo_fail(&k->world->failure, k->code, "the state is impossible: %s", fault));
}

static const char *path_of(const fo_schema *schema, uint32_t column) {
    FO_EACH (field, schema->fields) {
        if (column >= field->column && column < field->column + field->width) {
            return field->path;
        }
    }
    return "(a field that it lacks)";
}

// For a fault of one field. The message gives the field's path, and then `fault`.
static bool require(const check *k, bool holds, fo_row row, uint32_t column, const char *fault) {
    if (holds || fo_has_failed(k->world)) {
        return holds;
    }
    const fo_store *store = row.store;
    bool is_signal = store == &k->world->stores[FO_SIGNAL_TABLE];
    char list[64] = "";
    if (store != &k->world->stores[FO_WORLD_TABLE]) {
        (void)snprintf(list, sizeof list, "%s.%" PRId64 ".%s",
                       store->kind || is_signal ? "entities" : store->schema->name, fo_get(row, 0),
                       is_signal ? "signals." : "");
    }
    return fo_fail(&k->world->failure, k->code, "the state is impossible: %s%s %s", list,
                   path_of(store->schema, column), fault);
}

static bool is_between(fo_cell value, fo_cell low, fo_cell high) {
    return value >= low && value <= high;
}

static bool is_text(fo_row row, uint32_t column) {
    char bytes[FO_TEXT_MAX];
    for (uint32_t i = 0; i < FO_TEXT_MAX; i++) {
        bytes[i] = (char)((uint64_t)fo_get(row, column + i / 8) >> (i % 8 * 8));
        if (i && bytes[i] && !bytes[i - 1]) {
            return false;
        }
    }
    return fo_utf8_prefix(bytes, FO_TEXT_MAX) == FO_TEXT_MAX;
}

static bool fits_type(const fo_field *field, fo_row row, uint32_t axis, fo_id last_id) {
    fo_cell cell = fo_get(row, field->column + axis);
    switch (field->type) {
    case FO_NUMBER:
    case FO_VEC:
        return fo_saturate(cell) == cell;
    case FO_BOOL:
        return is_between(cell, 0, 1);
    case FO_ENTITY:
        return is_between(cell, 0, last_id);
    case FO_INTEGER:
        return is_between(cell, 0, FO_INTEGER_MAX);
    case FO_TEXT:
        return axis || is_text(row, field->column);
    default: // Names were matched as they were copied, and a key may be anything.
        return true;
    }
}

static void check_types(const check *k, fo_store *store) {
    fo_id last_id = fo_get(fo_world_row(k->world), FO_LAST_ID);
    FO_EACH (field, store->schema->fields) {
        for (uint32_t axis = 0; axis < field->width; axis++) {
            FO_EACH_ROW (row, store) {
                require(k, fits_type(field, row, axis, last_id), row, field->column,
                        field->type == FO_ENTITY ? "is an id past last_id" : "is out of range");
            }
        }
    }
}

// Each table is sorted by its first column.
static void check_order(const check *k, fo_store *store, bool may_repeat, fo_cell highest) {
    fo_cell last = may_repeat ? 1 : 0;
    FO_EACH_ROW (row, store) {
        fo_cell key = fo_get(row, 0);
        require(k, is_between(key, last + !may_repeat, highest), row, 0,
                "is repeated, out of order or out of range");
        last = key;
    }
}

// `first` is the column that the fields count from, which is 0 except for a zone's.
static void check_ranges(const check *k, fo_store *store, fo_builtin_fields fields,
                         uint32_t first) {
    FO_EACH (field, fields) {
        uint32_t column = first + field->column, end = column + FO_ROOM_FOR(field->type);
        for (; field->range && column < end && store->columns[column]; column++) {
            FO_EACH_ROW (row, store) {
                require(k, fo_is_in_range(k->world, row, field->range, fo_get(row, column)), row,
                        column, "is out of range");
            }
        }
    }
}

static bool has_active_wave(const fo_world *world, const fo_zone *zone) {
    for (uint32_t wave = 0; zone && wave < zone->waves.count; wave++) {
        uint32_t column = fo_zone_column(world->game, zone, FO_ZONE_COLUMNS + wave);
        if (fo_get(fo_world_row(world), column) == FO_WAVE_ACTIVE) {
            return true;
        }
    }
    return false;
}

static void check_machine(const check *k, fo_row entity, const fo_machine_plan *plan) {
    const fo_machine *machine = plan->machine;
    const fo_state_def *leaf = &machine->states.items[fo_get(entity, plan->state_column)];
    require(k, !leaf->initial, entity, plan->state_column,
            "must be a state that has no states inside it");
    for (uint32_t depth = 0; depth < plan->depth; depth++) {
        fo_cell latest = depth < leaf->depth ? fo_clock_of(k->world, entity) : 0;
        require(k, is_between(fo_get(entity, plan->entered_column + depth), 0, latest), entity,
                plan->entered_column + depth,
                depth < leaf->depth ? "must be from 0 to the entity's own clock"
                                    : "must be 0, as its state is not that deep");
    }
    require(k, !plan->halted_column || !fo_get(entity, plan->halted_column) || !fo_is_alive(entity),
            entity, plan->halted_column, "can be true only of the dead");
}

// A part is made after its holder, and is of a kind that comes deeper, so there are no cycles.
static bool is_well_attached(const fo_world *world, fo_row part) {
    fo_row holder = fo_find(world, fo_get(part, FO_OWNER));
    return holder.store && holder.store->kind->part_depth < part.store->kind->part_depth &&
           fo_find_bone(holder.store->kind, fo_get(part, FO_BONE)) != FO_NO_INDEX;
}

static void check_entity(const check *k, fo_row entity) {
    const fo_world *world = k->world;
    const fo_game *game = world->game;
    const fo_kind *kind = entity.store->kind;
    fo_cell wave = fo_get(entity, FO_WAVE);
    fo_row player = fo_find_player(world, fo_get(entity, FO_PLAYER));
    require(k, !wave || has_active_wave(world, fo_zone_named(game, wave)), entity, FO_WAVE,
            "must be a zone that has an active wave");
    require(k, !fo_get(entity, FO_BONE) || is_well_attached(world, entity), entity, FO_BONE,
            "must be a bone of an owner that can hold this part");
    require(k,
            !fo_get(entity, FO_PLAYER) ||
                (player.store && fo_get(player, FO_PLAYER_ENTITY) == fo_get(entity, FO_ID)),
            entity, FO_PLAYER, "must be a player whose entity this is");
    FO_EACH (plan, kind->plan->machines) {
        check_machine(k, entity, plan);
    }
}

static void check_zone(const check *k, const fo_zone *zone) {
    fo_row globals = fo_world_row(k->world);
    uint32_t first = fo_zone_column(k->world->game, zone, 0);
    check_ranges(k, globals.store, fo_zone_fields, first);
    for (uint32_t wave = 1; wave < zone->waves.count; wave++) {
        uint32_t column = first + FO_ZONE_COLUMNS + wave;
        require(k,
                fo_get(globals, column) == FO_WAVE_HIDDEN ||
                    fo_get(globals, column - 1) == FO_WAVE_DESTROYED,
                globals, column, "must be hidden until the wave before it is destroyed");
    }
}

static void check_links(const check *k) {
    fo_world *world = k->world;
    for (size_t i = 0; i < world->store_count; i++) {
        check_ranges(k, &world->stores[i],
                     i < FO_FIRST_KIND_TABLE ? fo_fixed_fields[i] : fo_entity_fields, 0);
    }
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_id id = fo_get(player, FO_PLAYER_ENTITY);
        fo_row entity = fo_find(world, id);
        require(k,
                !id ||
                    (entity.store && fo_get(entity, FO_PLAYER) == fo_get(player, FO_PLAYER_NUMBER)),
                player, FO_PLAYER_ENTITY, "must be null, or an entity whose player this is");
    }
    FO_EACH_ROW (signal, &world->stores[FO_SIGNAL_TABLE]) {
        fo_row to = fo_find(world, fo_get(signal, FO_SIGNAL_TO));
        fo_cell name = fo_get(signal, FO_SIGNAL_NAME);
        require(k, to.store, signal, FO_SIGNAL_TO, "is no entity");
        require(k, name && (name != FO_DIED || !to.store || !fo_is_alive(to)), signal,
                FO_SIGNAL_NAME, "must be a signal, and `died` only for the dead");
    }
    FO_EACH (zone, world->game->zones) {
        check_zone(k, zone);
    }
    FO_EACH_KIND (store, world) {
        FO_EACH_ROW (entity, store) {
            check_entity(k, entity);
        }
    }
}

void fo_validate(fo_world *world, fo_status code) {
    const check *k = &(check){world, code};
    const fo_layout *layout = world->game->layout;
    fo_row globals = fo_world_row(world);
    require_of_world(k, is_between(world->tick, 0, FO_TICK_MAX), "tick is out of range");
    require_of_world(k, globals.store->count == 1, "world must have one row");
    for (size_t i = 0; i < world->store_count && !fo_has_failed(world); i++) {
        check_types(k, &world->stores[i]);
    }
    if (fo_has_failed(world)) {
        return;
    }
    fo_cell outcome = fo_get(globals, FO_OUTCOME);
    require(k, !outcome || outcome == layout->won || outcome == layout->lost, globals, FO_OUTCOME,
            "must be won, lost or null");
    check_order(k, &world->stores[FO_PLAYER_TABLE], false, FO_INTEGER_MAX);
    check_order(k, &world->stores[FO_SIGNAL_TABLE], true, FO_INTEGER_MAX);
    check_order(k, &world->stores[FO_EVENT_TABLE], false, fo_get(globals, FO_LAST_EVENT));
    FO_EACH_KIND (store, world) {
        check_order(k, store, false, fo_get(globals, FO_LAST_ID));
    }
    if (!fo_has_failed(world) &&
        require_of_world(k, fo_rebuild_indexes(world), "entities has the same id twice")) {
        require_of_world(k, (int64_t)world->entity_count <= world->game->limits.entities,
                         "entities has more than limits.entities");
        check_links(k);
    }
}
