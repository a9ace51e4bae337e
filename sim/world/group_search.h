// Searches of a group that has been gathered. A grid or a tree finds the candidates, and integers
// settle which of them count. All that is found is in id order.
#pragma once

#include "sim/world/world.h"

uint32_t fo_place_in(const fo_local_group *local, fo_id id); // FO_NO_ITEM if it is not a member.

// The slow part of fo_nearest_member.
uint32_t fo_search_for_nearest(fo_worker *worker, const fo_local_group *local, fo_vec point,
                               uint32_t except);

// The place of the member nearest to a point, other than `except`; or FO_NO_ITEM. It needs the
// shape FO_AS_POINTS.
static inline uint32_t fo_nearest_member(fo_worker *worker, const fo_local_group *local,
                                         fo_vec point, uint32_t except) {
    if (!local->count) {
        return FO_NO_ITEM;
    }
    const fo_grid *grid = &local->grids[FO_AS_POINTS];
    uint32_t found = grid->is_usable
                         ? fo_grid_nearest_quickly(grid, (float)point.x, (float)point.y, except)
                         : FO_NO_ITEM;
    return found != FO_NO_ITEM ? found : fo_search_for_nearest(worker, local, point, except);
}

// Replaces `found` with the members whose points or boxes are within `radius` of `centre`. False if
// memory runs out.
bool fo_members_within(const fo_local_group *local, fo_index_shape shape, fo_vec centre,
                       fo_number radius, fo_indices *found);

// The same for their boxes as the tick began. It may build a tree, so only one thread may be
// running. False if the tick stops.
bool fo_find_in_area(fo_world *world, uint32_t group, fo_local_group *local, fo_vec centre,
                     fo_number radius, fo_indices *found);
bool fo_is_in_area(const fo_member *member, fo_vec centre, fo_number radius);
