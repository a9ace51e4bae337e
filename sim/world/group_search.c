#include "sim/world/group_search.h"

#include "sim/base/mix.h"
#include "sim/number/vec.h"
#include "sim/number/wide.h"

#include <string.h>

uint32_t fo_place_in(const fo_local_group *local, fo_id id) {
    uint32_t low = 0, high = local->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (local->members[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < local->count && local->members[low].id == id ? low : FO_NO_ITEM;
}

// The exact square of the distance from a point to a box.
static fo_wide square_to(fo_vec point, fo_vec centre, fo_vec half) {
    fo_wide square = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        int64_t gap = FO_MAX(fo_abs(centre.axis[axis] - point.axis[axis]) - half.axis[axis], 0);
        square = fo_wide_add(square, fo_wide_product((uint64_t)gap, (uint64_t)gap));
    }
    return square;
}

static bool is_within(fo_wide square, fo_number radius) {
    return radius >= 0 &&
           fo_wide_compare(square, fo_wide_product((uint64_t)radius, (uint64_t)radius)) <= 0;
}

static uint32_t find_nearest(fo_worker *worker, const fo_local_group *local, fo_vec point,
                             uint32_t except) {
    const fo_grid *grid = &local->grids[FO_AS_POINTS];
    if (!grid->is_usable) {
        return fo_tree_nearest(&local->trees[FO_AS_POINTS], point, except);
    }
    worker->is_out_of_memory |=
        !fo_grid_nearest(grid, (float)point.x, (float)point.y, except, &worker->found);
    uint32_t best = FO_NO_ITEM;
    fo_wide least = {0};
    FO_EACH (item, worker->found) {
        fo_wide square = square_to(point, local->members[*item].position, (fo_vec){{0}});
        int order = best == FO_NO_ITEM ? -1 : fo_wide_compare(square, least);
        if (order < 0 || (order == 0 && *item < best)) {
            best = *item;
            least = square;
        }
    }
    return best;
}

// From the middle of a ring every member is about as near as any other, and no index can rule one
// out. So an answer is remembered, for the others who ask from the same point.
uint32_t fo_search_for_nearest(fo_worker *worker, const fo_local_group *local, fo_vec point,
                               uint32_t except) {
    uint64_t version = worker->world->group_versions[worker->view];
    uint64_t hash = fo_mix((uint64_t)point.x ^ (uint64_t)point.z << 32, (uint64_t)point.y);
    fo_nearest_answer *known = &worker->nearest_answers[hash % FO_COUNT(worker->nearest_answers)];
    if (known->version == version && known->group == local && known->place != except &&
        !memcmp(&known->point, &point, sizeof point)) {
        return known->place;
    }
    uint32_t place = find_nearest(worker, local, point, except);
    if (except == FO_NO_ITEM) {
        *known = (fo_nearest_answer){version, local, point, place};
    }
    return place;
}

bool fo_members_within(const fo_local_group *local, fo_index_shape shape, fo_vec centre,
                       fo_number radius, fo_indices *found) {
    if (!local->grids[shape].is_usable) {
        return fo_tree_within(&local->trees[shape], centre, radius, found);
    }
    fo_grid_box area = {{(float)centre.x, (float)centre.y}, {(float)radius, (float)radius}};
    found->count = 0;
    if (radius >= 0 && !fo_grid_touching(&local->grids[shape], area, found)) {
        return false;
    }
    size_t kept = 0;
    FO_EACH (item, *found) {
        found->items[kept] = *item;
        kept += is_within(square_to(centre, local->members[*item].position, (fo_vec){{0}}), radius);
    }
    found->count = kept;
    fo_sort_items(found);
    return true;
}

// Areas ------------------------------------------------------------------------------------------

bool fo_is_in_area(const fo_member *member, fo_vec centre, fo_number radius) {
    return is_within(square_to(centre, member->position, fo_half_size_as_tick_began(member->row)),
                     radius);
}

// How far any member's box can reach from its position.
static fo_number longest_reach(const fo_game *game, uint32_t group) {
    fo_number reach = 0;
    FO_EACH (kind, game->groups.items[group].kinds) {
        const fo_plan *plan = game->kinds.items[*kind].plan;
        fo_number own = plan->half.x + plan->half.y + plan->half.z;
        reach = FO_MAX(reach, fo_has_column(plan, FO_SIZE) ? FO_NUMBER_MAX : own);
    }
    return reach;
}

// If the points have been indexed, and no box is large beside the radius, a wider search of them
// saves building a tree of boxes.
bool fo_find_in_area(fo_world *world, uint32_t group, fo_local_group *local, fo_vec centre,
                     fo_number radius, fo_indices *found) {
    fo_number margin = longest_reach(world->game, group);
    bool by_points =
        local->built & 1U << FO_AS_POINTS && margin <= radius && radius <= FO_NUMBER_MAX / 2;
    if (!by_points && !(local->built & 1U << FO_AS_BOXES)) {
        fo_group_index *index = &world->groups[FO_AS_TICK_BEGAN][group];
        if (!fo_check_memory(world, fo_build_group_tree(world, index, local, FO_AS_BOXES))) {
            return false;
        }
        local->built |= 1U << FO_AS_BOXES;
    }
    if (!fo_check_memory(world,
                         fo_members_within(local, by_points ? FO_AS_POINTS : FO_AS_BOXES, centre,
                                           by_points ? radius + margin : radius, found))) {
        return false;
    }
    size_t kept = 0;
    FO_EACH (item, *found) {
        if (fo_is_in_area(&local->members[*item], centre, radius)) {
            found->items[kept++] = *item;
        }
    }
    found->count = kept;
    return true;
}
