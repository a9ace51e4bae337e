// Laying out a game's state: which fields each table has, and in which columns.
#pragma once

#include "sim/model/layout.h"

// Before scripts are compiled, these number the columns that the game declares.
void fo_start_layout(fo_game *game);
fo_plan *fo_plan_kind(fo_game *game, const fo_kind *kind);
// Once the first pass over the scripts has shown what they write, this settles which columns exist.
void fo_settle_layout(fo_game *game);

// Gives a kind a built-in or working column.
static inline void fo_give_column(fo_plan *plan, uint32_t column) {
    plan->schema.columns.items[column].is_needed = true;
}

// Building one schema ----------------------------------------------------------------------------

// Numbers `count` more columns, and gives the first.
uint32_t fo_add_columns(fo_game *game, fo_schema *schema, size_t count);

// Adds a field whose columns are numbered already.
void fo_add_field(fo_game *game, fo_schema *schema, fo_field field);
fo_field fo_field_from_row(const fo_builtin_field *row);

// Adds a field with columns of its own, and gives the first. `first` is what new rows hold.
uint32_t fo_declare_field(fo_game *game, fo_schema *schema, const char *path, unsigned flags,
                          fo_value first);

// The same for a var or a shared var, at `prefix` and its name. A list is several fields.
uint32_t fo_declare_var(fo_game *game, fo_schema *schema, const char *prefix,
                        const fo_setting *var);

// Lists the fields' columns as stored and present.
void fo_close_schema(fo_game *game, fo_schema *schema);

fo_names fo_make_names(fo_game *game, const char *const *texts, size_t count);
