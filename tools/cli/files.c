#include "tools/cli/files.h"

#include "sim/base/text.h"
#include "tools/cli/quantity.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool fo_fail_system(fo_error *error, const char *path, const char *action) {
    return fo_fail_at(error, FO_IO, (fo_where){.file = path}, "cannot %s: %s", action,
                      strerror(errno));
}

// Reading ----------------------------------------------------------------------------------------

static bool read_all(int file, const char *path, size_t most, fo_buffer *contents,
                     fo_error *error) {
    struct stat facts;
    bool too_large =
        fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && (uint64_t)facts.st_size > most;
    while (!too_large) {
        char chunk[1 << 16];
        ssize_t size = read(file, chunk, sizeof chunk);
        if (size < 0 && errno == EINTR) {
            continue;
        }
        if (size < 0) {
            return fo_fail_system(error, path, "read it");
        }
        fo_buffer_add(contents, chunk, (size_t)size);
        if (size == 0 || contents->failed) {
            return !contents->failed || fo_fail_memory(error);
        }
        too_large = contents->size > most;
    }
    return fo_fail_at(error, FO_IO, (fo_where){.file = path}, "it is larger than the limit of %s",
                      fo_bytes_label(most).text);
}

bool fo_read_file(const char *path, size_t most, fo_buffer *contents, fo_error *error) {
    fo_buffer_clear(contents);
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fo_fail_system(error, path, "open it");
    }
    bool ok = read_all(file, path, most, contents, error);
    close(file);
    return ok;
}

// Writing ----------------------------------------------------------------------------------------

// Closes the file either way, and leaves the cause of a failure in errno.
static bool write_and_close(int file, const char *bytes, size_t size, bool sync) {
    bool ok = true;
    while (ok && size) {
        ssize_t written = write(file, bytes, size);
        ok = written > 0 || (written < 0 && errno == EINTR);
        bytes += FO_MAX(written, 0);
        size -= (size_t)FO_MAX(written, 0);
    }
    ok = ok && (!sync || fsync(file) == 0);
    int cause = errno;
    bool closed = close(file) == 0;
    errno = ok ? errno : cause;
    return ok && closed;
}

// A new name is not on the disk until its folder is. Some systems cannot sync one, which is no
// error.
static void sync_folder_of(const char *path) {
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%.*s.", (int)fo_folder_size(path), path);
    int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

bool fo_sync_file(int file, const char *path) {
    if (fsync(file) != 0) {
        return errno == EINVAL || errno == EROFS; // A pipe or a device.
    }
    sync_folder_of(path);
    return true;
}

// The new file is complete and on disk before it takes the old one's name.
static bool replace(const char *path, const struct stat *old, const void *bytes, size_t size) {
    static atomic_uint serial;
    char draft[PATH_MAX + 64];
    int file;
    do {
        (void)snprintf(draft, sizeof draft, "%.*s.foliot-%ld-%u", (int)fo_folder_size(path), path,
                       (long)getpid(), serial++);
        file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST);
    if (file < 0) {
        return false;
    }
    if (old) {
        (void)fchmod(file, old->st_mode & 0777);
    }
    if (write_and_close(file, bytes, size, true) && rename(draft, path) == 0) {
        sync_folder_of(path);
        return true;
    }
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

bool fo_write_file(const char *path, const void *bytes, size_t size, fo_error *error) {
    struct stat old;
    char real[PATH_MAX];
    bool ok;
    if (stat(path, &old) != 0) {
        ok = errno == ENOENT && replace(path, NULL, bytes, size);
    } else if (S_ISREG(old.st_mode)) {
        ok = access(path, W_OK) == 0 && realpath(path, real) && replace(real, &old, bytes, size);
    } else {
        int file = open(path, O_WRONLY | O_CLOEXEC);
        ok = file >= 0 && write_and_close(file, bytes, size, false);
    }
    return ok || fo_fail_system(error, path, "write it");
}

bool fo_write_buffer(const char *path, const fo_buffer *contents, fo_error *error) {
    return contents->failed ? fo_fail_memory(error)
                            : fo_write_file(path, contents->bytes, contents->size, error);
}

// Asking -----------------------------------------------------------------------------------------

bool fo_file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool fo_holds_other(const char *path, const char *bytes, size_t size) {
    fo_buffer old = {0};
    bool differs =
        fo_file_exists(path) && !(fo_read_file(path, size, &old, NULL) && old.size == size &&
                                  (!size || memcmp(old.bytes, bytes, size) == 0));
    fo_buffer_free(&old);
    return differs;
}

bool fo_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool fo_is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool fo_ends_with(const char *text, const char *ending) {
    size_t size = strlen(text), tail = strlen(ending);
    return size >= tail && strcmp(text + size - tail, ending) == 0;
}
