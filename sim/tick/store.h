// A table's cells: one block of memory, cut into columns.
#pragma once

#include "sim/tick/layout.h"

typedef struct fo_store {
    const fo_schema *schema;
    const fo_kind *kind; // NULL for the fixed tables.
    fo_cell **columns;   // NULL where absent.
    fo_cell *block;
    uint32_t count, capacity;
    bool may_have_fresh;
    uint32_t first_mail, end_mail; // Its part of the world's mail, while machines step.
} fo_store;

// A row of a store. With a NULL store, nobody.
typedef struct fo_row {
    fo_store *store;
    uint32_t index;
} fo_row;

// Those that return bool give false if memory runs out.
bool fo_store_init(fo_store *store, const fo_schema *schema, const fo_kind *kind);
void fo_store_free(fo_store *store);
bool fo_store_reserve(fo_store *store, size_t rows);

// Appends a row that holds each column's first value. Nobody, if memory runs out.
fo_row fo_store_add(fo_store *store);
// Sets the count, and gives every row its first values: in all columns, or in those not stored.
bool fo_store_fill(fo_store *store, size_t rows, bool stored_too);
// Moves the stored cells of `count` rows to `to`, over what was there.
void fo_store_move(fo_store *store, uint32_t to, uint32_t from, uint32_t count);

static inline fo_cell fo_get(fo_row row, uint32_t column) {
    const fo_cell *cells = row.store->columns[column];
    return cells ? cells[row.index] : row.store->schema->columns.items[column].first;
}

// Does nothing if the table lacks the column.
static inline void fo_put(fo_row row, uint32_t column, fo_cell value) {
    fo_cell *cells = row.store->columns[column];
    if (cells) {
        cells[row.index] = value;
    }
}

static inline fo_vec fo_get_vec(fo_row row, uint32_t column) {
    return (fo_vec){{fo_get(row, column), fo_get(row, column + 1), fo_get(row, column + 2)}};
}

static inline void fo_put_vec(fo_row row, uint32_t column, fo_vec value) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        fo_put(row, column + axis, value.axis[axis]);
    }
}

static inline void fo_put_value(fo_row row, uint32_t column, fo_value value) {
    if (value.type == FO_VEC) {
        fo_put_vec(row, column, value.vec);
    } else {
        fo_put(row, column, value.cell);
    }
}

// The cell as it stood when machines began to step.
static inline fo_cell fo_get_before(fo_row row, uint32_t column) {
    return fo_get(row, row.store->schema->columns.items[column].before);
}

static inline fo_vec fo_get_vec_before(fo_row row, uint32_t column) {
    return (fo_vec){{fo_get_before(row, column), fo_get_before(row, column + 1),
                     fo_get_before(row, column + 2)}};
}

#define FO_EACH_ROW(row, of) \
    for (fo_row row = {(of), 0}; (row).index < (row).store->count; (row).index++)
