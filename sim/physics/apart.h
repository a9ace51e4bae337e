// Keeping the bodies of kinds with `apart` from piling up.
#pragma once

#include "sim/world/world.h"

// Every nudge is worked out before any is made, so the order of entities cannot matter.
void fo_move_apart(fo_world *world);
