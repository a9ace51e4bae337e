// The values that a built-in field may hold, by the `range` in its row of sim/model/fields.h.
// Loading a state and editing a field both check them here.
#pragma once

#include "sim/world/world.h"

bool fo_is_in_range(const fo_world *world, fo_row row, fo_range range, fo_cell value);
// What follows the field's name in a message: "goes from 0 to 1".
fo_spelling fo_describe_range(const fo_world *world, fo_row row, fo_range range);
