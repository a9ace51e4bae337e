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
