#include "proto/wire/secrets.h"

#include "sim/model/fields.h"
#include "sim/model/game.h"
#include "sim/state/describe.h"

#include <string.h>

// Hidden entities --------------------------------------------------------------------------------

bool fo_hidden_update(fo_hidden *hidden, const fo_world *world, int64_t player) {
    fo_error error;
    // Judging `seen_by` rebuilds the world's indexes, but never changes its state.
    if (!fo_world_find_hidden((fo_world *)world, player, &hidden->entities, &error)) {
        return false;
    }
    const fo_table *events = &fo_world_state(world).tables[FO_EVENT_TABLE];
    for (size_t row = 0; row < events->row_count; row++) {
        if (fo_ids_contain(&hidden->entities, events->columns[FO_EVENT_ENTITY][row]) &&
            !FO_PUSH(hidden->events, events->columns[FO_EVENT_NUMBER][row])) {
            return false;
        }
    }
    return true;
}

static bool copy_ids(fo_ids *to, const fo_ids *from) {
    if (!FO_RESERVE(*to, from->count)) {
        return false;
    }
    to->count = from->count;
    if (from->count) {
        memcpy(to->items, from->items, from->count * sizeof *from->items);
    }
    return true;
}

bool fo_hidden_copy(fo_hidden *to, const fo_hidden *from) {
    return copy_ids(&to->entities, &from->entities) && copy_ids(&to->events, &from->events);
}

static bool equal_ids(const fo_ids *a, const fo_ids *b) {
    return a->count == b->count &&
           (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

bool fo_hidden_equal(const fo_hidden *a, const fo_hidden *b) {
    return equal_ids(&a->entities, &b->entities) && equal_ids(&a->events, &b->events);
}

void fo_hidden_free(fo_hidden *hidden) {
    FO_FREE(hidden->entities);
    FO_FREE(hidden->events);
}

// Personal vars ----------------------------------------------------------------------------------

bool fo_has_personal_vars(const fo_game *game) {
    fo_state shape = fo_game_tables(game);
    for (size_t i = 0; i < shape.table_count; i++) {
        for (size_t n = 0; n < shape.tables[i].field_count; n++) {
            if (shape.tables[i].fields[n].flags & FO_PERSONAL) {
                return true;
            }
        }
    }
    return false;
}

static bool find_own_row(const fo_world *world, int64_t player, size_t *table, size_t *row) {
    fo_id entity = fo_world_player_entity(world, player);
    if (entity != FO_NONE) {
        return fo_world_find(world, entity, table, row);
    }
    *table = FO_PLAYER_TABLE;
    return fo_find_player_row(&fo_world_state(world).tables[FO_PLAYER_TABLE], player, row);
}

// The columns of a table whose only row is one of `source`'s personal vars. A field that names a
// hidden entity gets no column, and so reads as none. NULL if memory runs out.
static fo_cell **borrow_personal_columns(const fo_table *source, size_t row,
                                         const fo_hidden *hidden) {
    fo_cell **columns = calloc(fo_count_columns(source) + 1, sizeof *columns);
    for (size_t i = 0; columns && i < source->field_count; i++) {
        const fo_field *field = &source->fields[i];
        bool is_sent = (field->flags & FO_PERSONAL) &&
                       !(field->type == FO_ENTITY &&
                         fo_ids_contain(&hidden->entities, fo_cell_at(source, field, 0, row)));
        for (size_t column = field->column; is_sent && column < field->column + field->width;
             column++) {
            columns[column] = source->columns[column] ? source->columns[column] + row : NULL;
        }
    }
    return columns;
}

void fo_write_personal(fo_writer *writer, const fo_world *world, int64_t player,
                       const fo_hidden *hidden) {
    size_t index, row;
    bool is_written = false;
    if (find_own_row(world, player, &index, &row)) {
        fo_table own = fo_world_state(world).tables[index];
        own.columns = borrow_personal_columns(&own, row, hidden);
        writer->out->failed |= !own.columns;
        is_written =
            own.columns && fo_write_branch_value(writer, &own, fo_find_branch(&own, "vars"), 0,
                                                 (fo_filter){FO_PERSONAL, true});
        free(own.columns);
    }
    if (!is_written) {
        fo_write_map(writer);
        fo_write_end(writer);
    }
}
