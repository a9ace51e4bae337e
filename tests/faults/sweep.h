// Failing each allocation of a job in turn.
#pragma once

#include "sim/base/buffer.h"

// Does the job from the beginning, frees all that it made, and gives a digest of its result.
typedef bool job(uint64_t *digest, fo_error *error);

// Runs `attempt` once for each of its allocations with only that one refused, and once with all
// refused from there on. Each run must report FO_NO_MEMORY or give the right digest, and leak
// nothing. A failure, also a crash, prints the allocation's number.
void sweep(job *attempt);

// Lets a job check what is left after a failure, or do what is not under test.
void stop_refusing(void);

uint64_t digest_of(const fo_buffer *buffer);
