// A hash table of counters. A key must already be well scrambled, as by fo_mix, and its lowest bit
// is ignored. Running out of memory is remembered, so that a caller checks once, at the end. A
// zeroed table is empty and ready.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct fo_counts {
    struct fo_counter *slots;
    size_t slot_count, key_count;
    bool failed;
} fo_counts;

uint64_t fo_counts_get(const fo_counts *counts, uint64_t key); // 0 for a key that it lacks.
void fo_counts_add(fo_counts *counts, uint64_t key, uint64_t amount);
void fo_counts_reset(fo_counts *counts, uint64_t key); // Back to 0.
void fo_counts_merge(fo_counts *into, const fo_counts *from);
void fo_counts_clear(fo_counts *counts); // Keeps the memory.
void fo_counts_free(fo_counts *counts);
