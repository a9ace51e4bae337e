#include "tools/cli/cli.h"
#include "tools/play/archive.h"

#include <string.h>

// How many folders above the game's own file a name begins, as in "../std/walk.yaml".
static size_t climb_of(const char *name) {
    size_t climb = 0;
    while (strncmp(name + 3 * climb, "../", 3) == 0) {
        climb++;
    }
    return climb;
}

// The game's own file goes `depth` folders down, so that those which it reaches by climbing still
// land inside `folder`. Names come from strangers, so any other way out is refused, with NULL.
static char *find_path(fo_buffer *path, const char *folder, size_t depth, const char *name,
                       fo_error *error) {
    size_t climb = climb_of(name);
    const char *rest = name + 3 * climb;
    if (!rest[0] || rest[0] == '/' || rest[0] == '.' || strstr(rest, "/.")) {
        fo_fail(error, FO_BAD_FILE, "the game's file \"%s\" has no safe place in a folder", name);
        return NULL;
    }
    fo_buffer_clear(path);
    fo_buffer_format(path, "%s/", folder);
    for (size_t i = climb; i < depth; i++) {
        fo_buffer_text(path, "game/");
    }
    fo_buffer_text(path, rest);
    if (path->failed) {
        fo_fail_memory(error);
        return NULL;
    }
    return path->bytes;
}

static bool check_free(const char *path, const fo_source *source, fo_error *error) {
    return !fo_holds_other(path, source->text, source->size) ||
           fo_fail_at(error, FO_BAD_INPUT, (fo_where){.file = path},
                      "a different file already exists here; choose another folder, or "
                      "overwrite it with --force");
}

// Writes nothing unless all of it can be written.
static bool extract(const fo_game *game, const char *folder, bool force, fo_error *error) {
    size_t count, depth = 0;
    const fo_source *sources = fo_game_sources(game, &count);
    for (size_t i = 0; i < count; i++) {
        depth = FO_MAX(depth, climb_of(sources[i].name));
    }
    fo_buffer room = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        char *path = find_path(&room, folder, depth, sources[i].name, error);
        ok = path && (force || check_free(path, &sources[i], error));
    }
    for (size_t i = 0; ok && i < count; i++) {
        char *path = find_path(&room, folder, depth, sources[i].name, error);
        ok = path && fo_write_source(path, &sources[i], error);
    }
    fo_buffer_free(&room);
    return ok;
}

static int run(const fo_args *args) {
    fo_archive archive;
    fo_loaded loaded = {0};
    fo_error error;
    bool ok = fo_archive_open(&archive, args->operands[0], true, &error);
    if (ok && archive.recording) { // Without playing it, so that one which diverges still gives it.
        fo_archive_warn(&archive);
        int64_t tick;
        ok = fo_archive_tick(&archive, fo_flag_text(args, "at"), &tick, &error);
        loaded.game = ok ? fo_recording_game(archive.recording, tick, false, &error) : NULL;
    } else if (ok) {
        fo_archive_load(&archive, NULL, &loaded, &error);
    }
    ok = loaded.game &&
         extract(loaded.game, args->operands[1], fo_flag_given(args, "force"), &error);
    fo_loaded_free(&loaded);
    fo_archive_close(&archive);
    return ok ? FO_EXIT_FINE : fo_complain(args->operands[0], &error);
}

const fo_command fo_command_extract = {
    .name = "extract",
    .operands = {"FILE", "FOLDER"},
    .help = "Write out the game that a save or a recording carries.",
    .details = "Prints the path of each file. The first is the game's own.\n",
    .flags = FO_FLAGS({"at", FO_FLAG_TEXT, "TICK", "Take the game that was in play at this tick.",
                       .fallback = "end"},
                      {"force", FO_FLAG_SWITCH, NULL, "Overwrite files that differ."}),
    .run = run,
};
