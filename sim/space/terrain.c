#include "sim/space/terrain.h"

const char *const fo_solid_type_words[] = {"solid", "one_way", "rising", "falling", NULL};

fo_direction fo_down_of(fo_vec gravity) {
    unsigned axis = fo_abs(gravity.x) > fo_abs(gravity.y) ? 0 : 1;
    axis = fo_abs(gravity.z) > fo_abs(gravity.axis[axis]) ? 2 : axis;
    return (fo_direction){axis, gravity.axis[axis] < 0 ? -1 : 1};
}

// Walls are solids that fill everything outside the bounds, so nothing is fast enough to pass one.
static size_t add_walls(fo_solid *walls, const fo_terrain_def *def) {
    fo_solid everything = {0};
    for (unsigned axis = 0; axis < def->dimensions; axis++) {
        everything.box.min.axis[axis] = -2 * FO_NUMBER_MAX;
        everything.box.max.axis[axis] = 2 * FO_NUMBER_MAX;
    }
    size_t count = 0;
    for (unsigned axis = 0; def->has_bounds && axis < def->dimensions; axis++) {
        walls[count] = everything;
        walls[count++].box.max.axis[axis] = def->bounds.min.axis[axis];
        walls[count] = everything;
        walls[count++].box.min.axis[axis] = def->bounds.max.axis[axis];
    }
    return count;
}

static bool build_occupancy(fo_terrain *terrain, const fo_box *boxes) {
    const fo_terrain_def *def = &terrain->def;
    terrain->occupancy = fo_occupancy_plan(boxes, def->solid_count, def->dimensions);
    terrain->occupancy_words = calloc(terrain->occupancy.word_count, sizeof(uint64_t));
    if (terrain->occupancy_words) {
        fo_occupancy_fill(&terrain->occupancy, terrain->occupancy_words, boxes, def->solid_count);
    }
    return terrain->occupancy_words;
}

bool fo_terrain_build(fo_terrain *terrain, const fo_terrain_def *def) {
    *terrain = (fo_terrain){*def, fo_down_of(def->gravity), .is_all_full = true};
    terrain->has_gravity = def->gravity.axis[terrain->down.axis];
    size_t count = def->solid_count + add_walls(terrain->walls, def);
    fo_box *boxes = calloc(count + 1, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < count; i++) {
        const fo_solid *solid = fo_terrain_solid(terrain, i);
        boxes[i] = solid->box;
        terrain->has_slopes |= fo_is_slope(solid);
        terrain->is_all_full &= solid->type == FO_SOLID_FULL;
    }
    bool is_built =
        boxes && build_occupancy(terrain, boxes) &&
        fo_tree_build(&terrain->tree, boxes, count, def->dimensions) &&
        (def->dimensions != 2 ||
         fo_clearances_build(&terrain->clearances, boxes, count,
                             def->has_bounds ? def->bounds : terrain->occupancy.extent));
    free(boxes);
    return is_built;
}

void fo_terrain_free(fo_terrain *terrain) {
    fo_tree_free(&terrain->tree);
    free(terrain->occupancy_words);
    fo_clearances_free(&terrain->clearances);
    *terrain = (fo_terrain){0};
}
