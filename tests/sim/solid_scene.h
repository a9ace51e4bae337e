// Random levels on a small grid, where ties, seams and exact fits are common.
#pragma once

#include "sim/space/collider.h"
#include "tests/support/dice.h"

#include <criterion/criterion.h>

enum { MOST_SOLIDS = 64 };

typedef struct solid_scene {
    dice roll;
    unsigned dimensions;
    int64_t unit, span; // Corners are multiples of `unit`, from 0 to `span` of them.
    size_t fixed_count, count;
    fo_solid
        solids[MOST_SOLIDS]; // The level's, and then the movers, whose ids are their places + 1.
    fo_terrain terrain;
    fo_collider collider;
} solid_scene;

static inline fo_vec scene_point(solid_scene *s) {
    fo_vec point = {0};
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        point.axis[axis] = dice_between(&s->roll, 0, s->span) * s->unit;
    }
    return point;
}

// Its sides are even numbers of units, so that its centre is on the grid too.
static inline fo_box scene_box(solid_scene *s, int64_t most_half) {
    fo_vec centre = scene_point(s), half = {0};
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        half.axis[axis] = dice_between(&s->roll, 1, most_half) * s->unit;
    }
    return fo_box_around(centre, half);
}

static inline fo_id scene_id(const solid_scene *s, size_t index) {
    return index < s->fixed_count ? FO_NONE : (fo_id)index + 1;
}

// Indexes the solids. `def` need only say what differs between tests.
static inline void scene_build(solid_scene *s, fo_terrain_def def) {
    def.dimensions = s->dimensions;
    def.solids = s->solids;
    def.solid_count = s->fixed_count;
    cr_assert(fo_terrain_build(&s->terrain, &def));
    s->collider = (fo_collider){&s->terrain};
    bool has_memory = true;
    for (size_t i = s->fixed_count; i < s->count; i++) {
        fo_mover mover = {scene_id(s, i), s->solids[i].type, true};
        has_memory &= fo_collider_add_mover(&s->collider, mover, s->solids[i].box);
    }
    cr_assert(has_memory && fo_collider_index_movers(&s->collider));
}

static inline void scene_free(solid_scene *s) {
    fo_collider_free(&s->collider);
    fo_terrain_free(&s->terrain);
}
