// The unreliable disk.
#include "tests/faulty/faults.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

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

// The server's calls, which go through libuv ------------------------------------------------------

// Leaves the request as libuv would, fit to be cleaned up.
static int refuse(uv_fs_t *request, int code) {
    *request = (uv_fs_t){.result = code};
    return code;
}

WRAP(int, uv_fs_write, uv_loop_t *loop, uv_fs_t *request, uv_file file, const uv_buf_t *parts,
     unsigned count, int64_t offset, uv_fs_cb done) {
    uv_buf_t part = parts[0];
    if (file <= STDERR_FILENO) {
        return __real_uv_fs_write(loop, request, file, parts, count, offset, done);
    }
    if (disk_fails("write", file, part.base, part.len)) {
        return refuse(request, UV_ENOSPC);
    }
    part.len = portion(part.len);
    return part.len == 0 ? refuse(request, UV_EINTR)
                         : __real_uv_fs_write(loop, request, file, &part, 1, offset, done);
}

WRAP(int, uv_fs_read, uv_loop_t *loop, uv_fs_t *request, uv_file file, const uv_buf_t *parts,
     unsigned count, int64_t offset, uv_fs_cb done) {
    (void)count;
    uv_buf_t part = uv_buf_init(parts[0].base, (unsigned)portion(parts[0].len));
    return part.len == 0 ? refuse(request, UV_EINTR)
                         : __real_uv_fs_read(loop, request, file, &part, 1, offset, done);
}

WRAP(int, uv_fs_rename, uv_loop_t *loop, uv_fs_t *request, const char *from, const char *to,
     uv_fs_cb done) {
    return disk_fails("rename", -1, NULL, 0) ? refuse(request, UV_ENOSPC)
                                             : __real_uv_fs_rename(loop, request, from, to, done);
}

// What a power cut would leave. Each sync puts a copy of its file, or a list of its folder's inodes
// and names, in the folder FAULT_SYNCED under its own inode's number.
static void keep_synced(int file) {
    const char *folder = getenv("FAULT_SYNCED");
    struct stat facts;
    if (!folder || fstat(file, &facts) != 0) {
        return;
    }
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    char source[64], draft[4096], path[4096];
    (void)snprintf(source, sizeof source, "/proc/self/fd/%d", file);
    (void)snprintf(draft, sizeof draft, "%s/draft", folder);
    (void)snprintf(path, sizeof path, "%s/%llu", folder, (unsigned long long)facts.st_ino);
    (void)pthread_mutex_lock(&lock);
    FILE *copy = fopen(draft, "w"), *original = S_ISDIR(facts.st_mode) ? NULL : fopen(source, "r");
    DIR *names = original ? NULL : opendir(source);
    if (!copy || (!original && !names)) {
        abort();
    }
    for (int byte; original && (byte = getc(original)) != EOF;) {
        (void)putc(byte, copy);
    }
    for (const struct dirent *entry; names && (entry = readdir(names));) {
        (void)fprintf(copy, "%llu %s\n", (unsigned long long)entry->d_ino, entry->d_name);
    }
    (void)(original ? fclose(original) : closedir(names));
    (void)fclose(copy);
    (void)__real_rename(draft, path);
    (void)pthread_mutex_unlock(&lock);
}

WRAP(int, uv_fs_fdatasync, uv_loop_t *loop, uv_fs_t *request, uv_file file, uv_fs_cb done) {
    const char *blocker = getenv("FAULT_SYNC_WAITS");
    while (blocker && access(blocker, F_OK) == 0) {
        uv_sleep(10);
    }
    if (disk_fails("fsync", file, NULL, 0)) {
        return refuse(request, UV_EIO);
    }
    keep_synced(file);
    return getenv("FAULT_SYNCED") ? refuse(request, 0) // So that no test waits for the real disk.
                                  : __real_uv_fs_fdatasync(loop, request, file, done);
}

WRAP(int, uv_fs_fsync, uv_loop_t *loop, uv_fs_t *request, uv_file folder, uv_fs_cb done) {
    keep_synced(folder);
    return getenv("FAULT_SYNCED") ? refuse(request, 0)
                                  : __real_uv_fs_fsync(loop, request, folder, done);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
