// Spawning. The effect of spawn() only joins a queue, since no phase may gain an entity in the
// middle of a loop. Each value that the call gives the child is an effect of its own, an
// initializer, which lands straight after the spawn's. Phase 6 makes the entities.
#pragma once

#include "sim/world/world.h"

// The effect's `target` is the kind's name, and its `vector` the position.
void fo_queue_spawn(fo_world *world, const fo_effect *effect, fo_row actor);
// The effect's `target` is the kind's name again, and its `vector` holds the cells for the site's
// `column`.
void fo_queue_initializer(fo_world *world, const fo_effect *effect, fo_row actor);

void fo_make_spawns(fo_world *world);
