#include "sim/world/groups.h"

#include "sim/number/vec.h"
#include "sim/number/wide.h"
#include "sim/world/world.h"

void fo_expire_groups(fo_world *world, fo_group_view view) {
    for (size_t i = 0; i < world->game->groups.count; i++) {
        world->groups[view][i].is_current = false;
    }
}

void fo_free_group_index(const fo_world *world, fo_group_index *index) {
    for (size_t i = 0; index->spaces && i < world->game->spaces.count; i++) {
        FO_FREE(index->spaces[i].moves);
        FO_FREE(index->spaces[i].occupancy_words);
        for (size_t shape = 0; shape < FO_INDEX_SHAPES; shape++) {
            fo_tree_free(&index->spaces[i].trees[shape]);
        }
    }
    free(index->spaces);
    FO_FREE(index->members);
}

// Members ----------------------------------------------------------------------------------------

static fo_row row_of(const fo_world *world, fo_sort_item item) {
    return (fo_row){fo_store_of(world, (uint32_t)(item.value >> 32)), (uint32_t)item.value};
}

static bool is_touchable(const fo_world *world, fo_row body) {
    fo_box swept = fo_swept_box(world->game, body);
    return fo_occupancy_may_touch(&world->touchers, &swept) && !fo_get(body, FO_DESPAWNED);
}

// Leaves the members in the world's sorter, by space and then by id, each with its space as key.
static bool sort_members(fo_world *world, const fo_group *group, fo_group_view view) {
    fo_sorter *sorter = &world->sorter;
    sorter->count = 0;
    FO_EACH (kind, group->kinds) {
        fo_store *store = fo_store_of(world, *kind);
        if (!FO_RESERVE(*sorter, sorter->count + store->count)) {
            return false;
        }
        FO_EACH_ROW (row, store) {
            if (fo_is_alive(row) && (view != FO_TOUCHABLE || is_touchable(world, row))) {
                sorter->items[sorter->count++] =
                    (fo_sort_item){(uint64_t)fo_get(row, FO_ID), (uint64_t)*kind << 32 | row.index};
            }
        }
    }
    if (group->kinds.count > 1 && !fo_sort(sorter)) {
        return false;
    }
    FO_EACH (item, *sorter) {
        item->key = view == FO_EVERYWHERE ? 0 : fo_space_of(world, row_of(world, *item));
    }
    return world->game->spaces.count == 1 || fo_sort(sorter);
}

static bool list_members(fo_world *world, fo_group_index *index, const fo_group *group,
                         fo_group_view view) {
    size_t spaces = world->game->spaces.count;
    if (!index->spaces) {
        index->spaces = calloc(spaces, sizeof *index->spaces);
    }
    if (!index->spaces || !sort_members(world, group, view) ||
        !FO_RESERVE(index->members, world->sorter.count)) {
        return false;
    }
    for (fo_local_group *local = index->spaces; local < index->spaces + spaces; local++) {
        local->count = 0;
        local->built = 0;
        local->is_as_tick_began = view == FO_AS_TICK_BEGAN;
    }
    index->members.count = 0;
    FO_EACH (item, world->sorter) {
        fo_row row = row_of(world, *item);
        fo_member *member = &index->members.items[index->members.count++];
        *member = (fo_member){fo_get(row, FO_ID), row, fo_get_vec(row, FO_POSITION)};
        fo_local_group *local = &index->spaces[item->key];
        if (local->count++ == 0) {
            local->members = member;
        }
    }
    index->is_current = true;
    return true;
}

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

// Trees ------------------------------------------------------------------------------------------

static void list_small_group(const fo_world *world, fo_local_group *local) {
    local->small.count = local->count;
    local->small.is_flat = world->game->dimensions == 2;
    for (size_t i = 0; i < local->count; i++) {
        local->small.ids[i] = local->members[i].id;
        for (size_t axis = 0; axis < 3; axis++) {
            local->small.axes[axis][i] = local->members[i].position.axis[axis];
        }
    }
}

static bool build_moves(const fo_world *world, fo_local_group *local) {
    unsigned dimensions = world->game->dimensions;
    if (!FO_RESERVE(local->moves, local->count)) {
        return false;
    }
    for (size_t i = 0; i < local->count; i++) {
        local->moves.items[i] = fo_move_of(local->members[i].row);
    }
    fo_tree *tree = &local->trees[FO_AS_MOVES];
    if (!fo_sweep_build(tree, local->moves.items, local->count, dimensions)) {
        return false;
    }
    local->occupancy = fo_occupancy_plan(tree->bounds.items, local->count, dimensions);
    if (local->count > FO_SMALL_GROUP &&
        FO_RESERVE(local->occupancy_words, local->occupancy.word_count)) {
        fo_occupancy_fill(&local->occupancy, local->occupancy_words.items, tree->bounds.items,
                          local->count);
    }
    return true;
}

static fo_vec half_size_as_tick_began(fo_row entity) {
    if (!fo_keeps(entity, FO_SIZE)) {
        return entity.store->kind->plan->half;
    }
    fo_vec size = fo_get_vec_before(entity, FO_SIZE);
    return (fo_vec){{size.x / 2, size.y / 2, size.z / 2}};
}

static bool build_boxes(fo_world *world, fo_local_group *local, fo_index_shape shape) {
    if (!FO_RESERVE(world->boxes, local->count)) {
        return false;
    }
    for (size_t i = 0; i < local->count; i++) {
        const fo_member *member = &local->members[i];
        fo_vec half = shape == FO_AS_POINTS     ? (fo_vec){{0}}
                      : local->is_as_tick_began ? half_size_as_tick_began(member->row)
                                                : fo_half_size(member->row);
        world->boxes.items[i] = fo_box_around(member->position, half);
    }
    if (shape == FO_AS_POINTS && local->count <= FO_SMALL_GROUP) {
        list_small_group(world, local);
    }
    return fo_tree_build(&local->trees[shape], world->boxes.items, local->count,
                         world->game->dimensions);
}

// NULL if the tick stops.
static const fo_tree *tree_of(fo_world *world, fo_local_group *local, fo_index_shape shape) {
    if (!(local->built & 1U << shape) &&
        !fo_check_memory(world, shape == FO_AS_MOVES ? build_moves(world, local)
                                                     : build_boxes(world, local, shape))) {
        return NULL;
    }
    local->built |= 1U << shape;
    return &local->trees[shape];
}

void fo_gather(fo_world *world, fo_group_view view, uint32_t group, unsigned shapes) {
    const fo_game *game = world->game;
    fo_group_index *index = &world->groups[view][group];
    if (!index->is_current &&
        !fo_check_memory(world, list_members(world, index, &game->groups.items[group], view))) {
        return;
    }
    for (; shapes; shapes &= shapes - 1) {
        for (size_t space = 0; space < game->spaces.count; space++) {
            if (index->spaces[space].count) {
                tree_of(world, &index->spaces[space], (fo_index_shape)__builtin_ctz(shapes));
            }
        }
    }
}

void fo_gather_all(fo_world *world, fo_group_view view, const fo_needs *needs) {
    FO_EACH (need, *needs) {
        fo_gather(world, view, need->group, need->shapes);
    }
}

// Areas ------------------------------------------------------------------------------------------

bool fo_is_in_area(const fo_member *member, fo_vec centre, fo_number radius) {
    fo_vec half = half_size_as_tick_began(member->row);
    fo_wide square = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        int64_t gap = fo_abs(member->position.axis[axis] - centre.axis[axis]) - half.axis[axis];
        square = fo_wide_add(square,
                             fo_wide_product((uint64_t)FO_MAX(gap, 0), (uint64_t)FO_MAX(gap, 0)));
    }
    return radius >= 0 &&
           fo_wide_compare(square, fo_wide_product((uint64_t)radius, (uint64_t)radius)) <= 0;
}

// How far any member's box can reach from its position.
static fo_number longest_reach(const fo_game *game, uint32_t group) {
    fo_number reach = 0;
    FO_EACH (kind, game->groups.items[group].kinds) {
        const fo_plan *plan = game->kinds.items[*kind].plan;
        reach =
            FO_MAX(reach, fo_has_column(plan, FO_SIZE) ? FO_NUMBER_MAX : fo_length(plan->half) + 1);
    }
    return reach;
}

// If `nearest` has had a tree of points built, and no box is large beside the radius, a wider
// search of that saves building a tree of boxes.
bool fo_find_in_area(fo_world *world, uint32_t group, fo_local_group *local, fo_vec centre,
                     fo_number radius, fo_indices *found) {
    fo_number margin = longest_reach(world->game, group);
    bool by_points =
        local->built & 1U << FO_AS_POINTS && margin <= radius && radius <= FO_NUMBER_MAX / 2;
    const fo_tree *tree = tree_of(world, local, by_points ? FO_AS_POINTS : FO_AS_BOXES);
    if (!tree ||
        !fo_check_memory(
            world, fo_tree_within(tree, centre, by_points ? radius + margin : radius, found))) {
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
