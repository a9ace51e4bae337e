// Sweeps, slopes and moving platforms: against brute force, and by what must always hold.
#include "sim/space/platforms.h"
#include "tests/sim/solid_scene.h"

#include <string.h>

static const fo_vec gravities[] = {{{0, 1}}, {{0, -1}}, {{1, 0}}};

static bool overlaps_full(const solid_scene *s, const fo_box *box, size_t except) {
    for (size_t i = 0; i < s->count; i++) {
        if (i != except && s->solids[i].type == FO_SOLID_FULL &&
            fo_boxes_overlap(box, &s->solids[i].box, s->dimensions)) {
            return true;
        }
    }
    return false;
}

static void set_boxes(solid_scene *s, unsigned seed) {
    *s = (solid_scene){{seed}, 2 + seed % 2, 1, 24};
    s->count = dice_below(&s->roll, s->dimensions == 2 ? 24 : MOST_SOLIDS);
    s->fixed_count = dice_below(&s->roll, (uint32_t)s->count + 1);
    for (size_t i = 0; i < s->count; i++) {
        s->solids[i].box = scene_box(s, 4);
        s->solids[i].type = dice_one_in(&s->roll, 4) ? FO_SOLID_ONE_WAY : FO_SOLID_FULL;
    }
    scene_build(s, (fo_terrain_def){.gravity = gravities[seed % 3]});
}

static fo_direction pick_direction(solid_scene *s) {
    unsigned axis = dice_below(&s->roll, s->dimensions);
    return (fo_direction){axis, dice_one_in(&s->roll, 2) ? 1 : -1};
}

// Goes a step at a time, until the next step would enter something that stops it.
static fo_sweep_hit creep(const solid_scene *s, fo_box box, fo_direction way, int64_t reach) {
    for (int64_t gap = 0; gap <= reach; gap++) {
        fo_box here = fo_box_moved(box, way, gap), next = fo_box_moved(box, way, gap + 1);
        bool is_stopped = false;
        fo_id id = FO_NONE;
        for (size_t i = s->count; i-- > 0;) {
            const fo_solid *solid = &s->solids[i];
            if ((solid->type == FO_SOLID_FULL || fo_is_same_direction(way, s->terrain.down)) &&
                !fo_boxes_overlap(&here, &solid->box, s->dimensions) &&
                fo_boxes_overlap(&next, &solid->box, s->dimensions)) {
                is_stopped = true;
                id = scene_id(s, i) ? scene_id(s, i) : id;
            }
        }
        if (is_stopped) {
            return (fo_sweep_hit){gap, id};
        }
    }
    return (fo_sweep_hit){reach + 1};
}

Test(collider, a_sweep_stops_where_creeping_does) {
    for (unsigned seed = 0; seed < 300; seed++) {
        solid_scene s;
        set_boxes(&s, seed);
        for (int round = 0; round < 30; round++) {
            fo_box box = scene_box(&s, 3);
            fo_direction way = pick_direction(&s);
            int64_t reach = dice_below(&s.roll, 16);
            fo_sweep_hit hit = fo_collider_sweep(&s.collider, box, way, reach, false);
            fo_sweep_hit wanted = creep(&s, box, way, reach);
            REQUIRE(hit.gap == wanted.gap && hit.id == wanted.id, s.roll, round);
        }
        scene_free(&s);
    }
}

static fo_box nearest_clear_place(const solid_scene *s, fo_box box) {
    fo_direction down = s->terrain.down, ways[6] = {fo_opposite(down)};
    size_t count = 1;
    for (unsigned i = 0; i < 2 * s->dimensions; i++) {
        ways[count] = (fo_direction){i / 2, i % 2 ? 1 : -1};
        count += i / 2 != down.axis;
    }
    ways[count++] = down;
    for (size_t i = 0;; i++) {
        fo_box place = fo_box_moved(box, ways[i % count], (int64_t)(i / count));
        if (!overlaps_full(s, &place, SIZE_MAX)) {
            return place;
        }
    }
}

Test(collider, a_box_is_put_out_at_the_nearest_clear_place) {
    for (unsigned seed = 0; seed < 300; seed++) {
        solid_scene s;
        set_boxes(&s, seed);
        for (int round = 0; round < 30; round++) {
            fo_box box = scene_box(&s, 3);
            fo_box place = fo_collider_push_out(&s.collider, box);
            fo_box wanted = nearest_clear_place(&s, box);
            REQUIRE(!memcmp(&place, &wanted, sizeof place), s.roll, round);
        }
        scene_free(&s);
    }
}

// Hills ------------------------------------------------------------------------------------------

enum { TILES = 24, TILE = 16 * FO_ONE };

// Ground of tiles, each flat or a slope, with a full block under each. `heights` are at the joints.
static void set_hills(solid_scene *s, unsigned seed, int64_t heights[TILES + 1], int down) {
    *s = (solid_scene){{seed}, 2};
    int64_t rise = dice_between(&s->roll, 3, 24) * FO_ONE + dice_below(&s->roll, 3);
    heights[0] = 0;
    for (int64_t i = 0; i < TILES; i++) {
        // Both ends of the ground are flat.
        int64_t change = i < 3 || i >= TILES - 3 ? 0 : dice_between(&s->roll, -1, 1);
        heights[i + 1] = heights[i] + change * rise;
        int64_t low = FO_MIN(heights[i], heights[i + 1]);
        int64_t levels[3] = {-1000 * FO_ONE, low, low + rise};
        for (int part = 0; part < 1 + (change != 0); part++) {
            int64_t a = -down * levels[part], b = -down * levels[part + 1];
            fo_solid_type slope = change > 0 ? FO_SOLID_RISING : FO_SOLID_FALLING;
            s->solids[s->count++] =
                (fo_solid){{{{i * TILE, FO_MIN(a, b)}}, {{(i + 1) * TILE, FO_MAX(a, b)}}},
                           part ? slope : FO_SOLID_FULL};
        }
    }
    s->fixed_count = s->count;
    scene_build(s, (fo_terrain_def){.gravity = {{0, down}}});
}

static int64_t ground_at(const int64_t heights[TILES + 1], int64_t x) {
    int64_t left = heights[x / TILE], right = heights[x / TILE + 1], along = x % TILE;
    return right >= left ? left + (right - left) * along / TILE
                         : right + (left - right) * (TILE - along) / TILE;
}

Test(collider, a_walker_keeps_its_feet_and_its_speed_over_any_hills) {
    for (unsigned seed = 0; seed < 400; seed++) {
        solid_scene s;
        int64_t heights[TILES + 1];
        int down = seed % 2 ? 1 : -1, way = seed / 2 % 2 ? 1 : -1;
        set_hills(&s, seed, heights, down);
        fo_vec half = {{dice_between(&s.roll, 1, 16) * FO_ONE}};
        half.y = dice_between(&s.roll, 1, 16) * FO_ONE;
        int64_t speed = way * dice_between(&s.roll, FO_ONE / 2, seed % 5 ? 4 * FO_ONE : 2 * TILE);
        int64_t x = way > 0 ? TILE : (TILES - 1) * TILE;
        fo_box box = fo_box_around((fo_vec){{x, -down * (ground_at(heights, x) + half.y)}}, half);
        for (x += speed; x > TILE / 2 && x < TILES * TILE - TILE / 2; x += speed) {
            fo_vec step = {{speed, down * FO_ONE / 4}};
            fo_move move = {box, step, step, .climbs = true};
            fo_move_box(&s.collider, &move);
            box = move.box;
            fo_vec centre = fo_box_centre(&box);
            REQUIRE(centre.x == x && move.stopped.y == down * FO_ONE, s.roll, x);
            REQUIRE(centre.y == -down * (ground_at(heights, x) + half.y), s.roll, x);
            REQUIRE(!fo_collider_overlaps(&s.collider, box), s.roll, x);
        }
        scene_free(&s);
    }
}

Test(collider, a_jumper_never_sinks_into_a_hill_and_is_never_put_out_of_one) {
    for (unsigned seed = 0; seed < 200; seed++) {
        solid_scene s;
        int64_t heights[TILES + 1];
        set_hills(&s, seed, heights, 1);
        fo_vec half = {{dice_between(&s.roll, 1, 16) * FO_ONE, 6 * FO_ONE}}, step = {0};
        fo_box box = fo_box_around((fo_vec){{TILES * TILE / 2, -600 * FO_ONE}}, half);
        for (int tick = 0; tick < 600; tick++) {
            int64_t x = fo_box_centre(&box).x;
            step.x =
                dice_one_in(&s.roll, 20) ? dice_between(&s.roll, -5 * FO_ONE, 5 * FO_ONE) : step.x;
            step.x = x < 2 * TILE ? FO_ONE : x > (TILES - 2) * TILE ? -FO_ONE : step.x;
            step.y += FO_ONE / 4;
            fo_move move = {box, step, step, .climbs = true};
            fo_move_box(&s.collider, &move);
            box = move.box;
            step.y = move.stopped.y ? -(int64_t)dice_below(&s.roll, 2) * 4 * FO_ONE : step.y;
            REQUIRE(-box.max.y >= ground_at(heights, fo_box_centre(&box).x), s.roll, tick);
            REQUIRE(!fo_collider_overlaps(&s.collider, box), s.roll, tick);
        }
        scene_free(&s);
    }
}

// Platforms --------------------------------------------------------------------------------------

enum { LOOSE = 12 };

typedef struct yard {
    solid_scene scene;
    fo_box loose[LOOSE];
    fo_platforms platforms;
} yard;

static fo_box clear_box(solid_scene *s, int64_t most_half) {
    fo_box box;
    do {
        box = scene_box(s, most_half);
    } while (overlaps_full(s, &box, SIZE_MAX));
    return box;
}

static void set_yard(yard *y, unsigned seed) {
    solid_scene *s = &y->scene;
    *y = (yard){{{seed}, 2 + seed % 2, 1, seed % 2 ? 16 : 40, 4}};
    while (s->count < 14) {
        fo_box box = clear_box(s, 4);
        s->solids[s->count++] = (fo_solid){box, dice_one_in(&s->roll, 5)};
    }
    for (size_t i = 0; i < LOOSE; i++) {
        y->loose[i] = clear_box(s, 2);
    }
    fo_vec low = {{-4, -4, s->dimensions == 3 ? -4 : 0}}, high = {{s->span + 4, s->span + 4}};
    high.z = s->dimensions == 3 ? high.x : 0;
    scene_build(s,
                (fo_terrain_def){.has_bounds = true, .bounds = {low, high}, .gravity = {{0, 1}}});
}

static void begin_tick(yard *y) {
    fo_platforms_begin(&y->platforms, &y->scene.collider, INT64_MAX);
    for (size_t i = 0; i < LOOSE; i++) {
        fo_platforms_add_loose(&y->platforms, (fo_id)(100 + i), y->loose[i]);
    }
    fo_platforms_find_riders(&y->platforms);
}

static void read_back(yard *y) {
    solid_scene *s = &y->scene;
    for (size_t i = s->fixed_count; i < s->count; i++) {
        s->solids[i].box = s->collider.movers->index.boxes.items[i - s->fixed_count];
    }
    memcpy(y->loose, y->platforms.loose.boxes.items, sizeof y->loose);
}

static fo_vec pick_step(solid_scene *s) {
    fo_vec step = {0};
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        step.axis[axis] = dice_between(&s->roll, axis == 1 ? -4 : -5, axis == 1 ? 8 : 5);
    }
    return step;
}

// A one-way mover is not pushed, so a full one may run into it.
static bool all_are_clear(const yard *y) {
    const solid_scene *s = &y->scene;
    bool are_clear = true;
    for (size_t i = s->fixed_count; i < s->count; i++) {
        are_clear &= s->solids[i].type != FO_SOLID_FULL || !overlaps_full(s, &s->solids[i].box, i);
    }
    for (size_t i = 0; i < LOOSE; i++) {
        are_clear &= !overlaps_full(s, &y->loose[i], SIZE_MAX) &&
                     !fo_collider_overlaps(&s->collider, y->loose[i]);
    }
    return are_clear;
}

Test(collider, platforms_never_leave_a_box_inside_a_solid) {
    size_t crushes = 0;
    for (unsigned seed = 0; seed < 120; seed++) {
        yard y;
        solid_scene *s = &y.scene;
        set_yard(&y, seed);
        for (int tick = 0; tick < 60; tick++) {
            begin_tick(&y);
            for (uint32_t mover = 0; mover < s->count - s->fixed_count; mover++) {
                fo_vec step = pick_step(s);
                fo_platforms_move(&y.platforms, mover, &(fo_move){.step = step, .velocity = step});
                read_back(&y);
                REQUIRE(all_are_clear(&y), s->roll, tick);
            }
            crushes += y.platforms.crushes.count;
            for (size_t i = 0; i < LOOSE; i++) {
                fo_vec step = pick_step(s);
                fo_move move = {y.loose[i], step, step};
                fo_move_box(&s->collider, &move);
                y.loose[i] = move.box;
            }
        }
        fo_platforms_free(&y.platforms);
        scene_free(s);
    }
    cr_assert_gt(crushes, 100);
}

// A lift, and a wall of crates on it in which each row is set off by half, in a shuffled id order.
// Loose boxes stand on top. Returns the lift's place.
static size_t set_tower(yard *y, unsigned seed) {
    solid_scene *s = &y->scene;
    *y = (yard){{{seed}, 2}};
    s->solids[s->count++] = (fo_solid){{{{0, 0}}, {{200, 4}}}, dice_one_in(&s->roll, 2)};
    for (int64_t i = 0; i < 18; i++) {
        fo_vec centre = {{20 + i % 6 * 20 + i / 6 % 2 * 10, -5 - i / 6 * 10}};
        s->solids[s->count++] = (fo_solid){fo_box_around(centre, (fo_vec){{10, 5}})};
    }
    for (int64_t i = 0; i < LOOSE; i++) {
        y->loose[i] = fo_box_around((fo_vec){{12 + i * 10, -33}}, (fo_vec){{4, 3}});
    }
    size_t lift = 0;
    for (size_t i = 0; i < s->count; i++) {
        size_t other = dice_below(&s->roll, (uint32_t)s->count);
        fo_solid held = s->solids[i];
        s->solids[i] = s->solids[other];
        s->solids[other] = held;
        lift = lift == i ? other : lift == other ? i : lift;
    }
    scene_build(s, (fo_terrain_def){.gravity = {{0, 1}}});
    return lift;
}

static bool has_moved_by(const fo_box *before, const fo_box *after, fo_vec step) {
    return after->min.x - before->min.x == step.x && after->min.y - before->min.y == step.y;
}

Test(collider, a_rider_never_slips) {
    for (unsigned seed = 0; seed < 60; seed++) {
        yard y;
        solid_scene *s = &y.scene;
        size_t lift = set_tower(&y, seed);
        for (int tick = 0; tick < 30; tick++) {
            yard before = y;
            fo_vec step = {{dice_between(&s->roll, -50, 50)}};
            step.y = dice_between(&s->roll, -50, 50);
            begin_tick(&y);
            for (uint32_t i = 0; i < s->count; i++) {
                fo_vec own = i == lift ? step : (fo_vec){{0, 1}};
                fo_move move = {.step = own, .velocity = own};
                fo_platforms_move(&y.platforms, i, &move);
                REQUIRE(!move.stopped.y == (i == lift), s->roll, tick);
            }
            read_back(&y);
            for (size_t i = 0; i < s->count; i++) {
                REQUIRE(has_moved_by(&before.scene.solids[i].box, &s->solids[i].box, step), s->roll,
                        tick);
            }
            for (size_t i = 0; i < LOOSE; i++) {
                REQUIRE(has_moved_by(&before.loose[i], &y.loose[i], step), s->roll, tick);
            }
        }
        fo_platforms_free(&y.platforms);
        scene_free(s);
    }
}
