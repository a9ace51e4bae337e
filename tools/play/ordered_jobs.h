// Runs numbered jobs on every thread of a pool, and hands their results over in the order of their
// numbers. So what a command prints does not depend on how many threads it has, or on their timing.
//
// A job leaves its result in one of the caller's slots, which is used again once that result has
// been delivered. A long list of jobs therefore needs no more memory than a short one.
#pragma once

#include "tools/play/job_pool.h"

// The row of a command that spreads its work over a pool. Not given, it reads as 0.
#define FO_THREADS_FLAG                                                         \
    {                                                                           \
        "threads", FO_FLAG_WHOLE, "N",                                          \
            "Threads to use; one a core unless given. The result is the same.", \
            .least = 1, .most = FO_MAX_THREADS                                  \
    }

typedef struct fo_ordered_job {
    size_t index;  // From 0.
    size_t slot;   // Below fo_ordered_slot_count.
    size_t thread; // Below fo_job_pool_size. No two jobs that run at once have the same.
    struct fo_ordered_queue *queue;
} fo_ordered_job;

typedef struct fo_ordered_jobs {
    size_t count;
    void (*run)(void *context, fo_ordered_job job);
    // Called for one job at a time, on any thread. After it returns false, no further job is begun
    // or delivered.
    bool (*deliver)(void *context, size_t index, size_t slot);
    void *context;
} fo_ordered_jobs;

size_t fo_ordered_slot_count(const fo_job_pool *pool);
void fo_run_in_order(fo_job_pool *pool, const fo_ordered_jobs *jobs);

// Whether every earlier job has been delivered. From then on, a job may print as it goes.
bool fo_job_is_next(fo_ordered_job job);
