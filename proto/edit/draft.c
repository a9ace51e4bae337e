#include "proto/edit/draft.h"

#include "proto/edit/spawn.h"
#include "proto/plugins.h"
#include "sim/state/describe.h"

#include <string.h>

// Rows -------------------------------------------------------------------------------------------

size_t fo_draft_row_count(const fo_draft_table *table) {
    return table->cells.count / table->row_width;
}

fo_cell *fo_draft_cells(fo_draft_row row, const fo_field *field) {
    return &row.table->cells.items[row.index * row.table->row_width + field->column];
}

fo_cell *fo_draft_cell_at(fo_draft_row row, const char *path) {
    const fo_field *field = fo_find_field(&row.table->about, path);
    return field ? fo_draft_cells(row, field) : NULL;
}

fo_cell fo_draft_number(fo_draft_row row) {
    return *fo_draft_cells(row, row.table->about.fields);
}

fo_draft_row fo_draft_world_row(const fo_state_draft *draft) {
    return (fo_draft_row){&draft->tables[FO_WORLD_TABLE], 0};
}

fo_draft_table *fo_draft_kind(const fo_state_draft *draft, const char *name) {
    for (size_t i = FO_FIRST_KIND_TABLE; i < draft->table_count; i++) {
        if (strcmp(draft->tables[i].about.name, name) == 0) {
            return &draft->tables[i];
        }
    }
    return NULL;
}

void fo_draft_blank(fo_draft_row row, const char *path) {
    size_t size = strlen(path);
    const fo_table *about = &row.table->about;
    for (const fo_field *field = about->fields; field < about->fields + about->field_count;
         field++) {
        bool is_below = size == 0 || (strncmp(field->path, path, size) == 0 &&
                                      (field->path[size] == '.' || !field->path[size]));
        for (size_t axis = 0; is_below && axis < field->width; axis++) {
            fo_draft_cells(row, field)[axis] = field->blank;
        }
    }
}

fo_draft_row fo_draft_add_row(fo_draft_table *table, fo_error *error) {
    if (!FO_RESERVE(table->cells, table->cells.count + table->row_width)) {
        fo_fail_memory(error);
        return (fo_draft_row){0};
    }
    fo_draft_row row = {table, fo_draft_row_count(table)};
    table->cells.count += table->row_width;
    fo_draft_blank(row, "");
    return row;
}

// From a world -----------------------------------------------------------------------------------

static bool append_rows(fo_draft_table *table, const fo_table *from, fo_error *error) {
    for (size_t i = 0; i < from->row_count; i++) {
        fo_draft_row row = fo_draft_add_row(table, error);
        if (!row.table) {
            return false;
        }
        for (size_t f = 0; f < from->field_count; f++) {
            fo_cell *cells = fo_draft_cells(row, &table->about.fields[f]);
            for (size_t axis = 0; axis < from->fields[f].width; axis++) {
                cells[axis] = fo_cell_at(from, &from->fields[f], axis, i);
            }
        }
    }
    return true;
}

static bool open_table(fo_draft_table *table, const fo_table *from, fo_error *error) {
    fo_field *fields = calloc(from->field_count, sizeof *fields);
    if (!fields) {
        return fo_fail_memory(error);
    }
    table->about = (fo_table){from->name, fields, from->field_count};
    for (size_t i = 0; i < from->field_count; i++) {
        fields[i] = from->fields[i];
        fields[i].column = (uint32_t)table->row_width;
        table->row_width += fields[i].width;
    }
    return append_rows(table, from, error);
}

bool fo_draft_open(fo_state_draft *draft, const fo_world *world, fo_error *error) {
    fo_state state = fo_world_state(world);
    *draft = (fo_state_draft){fo_world_game(world), state.seed, state.tick,
                              calloc(state.table_count, sizeof *draft->tables)};
    if (!draft->tables) {
        return fo_fail_memory(error);
    }
    draft->table_count = state.table_count;
    bool ok = true;
    for (size_t i = 0; ok && i < state.table_count; i++) {
        ok = open_table(&draft->tables[i], &state.tables[i], error);
    }
    return ok;
}

void fo_draft_close(fo_state_draft *draft) {
    for (size_t i = 0; i < draft->table_count; i++) {
        free((void *)draft->tables[i].about.fields);
        FO_FREE(draft->tables[i].cells);
    }
    free(draft->tables);
}

// To a world -------------------------------------------------------------------------------------

// Gives the table's cells by column, with its rows in the order of their first field. The columns
// share one block, which is the first of them.
static bool make_columns(fo_draft_table *from, fo_table *table) {
    size_t count = fo_draft_row_count(from);
    *table = from->about;
    table->row_count = count;
    table->columns = (fo_cell **)calloc(from->row_width, sizeof *table->columns);
    fo_cell *block = table->columns ? calloc(from->cells.count + 1, sizeof *block) : NULL;
    for (size_t column = 0; block && column < from->row_width; column++) {
        table->columns[column] = block + column * count;
    }
    fo_sorter order = {0};
    bool ok = block;
    for (size_t i = 0; ok && i < count; i++) {
        ok = FO_PUSH(order, (fo_sort_item){(uint64_t)fo_draft_number((fo_draft_row){from, i}), i});
    }
    ok = ok && fo_sort(&order);
    for (size_t i = 0; ok && i < count; i++) {
        for (size_t column = 0; column < from->row_width; column++) {
            block[column * count + i] =
                from->cells.items[order.items[i].value * from->row_width + column];
        }
    }
    fo_sorter_free(&order);
    return ok;
}

fo_world *fo_draft_world(const fo_state_draft *draft, fo_error *error) {
    fo_table *tables = calloc(draft->table_count, sizeof *tables);
    bool ok = tables;
    for (size_t i = 0; ok && i < draft->table_count; i++) {
        ok = make_columns(&draft->tables[i], &tables[i]);
    }
    fo_state state = {draft->seed, draft->tick, tables, draft->table_count};
    fo_world_def def = fo_with_plugins((fo_world_def){draft->game});
    fo_world *world = ok || fo_fail_memory(error) ? fo_world_restore(&def, &state, error) : NULL;
    for (size_t i = 0; tables && i < draft->table_count; i++) {
        free(tables[i].columns ? tables[i].columns[0] : NULL);
        free((void *)tables[i].columns);
    }
    free(tables);
    return world;
}

// Entities ---------------------------------------------------------------------------------------

// The draft may be impossible just now, so the entity is made in an empty world and copied over.
fo_draft_row fo_draft_spawn(fo_state_draft *draft, const fo_input *spawn, fo_id id,
                            fo_error *error) {
    fo_cell *last_id = fo_draft_cell_at(fo_draft_world_row(draft), "last_id");
    fo_cell before = id ? id - 1 : *last_id, *column = &before;
    fo_field field = {"last_id", FO_INTEGER, .width = 1};
    fo_table globals = {"world", &field, 1, &column, 1};
    fo_world *empty = fo_world_restore(&(fo_world_def){draft->game},
                                       &(fo_state){draft->seed, draft->tick, &globals, 1}, error);
    bool ok = empty && fo_world_add(empty, spawn, error);
    fo_draft_table *kind = fo_draft_kind(draft, spawn->name);
    fo_draft_row row = {kind, kind ? fo_draft_row_count(kind) : 0};
    for (size_t i = FO_FIRST_KIND_TABLE; ok && i < draft->table_count; i++) {
        const fo_table *made = &fo_world_state(empty).tables[i];
        ok = append_rows(&draft->tables[i], made, error);
        before += (fo_cell)made->row_count;
    }
    *last_id = ok ? FO_MAX(*last_id, before) : *last_id;
    fo_world_destroy(empty);
    return ok ? row : (fo_draft_row){0};
}

// A doomed row has its first field negated, so that the sweep can still tell whose it was.
void fo_draft_doom(fo_draft_row entity) {
    fo_cell *id = fo_draft_cells(entity, entity.table->about.fields);
    *id = *id > 0 ? -*id : *id;
}

static void remove_doomed_rows(fo_draft_table *table) {
    size_t kept = 0, width = table->row_width;
    for (size_t at = 0; at < table->cells.count; at += width) {
        if (table->cells.items[at] >= 0) {
            memmove(&table->cells.items[kept], &table->cells.items[at], width * sizeof(fo_cell));
            kept += width;
        }
    }
    table->cells.count = kept;
}

// Dooms a removed entity's parts, and frees its player. Gives whether it had any parts.
static bool release(fo_state_draft *draft, fo_id id) {
    bool has_parts = false;
    for (size_t t = FO_PLAYER_TABLE; t < draft->table_count; t++) {
        fo_draft_table *table = &draft->tables[t];
        const fo_field *bone = fo_find_field(&table->about, "bone");
        const char *link = t == FO_PLAYER_TABLE ? "entity" : t == FO_SIGNAL_TABLE ? "to" : "owner";
        const fo_field *field =
            t < FO_EVENT_TABLE || bone ? fo_find_field(&table->about, link) : NULL;
        for (fo_draft_row row = {table}; field && row.index < fo_draft_row_count(table);
             row.index++) {
            if (*fo_draft_cells(row, field) != id || (bone && !*fo_draft_cells(row, bone))) {
                continue;
            }
            if (t == FO_PLAYER_TABLE) {
                *fo_draft_cells(row, field) = FO_NONE;
                *fo_draft_cell_at(row, "lost_at") = draft->tick;
            } else {
                fo_draft_doom(row);
                has_parts |= bone != NULL;
            }
        }
    }
    return has_parts;
}

void fo_draft_sweep(fo_state_draft *draft) {
    // Parts may have parts, in a table that has already been passed.
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (size_t t = FO_FIRST_KIND_TABLE; t < draft->table_count; t++) {
            fo_draft_table *table = &draft->tables[t];
            for (fo_draft_row row = {table}; row.index < fo_draft_row_count(table); row.index++) {
                has_more |= fo_draft_number(row) < 0 && release(draft, -fo_draft_number(row));
            }
            remove_doomed_rows(table);
        }
    }
    remove_doomed_rows(&draft->tables[FO_SIGNAL_TABLE]);
}
