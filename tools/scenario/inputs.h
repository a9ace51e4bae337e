// A scenario's inputs. They are those of an input log, but with times in place of ticks and
// expressions in place of values.
#pragma once

#include "tools/scenario/expression.h"

// An input that has yet to get its tick, and to have its values worked out.
typedef struct fo_scenario_input {
    const fo_node *node;
    fo_phrase phrase;
    fo_input input;
    fo_expression *when, *entity, *value, *vector; // Each is optional.
} fo_scenario_input;

// `node` is a list of inputs, or the path of an input log.
void fo_read_scenario_inputs(fo_scenario *scenario, const fo_node *node);
// Fills `scenario->due` with the inputs of the world's next tick.
bool fo_collect_due_inputs(fo_scenario *scenario, fo_world *world, fo_error *error);
