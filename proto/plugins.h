// Host functions that a whole program lends to its worlds, as `foliot --plugin` does.
//
// A command may make worlds in many places, and on many threads. They are all made through this
// header, so none of those places has to be handed the list. libfoliot itself never sets one.
#pragma once

#include "foliot/world.h"

// For main to call, before there are threads or worlds. The list is borrowed from then on.
void fo_lend_to_all(const fo_host_function *functions, size_t count);

// `def`, with that list unless it has functions of its own.
fo_world_def fo_with_plugins(fo_world_def def);

// fo_world_create with such a def.
fo_world *fo_create_world_with_plugins(const fo_world_def *def, fo_error *error);
