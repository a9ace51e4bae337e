// Rays against brute force, which steps along the line in steps that no edge can fall between.
#include "sim/number/vec.h"
#include "sim/space/ray.h"
#include "tests/sim/solid_scene.h"

// Lines span at most 8 units on an axis and slopes are 2 by 2, so every crossing is at an even
// number of steps: twice the least common multiple of 1 to 16.
enum { STEPS = 2 * 720720, SPAN = 8 };

static void set_scene(solid_scene *s, unsigned seed, int64_t unit) {
    *s = (solid_scene){{seed}, 2 + seed % 2, unit, SPAN};
    s->count = 1 + dice_below(&s->roll, s->dimensions == 2 ? 7 : 20);
    s->fixed_count = dice_below(&s->roll, (uint32_t)s->count + 1);
    for (size_t i = 0; i < s->count; i++) {
        fo_solid_type type = dice_one_in(&s->roll, 2) ? FO_SOLID_FULL : dice_below(&s->roll, 4);
        bool may_slope = s->dimensions == 2 && i < s->fixed_count;
        s->solids[i].type = type > FO_SOLID_ONE_WAY && !may_slope ? FO_SOLID_FULL : type;
        s->solids[i].box = scene_box(s, fo_is_slope(&s->solids[i]) ? 1 : 2);
    }
    scene_build(s, (fo_terrain_def){.seals_seams = true});
}

// The least depth behind any face, in units / STEPS: above 0 inside, and 0 on the surface.
static int64_t depth_at(const solid_scene *s, const fo_solid *solid, fo_vec p) {
    int64_t least = solid->type == FO_SOLID_ONE_WAY ? -1 : INT64_MAX;
    fo_box box = solid->box;
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        box.min.axis[axis] = box.min.axis[axis] / s->unit * STEPS;
        box.max.axis[axis] = box.max.axis[axis] / s->unit * STEPS;
        least = FO_MIN(least, p.axis[axis] - box.min.axis[axis]);
        least = FO_MIN(least, box.max.axis[axis] - p.axis[axis]);
    }
    int64_t along = solid->type == FO_SOLID_RISING ? p.x - box.min.x : box.max.x - p.x;
    return fo_is_slope(solid) ? FO_MIN(least, along - (box.max.y - p.y)) : least;
}

static fo_vec at_step(const solid_scene *s, fo_vec from, fo_vec to, int64_t step) {
    fo_vec p;
    for (unsigned axis = 0; axis < 3; axis++) {
        p.axis[axis] = from.axis[axis] / s->unit * (STEPS - step) + to.axis[axis] / s->unit * step;
    }
    return p;
}

// In two dimensions a solid that touches the line is on the side that its centroid is on.
static bool is_pinched(const solid_scene *s, fo_vec from, fo_vec to, int64_t step) {
    bool has_side[2] = {false};
    fo_vec p = at_step(s, from, to, step);
    for (size_t i = 0; i < s->count && step > 0 && step < STEPS; i++) {
        const fo_solid *solid = &s->solids[i];
        int64_t lean = solid->type == FO_SOLID_RISING ? 1 : -(solid->type == FO_SOLID_FALLING);
        fo_vec centre = fo_box_centre(&solid->box);
        int64_t x = 3 * (centre.x - from.x) / s->unit + lean;
        int64_t y = 3 * (centre.y - from.y) / s->unit + fo_abs(lean);
        int64_t side = (to.x - from.x) / s->unit * y - (to.y - from.y) / s->unit * x;
        if (side && depth_at(s, solid, p) == 0) {
            has_side[side > 0] = true;
        }
    }
    return has_side[0] && has_side[1];
}

static bool is_inside(const solid_scene *s, fo_vec p) {
    for (size_t i = 0; i < s->count; i++) {
        if (depth_at(s, &s->solids[i], p) > 0) {
            return true;
        }
    }
    return false;
}

// The first step at which the line is stopped, or -1. Only a fraction with a small denominator can
// be a crossing.
static int64_t first_stop(const solid_scene *s, fo_vec from, fo_vec to, bool counts_seams) {
    int64_t first = -1;
    for (int64_t whole = 9; whole <= 16; whole++) {
        for (int64_t step = 0; step < STEPS && (first < 0 || step < first); step += STEPS / whole) {
            bool is_stopped = is_inside(s, at_step(s, from, to, step + 1)) ||
                              (counts_seams && (is_pinched(s, from, to, step) ||
                                                is_pinched(s, from, to, step + 1)));
            first = is_stopped ? step : first;
        }
    }
    return first;
}

static bool is_at_step(const solid_scene *s, fo_vec from, fo_vec to, int64_t step, fo_vec point) {
    bool agrees = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t units = (to.axis[axis] - from.axis[axis]) / s->unit * step;
        int64_t offset = units * (s->unit / STEPS) + units * (s->unit % STEPS) / STEPS;
        agrees &= point.axis[axis] == from.axis[axis] + offset;
    }
    return agrees;
}

static void check_ray(solid_scene *s, int round) {
    fo_vec from = scene_point(s), to = scene_point(s);
    if (dice_one_in(&s->roll, 3)) {
        unsigned axis = dice_below(&s->roll, s->dimensions);
        to.axis[axis] = from.axis[axis];
    }
    s->terrain.def.seals_seams = s->dimensions == 2;
    int64_t step = first_stop(s, from, to, s->dimensions == 2);
    fo_ray ray = fo_ray_cast(&s->collider, from, to);
    fo_ray_hit hit = fo_ray_result(&ray);
    REQUIRE(hit.found == (step >= 0), s->roll, round);
    REQUIRE(fo_collider_blocks_line(&s->collider, from, to) == hit.found, s->roll, round);
    REQUIRE(is_at_step(s, from, to, hit.found ? step : STEPS, hit.point), s->roll, round);
    if (hit.id) {
        REQUIRE(depth_at(s, &s->solids[hit.id - 1], at_step(s, from, to, step)) >= 0, s->roll,
                round);
    }
    if (step > 0) {
        REQUIRE(fo_dot(hit.normal, fo_unit(fo_vec_subtract(to, from))) < 0, s->roll, round);
    }
}

Test(ray, stops_where_brute_force_does_at_any_scale) {
    static const int64_t units[] = {7, FO_ONE, FO_NUMBER_MAX / 11};
    for (unsigned seed = 0; seed < 600; seed++) {
        solid_scene s;
        set_scene(&s, seed, units[seed % 3]);
        for (int round = 0; round < 25; round++) {
            check_ray(&s, round);
        }
        scene_free(&s);
    }
}

static fo_ray_hit cast_among(unsigned dimensions, fo_box a, fo_box b, fo_vec from, fo_vec to) {
    solid_scene s = {.dimensions = dimensions, .fixed_count = 2, .count = 2, .solids = {{a}, {b}}};
    scene_build(&s, (fo_terrain_def){.seals_seams = true});
    fo_ray ray = fo_ray_cast(&s.collider, from, to);
    fo_ray_hit hit = fo_ray_result(&ray);
    scene_free(&s);
    return hit;
}

Test(ray, a_hit_on_the_joint_of_two_tiles_has_the_normal_of_their_wall) {
    fo_box left = {{{0, 0}}, {{16, 16}}}, right = {{{16, 0}}, {{32, 16}}};
    fo_ray_hit hit = cast_among(2, left, right, (fo_vec){{8, -8}}, (fo_vec){{24, 8}});
    cr_assert(hit.point.x == 16 && hit.normal.x == 0 && hit.normal.y == -FO_ONE);
}

Test(ray, in_three_dimensions_it_runs_over_a_joint_but_not_through_it) {
    fo_box near = {{{0, 0, 0}}, {{16, 16, 16}}}, far = {{{0, 0, 16}}, {{16, 16, 32}}};
    cr_assert(!cast_among(3, near, far, (fo_vec){{-8, 0, 16}}, (fo_vec){{24, 0, 16}}).found);
    fo_ray_hit hit = cast_among(3, near, far, (fo_vec){{-8, 4, 16}}, (fo_vec){{24, 8, 16}});
    cr_assert(hit.found && hit.point.x == 0 && hit.point.y == 5 && hit.normal.x == -FO_ONE);
}
