#include "tools/cli/cli.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

// A game keeps a level as NAME.ldtk.yaml, but people want the NAME.ldtk that it came from.
static bool is_part_of(const fo_game *game, const fo_source *file) {
    size_t count, size = strlen(file->name);
    const fo_source *sources = fo_game_sources(game, &count);
    for (size_t i = 0; i < count; i++) {
        const char *name = sources[i].name;
        if (strncmp(name, file->name, size) == 0 &&
            (!name[size] || strcmp(name + size, ".yaml") == 0)) {
            return true;
        }
    }
    return false;
}

static bool refuse_if_there(char *path, const fo_source *file, fo_error *error) {
    (void)file;
    struct stat status;
    return lstat(path, &status) != 0 ||
           fo_fail_at(error, FO_IO, (fo_where){path},
                      "this is already there, so nothing was written; name another FOLDER");
}

typedef bool file_step(char *path, const fo_source *file, fo_error *error);

static bool for_each_file(const fo_game *game, const char *folder, file_step *step,
                          fo_error *error) {
    size_t count;
    const fo_source *files = fo_builtin_sources(&count);
    for (const fo_source *file = files; file < files + count; file++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s%s%s", folder, fo_ends_with(folder, "/") ? "" : "/",
                     file->name) >= PATH_MAX) {
            return fo_fail(error, FO_IO, "the folder's path is too long");
        }
        if (is_part_of(game, file) && !step(path, file, error)) {
            return false;
        }
    }
    return true;
}

static int run(const fo_args *args) {
    const char *name = args->operands[0], *folder = args->operands[1] ? args->operands[1] : name;
    const fo_source *own = fo_builtin_game(name);
    if (!own) {
        return fo_misuse(args, "there is no built-in game \"%s\"; `foliot games` lists them", name);
    }
    if (!*folder) {
        return fo_misuse(args, "FOLDER is empty; the current one is \".\"");
    }
    fo_error error;
    fo_game *game = fo_game_create(&(fo_game_def){own, 1}, &error);
    bool is_copied = game && for_each_file(game, folder, refuse_if_there, &error) &&
                     for_each_file(game, folder, fo_write_source, &error);
    fo_game_destroy(game);
    if (!is_copied) {
        return fo_complain(NULL, &error);
    }
    fo_print(stderr, "Play it with: foliot serve %s%s%s\n", folder,
             fo_ends_with(folder, "/") ? "" : "/", own->name);
    return FO_EXIT_FINE;
}

const fo_command fo_command_new = {
    .name = "new",
    .operands = {"GAME", "[FOLDER]"},
    .help = "Copy out a built-in game, as a start for your own.",
    .details = "Writes the game, the files that it includes and its levels into FOLDER, which is\n"
               "named after the game unless given. If any of them is there, it writes nothing.",
    .run = run,
};
