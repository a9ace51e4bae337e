// What a game gives its scripts to work with: constants, params, vars and functions.
#pragma once

#include "foliot/host.h"
#include "sim/data/script.h"
#include "sim/model/symbols.h"

enum { FO_MAX_LIST = 64 }; // Items in a list var.

// A constant, param, var or shared var, with its first value. An FO_NAME holds a symbol.
typedef struct fo_setting {
    const char *name;
    fo_where where; // Of the value.
    fo_value value;
    bool is_bare;     // A number written without a unit, so not usable as a duration.
    bool is_public;   // A var that clients may see.
    bool is_required; // A param without a default, which takes its type from each kind.
    bool is_personal; // A public var that only the entity's own player may see.
    // If not 0, it is a list var that holds up to so many values of `value`'s type, and starts
    // empty.
    uint32_t list_max;
} fo_setting;

typedef FO_LIST(fo_setting) fo_settings;

const fo_setting *fo_find_setting(const fo_settings *settings, const char *name); // Or NULL.

// A list var's columns are its length, and then this many for each item.
static inline uint32_t fo_item_stride(fo_type type) {
    return type == FO_VEC ? 3 : 1;
}

// How many columns a var has.
static inline uint32_t fo_var_width(const fo_setting *var) {
    uint32_t stride = fo_item_stride(var->value.type);
    return var->list_max ? 1 + var->list_max * stride : stride;
}

typedef struct fo_data_column {
    const char *name; // NULL in a table of plain values.
    fo_type type;
    fo_cell *cells[3]; // By axis, then by row.
} fo_data_column;

typedef struct fo_row_name {
    fo_symbol name;
    uint32_t row;
} fo_row_name;

// One of a game's `tables`: constant data, such as a route, the classes, or the waves.
typedef struct fo_data_table {
    const char *name;
    fo_where where;
    uint32_t row_count;
    bool has_named_columns; // If not, it has one column, and a row is a plain value.
    FO_LIST(fo_data_column) columns;
    fo_row_name *row_names; // For a map, by symbol. NULL for a list.
} fo_data_table;

// The row of a map that has this name, or -1.
int64_t fo_row_named(const fo_data_table *table, fo_cell name);

typedef struct fo_function {
    const char *name;
    fo_where where;
    FO_LIST(const char *) arguments;
    fo_script body;
    // One that the host supplies has these in place of a body.
    uint32_t host_version; // From 1.
    fo_type takes[FO_MAX_HOST_ARGUMENTS], gives;
} fo_function;

const char *fo_type_word(fo_type type);     // "number", for a type that scripts have.
const char *fo_describe_type(fo_type type); // "a number"
