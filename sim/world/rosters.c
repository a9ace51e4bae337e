// Gathering a group's living members, and the trees that search them.
#include "sim/world/core.h"

void fo_expire_rosters(fo_world *world) {
    for (size_t i = 0; i < world->game->groups.count; i++) {
        world->rosters[i].is_current = false;
    }
}

void fo_free_roster(const fo_world *world, fo_roster *roster) {
    for (size_t i = 0; roster->crowds && i < world->game->spaces.count; i++) {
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

static bool list_members(fo_world *world, const fo_group *group, fo_census census) {
    fo_sorter *sorter = &world->sorter;
    sorter->count = 0;
    FO_EACH (kind, group->kinds) {
        fo_store *store = fo_store_of(world, *kind);
        if (!FO_RESERVE(*sorter, sorter->count + store->count)) {
            return false;
        }
        FO_EACH_ROW (row, store) {
            if (fo_is_alive(row) && !(census == FO_TOUCHABLE && fo_get(row, FO_DOOMED))) {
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
    return fo_sweep_build(&crowd->trees[FO_AS_PATHS], paths, crowd->count, world->game->dimensions);
}

static bool build_boxes(fo_world *world, fo_crowd *crowd, fo_shape shape) {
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

const fo_tree *fo_index(fo_world *world, fo_roster *roster, fo_crowd *crowd, fo_shape shape) {
    if (!(crowd->built & 1U << shape) &&
        !fo_check_memory(world, shape == FO_AS_PATHS ? build_paths(world, roster, crowd)
                                                     : build_boxes(world, crowd, shape))) {
        return NULL;
    }
    crowd->built |= 1U << shape;
    return &crowd->trees[shape];
}

void fo_index_all(fo_world *world, fo_roster *roster, fo_shape shape) {
    for (size_t space = 0; roster && space < world->game->spaces.count; space++) {
        if (roster->crowds[space].count) {
            fo_index(world, roster, &roster->crowds[space], shape);
        }
    }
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
