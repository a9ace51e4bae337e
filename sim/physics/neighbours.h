// Walking over the edge of a zone's bounds, into one of its `neighbours`.
#pragma once

#include "sim/world/world.h"

// Whether a player's entity, where it is now, can leave its zone along this axis by the side that
// its velocity points to. If so, `teleport` says where it comes out.
bool fo_find_neighbour_entry(const fo_world *world, fo_row traveller, unsigned axis,
                             fo_teleport *teleport);
