// Reading a world by name, for a host.
#include "sim/world/world.h"

#include "sim/state/describe.h"
#include "sim/state/diff.h"

// No two ids are equal, so every C library's qsort agrees.
static int compare_ids(const void *left, const void *right) {
    fo_id a = *(const fo_id *)left, b = *(const fo_id *)right;
    return (a > b) - (a < b);
}

size_t fo_world_entities(const fo_world *world, fo_id *ids, size_t capacity) {
    size_t count = 0;
    if (world->entity_count == 0 || world->entity_count > capacity) {
        return world->entity_count;
    }
    FO_EACH_KIND (store, world) {
        FO_EACH_ROW (row, store) {
            ids[count++] = fo_get(row, FO_ID);
        }
    }
    qsort(ids, count, sizeof *ids, compare_ids);
    return count;
}

const char *fo_world_kind(const fo_world *world, fo_id entity) {
    fo_row row = fo_find(world, entity);
    return row.store ? row.store->kind->name : NULL;
}

typedef struct place {
    const fo_table *table;
    const fo_field *field; // NULL if there is no such entity or field.
    size_t row;
} place;

static place find_place(const fo_world *world, fo_id entity, const char *path) {
    size_t table = FO_WORLD_TABLE, row = 0;
    if (entity != FO_NONE && !fo_world_find(world, entity, &table, &row)) {
        return (place){0};
    }
    return (place){&world->tables[table], fo_find_field(&world->tables[table], path), row};
}

bool fo_world_get(const fo_world *world, fo_id entity, const char *path, fo_value *value) {
    place at = find_place(world, entity, path);
    if (!at.field) {
        return false;
    }
    *value = (fo_value){.type = at.field->type, .cell = fo_cell_at(at.table, at.field, 0, at.row)};
    for (size_t axis = 1; at.field->type == FO_VEC && axis < world->game->dimensions; axis++) {
        value->vec.axis[axis] = fo_cell_at(at.table, at.field, axis, at.row);
    }
    return true;
}

const char *fo_world_get_name(const fo_world *world, fo_id entity, const char *path) {
    place at = find_place(world, entity, path);
    return at.field && at.field->type == FO_NAME ? fo_name_at(at.table, at.field, at.row) : NULL;
}

bool fo_world_diff(const fo_world *a, const fo_world *b, fo_hear_change *hear, void *context) {
    fo_state left = fo_world_state(a), right = fo_world_state(b);
    return fo_state_diff(&left, &right, &(fo_diff_def){.hear = hear, .context = context});
}
