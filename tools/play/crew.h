// Threads that share the phases of a tick. A phase may last only microseconds, so they spin for a
// moment before they sleep, and the caller works too.
#pragma once

#include "sim/world.h"

enum { FO_MAX_THREADS = 256 };

typedef struct fo_crew fo_crew;

// `threads` counts the caller, and 0 means one a core. They start when there is first work for
// them; if they cannot, the caller does it all. NULL if memory runs out.
fo_crew *fo_crew_create(size_t threads);
void fo_crew_destroy(fo_crew *crew); // Accepts NULL.
size_t fo_crew_size(const fo_crew *crew);

fo_run_jobs fo_crew_run; // Its pool is the crew. One caller at a time.

// Has the def's worlds use the crew, which may be NULL.
void fo_crew_serve(fo_crew *crew, fo_world_def *def);
