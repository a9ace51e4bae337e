// The unreliable disk.
#include "tests/faulty/faults.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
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
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
