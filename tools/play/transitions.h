// Prints the transitions that entities take. A zeroed list is empty and ready.
#pragma once

#include "sim/base/sort.h"
#include "sim/trace.h"

typedef struct fo_transitions {
    FO_LIST(fo_note) notes; // Those of one tick.
    fo_sorter order;
    bool failed;
} fo_transitions;

fo_observer fo_watch_transitions(fo_transitions *transitions, fo_id only);
// Prints and forgets those of the tick that `world` has just had, in id order.
bool fo_print_transitions(fo_transitions *transitions, const fo_world *world, bool as_json,
                          fo_error *error);
void fo_transitions_free(fo_transitions *transitions);
