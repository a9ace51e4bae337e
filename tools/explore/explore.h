// Looking for failures with seeded bots. The search keeps a checkpoint of each world that showed
// something new, and plays on from those, so a long sequence of actions is found a step at a time.
//
// It goes in rounds. A round's episodes are all chosen first, then played on any threads, and then
// taken in, in order. So the same seed finds the same things on any number of threads. No clock is
// read unless there is a time limit.
#pragma once

#include "tools/coverage/counts.h"
#include "tools/explore/shrink.h"
#include "tools/play/job_pool.h"

typedef struct fo_search_def {
    fo_load_def start; // Its game is given.
    size_t seed_count; // Worlds are made with the start's seed and those after it.
    size_t bot_count;
    int64_t ticks;
    uint64_t milliseconds; // 0 for no limit.
    size_t snapshot_bytes; // For checkpoints. A round may borrow as much again.
    fo_job_pool *pool;
} fo_search_def;

typedef struct fo_search_result {
    fo_counts seen;               // Every feature, which includes the goals of coverage.
    FO_LIST(fo_finding) findings; // One for each invariant or limit.
    int64_t ticks, deepest_tick;
} fo_search_result;

// Free the result whether or not this fails.
bool fo_explore(const fo_search_def *def, fo_search_result *result, fo_error *error);
void fo_search_result_free(fo_search_result *result);
