// Scenario tests, as docs/testing.md describes them.
#pragma once

#include "tools/cli/junit.h"

typedef struct fo_scenario_result {
    const char *path, *name;
    uint32_t line;
    fo_verdict verdict;
    const char *message; // Whole lines; empty if it passed.
    uint64_t milliseconds;
    const fo_buffer *recording; // Empty unless one was asked for and a world was made.
} fo_scenario_result;

typedef struct fo_scenario_def {
    const char *path;
    const char *filter; // Optional; text that the path or a scenario's name must hold.
    bool records;
    void (*hear)(void *context, const fo_scenario_result *result);
    void *context;
} fo_scenario_def;

// Runs each scenario of one file. A file that cannot be read gives one FO_BROKEN result.
void fo_run_scenarios(const fo_scenario_def *def);
