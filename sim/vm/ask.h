// Running a query: an expression about a whole world, with no entity of its own.
#pragma once

#include "sim/world/world.h"

// The groups of the view FO_EVERYWHERE must have been expired since the world last changed. A
// failure stops the world's tick, and the answer is then meaningless.
fo_value fo_ask(fo_world *world, const fo_query *query, fo_observer observer);
