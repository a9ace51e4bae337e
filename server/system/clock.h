// Every reading of the time, and every wait for it, goes through here.
#pragma once

#include <stdint.h>
#include <uv.h>

typedef uint64_t fo_nanos; // Nanoseconds, on a clock that never goes back.

#define FO_MILLISECOND UINT64_C(1000000)
#define FO_SECOND UINT64_C(1000000000)
#define FO_NEVER UINT64_MAX

fo_nanos fo_clock_now(void);
int64_t fo_clock_unix_ms(void);
fo_nanos fo_clock_used_by(uv_thread_t thread); // Its processor time.

// Waits until `condition` is signalled or `deadline` passes. It may return early.
void fo_clock_wait(uv_cond_t *condition, uv_mutex_t *lock, fo_nanos deadline);
