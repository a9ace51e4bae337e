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
//
// It also takes the user's locale, as a program that embeds the library might.
#include "sim/base/mix.h"
#include "tests/faults/heap.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define WRAP(type, name, ...)                                    \
    type __real_##name(__VA_ARGS__), __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

static struct { uint64_t seed, split, disk, reset, memory, kill_at, fail_at, starve, slow; } faults;

static uint64_t setting(const char *name, uint64_t otherwise) {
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

// Each thread has its own draws, so that one's timing does not shift another's faults.
static uint64_t below(uint64_t bound) {
    static _Thread_local uint64_t draws;
    return fo_mix(fo_mix(faults.seed, 1), draws++) % bound;
}

static bool happens(uint64_t in_a_thousand) {
    return in_a_thousand && below(1000) < in_a_thousand;
}

static int fail(int cause) {
    errno = cause;
    return -1;
}

// How much of a transfer goes through. Often it is a few bytes, to land inside headers.
static size_t portion(size_t size) {
    if (size == 0 || !happens(faults.split)) {
        return size;
    }
    return (size_t)below(size > 8 && below(2) ? 8 : size);
}

// The disk ----------------------------------------------------------------------------------------

ssize_t __real_write(int file, const void *bytes, size_t size);

// The call that was chosen says its name. A write that is killed gets part of the way.
static bool disk_fails(const char *name, int file, const void *bytes, size_t size) {
    static _Atomic uint64_t calls;
    uint64_t call = ++calls;
    if (call == faults.kill_at || call == faults.fail_at) {
        (void)fprintf(stderr, "FAULT: %s\n", name);
    }
    if (call == faults.kill_at) {
        if (size > 0) {
            (void)__real_write(file, bytes, (size_t)below(size));
        }
        (void)raise(SIGKILL);
    }
    return call == faults.fail_at || happens(faults.disk);
}

WRAP(ssize_t, write, int file, const void *bytes, size_t size) {
    if (file <= STDERR_FILENO) {
        return __real_write(file, bytes, size);
    }
    if (disk_fails("write", file, bytes, size)) {
        return fail(ENOSPC);
    }
    size_t part = portion(size);
    return part == 0 && size > 0 ? fail(EINTR) : __real_write(file, bytes, part);
}

WRAP(ssize_t, read, int file, void *bytes, size_t size) {
    size_t part = portion(size);
    return part == 0 && size > 0 ? fail(EINTR) : __real_read(file, bytes, part);
}

WRAP(int, fsync, int file) {
    struct stat facts;
    const char *name = fstat(file, &facts) == 0 && S_ISDIR(facts.st_mode) ? "folder" : "fsync";
    return disk_fails(name, file, NULL, 0) ? fail(ENOSPC) : __real_fsync(file);
}

WRAP(int, rename, const char *from, const char *to) {
    return disk_fails("rename", -1, NULL, 0) ? fail(ENOSPC) : __real_rename(from, to);
}

// The network and the heap ------------------------------------------------------------------------

static bool memory_fails(void) {
    return happens(faults.memory);
}

WRAP(int, accept, int listener, struct sockaddr *address, socklen_t *size) {
    heap_refuses = memory_fails;
    return happens(faults.split / 2) ? fail(EINTR) : __real_accept(listener, address, size);
}

WRAP(ssize_t, recv, int socket, void *bytes, size_t size, int flags) {
    if (happens(faults.reset)) {
        return fail(ECONNRESET);
    }
    size_t part = portion(size);
    return part == 0 ? fail(EAGAIN) : __real_recv(socket, bytes, part, flags);
}

WRAP(ssize_t, sendmsg, int socket, const struct msghdr *message, int flags) {
    if (happens(faults.reset)) {
        return fail(EPIPE);
    }
    struct iovec first = message->msg_iov[0];
    size_t part = portion(first.iov_len);
    if (part == first.iov_len) {
        return __real_sendmsg(socket, message, flags);
    }
    return part == 0 ? fail(EAGAIN) : send(socket, first.iov_base, part, flags);
}

// The clock ---------------------------------------------------------------------------------------

WRAP(uint64_t, uv_hrtime, void) {
    return __real_uv_hrtime() / faults.slow;
}

WRAP(int, uv_cond_timedwait, uv_cond_t *condition, uv_mutex_t *lock, uint64_t nanoseconds) {
    return __real_uv_cond_timedwait(condition, lock, nanoseconds * faults.slow);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
