#include "tools/play/outputs.h"

#include "sim/base/text.h"
#include "tools/play/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const char *path, int cause, fo_error *error) {
    return fo_fail_at(error, FO_IO, (fo_where){.file = path}, "cannot write the file: %s",
                      strerror(cause));
}

// Asked before a long run, so that its result is not lost to a misspelt folder.
static bool check_folder(const char *path, fo_error *error) {
    size_t size = fo_folder_size(path);
    char *folder = size ? strndup(path, size) : strdup(".");
    if (!folder) {
        return fo_fail_memory(error);
    }
    bool ok = access(folder, W_OK | X_OK) == 0 || fail_to_write(path, errno, error);
    free(folder);
    return ok;
}

bool fo_check_output(const char *path, fo_file_type type, const fo_paths *inputs, bool force,
                     fo_error *error) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return check_folder(path, error);
    }
    if (!S_ISREG(facts.st_mode)) {
        return !S_ISDIR(facts.st_mode) || fail_to_write(path, EISDIR, error);
    }
    fo_where where = {.file = path};
    fo_file_type found = fo_peek_file_type(path);
    if (type == FO_SAVE_FILE && found == FO_SAVE_FILE) {
        return true;
    }
    for (size_t i = 0; i < inputs->count; i++) {
        if (fo_is_same_file(path, inputs->items[i])) {
            return fo_fail_at(error, FO_BAD_INPUT, where,
                              "this file is an input of the command, so it is not overwritten");
        }
    }
    return force || facts.st_size == 0 ||
           fo_fail_at(error, FO_BAD_INPUT, where,
                      "%s already exists here; choose another name, or overwrite it with --force",
                      found == FO_RECORDING_FILE ? "a recording"
                      : found == FO_SAVE_FILE    ? "a save"
                                                 : "a file of another sort");
}

bool fo_check_report(const char *path, const fo_paths *inputs, bool force, fo_error *error) {
    bool is_report = strncmp(fo_peek_at(path).bytes, "<?xml", 5) == 0;
    return fo_check_output(path, FO_OTHER_FILE, inputs, force || is_report, error);
}

bool fo_write_save(const char *path, const fo_world *world, fo_error *error) {
    fo_buffer bytes = {0};
    bool ok = fo_save_write(world, &bytes, error) && fo_write_buffer(path, &bytes, error);
    fo_buffer_free(&bytes);
    return ok;
}

static bool write_to_file(void *context, const void *bytes, size_t size) {
    fo_file_sink *file = context;
    for (size_t done = 0; done < size && !file->failure;) {
        ssize_t written = write(file->descriptor, (const char *)bytes + done, size - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            file->failure = written == 0 ? ENOSPC : errno;
        }
    }
    return !file->failure;
}

bool fo_file_sink_open(fo_file_sink *file, const char *path, fo_error *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return fail_to_write(path, errno, error);
    }
    *file = (fo_file_sink){path, descriptor};
    return true;
}

fo_sink fo_file_sink_of(fo_file_sink *file) {
    return (fo_sink){write_to_file, file};
}

bool fo_file_sink_close(fo_file_sink *file, fo_error *error) {
    if (file->path && !fo_sync_file(file->descriptor, file->path) && !file->failure) {
        file->failure = errno;
    }
    if (file->path && close(file->descriptor) != 0 && !file->failure) {
        file->failure = errno;
    }
    return !file->failure || fail_to_write(file->path, file->failure, error);
}
