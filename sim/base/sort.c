#include "sim/base/sort.h"

#include <string.h>

enum { FEW = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_insertion(fo_sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        fo_sort_item item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

static void sort_by_digit(const fo_sort_item *from, fo_sort_item *to, size_t count, int shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    }
    for (size_t digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
    }
}

bool fo_sort(fo_sorter *sorter) {
    size_t count = sorter->count;
    fo_sort_item *from = sorter->items;
    if (count <= FEW) {
        sort_by_insertion(from, count);
        return true;
    }
    uint64_t varying = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= from[i].key ^ from[0].key;
        is_sorted &= from[i - 1].key <= from[i].key;
    }
    if (is_sorted) {
        return true;
    }
    if (!FO_RESERVE(sorter->spare, count)) {
        return false;
    }
    fo_sort_item *to = sorter->spare.items;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS) {
            sort_by_digit(from, to, count, shift);
            fo_sort_item *sorted = to;
            to = from;
            from = sorted;
        }
    }
    if (from != sorter->items) {
        memcpy(sorter->items, from, count * sizeof *from);
    }
    return true;
}

void fo_sorter_free(fo_sorter *sorter) {
    FO_FREE(sorter->spare);
    FO_FREE(*sorter);
}
