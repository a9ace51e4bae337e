// Group indexes: for a kind or a tag, its living members in each space, and the spatial indexes
// that search them. They are rebuilt from the state when wanted, and never saved.
//
// Scripts run on many threads and only read an index, so the tick gathers what they need first.
// group_search.h has the searches.
#pragma once

#include "sim/base/sort.h"
#include "sim/kernels/kernels.h"
#include "sim/space/grid.h"
#include "sim/space/sweep.h"
#include "sim/world.h"
#include "sim/world/store.h"

// A world can hold a group in several ways at once, since they serve different moments of a tick.
typedef enum fo_group_view {
    FO_AS_TICK_BEGAN, // As phase 1 left it. Machines and effects see this.
    FO_AS_NOW,        // As it is at present.
    FO_EVERYWHERE,    // The same, but as if all its members were in space 0. Queries see this.
    FO_TOUCHABLE,     // Only members that are not despawned.
    FO_GROUP_VIEWS,
} fo_group_view;

typedef struct fo_member {
    fo_id id;
    fo_row row;
    fo_vec position;
} fo_member;

// A group's members in one space, in id order. An item of a grid or a tree is a place in `members`.
// For each shape, the tree is built only if the grid is not usable.
typedef struct fo_local_group {
    const fo_member *members;
    uint32_t count;
    bool is_as_tick_began;
    unsigned built; // A bit for each shape that is up to date.
    fo_grid grids[FO_INDEX_SHAPES];
    fo_tree trees[FO_INDEX_SHAPES];
    fo_small_group small;         // Comes with the points, if there are few enough.
    FO_LIST(fo_moving_box) moves; // These come with the tree of moves.
} fo_local_group;

typedef FO_LIST(fo_member) fo_members;

// It has its own work space, so that several can be gathered at once.
typedef struct fo_group_index {
    fo_members members;     // By space, then by id.
    fo_local_group *spaces; // One for each space; NULL until it is first gathered.
    uint64_t version;       // It is up to date if this is the world's for its view.
    unsigned shapes;        // A bit for each that has been wanted since then.
    bool is_waiting;        // It is among the world's `wanted_groups`.
    bool is_one_kind;       // All its members are rows of one table.
    fo_members unsorted;
    fo_sorter sorter;
    FO_LIST(fo_box) boxes;
} fo_group_index;

void fo_expire_groups(fo_world *world, fo_group_view view); // Marks every index of a view as stale.
// To bring indexes of one view up to date, say which are wanted, with a bit for each shape, and
// then gather them. If memory runs out, the tick stops.
void fo_want_group(fo_world *world, fo_group_view view, uint32_t group, unsigned shapes);
void fo_want_groups(fo_world *world, fo_group_view view, const fo_needs *needs);
void fo_gather_groups(fo_world *world, fo_group_view view);
void fo_free_group_index(const fo_world *world, fo_group_index *index);

// Builds the tree of a shape even if its grid is usable, which it then is not. False if memory runs
// out.
bool fo_build_group_tree(const fo_world *world, fo_group_index *index, fo_local_group *local,
                         fo_index_shape shape);

// Fills `boxes` with a box round the move that each of these rows made in this tick. It needs
// room for a multiple of four.
void fo_box_moves(const fo_world *world, fo_row first, size_t count, fo_grid_box *boxes);
fo_vec fo_half_size_as_tick_began(fo_row entity);
