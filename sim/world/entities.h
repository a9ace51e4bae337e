// Making and removing entities. Ids only rise and new rows are appended, so every table stays in id
// order, and the order of its rows is the same however the world was reached.
//
// Each function that gives a row gives one with a NULL store if the tick has stopped.
#pragma once

#include "sim/world/world.h"

// Makes an entity with its kind's first values. Set its fields, and then call fo_finish_entity.
fo_row fo_create(fo_world *world, uint32_t kind, uint64_t key, fo_vec position, fo_cell zone);
// The same, with the fields that a placement gives.
fo_row fo_place(fo_world *world, const fo_placement *placement, uint64_t key, fo_cell zone);
// Tells the observer of a new entity, and makes its parts.
void fo_finish_entity(fo_world *world, fo_row entity);
void fo_create_parts(fo_world *world, fo_row holder);

// Makes and finishes every copy of every placement. `key` tells this list from all others. With
// `is_wave`, they are members of the zone's active wave.
void fo_place_all(fo_world *world, const fo_placements *placements, uint64_t key,
                  const fo_zone *zone, bool is_wave);

// Removes every entity that is marked FO_DESPAWNED, and its parts. Rows move up to close the gaps.
void fo_remove_despawned(fo_world *world);

// For a world whose tables have been replaced. False if an id is used twice, or memory runs out.
bool fo_rebuild_indexes(fo_world *world);
