// Finding an edit that would change nothing, so that whoever made it can be told.
#pragma once

#include "sim/world.h"

// Whether the field of an FO_EDIT already has the edit's value. False if there is no such field.
bool fo_edit_changes_nothing(const fo_world *world, const fo_input *edit);
