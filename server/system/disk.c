// With no loop and no callback, each of libuv's file calls does its work on the caller's thread.
#include "server/system/disk.h"

#include "sim/base/list.h"
#include "sim/base/mix.h"
#include "sim/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <uv.h>

enum { MOST_AT_ONCE = 1 << 30 }; // A uv_buf_t counts in 32 bits.

// Frees a request, and passes on its result: a negative one is an error's code.
static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static bool refuse(fo_error *error, const char *verb, const char *path, int code) {
    return fo_fail(error, FO_IO, "cannot %s %s: %s", verb, path, strerror(-code));
}

static int open_file(const char *path, int flags) {
    uv_fs_t request;
    return finish(&request, uv_fs_open(NULL, &request, path, flags, 0666, NULL));
}

static int examine_open(int file, uv_stat_t *facts) {
    uv_fs_t request = {0};
    int result = uv_fs_fstat(NULL, &request, file, NULL);
    *facts = request.statbuf;
    return finish(&request, result);
}

static int examine(const char *path, bool follows_link, uv_stat_t *facts) {
    uv_fs_t request = {0};
    int result = (follows_link ? uv_fs_stat : uv_fs_lstat)(NULL, &request, path, NULL);
    *facts = request.statbuf;
    return finish(&request, result);
}

static int unlink_file(const char *path) {
    uv_fs_t request;
    return finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
}

// libuv has no locks, and every Unix has flock. A file system without it has nothing locked.
static bool is_taken(int file) {
    return flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

// Writing -----------------------------------------------------------------------------------------

int fo_disk_open_to_append(const char *path, fo_error *error) {
    int file = open_file(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_APPEND);
    return file >= 0 || refuse(error, "create", path, file) ? file : -1;
}

int fo_disk_create(const char *path, fo_error *error) {
    int file = fo_disk_open_to_append(path, error);
    uv_stat_t facts;
    if (file >= 0 && examine_open(file, &facts) == 0 && S_ISREG(facts.st_mode) &&
        (facts.st_size > 0 || is_taken(file))) {
        fo_fail(error, FO_IO, "%s already exists; remove it or choose another name", path);
        fo_disk_close(file);
        return -1;
    }
    return file;
}

size_t fo_disk_append(int file, const char *bytes, size_t size, fo_error *error) {
    size_t done = 0;
    while (done < size) {
        uv_fs_t request;
        uv_buf_t rest =
            uv_buf_init((char *)bytes + done, (unsigned)FO_MIN(size - done, MOST_AT_ONCE));
        int written = finish(&request, uv_fs_write(NULL, &request, file, &rest, 1, -1, NULL));
        if (written >= 0) {
            done += (size_t)written;
        } else if (written != UV_EINTR) {
            fo_fail(error, FO_IO, "%s", strerror(-written));
            break;
        }
    }
    return done;
}

void fo_disk_close(int file) {
    uv_fs_t request;
    if (file >= 0) {
        (void)finish(&request, uv_fs_close(NULL, &request, file, NULL));
    }
}

bool fo_disk_sync(int file, fo_error *error) {
    uv_stat_t facts;
    if (examine_open(file, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return true;
    }
    uv_fs_t request;
    int result = finish(&request, uv_fs_fdatasync(NULL, &request, file, NULL));
    return result == 0 || fo_fail(error, FO_IO, "%s", strerror(-result));
}

void fo_disk_sync_folder_of(const char *path) {
    fo_file_path name = fo_path_format("%.*s.", (int)fo_folder_size(path), path);
    int folder = open_file(name.text, UV_FS_O_RDONLY | UV_FS_O_DIRECTORY);
    uv_fs_t request;
    if (folder >= 0) {
        (void)finish(&request, uv_fs_fsync(NULL, &request, folder, NULL));
        fo_disk_close(folder);
    }
}

fo_file_place fo_disk_locate(int file, const char *path) {
    uv_stat_t open, named;
    if (examine_open(file, &open) != 0) {
        return FO_FILE_REMOVED; // As when another machine removes it from a shared volume.
    }
    if (!S_ISREG(open.st_mode) || (examine(path, true, &named) == 0 &&
                                   named.st_ino == open.st_ino && named.st_dev == open.st_dev)) {
        return FO_FILE_IN_PLACE;
    }
    return open.st_nlink > 0 ? FO_FILE_MOVED : FO_FILE_REMOVED;
}

// Whole files -------------------------------------------------------------------------------------

bool fo_disk_read(const char *path, fo_buffer *bytes, fo_error *error) {
    int file = open_file(path, UV_FS_O_RDONLY);
    if (file < 0) {
        return refuse(error, "read", path, file);
    }
    fo_buffer_clear(bytes);
    char block[16384];
    uv_buf_t space = uv_buf_init(block, sizeof block);
    int size;
    do {
        uv_fs_t request;
        size = finish(&request, uv_fs_read(NULL, &request, file, &space, 1, -1, NULL));
        fo_buffer_add(bytes, block, size > 0 ? (size_t)size : 0);
    } while (!bytes->failed && (size > 0 || size == UV_EINTR));
    fo_disk_close(file);
    return bytes->failed ? fo_fail_memory(error) : size == 0 || refuse(error, "read", path, size);
}

static bool replace(const char *path, const char *bytes, size_t size, bool syncs, fo_error *error) {
    uv_fs_t request;
    int file = uv_fs_mkstemp(NULL, &request, fo_path_format("%s.XXXXXX", path).text, NULL);
    fo_file_path draft = fo_path_format("%s", file >= 0 ? request.path : "");
    if (finish(&request, file) < 0) {
        return refuse(error, "write", path, file);
    }
    fo_error cause;
    bool is_written = (fo_disk_append(file, bytes, size, &cause) == size &&
                       (!syncs || fo_disk_sync(file, &cause))) ||
                      fo_fail(error, FO_IO, "cannot write %s: %.200s", path, cause.message);
    fo_disk_close(file);
    if (is_written) {
        int result = finish(&request, uv_fs_rename(NULL, &request, draft.text, path, NULL));
        is_written = result == 0 || refuse(error, "write", path, result);
    }
    if (!is_written) {
        (void)unlink_file(draft.text);
    } else if (syncs) {
        fo_disk_sync_folder_of(path);
    }
    return is_written;
}

bool fo_disk_write_private(const char *path, const char *bytes, size_t size, fo_error *error) {
    return replace(path, bytes, size, false, error);
}

bool fo_disk_write_private_synced(const char *path, const char *bytes, size_t size,
                                  fo_error *error) {
    return replace(path, bytes, size, true, error);
}

bool fo_disk_remove(const char *path) {
    int file = open_file(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK);
    bool is_removed = file >= 0 && !is_taken(file) && unlink_file(path) == 0;
    fo_disk_close(file);
    return is_removed;
}

fo_file_facts fo_disk_examine(const char *path) {
    uv_stat_t facts;
    if (examine(path, true, &facts) != 0) {
        return (fo_file_facts){0};
    }
    uint64_t version = fo_mix(facts.st_ino, facts.st_size);
    version = fo_mix(version, (uint64_t)facts.st_mtim.tv_sec);
    version = fo_mix(version, (uint64_t)facts.st_mtim.tv_nsec);
    return (fo_file_facts){.size = facts.st_size, .version = version | 1};
}

// Folders -----------------------------------------------------------------------------------------

// A folder that is made is synced into its parent, or a power cut could take all that is in it.
static int make_one_folder(const char *path, int mode) {
    uv_fs_t request;
    int result = finish(&request, uv_fs_mkdir(NULL, &request, path, mode, NULL));
    if (result == 0) {
        fo_disk_sync_folder_of(path);
    }
    return result;
}

bool fo_disk_make_folder(const char *path, bool is_private, fo_error *error) {
    fo_file_path parent = fo_path_format("%s", path);
    for (char *slash = strchr(parent.text, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)make_one_folder(parent.text, 0777); // If this matters, the last one fails too.
        *slash = '/';
    }
    int result = make_one_folder(path, is_private ? 0700 : 0777);
    if (result != 0 && result != UV_EEXIST) {
        return refuse(error, "make the folder", path, result);
    }
    uv_stat_t facts;
    if (is_private && (examine(path, false, &facts) != 0 || !S_ISDIR(facts.st_mode) ||
                       facts.st_uid != geteuid() || (facts.st_mode & 0077))) {
        return fo_fail(error, FO_IO, "%s must be a folder of yours with mode 0700", path);
    }
    return true;
}

int fo_disk_lock_folder(const char *path, fo_error *error) {
    int folder = open_file(path, UV_FS_O_RDONLY | UV_FS_O_DIRECTORY);
    if (folder < 0) {
        refuse(error, "open", path, folder);
        return -1;
    }
    if (is_taken(folder)) {
        fo_fail(error, FO_IO, "another server is using %s", path);
        fo_disk_close(folder);
        return -1;
    }
    return folder;
}

void fo_disk_list(const char *folder, void (*visit)(void *context, const char *name),
                  void *context) {
    uv_fs_t request;
    uv_dirent_t entry;
    int count = uv_fs_scandir(NULL, &request, folder, 0, NULL);
    while (count > 0 && uv_fs_scandir_next(&request, &entry) == 0) {
        visit(context, entry.name);
    }
    uv_fs_req_cleanup(&request);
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
