// Gathering a group's living members, and the trees that search them.
#include "sim/tick/core.h"

#include "sim/number/vec.h"
#include "sim/number/wide.h"

void fo_expire_rosters(fo_world *world) {
    for (size_t i = 0; i < world->game->groups.count; i++) {
        world->rosters[i].is_current = false;
    }
}

void fo_free_roster(const fo_world *world, fo_roster *roster) {
    for (size_t i = 0; roster->crowds && i < world->game->spaces.count; i++) {
        FO_FREE(roster->crowds[i].sieve_words);
        for (size_t shape = 0; shape < FO_SHAPES; shape++) {
            fo_tree_free(&roster->crowds[i].trees[shape]);
        }
    }
    free(roster->crowds);
    FO_FREE(roster->members);
    FO_FREE(roster->paths);
}

static fo_row row_of(const fo_world *world, fo_sort_item item) {
    return (fo_row){fo_store_of(world, (uint32_t)(item.value >> 32)), (uint32_t)item.value};
}

static bool is_touchable(const fo_world *world, fo_row body) {
    fo_box swept = fo_swept_box(world->game, body);
    return fo_may_meet(&world->sieve, &swept) && !fo_get(body, FO_DOOMED);
}

static bool list_members(fo_world *world, const fo_group *group, fo_census census) {
    fo_sorter *sorter = &world->sorter;
    sorter->count = 0;
    FO_EACH (kind, group->kinds) {
        fo_store *store = fo_store_of(world, *kind);
        if (!FO_RESERVE(*sorter, sorter->count + store->count)) {
            return false;
        }
        FO_EACH_ROW (row, store) {
            if (fo_is_alive(row) && (census != FO_TOUCHABLE || is_touchable(world, row))) {
                sorter->items[sorter->count++] =
                    (fo_sort_item){(uint64_t)fo_get(row, FO_ID), (uint64_t)*kind << 32 | row.index};
            }
        }
    }
    if (group->kinds.count > 1 && !fo_sort(sorter)) {
        return false;
    }
    FO_EACH (item, *sorter) {
        item->key = census == FO_ALL_SPACES ? 0 : fo_space_of(world, row_of(world, *item));
    }
    return world->game->spaces.count == 1 || fo_sort(sorter);
}

fo_roster *fo_gather(fo_world *world, uint32_t group, fo_census census) {
    fo_roster *roster = &world->rosters[group];
    size_t spaces = world->game->spaces.count;
    if (roster->is_current) {
        return roster;
    }
    if (!roster->crowds) {
        roster->crowds = calloc(spaces, sizeof *roster->crowds);
    }
    if (!fo_check_memory(world,
                         roster->crowds &&
                             list_members(world, &world->game->groups.items[group], census) &&
                             FO_RESERVE(roster->members, world->sorter.count))) {
        return NULL;
    }
    for (fo_crowd *crowd = roster->crowds; crowd < roster->crowds + spaces; crowd++) {
        crowd->count = 0;
        crowd->built = 0;
    }
    roster->members.count = 0;
    FO_EACH (item, world->sorter) {
        fo_row row = row_of(world, *item);
        fo_member *member = &roster->members.items[roster->members.count++];
        *member = (fo_member){fo_get(row, FO_ID), row, fo_get_vec(row, FO_POSITION)};
        fo_crowd *crowd = &roster->crowds[item->key];
        if (crowd->count++ == 0) {
            crowd->members = member;
        }
    }
    roster->is_current = true;
    return roster;
}

static void list_few(const fo_world *world, fo_crowd *crowd) {
    crowd->few.count = crowd->count;
    crowd->few.is_flat = world->game->dimensions == 2;
    for (size_t i = 0; i < crowd->count; i++) {
        crowd->few.ids[i] = crowd->members[i].id;
        for (size_t axis = 0; axis < 3; axis++) {
            crowd->few.axes[axis][i] = crowd->members[i].position.axis[axis];
        }
    }
}

static bool build_paths(const fo_world *world, fo_roster *roster, fo_crowd *crowd) {
    if (!FO_RESERVE(roster->paths, roster->members.count)) {
        return false;
    }
    fo_path *paths = roster->paths.items + (crowd->members - roster->members.items);
    for (size_t i = 0; i < crowd->count; i++) {
        const fo_member *member = &crowd->members[i];
        paths[i] = (fo_path){fo_get_vec(member->row, FO_ORIGIN), member->position,
                             member->row.store->kind->plan->half};
    }
    fo_tree *tree = &crowd->trees[FO_AS_PATHS];
    if (!fo_sweep_build(tree, paths, crowd->count, world->game->dimensions)) {
        return false;
    }
    crowd->sieve = fo_plan_sieve(tree->bounds.items, crowd->count, world->game->dimensions);
    if (crowd->count > FO_FEW && FO_RESERVE(crowd->sieve_words, crowd->sieve.word_count)) {
        fo_fill_sieve(&crowd->sieve, crowd->sieve_words.items, tree->bounds.items, crowd->count);
    }
    return true;
}

static bool build_boxes(fo_world *world, fo_crowd *crowd, fo_outline shape) {
    if (!FO_RESERVE(world->boxes, crowd->count)) {
        return false;
    }
    for (size_t i = 0; i < crowd->count; i++) {
        const fo_member *member = &crowd->members[i];
        fo_vec half = shape == FO_AS_POINTS ? (fo_vec){{0}} : member->row.store->kind->plan->half;
        world->boxes.items[i] = fo_box_around(member->position, half);
    }
    if (shape == FO_AS_POINTS && crowd->count <= FO_FEW) {
        list_few(world, crowd);
    }
    return fo_tree_build(&crowd->trees[shape], world->boxes.items, crowd->count,
                         world->game->dimensions);
}

static const fo_tree *tree_of(fo_world *world, fo_roster *roster, fo_crowd *crowd,
                              fo_outline shape) {
    if (!(crowd->built & 1U << shape) &&
        !fo_check_memory(world, shape == FO_AS_PATHS ? build_paths(world, roster, crowd)
                                                     : build_boxes(world, crowd, shape))) {
        return NULL;
    }
    crowd->built |= 1U << shape;
    return &crowd->trees[shape];
}

void fo_index_all(fo_world *world, fo_roster *roster, fo_outline shape) {
    for (size_t space = 0; roster && space < world->game->spaces.count; space++) {
        if (roster->crowds[space].count) {
            tree_of(world, roster, &roster->crowds[space], shape);
        }
    }
}

static bool is_within(const fo_member *member, fo_vec centre, fo_number radius) {
    fo_wide square = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        int64_t gap = fo_abs(member->position.axis[axis] - centre.axis[axis]) -
                      member->row.store->kind->plan->half.axis[axis];
        square = fo_wide_add(square,
                             fo_wide_product((uint64_t)FO_MAX(gap, 0), (uint64_t)FO_MAX(gap, 0)));
    }
    return fo_wide_compare(square, fo_wide_product((uint64_t)radius, (uint64_t)radius)) <= 0;
}

// If `nearest` has had a tree of points built, and no box is large beside the radius, a wider
// search of that saves building a tree of boxes.
bool fo_find_within(fo_world *world, uint32_t group, fo_crowd *crowd, fo_vec centre,
                    fo_number radius, fo_indices *found) {
    fo_number margin = 0;
    FO_EACH (kind, world->game->groups.items[group].kinds) {
        margin = FO_MAX(margin, fo_length(world->game->kinds.items[*kind].plan->half) + 1);
    }
    bool by_points =
        crowd->built & 1U << FO_AS_POINTS && margin <= radius && radius <= FO_NUMBER_MAX / 2;
    const fo_tree *tree =
        tree_of(world, &world->rosters[group], crowd, by_points ? FO_AS_POINTS : FO_AS_BOXES);
    if (!tree ||
        !fo_check_memory(
            world, fo_tree_within(tree, centre, by_points ? radius + margin : radius, found))) {
        return false;
    }
    size_t kept = 0;
    FO_EACH (item, *found) {
        if (is_within(&crowd->members[*item], centre, radius)) {
            found->items[kept++] = *item;
        }
    }
    found->count = kept;
    return true;
}

void fo_meet_needs(fo_world *world, const fo_needs *needs, fo_census census) {
    FO_EACH (need, *needs) {
        fo_roster *roster = fo_gather(world, need->group, census);
        if (need->is_searched) {
            fo_index_all(world, roster, FO_AS_POINTS);
        }
    }
}

uint32_t fo_place_in(const fo_crowd *crowd, fo_id id) {
    uint32_t low = 0, high = crowd->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (crowd->members[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < crowd->count && crowd->members[low].id == id ? low : FO_NO_ITEM;
}
