// Measures: named expressions that are read at the end of each run of a scenario. This reads them,
// keeps their values, and sums them up as rates and percentiles.
#pragma once

#include "sim/state/writer.h"
#include "tools/scenario/expression.h"

enum { FO_MAX_MEASURES = 64 };

typedef struct fo_named_measure {
    const char *name;
    fo_type type; // A number, a bool or a name.
    fo_expression *expression;
} fo_named_measure;

typedef struct fo_run_result {
    uint64_t seed;
    bool has_passed;
    bool is_measured; // False if it stopped in a way that the scenario did not expect.
} fo_run_result;

// The runs of one scenario, in the order of their seeds.
typedef struct fo_measurements {
    FO_LIST(fo_run_result) runs;
    FO_LIST(fo_cell) values; // For each run, a cell for each measure.
} fo_measurements;

void fo_read_measures(fo_scenario *scenario);
// Gives `values` a cell for each measure.
bool fo_take_measures(const fo_scenario *scenario, fo_world *world, fo_cell *values,
                      fo_error *error);

// These tell of a scenario that has been played: the rate of each `share`, and each measure. The
// first adds indented lines, and the second writes keys into an open map.
void fo_describe_measures(fo_buffer *out, const fo_scenario *scenario);
void fo_write_measures(fo_writer *writer, const fo_scenario *scenario);
