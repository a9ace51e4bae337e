// State machines, as a game describes them.
#pragma once

#include "sim/model/values.h"

enum {
    FO_MAX_STATE_DEPTH = 16,
    FO_MAX_STATES = 4096, // In one machine.
};

typedef struct fo_choice {
    uint32_t state;
    fo_number weight; // Above 0, and FO_ONE in a list. The loader drops a weight of 0.
} fo_choice;

typedef struct fo_transition {
    fo_where where;
    fo_symbol signal;
    fo_script after, when, action;
    FO_LIST(fo_choice) choices; // Empty without `to`. A list keeps its written order.
    bool never_repeats;
} fo_transition;

typedef struct fo_state_def {
    const char *name, *path; // "chase" and "alive.chase".
    fo_where where;
    uint32_t parent, depth;
    uint32_t end;     // The states inside this one are those after it and before `end`.
    uint32_t initial; // A child, or 0 in a leaf.
    fo_settings vars;
    fo_script enter, tick, exit;
    FO_LIST(fo_transition) transitions;
} fo_state_def;

typedef struct fo_machine {
    const char *name;
    fo_where where;
    fo_settings params, vars;
    fo_script on_damage;
    // Parents come before their children, and siblings are in name order. State 0 is the machine
    // itself: it has depth 0, no name, no scripts and at least one child.
    FO_LIST(fo_state_def) states;
} fo_machine;

// The leaf that entering `state` leads to.
static inline uint32_t fo_initial_leaf(const fo_machine *machine, uint32_t state) {
    while (machine->states.items[state].initial) {
        state = machine->states.items[state].initial;
    }
    return state;
}

// Whether one state is nested in another. A state is not inside itself.
static inline bool fo_is_inside(const fo_machine *machine, uint32_t inner, uint32_t outer) {
    return inner > outer && inner < machine->states.items[outer].end;
}
