// Reading the game's constant tables: route[i], classes[name].speed.
#include "sim/script/builtins.h"

#include <string.h>
#include <strings.h>

// A row that is known as the game loads gives a constant, so it can stand wherever a param can.
static fo_term read_cell(fo_compiler *c, const fo_data_table *table, const fo_data_column *column,
                         fo_ref row) {
    fo_ref cells[3] = {0};
    fo_cell fixed;
    for (size_t axis = 0; axis < fo_part_count(c, column->type); axis++) {
        if (!fo_is_constant(&c->code, row, &fixed)) {
            cells[axis] =
                fo_emit(&c->code,
                        (fo_draft){FO_OP_TABLE_CELL, {row}, table->row_count, column->cells[axis]});
        } else if (fixed >= 0 && fixed / FO_ONE < table->row_count) {
            cells[axis] = fo_constant(&c->code, column->cells[axis][fixed / FO_ONE]);
        }
    }
    return fo_from_cells(c, column->type, cells);
}

fo_term fo_table_item(fo_compiler *c, const fo_data_table *table, fo_ref row) {
    if (table->has_named_columns) {
        return (fo_term){.form = FO_TERM_ROW, .parts = {row}, .table = table};
    }
    return table->columns.count ? read_cell(c, table, table->columns.items, row)
                                : fo_scalar(FO_NUMBER, FO_REF_ZERO);
}

fo_ref fo_table_row(fo_compiler *c, const fo_syntax *node, const fo_data_table *table) {
    const char *what = fo_arena_format(c->code.arena, "an index of the table %s", table->name);
    fo_term key = fo_compile_as(c, node, table->row_names ? FO_NAME : FO_NUMBER, what);
    fo_cell name;
    if (!table->row_names) {
        return key.parts[0];
    }
    if (fo_is_constant(&c->code, key.parts[0], &name)) {
        return fo_constant(&c->code, fo_row_named(table, name) * FO_ONE);
    }
    return fo_emit(&c->code, (fo_draft){FO_OP_TABLE_ROW, {key.parts[0]}, .data = table});
}

// The columns of a CSV file have lost their capital letters, so case matters only to break a tie.
fo_term fo_field_of_row(fo_compiler *c, const fo_syntax *node, fo_term row) {
    const fo_data_column *found = NULL;
    fo_guess guess = {.wrong = node->name};
    FO_EACH (column, row.table->columns) {
        if (strcmp(column->name, node->name) == 0 ||
            (!found && strcasecmp(column->name, node->name) == 0)) {
            found = column;
        }
        fo_guess_consider(&guess, column->name);
    }
    return found ? read_cell(c, row.table, found, row.parts[0])
                 : fo_mistake(c, node, "the table %s has no column \"%s\" with a value in it%s",
                              row.table->name, node->name, fo_guess_hint(&guess));
}
