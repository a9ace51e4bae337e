#include "sim/physics/physics.h"

fo_physics *fo_physics_of(fo_world *world) {
    if (!world->physics) {
        world->free_physics = fo_free_physics;
        world->physics = calloc(1, sizeof *world->physics);
        if (world->physics) {
            world->physics->crowds = calloc(world->game->spaces.count, sizeof(fo_crowd_index));
            world->physics->nudges = calloc(world->worker_count, sizeof(fo_nudges));
        }
    }
    fo_physics *physics = world->physics;
    return fo_check_memory(world, physics && physics->crowds && physics->nudges) ? physics : NULL;
}

void fo_free_physics(fo_world *world) {
    fo_physics *physics = world->physics;
    for (size_t i = 0; world->workers && i < world->worker_count; i++) {
        fo_path_worker *paths = world->workers[i].paths;
        if (paths) {
            fo_pathfinder_destroy(paths->finder);
            FO_FREE(paths->waypoints);
            free(paths);
        }
        if (physics && physics->nudges) {
            FO_FREE(physics->nudges[i]);
        }
    }
    if (!physics) {
        return;
    }
    for (size_t i = 0; physics->crowds && i < world->game->spaces.count; i++) {
        fo_crowd_index_free(&physics->crowds[i]);
    }
    fo_platforms_free(&physics->platforms);
    free(physics->crowds);
    free(physics->nudges);
    free(physics);
}
