// Counts things by up to three names and a number, such as deaths by victim and cause. It owns its
// names, so it may outlive the games that they came from. A zeroed table is empty and ready.
#pragma once

#include "tools/coverage/counts.h"
#include "tools/table/statistics.h"

enum { FO_PIVOT_NAMES = 3 };

typedef struct fo_pivot_key {
    const char *names[FO_PIVOT_NAMES]; // NULL is kept as "".
    int64_t number;
} fo_pivot_key;

typedef struct fo_pivot_row {
    fo_pivot_key key;
    uint64_t count;
    fo_sample sample; // Any values that were added beside the count.
} fo_pivot_row;

typedef struct fo_pivot {
    FO_LIST(fo_pivot_row) rows;
    fo_counts places; // One more than each row's index, by a digest of its key.
    bool failed;      // Memory ran out.
} fo_pivot;

void fo_pivot_count(fo_pivot *pivot, fo_pivot_key key, uint64_t count);
void fo_pivot_sample(fo_pivot *pivot, fo_pivot_key key, int64_t value);
void fo_pivot_merge(fo_pivot *into, const fo_pivot *from);
// Sorts the samples, and the rows by key. With `by_count`, the greatest counts come first. Add
// nothing afterwards.
void fo_pivot_sort(fo_pivot *pivot, bool by_count);
void fo_pivot_free(fo_pivot *pivot);
