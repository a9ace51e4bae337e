// Runs a file of scenario tests, from its bytes to a result for each scenario in it.
#pragma once

#include "tools/cli/junit.h"
#include "tools/scenario/scenario.h"

// A scenario with a `sweep` has a result for each combination of values.
typedef struct fo_scenario_result {
    const char *path, *name;
    uint32_t line;
    fo_verdict verdict;
    const char *message; // Whole lines; empty if it passed.
    uint64_t milliseconds;
    const fo_scenario *scenario; // For its measures and recording. Zeroed if the file is at fault.
} fo_scenario_result;

typedef struct fo_scenario_def {
    const char *path;
    const char *filter; // Optional; text that the path or a scenario's name must hold.
    fo_job_pool *pool;
    bool records;
    fo_coverage *coverage; // Optional; gets what the scenarios reach.
    void (*hear)(void *context, const fo_scenario_result *result);
    void *context;
} fo_scenario_def;

// A file that cannot be read gives one FO_BROKEN result.
void fo_run_scenarios(const fo_scenario_def *def);
