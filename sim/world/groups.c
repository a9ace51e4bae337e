#include "sim/world/groups.h"

#include "sim/world/world.h"

void fo_expire_groups(fo_world *world, fo_group_view view) {
    world->group_versions[view] = ++world->last_group_version;
}

void fo_free_group_index(const fo_world *world, fo_group_index *index) {
    for (size_t i = 0; index->spaces && i < world->game->spaces.count; i++) {
        FO_FREE(index->spaces[i].moves);
        for (size_t shape = 0; shape < FO_INDEX_SHAPES; shape++) {
            fo_grid_free(&index->spaces[i].grids[shape]);
            fo_tree_free(&index->spaces[i].trees[shape]);
        }
    }
    free(index->spaces);
    FO_FREE(index->members);
    FO_FREE(index->unsorted);
    FO_FREE(index->boxes);
    fo_sorter_free(&index->sorter);
}

// Members ----------------------------------------------------------------------------------------

static bool add_members(fo_members *members, fo_store *store, fo_group_view view) {
    if (!FO_RESERVE(*members, members->count + store->count)) {
        return false;
    }
    fo_cell *const *columns = store->columns;
    const fo_cell *ids = columns[FO_ID], *x = columns[FO_POSITION], *y = columns[FO_POSITION + 1];
    const fo_cell *z = columns[FO_POSITION + 2];
    const fo_cell *health = store->kind->health ? columns[FO_HEALTH] : NULL;
    const fo_cell *despawned = view == FO_TOUCHABLE ? columns[FO_DESPAWNED] : NULL;
    fo_member *next = members->items + members->count;
    for (uint32_t i = 0, count = store->count; i < count; i++) {
        if ((!health || health[i] > 0) && (!despawned || !despawned[i])) {
            *next++ = (fo_member){ids[i], {store, i}, {{x[i], y[i], z ? z[i] : 0}}};
        }
    }
    members->count = (size_t)(next - members->items);
    return true;
}

// Puts the members in id order, and then by space if `is_by_space`.
static bool sort_members(const fo_world *world, fo_group_index *index, bool is_by_space) {
    fo_members unsorted = index->members;
    fo_sorter *sorter = &index->sorter;
    if (!FO_RESERVE(*sorter, unsorted.count) || !FO_RESERVE(index->unsorted, unsorted.count)) {
        return false;
    }
    for (sorter->count = 0; sorter->count < unsorted.count; sorter->count++) {
        sorter->items[sorter->count] =
            (fo_sort_item){(uint64_t)unsorted.items[sorter->count].id, sorter->count};
    }
    bool has_memory = fo_sort(sorter);
    for (size_t i = 0; is_by_space && i < sorter->count; i++) {
        sorter->items[i].key = fo_space_of(world, unsorted.items[sorter->items[i].value].row);
    }
    if (!has_memory || (is_by_space && !fo_sort(sorter))) {
        return false;
    }
    index->members = index->unsorted;
    index->unsorted = unsorted;
    index->members.count = unsorted.count;
    for (size_t i = 0; i < unsorted.count; i++) {
        index->members.items[i] = unsorted.items[sorter->items[i].value];
    }
    return true;
}

// Whether the members are all in one space, which it then gives.
static bool find_only_space(const fo_world *world, const fo_members *members, uint32_t *space) {
    *space = members->count ? fo_space_of(world, members->items->row) : 0;
    for (size_t i = 1; world->game->spaces.count > 1 && i < members->count; i++) {
        if (fo_get(members->items[i].row, FO_ZONE) != fo_get(members->items->row, FO_ZONE)) {
            return false;
        }
    }
    return true;
}

static bool list_members(const fo_world *world, fo_group_index *index, const fo_group *group,
                         fo_group_view view) {
    size_t spaces = world->game->spaces.count, kinds = 0;
    if (!index->spaces && !(index->spaces = calloc(spaces, sizeof *index->spaces))) {
        return false;
    }
    for (fo_local_group *local = index->spaces; local < index->spaces + spaces; local++) {
        local->count = local->built = 0;
        local->is_as_tick_began = view == FO_AS_TICK_BEGAN;
    }
    index->members.count = 0;
    FO_EACH (kind, group->kinds) {
        fo_store *store = fo_store_of(world, *kind);
        kinds += store->count > 0;
        if (store->count && !add_members(&index->members, store, view)) {
            return false;
        }
    }
    uint32_t space = 0;
    index->is_one_kind = kinds == 1;
    bool is_one_space = view == FO_EVERYWHERE || find_only_space(world, &index->members, &space);
    if ((kinds > 1 || !is_one_space) && !sort_members(world, index, !is_one_space)) {
        return false;
    }
    if (is_one_space) {
        index->spaces[space].members = index->members.items;
        index->spaces[space].count = (uint32_t)index->members.count;
    }
    for (size_t i = is_one_space ? 0 : index->members.count; i-- > 0;) {
        fo_local_group *local = &index->spaces[index->sorter.items[i].key];
        local->members = &index->members.items[i];
        local->count++;
    }
    return true;
}

// Spatial indexes --------------------------------------------------------------------------------

fo_vec fo_half_size_as_tick_began(fo_row entity) {
    if (!fo_keeps(entity, FO_SIZE)) {
        return entity.store->kind->plan->half;
    }
    fo_vec size = fo_get_vec_before(entity, FO_SIZE);
    return (fo_vec){{size.x / 2, size.y / 2, size.z / 2}};
}

bool fo_build_group_tree(const fo_world *world, fo_group_index *index, fo_local_group *local,
                         fo_index_shape shape) {
    unsigned dimensions = world->game->dimensions;
    local->grids[shape].is_usable = false;
    if (shape == FO_AS_MOVES) {
        bool has_memory = FO_RESERVE(local->moves, local->count);
        for (size_t i = 0; has_memory && i < local->count; i++) {
            local->moves.items[i] = fo_move_of(local->members[i].row);
        }
        return has_memory &&
               fo_sweep_build(&local->trees[shape], local->moves.items, local->count, dimensions);
    }
    if (!FO_RESERVE(index->boxes, local->count)) {
        return false;
    }
    for (size_t i = 0; i < local->count; i++) {
        const fo_member *member = &local->members[i];
        fo_vec half = shape == FO_AS_POINTS     ? (fo_vec){{0}}
                      : local->is_as_tick_began ? fo_half_size_as_tick_began(member->row)
                                                : fo_half_size(member->row);
        index->boxes.items[i] = fo_box_around(member->position, half);
    }
    return fo_tree_build(&local->trees[shape], index->boxes.items, local->count, dimensions);
}

void fo_box_moves(const fo_world *world, fo_row first, size_t count, fo_grid_box *boxes) {
    fo_plane_moves moves = fo_plane_moves_of(world, first);
    world->kernels.box_moves(&moves, count, boxes);
}

static void box_members(const fo_world *world, const fo_local_group *local, fo_index_shape shape,
                        bool is_one_kind, fo_grid_box *boxes) {
    const fo_member *members = local->members;
    for (size_t i = 0; shape == FO_AS_POINTS && i < local->count; i++) {
        boxes[i] = (fo_grid_box){{(float)members[i].position.x, (float)members[i].position.y}};
    }
    // Members mostly come in long runs of one table's rows.
    for (size_t i = 0, end; shape == FO_AS_MOVES && i < local->count; i = end) {
        fo_row first = members[i].row;
        // A group of one kind has its rows in order, so if the last is in its place, all are.
        fo_row last = members[local->count - 1].row;
        bool is_one_run = is_one_kind && last.index - first.index == local->count - 1 - i;
        for (end = is_one_run ? local->count : i + 1;
             end < local->count && members[end].row.store == first.store &&
             members[end].row.index == first.index + (end - i);) {
            end++;
        }
        fo_box_moves(world, first, end - i, boxes + i);
    }
}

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

// A grid lies on a plane. In three dimensions it can rule out touches, but cannot say what is
// nearest. Rays go through the tree of boxes.
static bool build_shape(const fo_world *world, fo_group_index *index, fo_local_group *local,
                        fo_index_shape shape) {
    fo_grid *grid = &local->grids[shape];
    grid->is_usable = false;
    if (shape == FO_AS_POINTS && local->count <= FO_SMALL_GROUP) {
        list_small_group(world, local);
    }
    if (shape == FO_AS_MOVES || (shape == FO_AS_POINTS && world->game->dimensions == 2)) {
        if (!FO_RESERVE(grid->boxes, local->count + FO_LANE_GROUP)) {
            return false;
        }
        grid->boxes.count = local->count;
        box_members(world, local, shape, index->is_one_kind, grid->boxes.items);
        if (!fo_grid_build(grid)) {
            return false;
        }
    }
    return grid->is_usable || fo_build_group_tree(world, index, local, shape);
}

// Gathering --------------------------------------------------------------------------------------

static bool gather(const fo_world *world, fo_group_view view, uint32_t group) {
    fo_group_index *index = &world->groups[view][group];
    if (index->version != world->group_versions[view] &&
        !list_members(world, index, &world->game->groups.items[group], view)) {
        return false;
    }
    index->version = world->group_versions[view];
    for (size_t space = 0; index->shapes && space < world->game->spaces.count; space++) {
        fo_local_group *local = &index->spaces[space];
        for (unsigned left = local->count ? index->shapes & ~local->built : 0; left;
             left &= left - 1) {
            fo_index_shape shape = (fo_index_shape)__builtin_ctz(left);
            if (!build_shape(world, index, local, shape)) {
                return false;
            }
            local->built |= 1U << shape;
        }
    }
    return true;
}

void fo_want_group(fo_world *world, fo_group_view view, uint32_t group, unsigned shapes) {
    fo_group_index *index = &world->groups[view][group];
    bool is_current = index->version == world->group_versions[view];
    if (!index->is_waiting && !(is_current && (index->shapes & shapes) == shapes)) {
        index->is_waiting = true;
        index->shapes = is_current ? index->shapes : 0;
        world->wanted_groups[world->wanted_group_count++] = group;
    }
    index->shapes |= shapes;
}

void fo_want_groups(fo_world *world, fo_group_view view, const fo_needs *needs) {
    FO_EACH (need, *needs) {
        fo_want_group(world, view, need->group, need->shapes);
    }
}

static void gather_share(fo_worker *worker) {
    const fo_world *world = worker->world;
    for (size_t i = worker->index; i < world->wanted_group_count; i += world->busy_workers) {
        worker->is_out_of_memory |= !gather(world, world->wanted_view, world->wanted_groups[i]);
    }
}

void fo_gather_groups(fo_world *world, fo_group_view view) {
    if (world->wanted_group_count) {
        world->wanted_view = view;
        fo_run_on_workers(world, gather_share);
    }
    while (world->wanted_group_count) {
        world->groups[view][world->wanted_groups[--world->wanted_group_count]].is_waiting = false;
    }
}
