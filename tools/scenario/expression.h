// A scenario's expressions: queries in the script language that may also use the names of `let`,
// and was(). An expression remembers past values, so it serves one run at a time.
#pragma once

#include "sim/query.h"
#include "tools/scenario/times.h"

typedef struct fo_expression fo_expression;

void fo_read_lets(fo_scenario *scenario, const fo_node *map);
// A list is read as a vec. These give NULL if there is no node, or it has a mistake.
fo_expression *fo_read_expression(fo_scenario *scenario, const fo_node *node);
fo_expression *fo_read_condition(fo_scenario *scenario, const fo_node *node);
fo_type fo_expression_type(const fo_expression *expression);
void fo_free_expressions(fo_scenario *scenario);

// `parts`, if not NULL, gets a line with the value of each part.
bool fo_evaluate(fo_expression *expression, fo_world *world, fo_value *value, fo_buffer *parts,
                 fo_error *error);
// Keeps what was() will be asked for. Call last before each step.
bool fo_remember_values(fo_scenario *scenario, fo_world *world, fo_error *error);
void fo_forget_values(fo_scenario *scenario); // Call before each run.
