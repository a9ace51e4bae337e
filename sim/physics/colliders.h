// sim/physics/ joins a world's entities to the geometry of sim/space/. docs/solids.md has the
// rules.
//
// This part keeps the world's colliders up to date with the entities that are solid. A collider
// holds copies of their boxes, so scripts on any thread see solids as they were at the last update.
#pragma once

#include "sim/world/world.h"

// Call it, on one thread, before scripts run on a state that has changed. It does nothing in a
// game that has no solid kinds. If memory runs out, the tick stops.
void fo_update_colliders(fo_world *world);

bool fo_has_solid_kinds(const fo_game *game);

// The entities of such a kind are no obstacle to paths, so that they can all share one search.
static inline bool fo_asks_for_paths(const fo_store *store) {
    return store->columns[FO_PATH_WALL];
}

// A part goes wherever its bone does, so it is never solid.
static inline bool fo_is_solid(fo_row entity) {
    return fo_get(entity, FO_SOLID) && entity.store->kind->has_size && !fo_get(entity, FO_BONE);
}

static inline fo_box fo_box_of(fo_row entity) {
    return fo_box_around(fo_get_vec(entity, FO_POSITION), fo_half_size(entity));
}

// The solids of an entity's space, without its own box.
static inline fo_collider fo_solids_around(const fo_world *world, fo_row entity) {
    return fo_collider_seen_by(&world->colliders[fo_space_of(world, entity)],
                               fo_get(entity, FO_ID));
}
