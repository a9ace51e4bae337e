// become(): replacing an entity by one of another kind, which takes over its place in the game.
#pragma once

#include "sim/world/world.h"

// The effect's `target` is the kind's name. The last call of a tick wins.
void fo_queue_becoming(fo_world *world, const fo_effect *effect, fo_row actor);

// In phase 6, before removal: makes each new entity, and marks the old one as despawned.
void fo_replace_entities(fo_world *world);
