// Collision against the solids of one space. It knows boxes, and nothing of entities.
//
// A world owns one collider for each space. The collider borrows the level's fixed solids from the
// game. It is an index: it is rebuilt from the state, and never saved. Any number of threads may
// call the functions that take it as const.
//
// Every answer is exact. A shared edge is no overlap.
#pragma once

#include "sim/space/terrain.h"

// `(fo_collider){&terrain}` is ready for use.
typedef struct fo_collider {
    const fo_terrain *terrain; // Borrowed; it must outlive the collider.
} fo_collider;

void fo_collider_free(fo_collider *collider);

// A quick test that spares most moving boxes the exact ones. False only if `box` neither overlaps
// nor shares an edge with any solid.
static inline bool fo_collider_may_touch(const fo_collider *collider, const fo_box *box) {
    const fo_terrain *terrain = collider->terrain;
    const fo_box *bounds = &terrain->def.bounds;
    bool is_in_bounds = true;
    for (unsigned axis = 0; terrain->def.has_bounds && axis < terrain->def.dimensions; axis++) {
        is_in_bounds &= box->min.axis[axis] > bounds->min.axis[axis] &&
                        box->max.axis[axis] < bounds->max.axis[axis];
    }
    return !is_in_bounds || fo_occupancy_may_touch(&terrain->occupancy, box);
}

// Whether `box` overlaps a full solid.
bool fo_collider_overlaps(const fo_collider *collider, fo_box box);

// Whether a point is in a solid. A solid holds its `min` edges and not its `max` ones, so that
// tiles leave no seam.
bool fo_collider_holds(const fo_collider *collider, fo_vec point);

// Whether the straight line between two points passes through a solid. One that runs along a face
// or grazes a corner does not.
bool fo_collider_blocks_line(const fo_collider *collider, fo_vec from, fo_vec to);

// How far `box` can go along `axis`, toward the sign of `direction`, before it is flush with a
// solid: 0 if it is flush now. Solids that it already overlaps do not count. Any distance over
// `reach` is given as `reach` + 1.
int64_t fo_collider_clearance(const fo_collider *collider, fo_box box, unsigned axis, int direction,
                              int64_t reach);
