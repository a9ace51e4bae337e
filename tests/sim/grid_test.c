// The indexes that work in rounded numbers never leave out an answer that exact ones give.
#include "foliot/number.h"
#include "sim/space/clearances.h"
#include "sim/space/grid.h"
#include "tests/support/dice.h"

#include <criterion/criterion.h>

enum { SCENES = 300, QUERIES = 40, MOST_ITEMS = 400 };

// On a lattice, give or take the smallest step, so that floats cannot tell near ties apart.
typedef struct scene {
    dice roll;
    int64_t origin, lines;
    uint32_t count;
    fo_box boxes[MOST_ITEMS];
} scene;

static fo_box pick_box(scene *s) {
    fo_box box = {0};
    for (unsigned axis = 0; axis < 2; axis++) {
        int64_t centre = s->origin + dice_between(&s->roll, 0, s->lines) * 8 * FO_ONE;
        centre += dice_between(&s->roll, -1, 1);
        int64_t half = dice_between(&s->roll, 1, 2) * 4 * FO_ONE;
        box.min.axis[axis] = centre - half;
        box.max.axis[axis] = centre + half;
    }
    return box;
}

static void fill_scene(scene *s, uint64_t seed) {
    s->roll = (dice){seed};
    s->origin = dice_between(&s->roll, -1, 1) * 5000 * FO_ONE;
    s->lines = dice_between(&s->roll, 20, 120);
    s->count = 2 + dice_below(&s->roll, MOST_ITEMS - 1);
    for (uint32_t i = 0; i < s->count; i++) {
        s->boxes[i] = pick_box(s);
    }
}

static int64_t centre_of(fo_box box, unsigned axis) {
    return (box.min.axis[axis] + box.max.axis[axis]) / 2;
}

static fo_grid_box rounded(fo_box box) {
    fo_grid_box near;
    for (unsigned axis = 0; axis < 2; axis++) {
        near.centre[axis] = (float)centre_of(box, axis);
        near.half[axis] = (float)(box.max.axis[axis] - centre_of(box, axis));
    }
    return near;
}

// How far apart two boxes are along the axis that parts them most; 0 or less if they touch.
static int64_t gap_between(fo_box a, fo_box b) {
    return FO_MAX(FO_MAX(a.min.x - b.max.x, b.min.x - a.max.x),
                  FO_MAX(a.min.y - b.max.y, b.min.y - a.max.y));
}

static int64_t squared_distance(fo_box a, fo_box b) {
    int64_t x = centre_of(a, 0) - centre_of(b, 0), y = centre_of(a, 1) - centre_of(b, 1);
    return x * x + y * y;
}

static bool lists(const fo_indices *found, uint32_t item) {
    for (size_t i = 0; i < found->count; i++) {
        if (found->items[i] == item) {
            return true;
        }
    }
    return false;
}

static void check_nearest(scene *s, const fo_grid *grid, fo_indices *found, int query) {
    fo_box point = pick_box(s);
    uint32_t except = dice_below(&s->roll, s->count);
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < s->count; i++) {
        least = i == except ? least : FO_MIN(least, squared_distance(point, s->boxes[i]));
    }
    fo_grid_box at = rounded(point);
    uint32_t sure = fo_grid_nearest_quickly(grid, at.centre[0], at.centre[1], except);
    REQUIRE(fo_grid_nearest(grid, at.centre[0], at.centre[1], except, found), s->roll, query);
    for (uint32_t i = 0; i < s->count; i++) {
        bool is_nearest = i != except && squared_distance(point, s->boxes[i]) == least;
        REQUIRE(!is_nearest || (lists(found, i) && (sure == FO_NO_ITEM || sure == i)), s->roll,
                query);
    }
}

static void check_touching(scene *s, const fo_grid *grid, fo_indices *found, int query) {
    fo_box box = pick_box(s);
    fo_grid_box near = rounded(box);
    REQUIRE(fo_grid_touching(grid, near, found), s->roll, query);
    bool may_touch = fo_grid_mark_touching(grid, &near, 1);
    for (uint32_t i = 0; i < s->count; i++) {
        REQUIRE(gap_between(box, s->boxes[i]) > 0 || (may_touch && lists(found, i)), s->roll,
                query);
    }
}

Test(grid, every_nearest_and_every_touching_item_is_among_its_candidates) {
    static scene s;
    fo_grid grid = {0};
    fo_indices found = {0};
    unsigned gridded = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        fill_scene(&s, seed);
        grid.boxes.count = 0;
        for (uint32_t i = 0; i < s.count; i++) {
            cr_assert(FO_PUSH(grid.boxes, rounded(s.boxes[i])));
        }
        cr_assert(fo_grid_build(&grid));
        gridded += grid.is_usable && !fo_grid_is_one_cell(&grid);
        for (int query = 0; grid.is_usable && query < QUERIES; query++) {
            check_nearest(&s, &grid, &found, query);
            check_touching(&s, &grid, &found, query);
        }
    }
    cr_assert_gt(gridded, SCENES / 2);
    fo_grid_free(&grid);
    FO_FREE(found);
}

Test(grid, no_solid_is_nearer_than_a_clearance_says) {
    static scene s;
    unsigned clear = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        fill_scene(&s, seed);
        s.count = s.count / 8 + 1;
        int64_t end = s.origin + s.lines * 6 * FO_ONE; // So that some solids lie outside.
        fo_clearances map = {0};
        cr_assert(fo_clearances_build(&map, s.boxes, s.count,
                                      (fo_box){{{s.origin, s.origin}}, {{end, end}}}));
        for (int query = 0; query < QUERIES; query++) {
            fo_vec point = pick_box(&s).min;
            int64_t clearance = fo_clearance_at(&map, point.x, point.y);
            clear += clearance > 0;
            for (uint32_t i = 0; i < s.count; i++) {
                REQUIRE(clearance <= FO_MAX(gap_between((fo_box){point, point}, s.boxes[i]), 0),
                        s.roll, query);
            }
        }
        fo_clearances_free(&map);
    }
    cr_assert_gt(clear, SCENES * QUERIES / 4);
}
