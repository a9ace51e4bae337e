#include "sim/space/terrain.h"

enum { MOST_WALLS = 6 };

// Walls are solids that fill everything outside the bounds, so nothing is fast enough to pass one.
static size_t add_walls(fo_box *walls, const fo_terrain_def *def) {
    fo_box everything = {0};
    for (unsigned axis = 0; axis < def->dimensions; axis++) {
        everything.min.axis[axis] = -2 * FO_NUMBER_MAX;
        everything.max.axis[axis] = 2 * FO_NUMBER_MAX;
    }
    size_t count = 0;
    for (unsigned axis = 0; def->has_bounds && axis < def->dimensions; axis++) {
        walls[count] = everything;
        walls[count++].max.axis[axis] = def->bounds.min.axis[axis];
        walls[count] = everything;
        walls[count++].min.axis[axis] = def->bounds.max.axis[axis];
    }
    return count;
}

static bool build_occupancy(fo_terrain *terrain, fo_box *boxes) {
    const fo_terrain_def *def = &terrain->def;
    for (size_t i = 0; i < def->solid_count; i++) {
        boxes[i] = def->solids[i].box;
    }
    terrain->occupancy = fo_occupancy_plan(boxes, def->solid_count, def->dimensions);
    terrain->occupancy_words = calloc(terrain->occupancy.word_count, sizeof(uint64_t));
    if (terrain->occupancy_words) {
        fo_occupancy_fill(&terrain->occupancy, terrain->occupancy_words, boxes, def->solid_count);
    }
    return terrain->occupancy_words;
}

static bool build_full(fo_terrain *terrain, fo_box *boxes) {
    const fo_terrain_def *def = &terrain->def;
    size_t count = 0;
    for (size_t i = 0; i < def->solid_count; i++) {
        if (def->solids[i].type == FO_SOLID_FULL) {
            boxes[count++] = def->solids[i].box;
        }
    }
    count += add_walls(boxes + count, def);
    return fo_tree_build(&terrain->full, boxes, count, def->dimensions);
}

bool fo_terrain_build(fo_terrain *terrain, const fo_terrain_def *def) {
    *terrain = (fo_terrain){*def};
    fo_box *boxes = calloc(def->solid_count + MOST_WALLS, sizeof *boxes);
    bool is_built = boxes && build_occupancy(terrain, boxes) && build_full(terrain, boxes);
    free(boxes);
    return is_built;
}

void fo_terrain_free(fo_terrain *terrain) {
    fo_tree_free(&terrain->full);
    free(terrain->occupancy_words);
    *terrain = (fo_terrain){0};
}
