// Remembers the kind and player of each entity, also after it is gone: a shot may land long after
// the one who fired it has died. A zeroed list is empty and ready.
#pragma once

#include "sim/base/list.h"
#include "sim/world.h"
#include "tools/events/row.h"

typedef struct fo_parties {
    FO_LIST(fo_party) known; // In id order.
    size_t count_when_pruned;
    bool failed; // Memory ran out.
} fo_parties;

void fo_parties_reset(fo_parties *parties, const fo_world *world); // To those of this world.
void fo_parties_add(fo_parties *parties, fo_party party);
fo_party fo_parties_find(const fo_parties *parties, fo_id id); // Only the id, if it is unknown.
// Call between ticks. Now and then it forgets those to whom nothing in the world refers any more.
void fo_parties_prune(fo_parties *parties, const fo_world *world);
void fo_parties_free(fo_parties *parties);
