// Collision against the solids of one space: the level's, and the movers, which are entities that
// are solid in this tick. It knows only boxes and their ids. ray.h casts lines against it, and
// move.h moves a box through it. docs/solids.md has the rules.
//
// A world owns one collider for each space. The collider borrows the level's fixed solids from the
// game. It is an index: it is rebuilt from the state, and never saved. Any number of threads may
// call the functions that take it as const.
//
// Every answer is exact. A shared edge is no overlap.
#pragma once

#include "sim/space/dynamic_tree.h"
#include "sim/space/terrain.h"

typedef struct fo_mover {
    fo_id id;
    fo_solid_type type; // Full or one-way.
    bool blocks_paths;
    bool is_hidden; // Queries pass over it. Only platforms.c sets this, while it moves a stack.
} fo_mover;

typedef struct fo_movers {
    FO_LIST(fo_mover) list;
    fo_dynamic_tree index; // Their boxes, in the same order.
} fo_movers;

// `(fo_collider){&terrain}` is ready for use.
typedef struct fo_collider {
    const fo_terrain *terrain; // Borrowed; it must outlive the collider.
    fo_movers *movers;         // NULL until one is added.
    fo_id asker;               // Queries pass over the mover with this id.
} fo_collider;

void fo_collider_free(fo_collider *collider);

// To replace the movers, clear them, add each in id order, and index them. The last two return
// false if memory runs out.
void fo_collider_clear_movers(fo_collider *collider);
bool fo_collider_add_mover(fo_collider *collider, fo_mover mover, fo_box box);
bool fo_collider_index_movers(fo_collider *collider);

static inline size_t fo_collider_mover_count(const fo_collider *collider) {
    return collider->movers ? collider->movers->list.count : 0;
}

// The same collider as a solid entity sees it, which is without its own box. Do not free the copy.
static inline fo_collider fo_collider_seen_by(const fo_collider *collider, fo_id asker) {
    return (fo_collider){collider->terrain, collider->movers, asker};
}

// Queries ----------------------------------------------------------------------------------------

// Like fo_tree_visit, for every solid of any type. `id` is FO_NONE for one of the level's.
typedef bool fo_visit_solid(void *context, const fo_solid *solid, fo_id id);
bool fo_collider_visit(const fo_collider *collider, const fo_box *area, fo_visit_solid *visit,
                       void *context);

// Whether `box` overlaps the box of a solid of any type.
bool fo_collider_overlaps_any(const fo_collider *collider, const fo_box *box);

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
    return !is_in_bounds || fo_collider_mover_count(collider) ||
           fo_occupancy_may_touch(&terrain->occupancy, box);
}

// Whether `box` overlaps a full solid, other than one that is buried under a slope that it is on.
bool fo_collider_overlaps(const fo_collider *collider, fo_box box);

// The nearest place along one axis where `box` is clear of all full solids. It is where the box is
// now if that overlaps none, or if there is no such place.
fo_box fo_collider_push_out(const fo_collider *collider, fo_box box);

// Whether a point is in a solid of any type. A solid holds its `min` edges and not its `max` ones,
// so that tiles leave no seam.
bool fo_collider_holds(const fo_collider *collider, fo_vec point);

// Whether the straight line between two points passes through a solid. One that runs along a face
// or grazes a corner does not, unless it passes between two solids and the terrain seals seams.
bool fo_collider_blocks_line(const fo_collider *collider, fo_vec from, fo_vec to);

typedef struct fo_sweep_hit {
    int64_t gap; // 0 if the box is flush now. Any distance over the reach is given as reach + 1.
    fo_id id;    // The mover that is met there, the lowest if several are; or FO_NONE.
} fo_sweep_hit;

// Whether `a` is met before `b`. At the same distance a mover comes before the level.
static inline bool fo_is_earlier_hit(fo_sweep_hit a, fo_sweep_hit b) {
    return a.gap != b.gap ? a.gap < b.gap : a.id && (!b.id || a.id < b.id);
}

// How far `box` can go that way, up to `reach`, and what stops it. Solids that it already overlaps
// do not count. If it `drops`, neither do the one-way floors that it stands on.
fo_sweep_hit fo_collider_sweep(const fo_collider *collider, fo_box box, fo_direction way,
                               int64_t reach, bool drops);

static inline int64_t fo_collider_clearance(const fo_collider *collider, fo_box box, unsigned axis,
                                            int direction, int64_t reach) {
    return fo_collider_sweep(collider, box, (fo_direction){axis, direction}, reach, false).gap;
}
