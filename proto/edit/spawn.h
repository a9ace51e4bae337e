// Adding an entity to a world between ticks. This is the one part of editing that reaches inside a
// world, since a new entity must be just what the simulation would have made.
#pragma once

#include "sim/world.h"

// Makes the entity that an FO_SPAWN input describes, and its parts, and runs none of its scripts.
// Gives its id, or FO_NONE. After any failure but FO_BAD_INPUT the world can only be destroyed.
fo_id fo_world_add(fo_world *world, const fo_input *spawn, fo_error *error);
