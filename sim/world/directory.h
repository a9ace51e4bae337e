// Where each id's row is. An index, so it is rebuilt and never saved.
#pragma once

#include "foliot/value.h"
#include "sim/base/mix.h"

#include <stdbool.h>
#include <stddef.h>

#define FO_GONE UINT32_MAX

// An id of FO_NONE marks a slot that was never used, and a table of FO_GONE one whose entity left.
typedef struct fo_address {
    fo_id id;
    uint32_t table, row;
} fo_address;

typedef struct fo_directory {
    fo_address *slots;
    size_t mask; // One less than the number of slots.
    size_t used;
} fo_directory;

// The id's slot, or the unused one where it would go. Probes stride, so that new ids do not crawl
// through a long run of old ones; and neighbouring ids stride alike, so that they share the cache.
static inline fo_address *fo_directory_slot(const fo_directory *directory, fo_id id) {
    size_t at = (size_t)id & directory->mask;
    while (directory->slots[at].id != id && directory->slots[at].id != FO_NONE) {
        at = (at + ((size_t)fo_mix(0, (uint64_t)id / 32) | 1)) & directory->mask;
    }
    return &directory->slots[at];
}
