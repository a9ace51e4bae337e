#include "proto/values.h"

#include "sim/trace.h"

#include <string.h>

void fo_write_script_value(fo_writer *writer, const fo_game *game, fo_value value) {
    if (value.type == FO_NUMBER) {
        fo_write_number(writer, value.cell);
    } else if (value.type == FO_VEC) {
        fo_write_vec(writer, value.vec, fo_game_dimensions(game));
    } else if (value.type == FO_BOOL) {
        fo_write_bool(writer, value.cell);
    } else if (value.type == FO_NAME) {
        fo_write_text(writer, fo_game_spell(game, value.cell));
    } else if (value.type == FO_ENTITY && !value.cell) {
        fo_write_null(writer);
    } else {
        fo_write_integer(writer, value.cell);
    }
}

void fo_write_tick(fo_writer *writer, int64_t tick) {
    if (tick < 0) {
        fo_write_null(writer);
    } else {
        fo_write_integer(writer, tick);
    }
}

size_t fo_var_path_size(const fo_field *field) {
    return strlen(field->path) - (field->flags & FO_LIST_LENGTH ? strlen(".length") : 0);
}

size_t fo_write_var(fo_writer *writer, const fo_table *table, const fo_field *field, size_t row) {
    if (!(field->flags & FO_LIST_LENGTH)) {
        fo_write_field(writer, table, field, row);
        return 1;
    }
    size_t count = 1, prefix = fo_var_path_size(field) + 1;
    fo_write_list(writer);
    for (; field + count < table->fields + table->field_count &&
           strncmp(field[count].path, field->path, prefix) == 0;
         count++) {
        if ((fo_cell)count <= fo_cell_at(table, field, 0, row)) {
            fo_write_field(writer, table, &field[count], row);
        }
    }
    fo_write_end(writer);
    return count;
}
