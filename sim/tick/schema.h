// Putting a table's schema together, a field at a time.
#pragma once

#include "sim/tick/layout.h"

// One row of fields.h.
typedef struct fo_builtin_field {
    fo_field field;
    fo_feature who;
} fo_builtin_field;

typedef struct fo_builtin_fields {
    const fo_builtin_field *items;
    size_t count;
} fo_builtin_fields;

extern const fo_builtin_fields fo_entity_fields, fo_zone_fields;
extern const fo_builtin_fields fo_fixed_fields[FO_FIRST_KIND_TABLE];

// Numbers `count` more columns, and gives the first.
uint32_t fo_add_columns(fo_game *game, fo_schema *schema, size_t count);

// Adds a field whose columns are numbered already.
void fo_add_field(fo_game *game, fo_schema *schema, fo_field field);

// Adds a field with columns of its own, and gives the first. `first` is what new rows hold.
uint32_t fo_declare_field(fo_game *game, fo_schema *schema, const char *path, unsigned flags,
                          fo_value first);

// Lists the fields' columns as stored and present.
void fo_close_schema(fo_game *game, fo_schema *schema);

fo_names fo_make_names(fo_game *game, const char *const *texts, size_t count);
