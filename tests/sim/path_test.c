// Paths against brute force: a search over every corner, with no rule about how ways may bend.
#include "sim/base/fail.h"
#include "sim/number/vec.h"
#include "sim/space/impact.h"
#include "sim/space/pathfinder.h"
#include "tests/sim/solid_scene.h"

#include <math.h>
#include <string.h>

enum { MOST_NODES = 4 * MOST_SOLIDS + 1 };

typedef struct maze {
    solid_scene scene;
    fo_vec half;
    size_t node_count;
    fo_vec nodes[MOST_NODES]; // The goal, and then every corner at which the asker fits.
    double lengths[MOST_NODES];
} maze;

static bool can_go(const maze *m, fo_vec from, fo_vec to) {
    const solid_scene *s = &m->scene;
    fo_hull way = {fo_box_around(from, m->half), fo_box_around(to, m->half)};
    fo_box inside = fo_box_moved_into(way.start, &s->terrain.def.bounds);
    bool is_clear = !s->terrain.def.has_bounds || !memcmp(&inside, &way.start, sizeof inside);
    for (size_t i = 0; i < s->count && is_clear; i++) {
        fo_fraction when;
        fo_hull solid = {s->solids[i].box, s->solids[i].box};
        is_clear = s->solids[i].type == FO_SOLID_ONE_WAY || !fo_hulls_meet(&way, &solid, 2, &when);
    }
    return is_clear;
}

static double distance_between(fo_vec a, fo_vec b) {
    return hypot((double)(a.x - b.x), (double)(a.y - b.y));
}

// Every edge is on the grid, and so is every point that is asked about.
static fo_vec nearest_fit(const maze *m, fo_vec point) {
    int64_t unit = m->scene.unit, least = INT64_MAX;
    fo_vec best = point;
    for (int64_t x = -24; x <= 24 && least; x++) {
        for (int64_t y = -24; y <= 24; y++) {
            fo_vec place = {{point.x + x * unit, point.y + y * unit}};
            if (x * x + y * y < least && can_go(m, place, place)) {
                least = x * x + y * y;
                best = place;
            }
        }
    }
    return best;
}

static void search_everything(maze *m, fo_vec goal) {
    m->nodes[0] = goal;
    m->node_count = 1;
    for (size_t i = 0; i < 4 * m->scene.count; i++) {
        const fo_box *box = &m->scene.solids[i / 4].box;
        fo_vec corner = {{i & 1 ? box->max.x + m->half.x : box->min.x - m->half.x,
                          i & 2 ? box->max.y + m->half.y : box->min.y - m->half.y}};
        m->lengths[m->node_count] = INFINITY;
        m->nodes[m->node_count] = corner;
        m->node_count += can_go(m, corner, corner);
    }
    bool is_done[MOST_NODES] = {false};
    m->lengths[0] = 0;
    for (size_t next = 0; next < m->node_count;) {
        size_t here = next;
        is_done[here] = true;
        next = m->node_count;
        for (size_t i = 0; i < m->node_count; i++) {
            double length = m->lengths[here] + distance_between(m->nodes[here], m->nodes[i]);
            if (length < m->lengths[i] && can_go(m, m->nodes[here], m->nodes[i])) {
                m->lengths[i] = length;
            }
            if (!is_done[i] && (next == m->node_count || m->lengths[i] < m->lengths[next])) {
                next = i;
            }
        }
    }
}

static double shortest_from(const maze *m, fo_vec from) {
    double least = INFINITY;
    for (size_t i = 0; i < m->node_count; i++) {
        double length = m->lengths[i] + distance_between(from, m->nodes[i]);
        least = length < least && can_go(m, from, m->nodes[i]) ? length : least;
    }
    return least;
}

static void set_maze(maze *m, unsigned seed) {
    static const int64_t units[] = {FO_ONE, 16 * FO_ONE + 1, FO_NUMBER_MAX / 4096};
    solid_scene *s = &m->scene;
    *m = (maze){{{seed}, 2, units[seed % 3], seed % 4 ? 40 : 20}};
    s->count = dice_below(&s->roll, s->span > 20 ? MOST_SOLIDS : 16);
    s->fixed_count = s->count - s->count / 8;
    for (size_t i = 0; i < s->count; i++) {
        s->solids[i].box = scene_box(s, dice_one_in(&s->roll, 6) ? 4 : 1);
        s->solids[i].type = dice_one_in(&s->roll, 12) ? FO_SOLID_ONE_WAY : FO_SOLID_FULL;
    }
    m->half = (fo_vec){{s->unit, dice_between(&s->roll, 1, 2) * s->unit}};
    fo_box bounds = {{{0}}, {{s->span * s->unit, s->span * s->unit}}};
    scene_build(s, (fo_terrain_def){.has_bounds = dice_one_in(&s->roll, 2), .bounds = bounds});
}

static bool is_walkable(const maze *m, const fo_waypoints *way, size_t first, fo_vec goal) {
    bool is_clear = !memcmp(&way->items[way->count - 1], &goal, sizeof goal);
    for (size_t i = first; i + 1 < way->count; i++) {
        is_clear &= can_go(m, way->items[i], way->items[i + 1]);
    }
    return is_clear;
}

// Returns whether the way has to bend.
static bool check_way(maze *m, fo_pathfinder *finder, fo_vec goal, int round) {
    solid_scene *s = &m->scene;
    fo_vec from = scene_point(s), off_grid = from;
    off_grid.x += dice_between(&s->roll, -2, 2);
    off_grid.y += dice_between(&s->roll, -s->unit, s->unit) * dice_below(&s->roll, 2);
    from = round % 2 && can_go(m, off_grid, off_grid) ? off_grid : from;
    fo_vec start = can_go(m, from, from) ? from : nearest_fit(m, from);
    double wanted = distance_between(from, start) + shortest_from(m, start);
    fo_waypoints way = {0};
    fo_path_answer answer =
        fo_find_path(finder, &(fo_path_query){&s->collider, 0, from, m->half, goal}, &way);
    REQUIRE(answer.found == (wanted < INFINITY), s->roll, round);
    if (answer.found) {
        REQUIRE(fabs((double)answer.length - wanted) < 32, s->roll, round); // Each leg is rounded.
        REQUIRE(is_walkable(m, &way, !can_go(m, from, from), m->nodes[0]), s->roll, round);
        REQUIRE(answer.leg.x == way.items[1].x - from.x && answer.leg.y == way.items[1].y - from.y,
                s->roll, round);
    }
    bool bends = way.count > 3;
    FO_FREE(way);
    return bends;
}

Test(path, ways_are_clear_and_as_short_as_brute_force_finds) {
    static maze m;
    size_t bent = 0;
    for (unsigned seed = 0; seed < 240; seed++) {
        set_maze(&m, seed);
        fo_pathfinder *finder = fo_pathfinder_create(1);
        fo_pathfinder_begin(finder, INT64_MAX);
        fo_vec goal = scene_point(&m.scene);
        search_everything(&m, nearest_fit(&m, goal));
        for (int round = 0; round < 40; round++) {
            bent += check_way(&m, finder, goal, round);
        }
        fo_pathfinder_destroy(finder);
        scene_free(&m.scene);
    }
    cr_assert_gt(bent, 1000);
}

// The least limit under which a tick of these queries passes, when `count` finders share them.
static int64_t cost_of(fo_pathfinder **finders, size_t count, const fo_path_query *queries) {
    int64_t low = 0, high = 1 << 22;
    while (low < high) {
        int64_t limit = (low + high) / 2;
        for (size_t i = 0; i < 12; i++) {
            if (i < count) {
                fo_pathfinder_begin(finders[i], limit);
            }
            FO_ASSERT(count > 0);
            fo_find_path(finders[i % count], &queries[i], NULL);
        }
        bool passes = fo_pathfinders_verdict(finders, count) == FO_PATHS_FINE;
        low = passes ? low : limit + 1;
        high = passes ? limit : high;
    }
    return low;
}

Test(path, the_cost_does_not_depend_on_caches_or_threads) {
    static maze m;
    for (unsigned seed = 0; seed < 12; seed++) {
        set_maze(&m, seed);
        fo_path_query queries[12];
        for (size_t i = 0; i < FO_COUNT(queries); i++) {
            queries[i] = (fo_path_query){&m.scene.collider, 0, scene_point(&m.scene), m.half};
            queries[i].goal = i < 4 ? scene_point(&m.scene) : queries[i % 4].goal;
        }
        fo_pathfinder *finders[] = {fo_pathfinder_create(1), fo_pathfinder_create(1),
                                    fo_pathfinder_create(1), fo_pathfinder_create(1)};
        int64_t alone = cost_of(finders, 1, queries);
        REQUIRE(alone >= 4096 && alone == cost_of(finders + 1, 3, queries), m.scene.roll, 0);
        fo_pathfinder_destroy(finders[0]);
        finders[0] = fo_pathfinder_create(1);
        fo_pathfinder_begin(finders[0], alone - 1);
        for (size_t i = 0; i < FO_COUNT(queries); i++) {
            fo_find_path(finders[0], &queries[i], NULL);
        }
        REQUIRE(fo_pathfinders_verdict(finders, 1) == FO_PATHS_TOO_COSTLY, m.scene.roll, 0);
        for (size_t i = 0; i < FO_COUNT(finders); i++) {
            fo_pathfinder_destroy(finders[i]);
        }
        scene_free(&m.scene);
    }
}
