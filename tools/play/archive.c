#include "tools/play/archive.h"

#include "sim/base/text.h"
#include "tools/cli/output.h"
#include "tools/cli/quantity.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_ordinary_file(const char *path, struct stat *facts) {
    return strcmp(path, "-") != 0 && stat(path, facts) == 0 && S_ISREG(facts->st_mode);
}

// A seek touches little of a long recording but its checksums, so copying it would cost the most.
bool fo_archive_map(fo_archive *archive, const char *path, fo_error *error) {
    *archive = (fo_archive){.path = path};
    struct stat facts;
    int descriptor = is_ordinary_file(path, &facts) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        bool fits = fstat(descriptor, &facts) == 0 && (uint64_t)facts.st_size <= SIZE_MAX / 2;
        size_t size = fits ? (size_t)facts.st_size : 0;
        void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        (void)close(descriptor);
        if (mapping != MAP_FAILED) {
            archive->mapping = mapping;
            archive->bytes = (fo_bytes){mapping, size};
            return true;
        }
    }
    bool ok = fo_read_file(path, FO_MAX_DATA_FILE, &archive->copy, error);
    archive->bytes = (fo_bytes){archive->copy.bytes, archive->copy.size};
    return ok;
}

bool fo_archive_open(fo_archive *archive, const char *path, bool may_be_save, fo_error *error) {
    if (!fo_archive_map(archive, path, error)) {
        return false;
    }
    if (may_be_save && fo_file_type_of(archive->bytes) == FO_SAVE_FILE) {
        return true;
    }
    archive->recording = fo_recording_open(archive->bytes, error);
    return archive->recording;
}

void fo_archive_close(fo_archive *archive) {
    fo_recording_close(archive->recording);
    if (archive->mapping) {
        (void)munmap(archive->mapping, archive->bytes.size);
    }
    fo_buffer_free(&archive->copy);
    *archive = (fo_archive){0};
}

static void complain_of(void *path, const fo_error *problem) {
    fo_complain(path, problem);
}

void fo_archive_warn(const fo_archive *archive) {
    if (archive->recording) {
        fo_recording_warn(archive->recording, (fo_listener){complain_of, (void *)archive->path});
    }
}

static bool find_named_tick(const fo_recording_info *info, const char *name, int64_t *tick,
                            fo_error *error) {
    fo_guess guess = {.wrong = name};
    for (size_t i = info->mark_count; i-- > 0;) {
        const fo_mark *mark = &info->marks[i];
        if (mark->type == FO_MARK_BOOKMARK && !mark->is_abandoned) {
            if (strcmp(mark->text, name) == 0) {
                *tick = mark->tick;
                return true;
            }
            fo_guess_consider(&guess, mark->text);
        }
    }
    if (strcmp(name, "start") == 0 || strcmp(name, "end") == 0) {
        *tick = name[0] == 's' ? info->first_tick : info->last_tick;
        return true;
    }
    return fo_fail(
        error, FO_BAD_INPUT,
        "\"%s\" is not a tick, a time such as 39m30s, \"start\", \"end\" or a bookmark%s", name,
        fo_guess_hint(&guess));
}

bool fo_archive_tick(const fo_archive *archive, const char *text, int64_t *tick, fo_error *error) {
    fo_time time;
    if (!fo_parse_time(text, &time)) {
        return find_named_tick(fo_recording_about(archive->recording), text, tick, error);
    }
    if (time.nanoseconds == 0) {
        *tick = time.ticks;
        return true;
    }
    fo_game *game = fo_recording_game(archive->recording, FO_FIRST_TICK, false, error);
    if (!game) {
        return false;
    }
    *tick = fo_time_ticks(time, fo_game_tick_rate(game));
    fo_game_destroy(game);
    return true;
}

bool fo_archive_load(const fo_archive *archive, const char *tick, fo_loaded *loaded,
                     fo_error *error) {
    *loaded = (fo_loaded){0};
    if (!archive->recording) {
        return fo_load(&(fo_load_def){.file = archive->bytes}, loaded, error);
    }
    int64_t wanted = FO_LAST_TICK;
    if (tick && !fo_archive_tick(archive, tick, &wanted, error)) {
        return false;
    }
    fo_replay_def def = {.recording = archive->recording};
    fo_replay *replay = fo_replay_create(&def, wanted, error);
    if (replay) {
        *loaded = fo_replay_take(replay);
    }
    return replay;
}

fo_peek fo_peek_at(const char *path) {
    fo_peek start = {0};
    struct stat facts;
    int descriptor = is_ordinary_file(path, &facts) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        ssize_t size = read(descriptor, start.bytes, sizeof start.bytes);
        start.size = size > 0 ? (size_t)size : 0;
        (void)close(descriptor);
    }
    return start;
}

fo_file_type fo_peek_file_type(const char *path) {
    fo_peek start = fo_peek_at(path);
    return fo_file_type_of((fo_bytes){start.bytes, start.size});
}

bool fo_find_recordings(const char *path, fo_paths *recordings, fo_error *error) {
    if (!fo_is_folder(path)) {
        return fo_paths_add(recordings, path, error);
    }
    fo_paths found = {0};
    size_t before = recordings->count;
    bool ok = fo_find_files(path, "", &found, error);
    for (size_t i = 0; ok && i < found.count; i++) {
        const char *file = found.items[i];
        if (fo_ends_with(file, ".replay") || fo_peek_file_type(file) == FO_RECORDING_FILE) {
            ok = fo_paths_add(recordings, file, error);
        }
    }
    fo_paths_free(&found);
    return ok &&
           (recordings->count > before || fo_fail_at(error, FO_BAD_INPUT, (fo_where){.file = path},
                                                     "there are no recordings in this folder"));
}
