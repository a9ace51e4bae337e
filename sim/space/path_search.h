// The shortest paths to one goal, from everywhere. Dijkstra's search gives each corner its path.
// An asker then chooses among the few corners that both see its cell and lead on from there, so
// thousands of askers can share one search.
#pragma once

#include "sim/space/path_graph.h"

#define FO_THE_GOAL UINT32_MAX

// The first leg of a path.
typedef struct fo_route {
    int64_t length;    // Of the whole path; INT64_MAX if there is none.
    int64_t first_leg; // Its length.
    fo_point next;     // Where it ends.
    uint32_t corner;   // The corner there, or FO_THE_GOAL.
} fo_route;

typedef struct fo_path_search fo_path_search;

// `goal` must be free. The graph must be given again with each question. NULL without memory.
fo_path_search *fo_path_search_create(const fo_path_graph *graph, fo_point goal);
void fo_path_search_destroy(fo_path_search *search); // Accepts NULL.

// The path from a free point, whose cell is `place`. False if memory runs out.
bool fo_path_search_route(fo_path_search *search, const fo_path_graph *graph, fo_point from,
                          fo_grid_place place, fo_route *route);

// How the path goes on from a corner.
fo_route fo_path_search_onward(const fo_path_search *search, uint32_t corner);

// The straight path between two points.
static inline fo_route fo_straight_route(fo_point from, fo_point goal) {
    int64_t length = fo_leg_length(from, goal);
    return (fo_route){length, length, goal, FO_THE_GOAL};
}
