// Warning of an operator's inputs in a log that do nothing. A step passes over them in silence,
// since in a live room the entity may have gone while the input was on its way.
#pragma once

#include "sim/base/list.h"
#include "sim/world.h"

// A zeroed one is ready.
typedef struct fo_idle_inputs {
    size_t count;
    // Inputs for an entity that a join or a spawn may create earlier in the same tick.
    FO_LIST(const fo_input *) unsure;
} fo_idle_inputs;

// Call these two round each step. The inputs must last until the second.
void fo_check_inputs_before(fo_idle_inputs *idle, const fo_world *world, const fo_input *inputs,
                            size_t count);
void fo_check_inputs_after(fo_idle_inputs *idle, const fo_world *world);

// Says how many more there were than were printed, and frees it.
void fo_idle_inputs_end(fo_idle_inputs *idle);
