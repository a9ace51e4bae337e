// Group indexes: for a kind or a tag, its living members in each space, and the spatial trees that
// search them. They are rebuilt from the state when first wanted, and never saved.
//
// Scripts run on many threads and only read an index, so the tick gathers what they need first.
#pragma once

#include "sim/kernels/kernels.h"
#include "sim/space/sweep.h"
#include "sim/world.h"
#include "sim/world/store.h"

// A world can hold a group in several ways at once, since they serve different moments of a tick.
typedef enum fo_group_view {
    FO_AS_TICK_BEGAN, // As phase 1 left it. Machines and effects see this.
    FO_AS_NOW,        // As it is at present.
    FO_EVERYWHERE,    // The same, but as if all its members were in space 0. Queries see this.
    FO_TOUCHABLE,     // Only members that are not despawned, and that a toucher may be near.
    FO_GROUP_VIEWS,
} fo_group_view;

typedef struct fo_member {
    fo_id id;
    fo_row row;
    fo_vec position;
} fo_member;

// A group's members in one space, in id order. An item of one of its trees is a place in `members`.
typedef struct fo_local_group {
    const fo_member *members;
    uint32_t count;
    bool is_as_tick_began;
    unsigned built; // A bit for each of the trees that is up to date.
    fo_tree trees[FO_INDEX_SHAPES];
    fo_small_group small;         // Comes with the tree of points, if there are few enough.
    FO_LIST(fo_moving_box) moves; // These come with the tree of moves.
    fo_occupancy occupancy;
    FO_LIST(uint64_t) occupancy_words;
} fo_local_group;

typedef struct fo_group_index {
    FO_LIST(fo_member) members; // By space, then by id.
    fo_local_group *spaces;     // One for each space; NULL until it is first gathered.
    bool is_current;
} fo_group_index;

// Marks every index of a view as stale.
void fo_expire_groups(fo_world *world, fo_group_view view);
// Brings one up to date, with a tree for each bit in `shapes`. If memory runs out, the tick stops.
void fo_gather(fo_world *world, fo_group_view view, uint32_t group, unsigned shapes);
void fo_gather_all(fo_world *world, fo_group_view view, const fo_needs *needs);
void fo_free_group_index(const fo_world *world, fo_group_index *index);

// Replaces `found` with the members whose boxes were within `radius` of `centre` as the tick began.
// It may build a tree, so only one thread may be running. False if the tick stops.
bool fo_find_in_area(fo_world *world, uint32_t group, fo_local_group *local, fo_vec centre,
                     fo_number radius, fo_indices *found);
bool fo_is_in_area(const fo_member *member, fo_vec centre, fo_number radius);

uint32_t fo_place_in(const fo_local_group *local, fo_id id); // FO_NO_ITEM if it is not a member.
