#include "tools/report/pivot.h"

#include "sim/base/mix.h"

#include <string.h>

static void free_row(fo_pivot_row *row) {
    for (size_t i = 0; i < FO_PIVOT_NAMES; i++) {
        free((void *)row->key.names[i]);
    }
    FO_FREE(row->sample);
}

// Adds the row if it is new. NULL if memory runs out.
static fo_pivot_row *find_row(fo_pivot *pivot, fo_pivot_key key) {
    uint64_t digest = fo_mix(0, (uint64_t)key.number);
    for (size_t i = 0; i < FO_PIVOT_NAMES; i++) {
        key.names[i] = key.names[i] ? key.names[i] : "";
        digest = fo_mix(digest, fo_digest(key.names[i]));
    }
    size_t place = (size_t)fo_counts_get(&pivot->places, digest);
    if (place) {
        return &pivot->rows.items[place - 1];
    }
    fo_pivot_row row = {.key.number = key.number};
    for (size_t i = 0; i < FO_PIVOT_NAMES; i++) {
        row.key.names[i] = strdup(key.names[i]);
        pivot->failed |= !row.key.names[i];
    }
    if (pivot->failed || !FO_PUSH(pivot->rows, row)) {
        pivot->failed = true;
        free_row(&row);
        return NULL;
    }
    fo_counts_add(&pivot->places, digest, pivot->rows.count);
    pivot->failed = pivot->places.failed;
    return &pivot->rows.items[pivot->rows.count - 1];
}

void fo_pivot_count(fo_pivot *pivot, fo_pivot_key key, uint64_t count) {
    fo_pivot_row *row = find_row(pivot, key);
    if (row) {
        row->count += count;
    }
}

void fo_pivot_sample(fo_pivot *pivot, fo_pivot_key key, int64_t value) {
    fo_pivot_row *row = find_row(pivot, key);
    pivot->failed |= row && !FO_PUSH(row->sample, value);
}

void fo_pivot_merge(fo_pivot *into, const fo_pivot *from) {
    into->failed |= from->failed;
    FO_EACH (row, from->rows) {
        fo_pivot_count(into, row->key, row->count);
        FO_EACH (value, row->sample) {
            fo_pivot_sample(into, row->key, *value);
        }
    }
}

static int compare_keys(const void *left, const void *right) {
    const fo_pivot_key *a = &((const fo_pivot_row *)left)->key,
                       *b = &((const fo_pivot_row *)right)->key;
    for (size_t i = 0; i < FO_PIVOT_NAMES; i++) {
        int order = strcmp(a->names[i], b->names[i]);
        if (order) {
            return order;
        }
    }
    return (a->number > b->number) - (a->number < b->number);
}

static int compare_counts(const void *left, const void *right) {
    const fo_pivot_row *a = left, *b = right;
    return a->count == b->count ? compare_keys(a, b) : a->count > b->count ? -1 : 1;
}

void fo_pivot_sort(fo_pivot *pivot, bool by_count) {
    if (pivot->rows.count) {
        qsort(pivot->rows.items, pivot->rows.count, sizeof(fo_pivot_row),
              by_count ? compare_counts : compare_keys);
    }
    FO_EACH (row, pivot->rows) {
        fo_sort_sample(&row->sample);
    }
}

void fo_pivot_free(fo_pivot *pivot) {
    FO_EACH (row, pivot->rows) {
        free_row(row);
    }
    FO_FREE(pivot->rows);
    fo_counts_free(&pivot->places);
}
