#include "sim/state/describe.h"

#include "sim/base/text.h"

#include <string.h>

// Fields -----------------------------------------------------------------------------------------

fo_short_text fo_short_text_at(const fo_table *table, const fo_field *field, size_t row) {
    fo_short_text unpacked = {0};
    for (size_t i = 0; i < FO_TEXT_MAX; i++) {
        unpacked.text[i] = (char)((uint64_t)fo_cell_at(table, field, i / 8, row) >> (i % 8 * 8));
    }
    return unpacked;
}

void fo_write_field(fo_writer *writer, const fo_table *table, const fo_field *field, size_t row) {
    fo_cell cell = fo_cell_at(table, field, 0, row);
    switch (field->type) {
    case FO_NUMBER:
        fo_write_number(writer, cell);
        break;
    case FO_VEC:
        fo_write_list(writer);
        for (size_t axis = 0; axis < field->width; axis++) {
            fo_write_number(writer, fo_cell_at(table, field, axis, row));
        }
        fo_write_end(writer);
        break;
    case FO_BOOL:
        fo_write_bool(writer, cell);
        break;
    case FO_ENTITY:
    case FO_INTEGER:
        if (field->type == FO_ENTITY && cell == FO_NONE) {
            fo_write_null(writer);
        } else {
            fo_write_integer(writer, cell);
        }
        break;
    case FO_NAME:
        fo_write_text(writer, fo_name_at(table, field, row));
        break;
    case FO_KEY:
        fo_write_hex(writer, (uint64_t)cell);
        break;
    case FO_TEXT:
        fo_write_text(writer, fo_short_text_at(table, field, row).text);
        break;
    }
}

static bool passes(const fo_table *table, const fo_field *field, size_t row, fo_filter filter) {
    if ((field->flags & filter.flags) != filter.flags) {
        return false;
    }
    bool is_worth_writing = filter.defaults || (field->flags & FO_SHOWN);
    for (size_t axis = 0; axis < field->width && !is_worth_writing; axis++) {
        is_worth_writing = fo_cell_at(table, field, axis, row) != field->blank;
    }
    return is_worth_writing;
}

static bool any_passes(const fo_table *table, fo_branch branch, size_t row, fo_filter filter) {
    for (size_t i = branch.first; i < branch.end; i++) {
        if (passes(table, &table->fields[i], row, filter)) {
            return true;
        }
    }
    return false;
}

// Rows -------------------------------------------------------------------------------------------

static void write_value(fo_writer *writer, const fo_table *table, fo_branch branch, size_t row,
                        fo_filter filter) {
    if (fo_is_leaf(table, branch)) {
        fo_write_field(writer, table, &table->fields[branch.first], row);
        return;
    }
    fo_branch child = fo_child_at(table, branch, branch.first);
    const fo_field *first = &table->fields[child.first];
    if (first->flags & FO_LIST_LENGTH && fo_is_leaf(table, child)) {
        fo_write_list(writer);
        size_t length = (size_t)fo_cell_at(table, first, 0, row);
        for (size_t i = 1; i <= length && child.first + i < branch.end; i++) {
            fo_write_field(writer, table, first + i, row);
        }
        fo_write_end(writer);
        return;
    }
    bool is_list = strspn(fo_branch_key(table, child), "0123456789") == fo_key_size(table, child);
    (is_list ? fo_write_list : fo_write_map)(writer);
    for (; child.first < child.end; child = fo_child_at(table, branch, child.end)) {
        if (is_list) {
            write_value(writer, table, child, row, filter);
        } else {
            fo_write_branch(writer, table, child, row, filter);
        }
    }
    fo_write_end(writer);
}

bool fo_write_branch_value(fo_writer *writer, const fo_table *table, fo_branch branch, size_t row,
                           fo_filter filter) {
    if (!any_passes(table, branch, row, filter)) {
        return false;
    }
    write_value(writer, table, branch, row, filter);
    return true;
}

bool fo_write_branch(fo_writer *writer, const fo_table *table, fo_branch branch, size_t row,
                     fo_filter filter) {
    if (!any_passes(table, branch, row, filter)) {
        return false;
    }
    fo_write_sized_text(writer, fo_branch_key(table, branch), fo_key_size(table, branch));
    write_value(writer, table, branch, row, filter);
    return true;
}

static void write_keys_from(fo_writer *writer, const fo_table *table, size_t first, size_t row,
                            fo_filter filter) {
    for (fo_branch b = fo_branch_at(table, first); b.first < b.end;
         b = fo_branch_at(table, b.end)) {
        fo_write_branch(writer, table, b, row, filter);
    }
}

void fo_write_row(fo_writer *writer, const fo_table *table, size_t row, fo_filter filter) {
    fo_write_map(writer);
    write_keys_from(writer, table, 0, row, filter);
    fo_write_end(writer);
}

// Entities ---------------------------------------------------------------------------------------

bool fo_list_entities(const fo_state *state, fo_sorter *entities) {
    entities->count = 0;
    for (size_t t = FO_FIRST_KIND_TABLE; t < state->table_count; t++) {
        const fo_table *table = &state->tables[t];
        if (!FO_RESERVE(*entities, entities->count + table->row_count)) {
            return false;
        }
        for (size_t row = 0; row < table->row_count; row++) {
            uint64_t id = (uint64_t)fo_cell_at(table, table->fields, 0, row);
            entities->items[entities->count++] = (fo_sort_item){id, (uint64_t)t << 32 | row};
        }
    }
    return fo_sort(entities);
}

fo_queue fo_find_queue(const fo_state *state, fo_id entity) {
    const fo_table *table = &state->tables[FO_SIGNAL_TABLE];
    size_t first = table->row_count ? fo_lower_bound(table->columns[table->fields->column],
                                                     table->row_count, entity)
                                    : 0;
    fo_queue queue = {first, first};
    while (queue.end < table->row_count &&
           fo_cell_at(table, table->fields, 0, queue.end) == entity) {
        queue.end++;
    }
    return queue;
}

void fo_write_queue(fo_writer *writer, const fo_state *state, fo_queue queue) {
    fo_write_list(writer);
    for (size_t row = queue.first; row < queue.end; row++) {
        fo_write_map(writer);
        write_keys_from(writer, &state->tables[FO_SIGNAL_TABLE], 1, row, (fo_filter){0});
        fo_write_end(writer);
    }
    fo_write_end(writer);
}

static void write_empty_map(fo_writer *writer) {
    fo_write_map(writer);
    fo_write_end(writer);
}

static void write_entity_keys(fo_writer *writer, const fo_state *state, size_t table, size_t row,
                              fo_filter filter) {
    const fo_table *kind = &state->tables[table];
    fo_id id = fo_cell_at(kind, kind->fields, 0, row);
    fo_write_integer(fo_key(writer, "id"), id);
    fo_write_text(fo_key(writer, "kind"), kind->name);

    bool has_health = false, has_states = false, has_vars = false;
    for (fo_branch b = fo_branch_at(kind, 1); b.first < b.end; b = fo_branch_at(kind, b.end)) {
        if (fo_write_branch(writer, kind, b, row, filter)) {
            has_health |= fo_branch_is_called(kind, b, "health");
            has_states |= fo_branch_is_called(kind, b, "states");
            has_vars |= fo_branch_is_called(kind, b, "vars");
        }
    }
    if (!has_health) {
        fo_write_null(fo_key(writer, "health"));
    }
    if (!has_states) {
        write_empty_map(fo_key(writer, "states"));
    }
    if (!has_vars) {
        write_empty_map(fo_key(writer, "vars"));
    }

    fo_queue queue = filter.flags ? (fo_queue){0} : fo_find_queue(state, id);
    if (queue.first < queue.end) {
        fo_write_queue(fo_key(writer, "signals"), state, queue);
    }
}

void fo_write_entity(fo_writer *writer, const fo_state *state, size_t table, size_t row,
                     fo_filter filter) {
    fo_write_map(writer);
    write_entity_keys(writer, state, table, row, filter);
    fo_write_end(writer);
}

// The whole state --------------------------------------------------------------------------------

static void write_entities(fo_writer *writer, const fo_state *state, fo_id only) {
    fo_sorter entities = {0};
    if (!fo_list_entities(state, &entities)) {
        writer->out->failed = true;
    }
    fo_write_list(writer);
    FO_EACH (entity, entities) {
        if (only == FO_NONE || entity->key == (uint64_t)only) {
            fo_write_entity(writer, state, fo_listed_table(*entity), fo_listed_row(*entity),
                            (fo_filter){0});
        }
    }
    fo_write_end(writer);
    fo_sorter_free(&entities);
}

// A zone without waves has no field for them, but readers may count on the key.
static void write_zone(fo_writer *writer, const fo_table *world, fo_branch zone) {
    bool has_waves = false;
    fo_write_sized_text(writer, fo_branch_key(world, zone), fo_key_size(world, zone));
    fo_write_map(writer);
    for (size_t next = zone.first; next < zone.end;) {
        fo_branch part = fo_child_at(world, zone, next);
        has_waves |= fo_write_branch(writer, world, part, 0, (fo_filter){0}) &&
                     fo_branch_is_called(world, part, "waves");
        next = part.end;
    }
    if (!has_waves) {
        fo_write_list(fo_key(writer, "waves"));
        fo_write_end(writer);
    }
    fo_write_end(writer);
}

static void write_world(fo_writer *writer, const fo_table *world) {
    fo_branch zones = fo_find_branch(world, "zones");
    fo_write_map(fo_key(writer, "zones"));
    for (size_t next = zones.first; next < zones.end;) {
        fo_branch zone = fo_child_at(world, zones, next);
        write_zone(writer, world, zone);
        next = zone.end;
    }
    fo_write_end(writer);

    bool has_shared = false;
    for (fo_branch b = fo_branch_at(world, 0); b.first < b.end; b = fo_branch_at(world, b.end)) {
        if (b.first != zones.first && fo_write_branch(writer, world, b, 0, (fo_filter){0})) {
            has_shared |= fo_branch_is_called(world, b, "shared");
        }
    }
    if (!has_shared) {
        write_empty_map(fo_key(writer, "shared"));
    }
}

static void write_rows(fo_writer *writer, const fo_table *table) {
    fo_write_list(fo_key(writer, table->name));
    for (size_t row = 0; row < table->row_count; row++) {
        fo_write_row(writer, table, row, (fo_filter){0});
    }
    fo_write_end(writer);
}

void fo_write_state(fo_writer *writer, const fo_state *state, fo_id only) {
    fo_write_map(writer);
    fo_write_integer(fo_key(writer, "tick"), state->tick);
    fo_write_hex(fo_key(writer, "hash"), fo_state_hash(state));
    fo_write_unsigned(fo_key(writer, "seed"), state->seed);
    write_entities(fo_key(writer, "entities"), state, only);
    write_world(writer, &state->tables[FO_WORLD_TABLE]);
    write_rows(writer, &state->tables[FO_PLAYER_TABLE]);
    write_rows(writer, &state->tables[FO_EVENT_TABLE]);
    fo_write_end(writer);
}

bool fo_find_player_row(const fo_table *players, int64_t player, size_t *row) {
    const fo_cell *numbers = players->columns[players->fields->column];
    *row = fo_lower_bound(numbers, players->row_count, player);
    return *row < players->row_count && numbers[*row] == player;
}
