#include "server/system/disk.h"

#include "sim/base/mix.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(fo_error *error, const char *verb, const char *path) {
    return fo_fail(error, FO_IO, "cannot %s %s: %s", verb, path, strerror(errno));
}

// A file system without locks has nothing locked.
static bool is_taken(int file) {
    return flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

int fo_disk_create(const char *path, fo_error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    struct stat facts;
    if (file < 0 || fstat(file, &facts) != 0) {
        refuse(error, "create", path);
    } else if (S_ISREG(facts.st_mode) && (facts.st_size > 0 || is_taken(file))) {
        fo_fail(error, FO_IO, "%s already exists; remove it or choose another name", path);
    } else {
        return file;
    }
    fo_disk_close(file);
    return -1;
}

size_t fo_disk_append(int file, const char *bytes, size_t size, fo_error *error) {
    size_t done = 0;
    while (done < size) {
        ssize_t written = write(file, bytes + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            fo_fail(error, FO_IO, "%s", strerror(errno));
            break;
        }
    }
    return done;
}

void fo_disk_close(int file) {
    if (file >= 0) {
        (void)close(file);
    }
}

bool fo_disk_read(const char *path, fo_buffer *bytes, fo_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return refuse(error, "read", path);
    }
    fo_buffer_clear(bytes);
    char block[16384];
    ssize_t size;
    do {
        size = read(file, block, sizeof block);
        fo_buffer_add(bytes, block, size > 0 ? (size_t)size : 0);
    } while (!bytes->failed && (size > 0 || (size < 0 && errno == EINTR)));
    bool is_read = size >= 0 || refuse(error, "read", path);
    fo_disk_close(file);
    return is_read && (!bytes->failed || fo_fail_memory(error));
}

bool fo_disk_write_private(const char *path, const char *bytes, size_t size, fo_error *error) {
    fo_file_path draft = fo_path_format("%s.XXXXXX", path);
    int file = mkstemp(draft.text);
    if (file < 0) {
        return refuse(error, "write", path);
    }
    bool is_written = fo_disk_append(file, bytes, size, NULL) == size;
    if (!is_written || rename(draft.text, path) != 0) {
        is_written = refuse(error, "write", path);
        (void)unlink(draft.text);
    }
    fo_disk_close(file);
    return is_written;
}

bool fo_disk_remove(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_removed = file >= 0 && !is_taken(file) && unlink(path) == 0;
    fo_disk_close(file);
    return is_removed;
}

bool fo_disk_make_folder(const char *path, bool is_private, fo_error *error) {
    fo_file_path parent = fo_path_format("%s", path);
    for (char *slash = strchr(parent.text, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(parent.text, 0777); // If this matters, the last one fails too.
        *slash = '/';
    }
    if (mkdir(path, is_private ? 0700 : 0777) != 0 && errno != EEXIST) {
        return refuse(error, "make the folder", path);
    }
    struct stat facts;
    if (is_private && (lstat(path, &facts) != 0 || !S_ISDIR(facts.st_mode) ||
                       facts.st_uid != geteuid() || (facts.st_mode & 0077))) {
        return fo_fail(error, FO_IO, "%s must be a folder of yours with mode 0700", path);
    }
    return true;
}

int fo_disk_lock_folder(const char *path, fo_error *error) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        refuse(error, "open", path);
    } else if (is_taken(folder)) {
        fo_fail(error, FO_IO, "another server is using %s", path);
        fo_disk_close(folder);
        return -1;
    }
    return folder;
}

fo_file_facts fo_disk_examine(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return (fo_file_facts){0};
    }
    uint64_t version = fo_mix(facts.st_ino, (uint64_t)facts.st_size);
    version = fo_mix(version, (uint64_t)facts.st_mtim.tv_sec);
    version = fo_mix(version, (uint64_t)facts.st_mtim.tv_nsec);
    return (fo_file_facts){.size = (uint64_t)facts.st_size, .version = version | 1};
}

static int compare_entries(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

void fo_disk_list(const char *folder, void (*visit)(void *context, const char *name),
                  void *context) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, compare_entries);
    for (int i = 0; i < count; i++) {
        visit(context, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
}

fo_file_path fo_path_format(const char *format, ...) {
    fo_file_path path;
    va_list values;
    va_start(values, format);
    int size = vsnprintf(path.text, sizeof path.text, format, values);
    va_end(values);
    if (size < 0 || (size_t)size >= sizeof path.text) {
        path.text[0] = '\0';
    }
    return path;
}
