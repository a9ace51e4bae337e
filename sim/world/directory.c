#include "sim/world/directory.h"

#include "sim/base/mix.h"

// Probes stride, so that new ids do not crawl through a long run of old ones; and neighbouring ids
// stride alike, so that they share the cache.
fo_directory_entry *fo_directory_search(const fo_directory *directory, fo_id id) {
    size_t at = (size_t)id, stride = (size_t)fo_mix(0, (uint64_t)id / 32) | 1;
    do {
        at = (at + stride) & directory->mask;
    } while (directory->slots[at].id != id && directory->slots[at].id != FO_NONE);
    return &directory->slots[at];
}
