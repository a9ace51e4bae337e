#include "sim/world/store.h"

#include <string.h>

enum { LINE_CELLS = 8, MAX_ROWS = INT32_MAX };

bool fo_store_init(fo_store *store, const fo_schema *schema, const fo_kind *kind) {
    *store = (fo_store){.schema = schema, .kind = kind};
    store->columns = calloc(schema->columns.count, sizeof *store->columns);
    return store->columns && fo_store_reserve(store, 1);
}

void fo_store_free(fo_store *store) {
    free((void *)store->columns);
    free(store->block);
    *store = (fo_store){0};
}

bool fo_store_reserve(fo_store *store, size_t rows) {
    if (rows <= store->capacity) {
        return true;
    }
    // An odd number of cache lines, so that the same row of each column is in another set.
    size_t capacity = FO_MAX(rows, (size_t)store->capacity + store->capacity / 2);
    capacity = ((capacity + LINE_CELLS - 1) / LINE_CELLS | 1) * LINE_CELLS;
    const fo_indices *present = &store->schema->present;
    if (capacity > MAX_ROWS || capacity > SIZE_MAX / 2 / sizeof(fo_cell) / present->count) {
        return false;
    }
    fo_cell *block =
        aligned_alloc(LINE_CELLS * sizeof *block, capacity * present->count * sizeof *block);
    if (!block) {
        return false;
    }
    for (size_t i = 0; i < present->count; i++) {
        fo_cell **column = &store->columns[present->items[i]];
        if (store->count) {
            memcpy(block + i * capacity, *column, store->count * sizeof *block);
        }
        *column = block + i * capacity;
    }
    free(store->block);
    store->block = block;
    store->capacity = (uint32_t)capacity;
    return true;
}

fo_row fo_store_add(fo_store *store) {
    if (!fo_store_reserve(store, (size_t)store->count + 1)) {
        return (fo_row){0};
    }
    FO_EACH (column, store->schema->present) {
        store->columns[*column][store->count] = store->schema->columns.items[*column].first;
    }
    store->may_have_fresh = true;
    return (fo_row){store, store->count++};
}

bool fo_store_fill(fo_store *store, size_t rows, bool stored_too) {
    const fo_schema *schema = store->schema;
    store->count = 0;
    if (!fo_store_reserve(store, rows)) {
        return false;
    }
    for (size_t i = stored_too ? 0 : schema->stored.count; i < schema->present.count; i++) {
        uint32_t column = schema->present.items[i];
        fo_cell *cells = store->columns[column], first = schema->columns.items[column].first;
        for (size_t row = 0; row < rows; row++) {
            cells[row] = first;
        }
    }
    store->count = (uint32_t)rows;
    store->may_have_fresh = true;
    return true;
}

void fo_store_move(fo_store *store, uint32_t to, uint32_t from, uint32_t count) {
    FO_EACH (column, store->schema->stored) {
        fo_cell *cells = store->columns[*column];
        memmove(cells + to, cells + from, count * sizeof *cells);
    }
}
