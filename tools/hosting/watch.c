// `serve --watch`. It polls, because editors replace files in ways that notifications lose track
// of.
#include "tools/hosting/serving.h"

#include "sim/base/mix.h"

typedef struct watch {
    fo_serving *serving;
    fo_server *server;
    const char *path;
    fo_paths files;
    uint64_t loaded, seen; // Versions of the files: as last tried, and as of the last poll.
    fo_error mistake;      // The first one in the last try.
} watch;

static uint64_t version_of(const watch *state) {
    uint64_t version = 0;
    FO_EACH (path, state->files) {
        version = fo_mix(version, fo_disk_examine(*path).version);
    }
    FO_EACH (image, state->serving->art.images) {
        fo_file_path path = fo_path_format("%s/%s", state->serving->art_folder.text, image->name);
        version = fo_mix(version, fo_disk_examine(path.text).version);
    }
    return version;
}

static void hear_mistake(void *context, const fo_error *problem) {
    watch *state = context;
    if (problem->code != FO_OK) {
        fo_log_error(fo_server_log(state->server), FO_ALARM, NULL, "not reloaded", problem);
        state->mistake = state->mistake.code == FO_OK ? *problem : state->mistake;
    }
}

static void reload(watch *state) {
    fo_paths files = {0};
    fo_opening opening = {{hear_mistake, state}, .files = &files};
    state->mistake.code = FO_OK;
    fo_error error;
    fo_game *game = fo_open_game(state->path, opening, &error);
    // An edit made while we read must not pass for loaded.
    bool is_current = version_of(state) == state->seen;
    if (files.count > 0) {
        fo_paths_free(&state->files);
        state->files = files;
    }
    if (game && !fo_serving_show_art(state->serving, game, &error)) {
        fo_log_error(fo_server_log(state->server), FO_WARNING, NULL, "the images are old", &error);
    }
    state->loaded = is_current ? version_of(state) : 0;
    if (game) {
        fo_server_reload(state->server, game);
    } else {
        fo_server_tell_bad_game(state->server, state->mistake.code ? &state->mistake : &error);
    }
}

// It waits for the files to stay the same for one poll, so as not to read a half-written one.
static void poll_files(void *context) {
    watch *state = context;
    uint64_t version = version_of(state);
    if (version == state->seen && version != state->loaded) {
        reload(state);
    }
    state->seen = version;
}

static void close_watch(void *context) {
    watch *state = context;
    fo_paths_free(&state->files);
    free(state);
}

bool fo_watch_game(fo_serving *serving, const char *path, fo_paths *files, fo_error *error) {
    watch *state = malloc(sizeof *state);
    if (!state) {
        return fo_fail_memory(error);
    }
    *state = (watch){serving, serving->server, path, *files};
    state->loaded = version_of(state);
    *files = (fo_paths){0};
    fo_server_attach(serving->server, (fo_server_hook){state, poll_files, close_watch});
    return true;
}
