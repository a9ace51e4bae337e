#include "sim/space/pathfinder.h"

#include "sim/base/mix.h"
#include "sim/number/vec.h"
#include "sim/space/path_search.h"

#include <string.h>

enum {
    GRAPH_COST = 4096,      // What any graph costs, on top of...
    GRAPH_COST_FACTOR = 64, // ...this much for each of its space's solids and each of its legs.
    MOST_EFFORT = 1 << 29,
    // Caches are emptied when they hold more than this many legs, views and cells.
    MOST_IDLE_ENTRIES = 1 << 21,
    MOST_SEARCH_ENTRIES = 1 << 22,
};

// What tells one graph or search from another, in any pathfinder. A graph's has no goal.
typedef struct identity {
    int64_t space, half[2], level[2];
    fo_point goal;
} identity;

typedef struct charge {
    identity what;
    int64_t cost;
} charge;

typedef struct map {
    identity identity;
    uint64_t serial;
    // It serves askers whose underside and top are in these ranges, as they meet the same solids.
    int64_t least_low, most_low, least_high, most_high;
    int64_t tick; // The last in which it was used.
    fo_path_graph graph;
} map;

typedef struct space_maps {
    FO_LIST(map *) maps;
    FO_LIST(fo_box) blockers; // The movers that the maps were made with.
    int64_t tick;             // The last in which they were checked.
} space_maps;

typedef struct goal {
    uint64_t map;
    fo_point wanted, place; // `place` is the nearest free point.
    bool has_place;
    int64_t tick, charged_tick;
    fo_path_search *search; // NULL until some asker has no straight way.
    size_t entries;
} goal;

struct fo_pathfinder {
    int64_t tick, cost, most_cost;
    fo_path_trouble trouble;
    FO_LIST(charge) charges;
    uint64_t last_serial;
    size_t search_entries;
    FO_LIST(goal) goals;
    fo_indices goal_slots; // A hash table of places in `goals`, from 1.
    size_t space_count;
    space_maps spaces[];
};

static bool check_memory(fo_pathfinder *finder, bool had_memory) {
    finder->trouble = had_memory ? finder->trouble : FO_PATHS_OUT_OF_MEMORY;
    return had_memory;
}

static bool pay(fo_pathfinder *finder, identity what, int64_t cost) {
    finder->cost += cost;
    if (finder->cost > finder->most_cost) {
        finder->trouble = FO_PATHS_TOO_COSTLY;
    }
    return check_memory(finder, FO_PUSH(finder->charges, (charge){what, cost})) && !finder->trouble;
}

// The floor plane --------------------------------------------------------------------------------

static fo_point flattened(fo_floor_plane floor, fo_vec v) {
    return (fo_point){{v.axis[floor.axes[0]], v.axis[floor.axes[1]]}};
}

static fo_vec raised(fo_floor_plane floor, fo_point point, fo_vec level) {
    level.axis[floor.axes[0]] = point.at[0];
    level.axis[floor.axes[1]] = point.at[1];
    return level;
}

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

// Maps -------------------------------------------------------------------------------------------

static void destroy_map(map *m) {
    fo_path_graph_free(&m->graph);
    free(m);
}

static size_t entries_of(const fo_path_graph *graph) {
    return graph->corners.count + fo_path_grid_cells(&graph->grid);
}

static void drop_maps(space_maps *space, int64_t last_used_before) {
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

// A space's maps hold only as long as the same movers block the way.
static bool check_blockers(fo_pathfinder *finder, space_maps *space, const fo_collider *collider) {
    size_t count = 0, known = space->blockers.count;
    bool is_same = true;
    if (!check_memory(finder, FO_RESERVE(space->blockers, fo_collider_mover_count(collider)))) {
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
        drop_maps(space, INT64_MAX);
    }
    space->blockers.count = count;
    space->tick = finder->tick;
    return true;
}

static fo_rect grown(fo_floor_plane floor, const fo_box *box, int64_t x, int64_t y) {
    fo_point min = flattened(floor, box->min), max = flattened(floor, box->max);
    return (fo_rect){{{min.at[0] - x, min.at[1] - y}}, {{max.at[0] + x, max.at[1] + y}}};
}

// Whether a solid is level with the asker. It also narrows the ranges for which that is so.
static bool is_level_with(map *m, extent asker, int64_t min, int64_t max) {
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

static bool add_obstacle(map *m, const fo_path_query *query, const fo_box *box) {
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

static bool list_obstacles(map *m, const fo_path_query *query, const space_maps *space) {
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

static map *add_map(fo_pathfinder *finder, const fo_path_query *query, fo_point half) {
    space_maps *space = &finder->spaces[query->space];
    map *m = malloc(sizeof *m);
    if (!check_memory(finder, m)) {
        return NULL;
    }
    *m = (map){{query->space, {half.at[0], half.at[1]}, .goal = {{INT64_MIN}}},
               ++finder->last_serial,
               INT64_MIN,
               INT64_MAX,
               INT64_MIN,
               INT64_MAX};
    fo_effort effort = {MOST_EFFORT, !list_obstacles(m, query, space)};
    fo_path_graph_build(&m->graph, &effort);
    if (effort.left < 0) {
        finder->trouble = FO_PATHS_TOO_INTRICATE;
    } else if (check_memory(finder, !effort.is_out_of_memory && FO_PUSH(space->maps, m))) {
        return m;
    }
    destroy_map(m);
    return NULL;
}

static map *find_map(fo_pathfinder *finder, const fo_path_query *query, fo_floor_plane floor) {
    space_maps *space = &finder->spaces[query->space];
    if (space->tick != finder->tick && !check_blockers(finder, space, query->collider)) {
        return NULL;
    }
    // A point is given the least size, so that it does not pass between solids that touch.
    fo_point half = flattened(floor, query->half);
    half = (fo_point){{FO_MAX(half.at[0], 1), FO_MAX(half.at[1], 1)}};
    extent asker = extent_of(query, floor);
    map *found = NULL;
    for (size_t i = 0; i < space->maps.count && !found; i++) {
        map *m = space->maps.items[i];
        bool fits = m->identity.half[0] == half.at[0] && m->identity.half[1] == half.at[1] &&
                    m->least_low <= asker.low && asker.low <= m->most_low &&
                    m->least_high <= asker.high && asker.high <= m->most_high;
        found = fits ? m : NULL;
    }
    found = found ? found : add_map(finder, query, half);
    if (!found || found->tick == finder->tick) {
        return found;
    }
    found->tick = finder->tick;
    size_t size =
        query->collider->terrain->def.solid_count + space->blockers.count + found->graph.legs.count;
    return pay(finder, found->identity, GRAPH_COST + GRAPH_COST_FACTOR * (int64_t)size) ? found
                                                                                        : NULL;
}

// Goals ------------------------------------------------------------------------------------------

static uint32_t *goal_slot(const fo_pathfinder *finder, uint64_t serial, fo_point wanted) {
    size_t mask = finder->goal_slots.count - 1;
    size_t at = (size_t)fo_mix((uint64_t)wanted.at[0] + (serial << 48), (uint64_t)wanted.at[1]);
    for (;; at++) {
        uint32_t *slot = &finder->goal_slots.items[at & mask];
        const goal *known = *slot ? &finder->goals.items[*slot - 1] : NULL;
        if (!known || (known->map == serial && fo_is_same_point(known->wanted, wanted))) {
            return slot;
        }
    }
}

static bool hash_goals(fo_pathfinder *finder) {
    size_t size = 64;
    while (size < 4 * finder->goals.count) {
        size *= 2;
    }
    if (!check_memory(finder, FO_RESERVE(finder->goal_slots, size))) {
        return false;
    }
    finder->goal_slots.count = size;
    memset(finder->goal_slots.items, 0, size * sizeof *finder->goal_slots.items);
    for (uint32_t i = 0; i < finder->goals.count; i++) {
        *goal_slot(finder, finder->goals.items[i].map, finder->goals.items[i].wanted) = i + 1;
    }
    return true;
}

static goal *find_goal(fo_pathfinder *finder, const map *m, fo_point wanted) {
    if (2 * finder->goals.count >= finder->goal_slots.count && !hash_goals(finder)) {
        return NULL;
    }
    uint32_t *slot = goal_slot(finder, m->serial, wanted);
    if (!*slot) {
        goal fresh = {m->serial, wanted, wanted};
        fresh.has_place = fo_path_grid_nearest_free(&m->graph.grid, &fresh.place);
        if (!check_memory(finder, FO_PUSH(finder->goals, fresh))) {
            return NULL;
        }
        *slot = (uint32_t)finder->goals.count;
    }
    goal *found = &finder->goals.items[*slot - 1];
    found->tick = finder->tick;
    return found;
}

static void drop_search(fo_pathfinder *finder, goal *g) {
    fo_path_search_destroy(g->search);
    finder->search_entries -= g->entries;
    g->search = NULL;
    g->entries = 0;
}

static bool start_search(fo_pathfinder *finder, const map *m, goal *g) {
    if (finder->search_entries > MOST_SEARCH_ENTRIES) {
        FO_EACH (other, finder->goals) {
            drop_search(finder, other);
        }
    }
    g->search = fo_path_search_create(&m->graph, g->place);
    g->entries = entries_of(&m->graph);
    finder->search_entries += g->entries;
    return check_memory(finder, g->search);
}

// A search is paid for in each tick in which an asker needs it, whether or not it was kept.
static bool pay_for_search(fo_pathfinder *finder, const map *m, goal *g) {
    if (g->charged_tick == finder->tick) {
        return true;
    }
    g->charged_tick = finder->tick;
    identity what = m->identity;
    what.goal = g->wanted;
    return pay(finder, what, (int64_t)(m->graph.grid.obstacles.count + m->graph.legs.count));
}

static bool find_route(fo_pathfinder *finder, const map *m, goal *g, fo_point from,
                       fo_grid_place place, fo_route *route) {
    if (!g->search && fo_path_grid_is_clear(&m->graph.grid, from, place, g->place, false)) {
        *route = fo_straight_route(from, g->place);
        return true;
    }
    return (g->search || start_search(finder, m, g)) &&
           check_memory(finder, fo_path_search_route(g->search, &m->graph, from, place, route)) &&
           (route->corner == FO_THE_GOAL || pay_for_search(finder, m, g)) &&
           route->length != INT64_MAX;
}

// Answers ----------------------------------------------------------------------------------------

static fo_direction wall_beside(const map *m, fo_floor_plane floor, fo_point from,
                                const fo_route *route) {
    for (unsigned axis = 0; axis < 2 && route->corner != FO_THE_GOAL; axis++) {
        if (from.at[axis] == route->next.at[axis]) {
            return (fo_direction){floor.axes[axis],
                                  m->graph.corners.items[route->corner].inward[axis]};
        }
    }
    return (fo_direction){0};
}

static bool list_waypoints(const fo_path_query *query, const goal *g, fo_point start,
                           fo_route route, fo_waypoints *waypoints) {
    fo_floor_plane floor = fo_floor_plane_of(query->collider->terrain);
    bool has_memory = FO_PUSH(*waypoints, query->from) &&
                      (fo_is_same_point(start, flattened(floor, query->from)) ||
                       FO_PUSH(*waypoints, raised(floor, start, query->from)));
    for (; has_memory; route = fo_path_search_onward(g->search, route.corner)) {
        has_memory = FO_PUSH(*waypoints, raised(floor, route.next, query->from));
        if (route.corner == FO_THE_GOAL) {
            break;
        }
    }
    return has_memory;
}

fo_path_answer fo_find_path(fo_pathfinder *finder, const fo_path_query *query,
                            fo_waypoints *waypoints) {
    fo_floor_plane floor = fo_floor_plane_of(query->collider->terrain);
    if (waypoints) {
        waypoints->count = 0;
    }
    const map *m = finder->trouble ? NULL : find_map(finder, query, floor);
    goal *g = m ? find_goal(finder, m, flattened(floor, query->goal)) : NULL;
    if (!g || !g->has_place) {
        return (fo_path_answer){0};
    }
    const fo_path_grid *grid = &m->graph.grid;
    fo_point from = flattened(floor, query->from), start = from;
    fo_grid_place place = fo_path_grid_place(grid, from);
    bool is_free = fo_path_grid_is_free(grid, from, place);
    if (!is_free) {
        fo_path_grid_nearest_free(grid, &start); // There is one, since the goal has a place.
        place = fo_path_grid_place(grid, start);
    }
    fo_route route;
    if (!find_route(finder, m, g, start, place, &route) ||
        (waypoints && !check_memory(finder, list_waypoints(query, g, start, route, waypoints)))) {
        return (fo_path_answer){0};
    }
    fo_vec leg =
        fo_vec_subtract(raised(floor, is_free ? route.next : start, query->from), query->from);
    int64_t rest = route.length - (is_free ? route.first_leg : 0);
    return (fo_path_answer){true, leg, fo_add(fo_length(leg), rest),
                            is_free ? wall_beside(m, floor, from, &route) : (fo_direction){0}};
}

// Ticks ------------------------------------------------------------------------------------------

fo_pathfinder *fo_pathfinder_create(size_t space_count) {
    fo_pathfinder *finder = calloc(1, sizeof *finder + space_count * sizeof *finder->spaces);
    if (finder) {
        finder->space_count = space_count;
    }
    return finder;
}

static void drop_goals(fo_pathfinder *finder, int64_t last_used_before) {
    size_t kept = 0;
    FO_EACH (g, finder->goals) {
        if (g->tick < last_used_before) {
            drop_search(finder, g);
        } else {
            finder->goals.items[kept++] = *g;
        }
    }
    finder->goals.count = kept;
    finder->goal_slots.count = 0;
}

void fo_pathfinder_destroy(fo_pathfinder *finder) {
    if (!finder) {
        return;
    }
    for (size_t i = 0; i < finder->space_count; i++) {
        drop_maps(&finder->spaces[i], INT64_MAX);
        FO_FREE(finder->spaces[i].maps);
        FO_FREE(finder->spaces[i].blockers);
    }
    drop_goals(finder, INT64_MAX);
    FO_FREE(finder->goals);
    FO_FREE(finder->goal_slots);
    FO_FREE(finder->charges);
    free(finder);
}

void fo_pathfinder_begin(fo_pathfinder *finder, int64_t most_cost) {
    size_t idle = 0;
    for (size_t i = 0; i < finder->space_count; i++) {
        FO_EACH (m, finder->spaces[i].maps) {
            const fo_path_graph *graph = &(*m)->graph;
            size_t entries =
                GRAPH_COST + entries_of(graph) + graph->legs.count + graph->views.count;
            idle += (*m)->tick < finder->tick ? entries : 0;
        }
    }
    for (size_t i = 0; idle > MOST_IDLE_ENTRIES && i < finder->space_count; i++) {
        drop_maps(&finder->spaces[i], finder->tick);
    }
    drop_goals(finder, finder->tick);
    finder->tick++;
    finder->cost = 0;
    finder->most_cost = most_cost;
    finder->trouble = FO_PATHS_FINE;
    finder->charges.count = 0;
}

static int compare_charges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(identity));
}

static fo_path_trouble count_each_once(fo_pathfinder *const *finders, size_t count) {
    FO_LIST(charge) all = {0};
    bool has_memory = true;
    for (size_t i = 0; i < count; i++) {
        FO_EACH (paid, finders[i]->charges) {
            has_memory = has_memory && FO_PUSH(all, *paid);
        }
    }
    if (all.count) {
        qsort(all.items, all.count, sizeof *all.items, compare_charges);
    }
    int64_t cost = 0;
    for (size_t i = 0; i < all.count; i++) {
        cost += i && !compare_charges(&all.items[i - 1], &all.items[i]) ? 0 : all.items[i].cost;
    }
    FO_FREE(all);
    return !has_memory                    ? FO_PATHS_OUT_OF_MEMORY
           : cost > finders[0]->most_cost ? FO_PATHS_TOO_COSTLY
                                          : FO_PATHS_FINE;
}

fo_path_trouble fo_pathfinders_verdict(fo_pathfinder *const *finders, size_t count) {
    fo_path_trouble worst = FO_PATHS_FINE;
    int64_t cost = 0;
    for (size_t i = 0; i < count; i++) {
        worst = FO_MAX(worst, finders[i]->trouble);
        cost += finders[i]->cost;
    }
    return worst || !count || cost <= finders[0]->most_cost ? worst
                                                            : count_each_once(finders, count);
}
