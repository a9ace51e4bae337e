// Loading a space: the bounds, solids and regions of `world`, or of a zone that has `bounds`.
#pragma once

#include "sim/load/loader.h"

// Adds the space to the game, and gives its index. The game's gravity must be known.
uint32_t fo_load_space(fo_loader *loader, const fo_node *node);

// Call it once the zones and the player have loaded without mistakes.
void fo_warn_of_useless_portals(fo_loader *loader);
