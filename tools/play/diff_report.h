// A diff for people. A short one is printed change by change, and a long one is summed up by kind
// and field. Entities that differ only in their ids take one line between them.
#pragma once

#include "foliot/world.h"
#include "sim/base/list.h"

enum { FO_MOST_LISTED_CHANGES = 30 };

// Zero it, and set the first three.
typedef struct fo_diff_report {
    const char *names[2]; // Of the two sides.
    bool is_full;         // Print every change as it comes, however many there are.

    size_t count;                     // Of changes, without the ids that shifted.
    FO_LIST(fo_change) first;         // Copies, for as long as they are few enough to list.
    FO_LIST(struct fo_tally) tallies; // One for each kind and field.
    size_t shifted_count;
    fo_id shifted[2];    // The first entity whose id shifted, as each side has it.
    fo_id heading;       // The entity whose heading was printed last,
    bool is_heading_new; // which only the second side has.
    bool has_heading, is_out_of_memory;
} fo_diff_report;

fo_hear_change fo_diff_report_add; // Its context is the report.
// Prints what is left to print, and frees the report. False if memory ran out.
bool fo_diff_report_end(fo_diff_report *report, fo_error *error);
