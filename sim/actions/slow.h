// Slowed time, for an entity or a zone. Either keeps its slows in adjacent columns, slowest first:
// a pace, and then the last tick on which it holds, which is 0 for one that has no end. Format 1
// keeps one slow, and format 2 four.
#pragma once

#include "sim/world/world.h"

// The action for slow() and for freeze(), which is a slow to a pace of 0.
void fo_slow(fo_world *world, const fo_effect *effect, fo_row target);
fo_number fo_slow_duration(const fo_effect *effect); // -1 if the call gave none.

// Ends a slow whose time is up, and gives the pace that holds. `column` is FO_SLOW in an entity, or
// a zone's FO_ZONE_SLOW in the world's row.
fo_number fo_current_slow(const fo_world *world, fo_row row, uint32_t column);
// Replaces whatever slows there are by one that never ends.
void fo_set_slow(const fo_world *world, fo_row row, uint32_t column, fo_number pace);
