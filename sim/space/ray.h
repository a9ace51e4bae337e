// Ray casts: the first solid or box on a straight line, with the point and the normal there.
// docs/solids.md has the rules.
//
//     fo_ray ray = fo_ray_cast(collider, from, to);
//     fo_ray_try_tree(&ray, tree, identify, context); // If it may hit other boxes too.
//     fo_ray_hit hit = fo_ray_result(&ray);
#pragma once

#include "sim/space/collider.h"
#include "sim/space/products.h"

// A cast in progress. `(fo_ray){from, to, collider}` is one that has tried nothing yet.
typedef struct fo_ray {
    fo_vec from, to;
    fo_collider collider;
    bool found;
    fo_ratio when;         // How far along the line the first hit so far is.
    fo_id id;              // The lowest of the entities that are hit there, or FO_NONE.
    unsigned faces;        // A bit for each axis across which the line enters something there.
    const fo_solid *slope; // The first slope whose floor it enters there, or NULL.
} fo_ray;

typedef struct fo_ray_hit {
    bool found;
    fo_vec point;  // The line's end, if nothing was found.
    fo_vec normal; // Zero if nothing was found, or if the line begins inside what it hits.
    fo_id id;      // FO_NONE for the level.
} fo_ray_hit;

fo_ray fo_ray_cast(const fo_collider *collider, fo_vec from, fo_vec to);
fo_ray_hit fo_ray_result(const fo_ray *ray);

// Lets the ray hit the boxes of a tree too. `identify` gives an item's id, or FO_NONE to pass it.
typedef fo_id fo_identify_item(void *context, uint32_t item);
void fo_ray_try_tree(fo_ray *ray, const fo_tree *tree, fo_identify_item *identify, void *context);

// The same for one box.
void fo_ray_try_box(fo_ray *ray, fo_box box, fo_id id);

// Whether a cast would find a solid. It is quicker, since any solid will do.
bool fo_ray_is_blocked(const fo_collider *collider, fo_vec from, fo_vec to);
