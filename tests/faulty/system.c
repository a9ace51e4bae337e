// An unreliable disk, network, clock and heap, which the linker puts under the real program to
// make build/foliot_faulty. The environment says what goes wrong:
//
//     FAULT_SEED     chooses the moments
//     FAULT_SPLIT    in 1,000 reads and writes, how many are cut short or interrupted
//     FAULT_DISK     in 1,000 calls to the disk, how many fail
//     FAULT_RESET    in 1,000 reads and writes of a socket, how many find it reset
//     FAULT_MEMORY   in 1,000 allocations after the first accepted connection, how many fail
//     FAULT_KILL_AT  the call to the disk, from 1, in the middle of which the process is killed
//     FAULT_FAIL_AT  the one call to the disk that fails
//     FAULT_STARVE   the one allocation, from 1, that fails
//     FAULT_SLOW     how many times slower the clock runs
//     FAULT_SYNCED   a folder that gets what a power cut would leave of the server's files
//     FAULT_SYNC_WAITS  a path; for as long as it exists, the server's syncs do not return
//
// It also takes the user's locale, as a program that embeds the library might.
#include "sim/base/mix.h"
#include "tests/faults/heap.h"
#include "tests/faulty/faults.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
fault_settings faults;

uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static _Atomic uint64_t allocations;

static bool starves(void) {
    return ++allocations == faults.starve;
}

__attribute__((destructor)) static void tell_allocations(void) {
    if (allocations < faults.starve) {
        (void)fprintf(stderr, "FAULT: only %llu allocations\n", (unsigned long long)allocations);
    }
}

__attribute__((constructor)) static void read_settings(void) {
    faults.seed = setting("FAULT_SEED", 0);
    faults.split = setting("FAULT_SPLIT", 0);
    faults.disk = setting("FAULT_DISK", 0);
    faults.reset = setting("FAULT_RESET", 0);
    faults.memory = setting("FAULT_MEMORY", 0);
    faults.kill_at = setting("FAULT_KILL_AT", 0);
    faults.fail_at = setting("FAULT_FAIL_AT", 0);
    faults.slow = setting("FAULT_SLOW", 1);
    faults.starve = setting("FAULT_STARVE", 0);
    (void)setlocale(LC_ALL, "");
    heap_refuses = faults.starve ? starves : NULL;
}

uint64_t below(uint64_t bound) {
    static _Thread_local uint64_t draws;
    return fo_mix(fo_mix(faults.seed, 1), draws++) % bound;
}

bool happens(uint64_t in_a_thousand) {
    return in_a_thousand && below(1000) < in_a_thousand;
}

int fail(int cause) {
    errno = cause;
    return -1;
}

size_t portion(size_t size) {
    if (size == 0 || !happens(faults.split)) {
        return size;
    }
    return (size_t)below(size > 8 && below(2) ? 8 : size);
}

// The clock ---------------------------------------------------------------------------------------

WRAP(uint64_t, uv_hrtime, void) {
    return __real_uv_hrtime() / faults.slow;
}

WRAP(int, uv_cond_timedwait, uv_cond_t *condition, uv_mutex_t *lock, uint64_t nanoseconds) {
    return __real_uv_cond_timedwait(condition, lock, nanoseconds * faults.slow);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
