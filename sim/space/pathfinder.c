#include "sim/space/pathfinder.h"

#include "sim/base/mix.h"
#include "sim/number/vec.h"
#include "sim/space/path_maps.h"
#include "sim/space/path_search.h"

#include <string.h>

enum {
    GRAPH_COST = 4096,      // What any graph costs, on top of...
    GRAPH_COST_FACTOR = 64, // ...this much for each of its space's solids and each of its legs.

    // Caches are emptied when they hold more than this many legs, views and cells.
    MOST_IDLE_ENTRIES = 1 << 21,
    MOST_SEARCH_ENTRIES = 1 << 22,
};

typedef struct charge {
    fo_path_identity what;
    int64_t cost;
} charge;

typedef struct goal {
    uint64_t map;
    fo_point wanted, place; // `place` is the nearest free point.
    bool has_place;
    int64_t tick, charged_tick;
    fo_path_search *search; // NULL until some asker has no straight path.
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
    fo_path_maps spaces[];
};

static bool check_memory(fo_pathfinder *finder, bool had_memory) {
    finder->trouble = had_memory ? finder->trouble : FO_PATHS_OUT_OF_MEMORY;
    return had_memory;
}

static bool pay(fo_pathfinder *finder, fo_path_identity what, int64_t cost) {
    finder->cost += cost;
    if (finder->cost > finder->most_cost) {
        finder->trouble = FO_PATHS_TOO_COSTLY;
    }
    return check_memory(finder, FO_PUSH(finder->charges, (charge){what, cost})) && !finder->trouble;
}

static fo_vec raised(fo_floor_plane floor, fo_point point, fo_vec level) {
    level.axis[floor.axes[0]] = point.at[0];
    level.axis[floor.axes[1]] = point.at[1];
    return level;
}

// A map is paid for once in each tick in which it is used, whether or not it was kept.
static const fo_path_map *find_map(fo_pathfinder *finder, const fo_path_query *query) {
    fo_path_maps *space = &finder->spaces[query->space];
    fo_path_map *found = fo_path_map_for(space, query, finder->tick, &finder->trouble);
    if (!found || found->tick == finder->tick) {
        return found;
    }
    if (!found->serial) {
        found->serial = ++finder->last_serial;
    }
    found->tick = finder->tick;
    size_t size =
        query->collider->terrain->def.solid_count + space->blockers.count + found->graph.legs.count;
    return pay(finder, found->identity, GRAPH_COST + GRAPH_COST_FACTOR * (int64_t)size) ? found
                                                                                        : NULL;
}

static size_t entries_of(const fo_path_graph *graph) {
    return graph->corners.count + fo_path_grid_cells(&graph->grid);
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

static goal *find_goal(fo_pathfinder *finder, const fo_path_map *m, fo_point wanted) {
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

static bool start_search(fo_pathfinder *finder, const fo_path_map *m, goal *g) {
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
static bool pay_for_search(fo_pathfinder *finder, const fo_path_map *m, goal *g) {
    if (g->charged_tick == finder->tick) {
        return true;
    }
    g->charged_tick = finder->tick;
    fo_path_identity what = m->identity;
    what.goal = g->wanted;
    return pay(finder, what, (int64_t)(m->graph.grid.obstacles.count + m->graph.legs.count));
}

static bool find_route(fo_pathfinder *finder, const fo_path_map *m, goal *g, fo_point from,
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

static fo_direction wall_beside(const fo_path_map *m, fo_floor_plane floor, fo_point from,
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
                      (fo_is_same_point(start, fo_on_floor(floor, query->from)) ||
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
    const fo_path_map *m = finder->trouble ? NULL : find_map(finder, query);
    goal *g = m ? find_goal(finder, m, fo_on_floor(floor, query->goal)) : NULL;
    if (!g || !g->has_place) {
        return (fo_path_answer){0};
    }
    const fo_path_grid *grid = &m->graph.grid;
    fo_point from = fo_on_floor(floor, query->from), start = from;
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
        fo_path_maps_drop(&finder->spaces[i], INT64_MAX);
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
        fo_path_maps_drop(&finder->spaces[i], finder->tick);
    }
    drop_goals(finder, finder->tick);
    finder->tick++;
    finder->cost = 0;
    finder->most_cost = most_cost;
    finder->trouble = FO_PATHS_FINE;
    finder->charges.count = 0;
}

static int compare_charges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(fo_path_identity));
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
