// A stable sort by integer key, in linear time. C libraries break qsort's ties differently, which
// would split a replay between machines.
#pragma once

#include "sim/base/list.h"

typedef struct fo_sort_item {
    uint64_t key, value;
} fo_sort_item;

// Push items, sort, and read them back. A zeroed sorter is empty and ready.
typedef struct fo_sorter {
    fo_sort_item *items;
    size_t count, capacity;
    FO_LIST(fo_sort_item) spare;
} fo_sorter;

bool fo_sort(fo_sorter *sorter); // False if memory runs out.
void fo_sorter_free(fo_sorter *sorter);

// Binary search: the first place in `sorted` that holds `value` or more, or else `count`.
static inline size_t fo_lower_bound(const int64_t *sorted, size_t count, int64_t value) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sorted[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
