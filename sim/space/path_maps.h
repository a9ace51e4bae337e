// The visibility graphs of one space: one for each size of asker, and in three dimensions for each
// set of solids that it is level with. They are kept until a door opens or shuts.
#pragma once

#include "sim/space/path_graph.h"
#include "sim/space/pathfinder.h"

// What tells one graph or search from another, in any pathfinder. A graph's has no goal.
typedef struct fo_path_identity {
    int64_t space, half[2], level[2];
    fo_point goal;
} fo_path_identity;

typedef struct fo_path_map {
    fo_path_identity identity;
    uint64_t serial; // The pathfinder sets this and `tick`.
    // It serves askers whose underside and top are in these ranges, as they meet the same solids.
    int64_t least_low, most_low, least_high, most_high;
    int64_t tick; // The last in which it was used.
    fo_path_graph graph;
} fo_path_map;

typedef struct fo_path_maps {
    FO_LIST(fo_path_map *) maps;
    FO_LIST(fo_box) blockers; // The movers that the maps were made with.
    int64_t tick;             // The last in which they were checked.
} fo_path_maps;

static inline fo_point fo_on_floor(fo_floor_plane floor, fo_vec v) {
    return (fo_point){{v.axis[floor.axes[0]], v.axis[floor.axes[1]]}};
}

// Finds or builds the map that serves an asker. NULL, with `trouble` set, if it cannot be built.
fo_path_map *fo_path_map_for(fo_path_maps *space, const fo_path_query *query, int64_t tick,
                             fo_path_trouble *trouble);
void fo_path_maps_drop(fo_path_maps *space, int64_t last_used_before);
