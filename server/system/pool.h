// Runs tasks at their deadlines, earliest first, on a pool of threads. A task is on one thread at a
// time and belongs to none, so a slow one takes up a single thread while the rest go round it.
#pragma once

#include "foliot/error.h"
#include "server/system/clock.h"

#define FO_TASK_DONE (FO_NEVER - 1)

typedef struct fo_task {
    // Returns when to run again: a time, FO_NEVER to wait for a wake, or FO_TASK_DONE.
    fo_nanos (*run)(void *context);
    // Called after FO_TASK_DONE, once the pool has let go of the task.
    void (*finish)(void *context);
    void *context;

    // The pool's own. They start at zero.
    enum { FO_TASK_NEW, FO_TASK_QUEUED, FO_TASK_RUNNING, FO_TASK_WOKEN, FO_TASK_FINISHED } state;
    fo_nanos due;
    size_t place;
    bool is_slow; // It is taken to be so until it has a quick turn.
} fo_task;

typedef struct fo_pool fo_pool;

// Threads are started as they are needed, up to `max_threads`.
fo_pool *fo_pool_create(size_t max_threads, size_t max_tasks, fo_error *error);
void fo_pool_destroy(fo_pool *pool); // Waits for running tasks, and starts no more. Accepts NULL.

// Runs the task soon, be it new or waiting. One that is running runs again; one that is finished
// does not.
void fo_pool_wake(fo_pool *pool, fo_task *task);
