// Path-finding: the shortest path round the solids of a collider, for a box of a given size.
// docs/solids.md has the rule. In three dimensions it works on the floor plane.
//
//     path_grid     the solids, grown by the asker's size
//     path_sight    what a point can see among them
//     path_graph    their corners and the legs between them
//     path_maps     a graph for each space and size
//     path_search   the paths to a goal: one for each graph and goal
//
// A pathfinder keeps graphs and searches for as long as they are in use. They are only an index:
// every answer, and every cost, is the same with or without them. Each thread needs its own.
#pragma once

#include "sim/space/collider.h"

typedef struct fo_pathfinder fo_pathfinder;

fo_pathfinder *fo_pathfinder_create(size_t space_count); // NULL if memory runs out.
void fo_pathfinder_destroy(fo_pathfinder *finder);       // Accepts NULL.

// Begins a tick, in which no collider changes. Once its costs pass `most_cost` it gives up.
void fo_pathfinder_begin(fo_pathfinder *finder, int64_t most_cost);

typedef struct fo_path_query {
    const fo_collider *collider;
    uint32_t space; // The collider's number.
    fo_vec from, half, goal;
} fo_path_query;

typedef struct fo_path_answer {
    bool found;
    fo_vec leg;       // From the asker to the first place that it heads for.
    fo_number length; // Of the whole path.
    // If the first leg runs along a wall and ends at the wall's corner, the side that the wall is
    // on. Otherwise its sign is 0.
    fo_direction wall;
} fo_path_answer;

typedef FO_LIST(fo_vec) fo_waypoints;

// Unless `waypoints` is NULL, it is replaced with the whole path, from the asker to the goal.
fo_path_answer fo_find_path(fo_pathfinder *finder, const fo_path_query *query,
                            fo_waypoints *waypoints);

typedef enum fo_path_trouble {
    FO_PATHS_FINE,
    FO_PATHS_TOO_COSTLY,    // The tick's costs passed the limit.
    FO_PATHS_TOO_INTRICATE, // One graph would have taken too long to build.
    FO_PATHS_OUT_OF_MEMORY,
} fo_path_trouble;

// The verdict on a tick that several pathfinders shared. A graph or a search that more than one of
// them needed is counted once, so the verdict does not depend on how askers were shared out.
fo_path_trouble fo_pathfinders_verdict(fo_pathfinder *const *finders, size_t count);
