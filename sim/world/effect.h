// An effect: one call of an action, such as damage() or spawn(). Scripts only queue effects. They
// land in phase 3, once every machine has stepped, so the order in which entities step is free.
#pragma once

#include "sim/model/layout.h"

// sim/actions/actions.h says which argument goes in which member.
typedef struct fo_effect {
    const fo_site *site; // It names the action.
    fo_id actor;
    fo_cell target, value, extra, label;
    fo_vec vector;
} fo_effect;
