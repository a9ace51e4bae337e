// What path_toward() and path_distance() ask. Each worker has a pathfinder of its own, so scripts
// may ask on any thread in phase 2.
#pragma once

#include "sim/space/pathfinder.h"
#include "sim/world/world.h"

// The path for an entity of the worker's batch. It also tells the observer.
fo_path_answer fo_ask_for_path(fo_worker *worker, fo_row asker, fo_vec from, fo_vec goal,
                               const fo_site *site);

// Stops the tick if the paths that scripts asked for in it have passed a limit.
void fo_count_paths(fo_world *world);

// A body that slides along a wall could step right over a gap that it barely fits. So the asker of
// path_toward() keeps the corner that it is sent to, in FO_PATH_CORNER and FO_PATH_WALL, and motion
// takes it back to that corner if its move from `from` has missed the gap there.
void fo_keep_path_corner(fo_row asker, fo_vec from, const fo_path_answer *answer);
void fo_stop_at_narrow_gap(const fo_collider *solids, fo_row body, fo_vec from);
