// Asking a world a question in the script language, as an invariant does.
#pragma once

#include "sim/trace.h"

typedef struct fo_query fo_query;

// A name that stands for an expression. A loop's variable of the same name hides it.
typedef struct fo_alias {
    const char *name, *text;
} fo_alias;

typedef struct fo_query_def {
    const char *text;        // One expression. An error's line and column count within it.
    const fo_alias *aliases; // Of two with one name, the later counts.
    size_t alias_count;
    // Optional. With it, the query may use was(x) for the value of x one tick earlier, and
    // was(x, TIME) for its value at a tick. This reads TIME, and gives false if it is not one.
    bool (*read_time)(void *context, const char *text, int64_t *tick);
    void *context;
} fo_query_def;

// The game must outlive the query.
fo_query *fo_query_compile(const fo_game *game, const fo_query_def *def, fo_error *error);
fo_query *fo_query_create(const fo_game *game, const char *text, fo_error *error); // Text alone.
void fo_query_destroy(fo_query *query);                                            // Accepts NULL.
fo_type fo_query_type(const fo_query *query);
// How many ticks was() can look back, from the present or from a TIME: 2 for was(was(x)).
unsigned fo_query_lookback(const fo_query *query);

// Where was() finds earlier worlds. If `world_at` has none for a tick, was(x) is x itself.
typedef struct fo_earlier_worlds {
    fo_world *(*world_at)(void *context, int64_t tick);
    void *context;
} fo_earlier_worlds;

// Changes no state. `observer`, if it has a `note`, gets an FO_NOTE_VALUE for each part that was
// evaluated, innermost first. Fails past the `loops` limit, out of memory, or without a host
// function.
bool fo_query_ask(const fo_query *query, fo_world *world, fo_observer observer, fo_value *answer,
                  fo_error *error);
bool fo_query_ask_with_past(const fo_query *query, fo_world *world, fo_earlier_worlds past,
                            fo_observer observer, fo_value *answer, fo_error *error);
