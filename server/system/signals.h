// What the process does when it crashes, or cannot stop in time. These are the process's, not one
// server's, so the last call wins.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

// Ignores SIGPIPE, lifts the soft limit on descriptors, and makes a crashing thread wait a moment,
// so that the recorder's thread can write the tick that crashed.
void fo_prepare_process(void);

// Ends the process after `seconds`, in case a tick, the disk or stderr is stuck. The status is 0
// unless `unwritten` bytes are left then. 0 seconds calls it off.
void fo_exit_after(unsigned seconds, const _Atomic uint64_t *unwritten);
