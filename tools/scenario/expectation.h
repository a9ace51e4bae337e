// An expectation joins a phrase that says when to a happening. It is judged after each tick of a
// run, and passes or fails when the run is over.
#pragma once

#include "tools/scenario/happening.h"

enum { FO_RANGES_SHOWN = 12 };

// How an expectation has fared so far in one run.
typedef struct fo_standing {
    int64_t count;      // Times or ticks within the phrase's ranges.
    int64_t wrong_tick; // The first that broke it, or -1.
    bool wrongly_held, has_seen_end;
    int64_t judged_to;  // FO_END once the run is over, unless it ended early.
    int64_t parts_tick; // The tick on which the condition's parts were written down, or -1.
    fo_interval held[FO_RANGES_SHOWN];
    size_t held_count; // One too many if there were more.
} fo_standing;

typedef struct fo_expectation {
    const fo_node *key, *node;
    fo_phrase phrase;
    fo_happening what;
    const fo_node *share;
    fo_number least_share, most_share; // Per cent.
    uint64_t seeds_passed;
    fo_standing standing;
    fo_buffer parts; // The value of each part of its condition, for explaining a failure.
} fo_expectation;

void fo_read_expectations(fo_scenario *scenario, const fo_node *list);
bool fo_judge_tick(fo_scenario *scenario, fo_expectation *expectation, int64_t tick, bool is_last,
                   const char *stop, fo_error *error);
bool fo_has_passed(const fo_expectation *expectation);

void fo_quote_expectation(fo_buffer *out, const fo_expectation *expectation); // "by 2s: lit"
void fo_explain_failure(fo_buffer *out, const fo_scenario *scenario,
                        const fo_expectation *expectation);
// After all the runs, whether enough of them passed. If not, it adds to the scenario's message.
bool fo_judge_share(fo_scenario *scenario, const fo_expectation *expectation);
