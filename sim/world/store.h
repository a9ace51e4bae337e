// A table's cells: one block of memory, cut into columns. A world has one store for each kind, and
// one for each fixed table. A column that the table does not need has no memory at all.
#pragma once

#include "sim/model/layout.h"

typedef struct fo_store {
    const fo_schema *schema;
    const fo_kind *kind; // NULL for the fixed tables.
    fo_cell **columns;   // NULL where absent.
    fo_cell *block;
    uint32_t count, capacity;
    struct fo_store *next_in_use;    // See FO_EACH_KIND_IN_USE.
    bool may_have_fresh;             // Some row's machines may not have taken their first step.
    uint32_t first_range, end_range; // Its part of the world's `signal_ranges`.
} fo_store;

// A row of a store. With a NULL store, it stands for no entity.
typedef struct fo_row {
    fo_store *store;
    uint32_t index;
} fo_row;

// Those that return bool give false if memory runs out.
bool fo_store_init(fo_store *store, const fo_schema *schema, const fo_kind *kind);
void fo_store_free(fo_store *store);
bool fo_store_reserve(fo_store *store, size_t rows);

// Appends a row that holds each column's first value. Its store is NULL if memory runs out.
fo_row fo_store_add(fo_store *store);
// Sets the count, and gives every row its first values: in all columns, or in those not stored.
bool fo_store_fill(fo_store *store, size_t rows, bool stored_too);
// Moves the stored cells of `count` rows to `to`, over what was there.
void fo_store_move(fo_store *store, uint32_t to, uint32_t from, uint32_t count);

static inline fo_cell fo_get(fo_row row, uint32_t column) {
    const fo_cell *cells = row.store->columns[column];
    return cells ? cells[row.index] : row.store->schema->columns.items[column].first;
}

static inline bool fo_keeps(fo_row row, uint32_t column) {
    return row.store->columns[column];
}

// The table must have the column, so that a write can never be lost in silence.
static inline void fo_put(fo_row row, uint32_t column, fo_cell value) {
    FO_ASSERT(fo_keeps(row, column));
    row.store->columns[column][row.index] = value;
}

// For a value that matters only to kinds that have the column, such as `facing`.
static inline void fo_put_if_kept(fo_row row, uint32_t column, fo_cell value) {
    if (fo_keeps(row, column)) {
        row.store->columns[column][row.index] = value;
    }
}

static inline fo_vec fo_get_vec(fo_row row, uint32_t column) {
    return (fo_vec){{fo_get(row, column), fo_get(row, column + 1), fo_get(row, column + 2)}};
}

static inline void fo_put_vec(fo_row row, uint32_t column, fo_vec value) {
    fo_put(row, column, value.x);
    fo_put(row, column + 1, value.y);
    fo_put_if_kept(row, column + 2, value.z); // A game in two dimensions has no z.
}

static inline void fo_put_value(fo_row row, uint32_t column, fo_value value) {
    if (value.type == FO_VEC) {
        fo_put_vec(row, column, value.vec);
    } else {
        fo_put(row, column, value.cell);
    }
}

// Copies `width` columns, such as those of one var, from one row to a row of another table.
static inline void fo_copy_cells(fo_row to, uint32_t to_column, fo_row from, uint32_t from_column,
                                 uint32_t width) {
    for (uint32_t i = 0; i < width; i++) {
        if (fo_keeps(from, from_column + i)) {
            fo_put(to, to_column + i, fo_get(from, from_column + i));
        }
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

// A kind without health is always alive.
static inline bool fo_is_alive(fo_row entity) {
    return !entity.store->kind->health || fo_get(entity, FO_HEALTH) > 0;
}

// Half the size of an entity's box; zero for a point.
static inline fo_vec fo_half_size(fo_row entity) {
    if (!fo_keeps(entity, FO_SIZE)) {
        return entity.store->kind->plan->half;
    }
    fo_vec size = fo_get_vec(entity, FO_SIZE);
    return (fo_vec){{size.x / 2, size.y / 2, size.z / 2}};
}

// Where the run of rows from `first` ends that are all in one zone; at `end` at the latest.
static inline uint32_t fo_end_of_zone(const fo_store *store, uint32_t first, uint32_t end) {
    const fo_cell *zones = store->columns[FO_ZONE];
    uint32_t stop = zones ? first + 1 : end;
    while (stop < end && zones[stop] == zones[first]) {
        stop++;
    }
    return stop;
}

#define FO_EACH_ROW(row, of) \
    for (fo_row row = {(of), 0}; (row).index < (row).store->count; (row).index++)
