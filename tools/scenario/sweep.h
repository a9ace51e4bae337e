// The constants that a scenario replaces. `set` gives one a value, and `sweep` gives it a list of
// them. The scenario is then run once for each combination of the swept values.
#pragma once

#include "sim/state/writer.h"
#include "tools/scenario/times.h"

enum { FO_MAX_COMBINATIONS = 10000 };

typedef struct fo_replaced_constant {
    const fo_node *key;
    const fo_node *nodes; // Its values.
    const char **values;  // The same as texts, for names and tables.
    size_t value_count;
    size_t current; // Which value is being tried.
    bool is_swept;
} fo_replaced_constant;

typedef FO_LIST(fo_replaced_constant) fo_sweep;

// Reads the `set` and `sweep` of the scenario and its groups, and starts at the first combination.
fo_sweep fo_read_sweep(fo_scenario *scenario);
bool fo_is_sweeping(const fo_sweep *sweep); // Some constant is swept, and not only set.
bool fo_next_combination(fo_sweep *sweep);  // False after the last.
// "NAME [reach=40, damage=2]", or just the name if nothing is swept.
const char *fo_name_combination(fo_arena *arena, const fo_sweep *sweep, const char *name);
// Writes a map of the swept constants. Each value is a number, or else its text.
void fo_write_sweep(fo_writer *writer, const fo_sweep *sweep);
