#include "tools/coverage/counts.h"

#include "sim/base/list.h"

#include <string.h>

// A stored key is odd, so 0 marks an empty slot.
typedef struct fo_counter {
    uint64_t key, count;
} fo_counter;

static fo_counter *find_slot(fo_counter *slots, size_t slot_count, uint64_t key) {
    size_t at = (size_t)(key >> 1) & (slot_count - 1);
    while (slots[at].key && slots[at].key != (key | 1)) {
        at = (at + 1) & (slot_count - 1);
    }
    return &slots[at];
}

static bool grow(fo_counts *counts) {
    size_t slot_count = FO_MAX(counts->slot_count * 2, 64);
    fo_counter *slots = calloc(slot_count, sizeof *slots);
    if (!slots) {
        return false;
    }
    for (size_t i = 0; i < counts->slot_count; i++) {
        if (counts->slots[i].key) {
            *find_slot(slots, slot_count, counts->slots[i].key) = counts->slots[i];
        }
    }
    free(counts->slots);
    counts->slots = slots;
    counts->slot_count = slot_count;
    return true;
}

uint64_t fo_counts_get(const fo_counts *counts, uint64_t key) {
    return counts->slots ? find_slot(counts->slots, counts->slot_count, key)->count : 0;
}

void fo_counts_add(fo_counts *counts, uint64_t key, uint64_t amount) {
    if (counts->key_count * 2 >= counts->slot_count && !grow(counts)) {
        counts->failed = true;
        return;
    }
    fo_counter *slot = find_slot(counts->slots, counts->slot_count, key);
    counts->key_count += !slot->key;
    *slot = (fo_counter){key | 1, slot->count + amount};
}

void fo_counts_reset(fo_counts *counts, uint64_t key) {
    if (counts->slots) {
        find_slot(counts->slots, counts->slot_count, key)->count = 0;
    }
}

void fo_counts_merge(fo_counts *into, const fo_counts *from) {
    into->failed |= from->failed;
    for (size_t i = 0; i < from->slot_count; i++) {
        if (from->slots[i].key) {
            fo_counts_add(into, from->slots[i].key, from->slots[i].count);
        }
    }
}

void fo_counts_clear(fo_counts *counts) {
    if (counts->slots) {
        memset(counts->slots, 0, counts->slot_count * sizeof *counts->slots);
    }
    counts->key_count = 0;
    counts->failed = false;
}

void fo_counts_free(fo_counts *counts) {
    free(counts->slots);
    *counts = (fo_counts){0};
}
