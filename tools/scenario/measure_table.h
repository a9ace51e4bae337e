// The table that `test --measures` writes: a row for each run, and a column for each swept constant
// and each measure. Scenarios may have different names, so the columns are known only at the end,
// and until then the cells are kept here.
#pragma once

#include "tools/scenario/times.h"

// A zeroed table is empty and ready.
typedef struct fo_measure_table {
    FO_LIST(char *) columns; // After the fixed ones.
    FO_LIST(struct fo_measure_block) blocks;
    bool failed; // Memory ran out.
} fo_measure_table;

bool fo_is_fixed_column(const char *name);
// Adds the runs of a scenario that has been played, if it measures or sweeps anything.
void fo_add_measured_runs(fo_measure_table *table, const fo_scenario *scenario, const char *name);
void fo_write_measure_table(fo_buffer *out, const fo_measure_table *table);
bool fo_looks_like_measure_table(const char *start_of_file);
void fo_measure_table_free(fo_measure_table *table);
