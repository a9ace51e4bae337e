// Keeping the bodies of kinds with `apart` from piling up.
#pragma once

#include "sim/world/world.h"

// Whether `other` passes the condition of the group that `self` keeps apart from.
typedef bool fo_judge_neighbour(fo_worker *worker, fo_row self, fo_id other);

// Every nudge is worked out before any is made, so the order of entities cannot matter.
void fo_move_apart(fo_world *world, fo_judge_neighbour *judge);
