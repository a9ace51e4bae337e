// The work space that sim/physics/ keeps in a world. None of it is state.
#pragma once

#include "sim/physics/apart.h"
#include "sim/space/crowd.h"
#include "sim/space/pathfinder.h"
#include "sim/space/platforms.h"
#include "sim/world/world.h"

// How far a body is to be moved apart from others.
typedef struct fo_nudge {
    fo_row body;
    fo_vec step;
} fo_nudge;

typedef FO_LIST(fo_nudge) fo_nudges;

typedef struct fo_physics {
    fo_platforms platforms;
    fo_crowd_index *crowds; // One for each space, all of the group `crowd_group`.
    uint32_t crowd_group;
    fo_judge_neighbour *judge;
    fo_nudges *nudges; // One list for each worker.
} fo_physics;

// What one worker keeps for its path queries.
typedef struct fo_path_worker {
    fo_pathfinder *finder;
    int64_t tick; // The last in which it was asked.
    fo_waypoints waypoints;
} fo_path_worker;

// Makes it if need be. NULL, with the tick stopped, if memory runs out.
fo_physics *fo_physics_of(fo_world *world);

// Frees that, and each worker's `paths`.
void fo_free_physics(fo_world *world);
