// Threads that share the phases of a tick. A phase may last only microseconds, so they spin for a
// moment before they sleep, and the caller works too.
#pragma once

#include "sim/world.h"

enum { FO_MAX_THREADS = 256 };

typedef struct fo_job_pool fo_job_pool;

// `threads` counts the caller, and 0 means one a core. They start when there is first work for
// them; if they cannot, the caller does it all. NULL if memory runs out.
fo_job_pool *fo_job_pool_create(size_t threads);
void fo_job_pool_destroy(fo_job_pool *pool); // Accepts NULL.
size_t fo_job_pool_size(const fo_job_pool *pool);

fo_run_jobs fo_job_pool_run; // One caller at a time.

// Has the def's worlds use the pool, which may be NULL.
void fo_job_pool_serve(fo_job_pool *pool, fo_world_def *def);
