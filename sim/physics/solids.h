// The moves of solid entities, which come before those of other boxes, and carry and push them.
#pragma once

#include "sim/world/world.h"

// It runs on one thread, once every velocity is known. Each box must still be where motion found
// it, and the colliders up to date. It leaves them up to date.
void fo_move_solids(fo_world *world);
