// What was reached and what was not, summed over any number of games that may share their files.
// `explore`, `test --coverage` and `report` all gather their goals here, and print them from here.
#pragma once

#include "sim/base/list.h"
#include "sim/state/writer.h"
#include "tools/coverage/goals.h"

// A zeroed one is empty and ready. It owns its goals' texts, so it may outlive the games.
typedef struct fo_coverage {
    // Set this for versions of one game, in which a goal is the same though its line has moved.
    bool ignores_lines;
    FO_LIST(fo_goal) goals;
    size_t reached[FO_GOAL_TYPES], total[FO_GOAL_TYPES];
    fo_counts places; // One more than each goal's index, by a digest of its names and line.
    FO_LIST(char *) texts;
    bool failed; // Memory ran out.
} fo_coverage;

// Adds the goal, or its count if the goal is there already.
void fo_coverage_add(fo_coverage *coverage, const fo_goal *goal);
void fo_coverage_add_game(fo_coverage *coverage, const fo_game *game, const fo_counts *counts);
void fo_coverage_sort(fo_coverage *coverage); // By file and line. Add nothing afterwards.
void fo_coverage_free(fo_coverage *coverage);

extern const char *const fo_goal_plurals[FO_GOAL_TYPES]; // "kinds", "states", "transitions"
// "never taken: guard: dazed on hurt -> watching"
void fo_describe_missed_goal(fo_buffer *out, const fo_goal *goal);

// Prints a line for each goal that was not reached. Without `all`, it leaves out those that lie
// behind another such goal.
void fo_print_missed_goals(const fo_coverage *coverage, bool all);
void fo_print_goal_totals(const fo_coverage *coverage); // "2 of 2 kinds, 3 of 4 states, ...\n"
// Writes `unreached` and the totals into an open map.
void fo_write_coverage(fo_writer *writer, const fo_coverage *coverage);

// Writes sorted coverage as an lcov tracefile. A line counts the states that were entered on it and
// the transitions that were taken, and each of those is also one of its branches. Files that are
// not on the disk are left out, since no tool could show them.
void fo_write_lcov(fo_buffer *out, const fo_coverage *coverage);
