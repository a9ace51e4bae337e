// Asking a world a question in the script language, as an invariant does.
#pragma once

#include "sim/trace.h"

typedef struct fo_query fo_query;

// Compiles one expression. An error's line and column count within `text`. The game must outlive
// the query.
fo_query *fo_query_create(const fo_game *game, const char *text, fo_error *error);
void fo_query_destroy(fo_query *query); // Accepts NULL.
fo_type fo_query_type(const fo_query *query);

// Changes no state. `observer`, if it has a `note`, gets an FO_NOTE_VALUE for each part that was
// evaluated, innermost first. Fails past the `loops` limit, out of memory, or without a host
// function.
bool fo_query_ask(const fo_query *query, fo_world *world, fo_observer observer, fo_value *answer,
                  fo_error *error);
