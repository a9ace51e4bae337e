// Every spatial query against brute force, in scenes chosen to be awkward.
#include "foliot/number.h"
#include "sim/space/box_queries.h"
#include "sim/space/sweep.h"
#include "tests/support/dice.h"
#include "tests/support/exact.h"

#include <criterion/criterion.h>

#define SCENES 240
#define QUERIES 25
#define MOST_ITEMS 300

typedef enum layout { TINY_GRID, FIELD, PILE, WHOLE_RANGE, FAR_CORNER, TWO_ENDS, LAYOUTS } layout;

typedef struct scene {
    dice roll;
    layout layout;
    unsigned dimensions;
    uint32_t count;
    fo_moving_box paths[MOST_ITEMS];
    fo_box boxes[MOST_ITEMS]; // Where the paths start.
    fo_tree still, moving;
    fo_indices found;
} scene;

// Small grids make ties and shared edges common; the far layouts do so where doubles cannot tell.
static fo_number pick_coordinate(scene *s) {
    int64_t near = dice_between(&s->roll, 0, 12);
    switch (s->layout) {
    case TINY_GRID:
        return near - 6;
    case FIELD:
        return dice_between(&s->roll, -60, 60) * FO_ONE;
    case PILE:
        return near ? 7 : 11;
    case FAR_CORNER:
        return dice_one_in(&s->roll, 40) ? -FO_NUMBER_MAX : FO_NUMBER_MAX - near;
    case TWO_ENDS:
        return dice_one_in(&s->roll, 2) ? near : FO_NUMBER_MAX - near / 6;
    default:
        return dice_number(&s->roll);
    }
}

static fo_moving_box pick_path(scene *s) {
    fo_moving_box path = {0};
    bool point = dice_one_in(&s->roll, 3);
    uint32_t motion = dice_below(&s->roll, 4);
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        fo_number from = pick_coordinate(s), elsewhere = pick_coordinate(s);
        fo_number step = dice_between(&s->roll, -3, 3) * (s->layout == FIELD ? 2 * FO_ONE : 1);
        fo_number half = s->layout == WHOLE_RANGE ? dice_number(&s->roll) / 2 : step;
        path.from.axis[axis] = from;
        path.to.axis[axis] = motion == 0 ? from : motion == 1 ? elsewhere : fo_add(from, step);
        path.half.axis[axis] = point ? 0 : fo_abs(half) + dice_below(&s->roll, 2);
    }
    return path;
}

// Builds over the last scene's trees, as each tick does.
static void set_scene(scene *s, unsigned seed) {
    s->roll = (dice){.seed = seed};
    s->layout = seed % LAYOUTS;
    s->dimensions = 2 + seed / LAYOUTS % 2;
    s->count = dice_below(&s->roll, seed % 5 ? MOST_ITEMS : 12);
    for (uint32_t i = 0; i < s->count; i++) {
        s->paths[i] = pick_path(s);
        s->boxes[i] = fo_box_around(s->paths[i].from, s->paths[i].half);
    }
    cr_assert(fo_tree_build(&s->still, s->boxes, s->count, s->dimensions));
    cr_assert(fo_sweep_build(&s->moving, s->paths, s->count, s->dimensions));
}

static void in_every_scene(bool (*agrees)(scene *s, const fo_moving_box *query)) {
    static scene s;
    for (unsigned seed = 0; seed < SCENES; seed++) {
        set_scene(&s, seed);
        for (int round = 0; round < QUERIES; round++) {
            fo_moving_box query = pick_path(&s);
            REQUIRE(agrees(&s, &query), s.roll, round);
        }
    }
    fo_tree_free(&s.still);
    fo_tree_free(&s.moving);
    FO_FREE(s.found);
}

static exact squared_distance(const fo_box *box, fo_vec point) {
    exact sum = exact_of(0);
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t at = point.axis[axis];
        int64_t gap = at - FO_MIN(FO_MAX(at, box->min.axis[axis]), box->max.axis[axis]);
        sum = exact_sum(sum, exact_product(gap, gap));
    }
    return sum;
}

static bool nearest_agrees(scene *s, const fo_moving_box *query) {
    uint32_t except = FO_NO_ITEM;
    if (dice_one_in(&s->roll, 2)) {
        except = fo_tree_nearest(&s->still, query->from, FO_NO_ITEM);
    }
    uint32_t best = FO_NO_ITEM;
    exact least = {{0}};
    for (uint32_t i = 0; i < s->count; i++) {
        exact distance = squared_distance(&s->boxes[i], query->from);
        if (i != except && (best == FO_NO_ITEM || exact_compare(distance, least) < 0)) {
            best = i;
            least = distance;
        }
    }
    return fo_tree_nearest(&s->still, query->from, except) == best;
}

// Ticks off one item against the list that a query found.
static bool listed_if(bool wanted, const scene *s, uint32_t item, size_t *seen) {
    return !wanted || (*seen < s->found.count && s->found.items[(*seen)++] == item);
}

static bool within_agrees(scene *s, const fo_moving_box *query) {
    fo_number radius = fo_subtract(query->to.x, query->from.x);
    bool agrees = fo_tree_within(&s->still, query->from, radius, &s->found);
    size_t seen = 0;
    for (uint32_t i = 0; i < s->count && radius >= 0; i++) {
        exact distance = squared_distance(&s->boxes[i], query->from);
        agrees &=
            listed_if(exact_compare(distance, exact_product(radius, radius)) <= 0, s, i, &seen);
    }
    return agrees && seen == s->found.count;
}

typedef struct fraction {
    int64_t over, under;
} fraction;

static bool earlier(fraction a, fraction b) {
    return exact_compare(exact_product(a.over, b.under), exact_product(b.over, a.under)) < 0;
}

// By slabs: their offset, offset + speed * t, must be strictly within `reach` on every axis.
static bool meet(const scene *s, const fo_moving_box *a, const fo_moving_box *b, fraction *enter) {
    fraction leave = {1, 1};
    *enter = (fraction){0, 1};
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        int64_t offset = a->from.axis[axis] - b->from.axis[axis];
        int64_t speed = a->to.axis[axis] - b->to.axis[axis] - offset;
        int64_t reach = a->half.axis[axis] + b->half.axis[axis];
        offset = speed < 0 ? -offset : offset;
        fraction in = {-reach - offset, fo_abs(speed)}, out = {reach - offset, fo_abs(speed)};
        if (speed != 0) {
            *enter = earlier(*enter, in) ? in : *enter;
            leave = earlier(out, leave) ? out : leave;
        } else if (fo_abs(offset) >= reach) {
            return false;
        }
    }
    return earlier(*enter, leave);
}

static bool sweeps_agree(scene *s, const fo_moving_box *query) {
    uint32_t except[2] = {dice_below(&s->roll, 8), FO_NO_ITEM}, first = FO_NO_ITEM;
    if (dice_one_in(&s->roll, 2)) {
        except[1] = fo_sweep_first(&s->moving, s->paths, query, NULL, 0);
    }
    bool agrees = fo_sweep_all(&s->moving, s->paths, query, &s->found);
    fraction when, earliest = {2, 1};
    size_t seen = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        bool met = meet(s, query, &s->paths[i], &when);
        agrees &= listed_if(met, s, i, &seen);
        if (met && i != except[0] && i != except[1] && earlier(when, earliest)) {
            first = i;
            earliest = when;
        }
    }
    return agrees && seen == s->found.count &&
           fo_sweep_first(&s->moving, s->paths, query, except, 2) == first;
}

static bool overlap_but_for(unsigned skipped, const scene *s, const fo_box *a, const fo_box *b) {
    bool all = true;
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        all &= axis == skipped ||
               (a->min.axis[axis] < b->max.axis[axis] && b->min.axis[axis] < a->max.axis[axis]);
    }
    return all;
}

static bool solids_agree(scene *s, const fo_moving_box *query) {
    fo_box box = fo_box_around(query->from, query->half);
    fo_moving_box line = {query->from, query->to};
    bool overlaps = false, holds = false, crosses = false;
    for (uint32_t i = 0; i < s->count; i++) {
        const fo_box *solid = &s->boxes[i];
        bool inside = true;
        for (unsigned axis = 0; axis < s->dimensions; axis++) {
            fo_number at = query->from.axis[axis];
            inside &= solid->min.axis[axis] <= at && at < solid->max.axis[axis];
        }
        fo_moving_box still = {s->paths[i].from, s->paths[i].from, s->paths[i].half};
        fraction when;
        holds |= inside;
        overlaps |= overlap_but_for(3, s, &box, solid);
        crosses |= meet(s, &line, &still, &when);
    }
    return fo_tree_overlaps(&s->still, box) == overlaps &&
           fo_tree_holds(&s->still, query->from) == holds &&
           fo_tree_crosses(&s->still, line.from, line.to) == crosses;
}

static bool gap_agrees(scene *s, const fo_moving_box *query) {
    fo_box box = fo_box_around(query->from, query->half);
    unsigned axis = dice_below(&s->roll, s->dimensions);
    int direction = dice_one_in(&s->roll, 2) ? 1 : -1;
    int64_t reach = fo_abs(query->to.x - query->from.x), least = reach + 1;
    for (uint32_t i = 0; i < s->count; i++) {
        const fo_box *solid = &s->boxes[i];
        int64_t gap = direction > 0 ? solid->min.axis[axis] - box.max.axis[axis]
                                    : box.min.axis[axis] - solid->max.axis[axis];
        if (gap >= 0 && overlap_but_for(axis, s, &box, solid)) {
            least = FO_MIN(least, gap);
        }
    }
    return fo_tree_gap(&s->still, box, axis, direction, reach) == least;
}

Test(space, nearest_matches_brute_force) {
    in_every_scene(nearest_agrees);
}

Test(space, within_matches_brute_force) {
    in_every_scene(within_agrees);
}

Test(space, sweeps_match_brute_force) {
    in_every_scene(sweeps_agree);
}

Test(space, questions_about_solids_match_brute_force) {
    in_every_scene(solids_agree);
}

Test(space, gaps_match_brute_force) {
    in_every_scene(gap_agrees);
}

// Searching the pile for each of its members would take hours, so a regression shows as a hang.
Test(space, a_moving_pile_answers_with_its_lowest_item, .timeout = 300) {
    enum { COUNT = 200000 };
    static fo_moving_box paths[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        paths[i] = (fo_moving_box){.from = {{100, 0}}, .to = {{50, 0}}, .half = {{5, 5}}};
    }
    fo_moving_box shot = {.to = {{90, 0}}}, too_late = {.from = {{60, -90}}, .to = {{99, 4}}};
    fo_tree tree = {0};
    fo_indices found = {0};
    cr_assert(fo_sweep_build(&tree, paths, COUNT, 2));
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t other = i == 0;
        REQUIRE(fo_tree_nearest(&tree, shot.from, i) == other, (dice){0}, i);
        REQUIRE(fo_sweep_first(&tree, paths, &shot, &i, 1) == other, (dice){0}, i);
        REQUIRE(fo_sweep_all(&tree, paths, &too_late, &found) && !found.count, (dice){0}, i);
    }
    fo_tree_free(&tree);
}
