#include "sim/space/path_maps.h"

#include <string.h>

enum { MOST_EFFORT = 1 << 29 }; // For building one graph.

// The asker's extent across the floor plane. A point is given the least height, so that one that
// lies on the floor meets the walls that stand on it.
typedef struct extent {
    int64_t low, high;
} extent;

static extent extent_of(const fo_path_query *query, fo_floor_plane floor) {
    int64_t level = query->from.axis[floor.up], half = query->half.axis[floor.up];
    bool is_low_up = query->collider->terrain->down.sign > 0;
    return half ? (extent){level - half, level + half}
                : (extent){level - is_low_up, level + !is_low_up};
}

static void destroy_map(fo_path_map *m) {
    fo_path_graph_free(&m->graph);
    free(m);
}

void fo_path_maps_drop(fo_path_maps *space, int64_t last_used_before) {
    size_t kept = 0;
    FO_EACH (m, space->maps) {
        if ((*m)->tick < last_used_before) {
            destroy_map(*m);
        } else {
            space->maps.items[kept++] = *m;
        }
    }
    space->maps.count = kept;
}

// A space's maps hold only as long as the same movers block the way. False without memory.
static bool check_blockers(fo_path_maps *space, const fo_collider *collider) {
    size_t count = 0, known = space->blockers.count;
    bool is_same = true;
    if (!FO_RESERVE(space->blockers, fo_collider_mover_count(collider))) {
        return false;
    }
    for (size_t i = 0; i < fo_collider_mover_count(collider); i++) {
        const fo_mover *mover = &collider->movers->list.items[i];
        const fo_box *box = &collider->movers->index.boxes.items[i];
        if (mover->blocks_paths && mover->type == FO_SOLID_FULL) {
            is_same &= count < known && !memcmp(&space->blockers.items[count], box, sizeof *box);
            space->blockers.items[count++] = *box;
        }
    }
    if (!is_same || count != known) {
        fo_path_maps_drop(space, INT64_MAX);
    }
    space->blockers.count = count;
    return true;
}

static fo_rect grown(fo_floor_plane floor, const fo_box *box, int64_t x, int64_t y) {
    fo_point min = fo_on_floor(floor, box->min), max = fo_on_floor(floor, box->max);
    return (fo_rect){{{min.at[0] - x, min.at[1] - y}}, {{max.at[0] + x, max.at[1] + y}}};
}

// Whether a solid is level with the asker. It also narrows the ranges for which that is so.
static bool is_level_with(fo_path_map *m, extent asker, int64_t min, int64_t max) {
    int64_t low = asker.low, high = asker.high;
    if (low < max) {
        m->most_low = FO_MIN(m->most_low, max - 1);
    } else {
        m->least_low = FO_MAX(m->least_low, max);
    }
    if (high > min) {
        m->least_high = FO_MAX(m->least_high, min + 1);
    } else {
        m->most_high = FO_MIN(m->most_high, min);
    }
    return low < max && high > min;
}

static bool add_obstacle(fo_path_map *m, const fo_path_query *query, const fo_box *box) {
    const fo_terrain *terrain = query->collider->terrain;
    fo_floor_plane floor = fo_floor_plane_of(terrain);
    unsigned up = floor.up;
    if (terrain->def.dimensions == 3 &&
        !is_level_with(m, extent_of(query, floor), box->min.axis[up], box->max.axis[up])) {
        return true;
    }
    return FO_PUSH(m->graph.grid.obstacles,
                   grown(floor, box, m->identity.half[0], m->identity.half[1]));
}

static bool list_obstacles(fo_path_map *m, const fo_path_query *query, const fo_path_maps *space) {
    const fo_terrain_def *def = &query->collider->terrain->def;
    fo_rect *area = &m->graph.grid.area;
    *area = def->has_bounds
                ? grown(fo_floor_plane_of(query->collider->terrain), &def->bounds,
                        -m->identity.half[0], -m->identity.half[1])
                : (fo_rect){{{-FO_NUMBER_MAX, -FO_NUMBER_MAX}}, {{FO_NUMBER_MAX, FO_NUMBER_MAX}}};
    bool has_memory = true;
    for (size_t i = 0; i < def->solid_count && has_memory; i++) {
        has_memory =
            def->solids[i].type == FO_SOLID_ONE_WAY || add_obstacle(m, query, &def->solids[i].box);
    }
    FO_EACH (box, space->blockers) {
        has_memory = has_memory && add_obstacle(m, query, box);
    }
    m->identity.level[0] = m->least_low;
    m->identity.level[1] = m->least_high;
    return has_memory;
}

static fo_path_map *add_map(fo_path_maps *space, const fo_path_query *query, fo_point half,
                            fo_path_trouble *trouble) {
    fo_path_map *m = malloc(sizeof *m);
    if (!m) {
        *trouble = FO_PATHS_OUT_OF_MEMORY;
        return NULL;
    }
    *m = (fo_path_map){{query->space, {half.at[0], half.at[1]}, .goal = {{INT64_MIN}}},
                       .least_low = INT64_MIN,
                       .most_low = INT64_MAX,
                       .least_high = INT64_MIN,
                       .most_high = INT64_MAX};
    fo_effort effort = {MOST_EFFORT, !list_obstacles(m, query, space)};
    fo_path_graph_build(&m->graph, &effort);
    if (fo_can_go_on(&effort) && FO_PUSH(space->maps, m)) {
        return m;
    }
    *trouble = effort.left < 0 ? FO_PATHS_TOO_INTRICATE : FO_PATHS_OUT_OF_MEMORY;
    destroy_map(m);
    return NULL;
}

fo_path_map *fo_path_map_for(fo_path_maps *space, const fo_path_query *query, int64_t tick,
                             fo_path_trouble *trouble) {
    if (space->tick != tick && !check_blockers(space, query->collider)) {
        *trouble = FO_PATHS_OUT_OF_MEMORY;
        return NULL;
    }
    space->tick = tick;
    // A point is given the least size, so that it does not pass between solids that touch.
    fo_floor_plane floor = fo_floor_plane_of(query->collider->terrain);
    fo_point half = fo_on_floor(floor, query->half);
    half = (fo_point){{FO_MAX(half.at[0], 1), FO_MAX(half.at[1], 1)}};
    extent asker = extent_of(query, floor);
    for (size_t i = 0; i < space->maps.count; i++) {
        fo_path_map *m = space->maps.items[i];
        if (m->identity.half[0] == half.at[0] && m->identity.half[1] == half.at[1] &&
            m->least_low <= asker.low && asker.low <= m->most_low && m->least_high <= asker.high &&
            asker.high <= m->most_high) {
            return m;
        }
    }
    return add_map(space, query, half, trouble);
}
