// The crowd index against brute force, and what separation promises.
#include "sim/number/vec.h"
#include "sim/space/crowd.h"
#include "tests/support/dice.h"

#include <criterion/criterion.h>

static void scatter(fo_crowd_index *index, dice *roll, bool is_flat) {
    static const int64_t spans[] = {0, 3, 40, 400, 4000};
    int64_t span = spans[dice_below(roll, FO_COUNT(spans))], widest = 0;
    int64_t unit = dice_one_in(roll, 2)   ? 1
                   : dice_one_in(roll, 2) ? FO_ONE
                                          : FO_WIDEST_CIRCLE / 128;
    bool is_mixed = dice_one_in(roll, 2);
    index->circles.count = 0;
    for (fo_id id = dice_between(roll, 1, 500); id > 0; id--) {
        fo_circle c = {.radius = (is_mixed ? dice_between(roll, 0, 64) : 7) * unit, .id = id};
        for (unsigned axis = 0; axis < 2; axis++) {
            c.at[axis] =
                dice_one_in(roll, 50) ? dice_number(roll) : dice_between(roll, -span, span) * unit;
        }
        c.low = dice_between(roll, 0, 6);
        c.high = c.low + dice_between(roll, 0, 3);
        c.key = dice_one_in(roll, 4) ? 5 : dice_bits(roll);
        widest = FO_MAX(widest, c.radius);
        cr_assert(FO_PUSH(index->circles, c));
    }
    cr_assert(fo_crowd_index_build(index, widest, is_flat));
}

// The squared distance if they overlap, or else -1.
static int64_t overlap_of(const fo_circle *a, const fo_circle *b, bool is_flat) {
    int64_t x = a->at[0] - b->at[0], y = a->at[1] - b->at[1], reach = a->radius + b->radius;
    if (a == b || fo_abs(x) >= reach || fo_abs(y) >= reach ||
        (!is_flat && (a->low >= b->high || b->low >= a->high))) {
        return -1;
    }
    return x * x + y * y < reach * reach ? x * x + y * y : -1;
}

static bool comes_first(const fo_circle *self, const fo_circle *a, const fo_circle *b,
                        bool is_flat) {
    int64_t one = overlap_of(self, a, is_flat), other = overlap_of(self, b, is_flat);
    return one != other ? one < other : a->key != b->key ? a->key < b->key : a->id < b->id;
}

// No circle that was left out may come before one that was found.
static bool are_the_nearest(const fo_crowd_index *index, const fo_circle *self,
                            fo_neighbours near) {
    const fo_circle *circles = index->circles.items;
    unsigned listed = 0;
    for (uint32_t i = 0; i < index->circles.count; i++) {
        bool is_listed = false, is_missed = near.count < FO_MOST_NEIGHBOURS;
        if (overlap_of(self, &circles[i], index->is_flat) < 0) {
            continue;
        }
        for (unsigned n = 0; n < near.count; n++) {
            is_listed |= near.items[n] == i;
            is_missed |= comes_first(self, &circles[i], &circles[near.items[n]], index->is_flat);
        }
        if (is_missed && !is_listed) {
            return false;
        }
        listed += is_listed;
    }
    return listed == near.count;
}

Test(apart, neighbours_match_brute_force) {
    fo_crowd_index index = {0};
    for (unsigned seed = 0; seed < 200; seed++) {
        dice roll = {seed};
        scatter(&index, &roll, seed % 3);
        for (size_t i = 0; i < index.circles.count; i += 7) {
            const fo_circle *self = &index.circles.items[i];
            REQUIRE(are_the_nearest(&index, self, fo_find_neighbours(&index, self)), roll, i);
        }
    }
    fo_crowd_index_free(&index);
}

static void pile_up(fo_crowd_index *index, dice *roll, fo_id count, int64_t radius) {
    bool has_memory = true;
    index->circles.count = 0;
    for (fo_id id = 1; id <= count; id++) {
        fo_circle c = {.radius = radius, .mass = FO_ONE, .key = dice_bits(roll), .id = id};
        has_memory &= FO_PUSH(index->circles, c);
    }
    cr_assert(has_memory && fo_crowd_index_build(index, radius, true));
}

Test(apart, a_dozen_on_one_point_overlap_by_under_a_tenth_after_forty_ticks) {
    enum { COUNT = 12 };
    fo_crowd_index index = {0};
    for (unsigned seed = 0; seed < 200; seed++) {
        dice roll = {seed};
        int64_t radius = dice_between(&roll, FO_ONE / 8, 40 * FO_ONE);
        pile_up(&index, &roll, COUNT, radius);
        fo_circle *circles = index.circles.items;
        for (int tick = 0; tick < 40; tick++) {
            fo_vec nudges[COUNT];
            for (size_t i = 0; i < COUNT; i++) {
                fo_neighbours near = fo_find_neighbours(&index, &circles[i]);
                nudges[i] = fo_separation(&index, &circles[i], &near);
            }
            for (size_t i = 0; i < COUNT; i++) {
                circles[i].at[0] += nudges[i].x;
                circles[i].at[1] += nudges[i].y;
            }
            REQUIRE(fo_crowd_index_build(&index, radius, true), roll, tick);
        }
        for (size_t i = 0; i < (size_t)COUNT * COUNT; i++) {
            const fo_circle *a = &circles[i / COUNT], *b = &circles[i % COUNT];
            fo_number distance = fo_length((fo_vec){{a->at[0] - b->at[0], a->at[1] - b->at[1]}});
            REQUIRE(a == b || distance > 2 * radius * 9 / 10, roll, i);
        }
    }
    fo_crowd_index_free(&index);
}

// Reading the pile for each of its members would take hours, so a regression shows as a hang.
Test(apart, a_pile_is_not_searched_through, .timeout = 300) {
    fo_crowd_index index = {0};
    dice roll = {1};
    pile_up(&index, &roll, 200000, 7 * FO_ONE);
    FO_EACH (self, index.circles) {
        REQUIRE(fo_find_neighbours(&index, self).count == FO_MOST_NEIGHBOURS, roll, self->id);
    }
    fo_crowd_index_free(&index);
}
