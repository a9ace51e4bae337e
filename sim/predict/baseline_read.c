// The client's half of a baseline: making a world of the excerpt from it.
#include "sim/predict/baseline.h"

#include "sim/transfer/transfer.h"

#include <string.h>

typedef struct unpacking {
    const unsigned char *at, *end;
    fo_world *world;
    fo_id last_id;
} unpacking;

static void find_damaged(unpacking *u) {
    if (!fo_has_failed(u->world)) {
        fo_fail(&u->world->failure, FO_BAD_FILE, "the server's baseline is damaged");
    }
    u->at = u->end;
}

// 0 once anything is damaged.
static int64_t take_varint(unpacking *u, int64_t most) {
    uint64_t value = 0;
    for (unsigned shift = 0; u->at < u->end && shift < 63; shift += 7) {
        value |= (uint64_t)(*u->at & 0x7f) << shift;
        if (*u->at++ < 0x80 && value <= (uint64_t)most) {
            return (int64_t)value;
        }
        if (u->at[-1] < 0x80) {
            break;
        }
    }
    find_damaged(u);
    return 0;
}

// A name that the excerpt lacks reads as `otherwise`.
static fo_cell name_with_label(const fo_names *names, fo_cell label, fo_cell otherwise) {
    for (size_t i = 0; i < names->count; i++) {
        if (fo_name_label(names->texts[i]) == label) {
            return (fo_cell)i;
        }
    }
    return otherwise;
}

// NULL if the excerpt has no use for it.
static const fo_field *field_with_label(const fo_store *store, int64_t label, int64_t width) {
    FO_EACH (field, store->schema->fields) {
        if (fo_name_label(field->path) == label && field->width == width) {
            return field;
        }
    }
    return NULL;
}

static void take_field(unpacking *u, fo_store *store, uint32_t width) {
    const fo_field *field = field_with_label(store, take_varint(u, UINT32_MAX), width);
    for (uint32_t axis = 0; axis < width; axis++) {
        FO_EACH_ROW (row, store) {
            int64_t bits = take_varint(u, INT64_MAX);
            fo_cell cell = bits % 2 ? -(bits / 2) : bits / 2;
            if (!field) {
                continue;
            }
            if (field->type == FO_NAME) {
                cell = name_with_label(field->names, cell, fo_get(row, field->column));
            } else if (field->type == FO_ENTITY || (store->kind && field->column == FO_ID)) {
                u->last_id = FO_MAX(u->last_id, cell);
            }
            fo_put(row, field->column + axis, cell);
        }
    }
}

static void take_table(unpacking *u) {
    int64_t label = take_varint(u, UINT32_MAX), rows = take_varint(u, FO_BASELINE_SIGNALS);
    fo_store *store = NULL;
    for (size_t i = 0; i < u->world->store_count && !store; i++) {
        bool is_it = fo_table_label(u->world->stores[i].schema->name, i) == label;
        store = is_it ? &u->world->stores[i] : NULL;
    }
    if (!store || store->count ||
        !fo_check_memory(u->world, fo_store_fill(store, (size_t)rows, true))) {
        find_damaged(u);
        return;
    }
    for (int64_t width; (width = take_varint(u, FO_TEXT_MAX));) {
        take_field(u, store, (uint32_t)width);
    }
}

// Others' machines have started, or they would run the `enter` of the states that they are in.
static void start_others(fo_world *world) {
    FO_EACH_KIND (store, world) {
        FO_EACH_ROW (row, store) {
            FO_EACH (machine, store->kind->plan->machines) {
                if (!fo_get(row, FO_PLAYER) && machine->fresh_column) {
                    fo_put(row, machine->fresh_column, false);
                }
            }
        }
    }
}

bool fo_read_baseline(const fo_game *excerpt, const void *bytes, size_t size, fo_baseline *baseline,
                      fo_error *error) {
    fo_world *world = fo_world_allocate(&(fo_world_def){excerpt}, error);
    *baseline = (fo_baseline){0};
    if (!world) {
        return false;
    }
    unpacking u = {bytes, size ? (const unsigned char *)bytes + size : bytes, world};
    world->tick = take_varint(&u, FO_TICK_MAX);
    baseline->ack = take_varint(&u, INT64_MAX) - 1;
    baseline->player = take_varint(&u, FO_INTEGER_MAX);
    while (u.at < u.end) {
        take_table(&u);
    }
    FO_EACH_ROW (globals, &world->stores[FO_WORLD_TABLE]) {
        fo_put(globals, FO_LAST_ID, u.last_id);
    }
    start_others(world);
    fo_validate(world, FO_BAD_FILE);
    baseline->world = fo_world_unless_failed(world, error);
    return baseline->world;
}
