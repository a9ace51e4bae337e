// The words of a scenario that say when: "at 3s", "never 1s..2s", "6 times in ..5s", "every 0.5s".
#pragma once

#include "foliot/value.h"
#include "sim/data/read.h"

typedef struct fo_scenario fo_scenario;

#define FO_OPEN_START INT64_C(-1) // The first tick that the scenario computes.
#define FO_END INT64_MAX          // Its last.

// Both ends are included.
typedef struct fo_interval {
    int64_t first, last;
} fo_interval;

typedef FO_LIST(fo_interval) fo_intervals;

typedef enum fo_verb {
    FO_THROUGHOUT, // `at` and `always`.
    FO_SOMETIME,   // `sometime` and `by`.
    FO_AT_NO_TICK,
    FO_FIRST_AT,
    FO_ONLY_AT,
    FO_SO_MANY_TIMES,
    FO_SO_MANY_TICKS,
} fo_verb;

// What stands before the colon of an expectation or an input.
typedef struct fo_phrase {
    fo_verb verb;
    fo_intervals ticks;
    fo_interval amount; // How many times or ticks.
    int64_t period;     // Between inputs.
} fo_phrase;

// Each reports a mistake at the node, and then returns false.
bool fo_read_moment(fo_scenario *scenario, const fo_node *node, const char *text, int64_t *tick);
bool fo_read_expectation_phrase(fo_scenario *scenario, const fo_node *key, fo_phrase *phrase);
bool fo_read_input_phrase(fo_scenario *scenario, const fo_node *key, fo_phrase *phrase);

// Splits "A..B" at its dots. Without any, both ends are the whole text.
void fo_split_range(fo_scenario *scenario, const char *text, const char *ends[2]);
