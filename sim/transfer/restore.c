// Making a world from a saved state of the same game.
#include "sim/transfer/transfer.h"

#include <string.h>

#define IMPOSSIBLE(...) fo_fail(&world->failure, FO_BAD_FILE, __VA_ARGS__)

const char *fo_renamed(const fo_renames *renames, const char *name) {
    FO_EACH (rename, *renames) {
        if (strcmp(rename->from, name) == 0) {
            return rename->to;
        }
    }
    return name;
}

fo_store *fo_store_named(const fo_world *world, const char *kind) {
    uint32_t index = fo_index_named(world->game, kind, FO_AS_KIND);
    return index == FO_NO_INDEX ? NULL : fo_store_of(world, index);
}

// The cell for a text, or -1.
static fo_cell cell_named(const fo_game *game, const fo_names *names, const char *text) {
    if (!text) {
        return names->texts[0] ? -1 : 0;
    }
    if (names == &game->layout->symbols) {
        fo_symbol symbol = fo_find_symbol(game, text);
        return symbol ? (fo_cell)symbol : -1;
    }
    for (size_t i = 0; i < names->count; i++) {
        if (names->texts[i] && strcmp(names->texts[i], text) == 0) {
            return (fo_cell)i;
        }
    }
    return -1;
}

static const char *copy_names(fo_world *world, fo_cell *to, const fo_names *names,
                              const fo_table *table, const fo_field *from,
                              const fo_renaming *renames) {
    const fo_cell *cells = table->columns[from->column];
    size_t count = from->names ? from->names->count : 0;
    fo_cell *known =
        calloc(count + 1, sizeof *known); // One more than each name's cell, once found.
    const char *missing = NULL;
    for (size_t row = 0; known && !missing && row < table->row_count; row++) {
        if (cells[row] < 0 || (uint64_t)cells[row] >= count) {
            missing = "(not among its names)";
            break;
        }
        const char *text = from->names->texts[cells[row]];
        if (!known[cells[row]]) {
            const char *now = text;
            if (renames && text) {
                now = fo_renamed(&renames->kinds, fo_renamed(&renames->zones, text));
            }
            known[cells[row]] = cell_named(world->game, names, now) + 1;
        }
        to[row] = FO_MAX(known[cells[row]] - 1, 0);
        missing = known[cells[row]] ? NULL : text ? text : "none";
    }
    fo_check_memory(world, known);
    free(known);
    return missing;
}

const char *fo_copy_field(fo_world *world, fo_store *store, const fo_field *to,
                          const fo_table *table, const fo_field *from, const fo_renaming *renames) {
    if (to->type == FO_NAME) {
        return copy_names(world, store->columns[to->column], to->names, table, from, renames);
    }
    for (uint32_t axis = 0; axis < to->width && table->row_count; axis++) {
        memcpy(store->columns[to->column + axis], table->columns[from->column + axis],
               table->row_count * sizeof(fo_cell));
    }
    return NULL;
}

// Fields mostly come in the schema's order, so the search starts after the last one found.
static const fo_field *next_field(const fo_schema *schema, const char *path, size_t *place) {
    for (size_t tried = 0; tried < schema->fields.count; tried++) {
        const fo_field *field = &schema->fields.items[(*place)++ % schema->fields.count];
        if (strcmp(field->path, path) == 0) {
            return field;
        }
    }
    return NULL;
}

static void restore_table(fo_world *world, fo_store *store, const fo_table *table) {
    if (store->count) {
        IMPOSSIBLE("the state lists \"%s\" twice", table->name);
        return;
    }
    if (!fo_check_memory(world, fo_store_fill(store, table->row_count, false))) {
        return;
    }
    // A field that an earlier release did not have is at its default.
    FO_EACH (field, store->schema->fields) {
        for (uint32_t axis = 0; axis < field->width; axis++) {
            FO_EACH_ROW (row, store) {
                fo_put(row, field->column + axis, field->blank);
            }
        }
    }
    size_t place = 0;
    for (size_t i = 0; i < table->field_count && !fo_has_failed(world); i++) {
        const fo_field *from = &table->fields[i],
                       *to = next_field(store->schema, from->path, &place);
        if (!to || to->type != from->type || to->width != from->width) {
            IMPOSSIBLE("the state gives %s a field \"%s\" that %s", table->name, from->path,
                       to ? "has another type in its game" : "its game does not have");
            return;
        }
        const char *missing = fo_copy_field(world, store, to, table, from, NULL);
        if (missing) {
            IMPOSSIBLE("in the state, %s's \"%s\" is \"%s\", which its game does not have",
                       table->name, from->path, missing);
        }
    }
}

fo_world *fo_world_restore(const fo_world_def *def, const fo_state *state, fo_error *error) {
    fo_world *world = fo_world_allocate(def, error);
    if (!world) {
        return NULL;
    }
    world->def.seed = state->seed;
    world->tick = state->tick;
    for (size_t i = 0; i < state->table_count && !fo_has_failed(world); i++) {
        const fo_table *table = &state->tables[i];
        fo_store *store =
            i < FO_FIRST_KIND_TABLE ? &world->stores[i] : fo_store_named(world, table->name);
        if (store) {
            restore_table(world, store, table);
        } else {
            IMPOSSIBLE("the state has a kind \"%s\" that its game does not", table->name);
        }
    }
    fo_validate(world, FO_BAD_FILE);
    return fo_world_unless_failed(world, error);
}
