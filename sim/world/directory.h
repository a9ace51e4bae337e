// A hash table from an entity's id to its table and row. It is an index, so it is rebuilt from the
// state and never saved.
#pragma once

#include "foliot/value.h"

#include <stdbool.h>
#include <stddef.h>

#define FO_GONE UINT32_MAX

// An id of FO_NONE marks a slot that was never used, and a table of FO_GONE one whose entity left.
typedef struct fo_directory_entry {
    fo_id id;
    uint32_t table, row;
} fo_directory_entry;

typedef struct fo_directory {
    fo_directory_entry *slots;
    size_t mask; // One less than the number of slots.
    size_t used;
} fo_directory;

// The probes after the first. It is not inline, or a compiler would work out its stride even when
// the first probe finds the slot, as it nearly always does.
fo_directory_entry *fo_directory_search(const fo_directory *directory, fo_id id);

// The id's slot, or the unused one where it would go. The first probe keeps neighbouring ids
// together.
static inline fo_directory_entry *fo_directory_slot(const fo_directory *directory, fo_id id) {
    fo_directory_entry *slot = &directory->slots[(size_t)id & directory->mask];
    return slot->id == id || slot->id == FO_NONE ? slot : fo_directory_search(directory, id);
}
