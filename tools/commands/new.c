#include "tools/art/art.h"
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

static bool take_step(file_step *step, const char *folder, const fo_source *file, fo_error *error) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s%s%s", folder, fo_ends_with(folder, "/") ? "" : "/",
                 file->name) >= PATH_MAX) {
        return fo_fail(error, FO_IO, "the folder's path is too long");
    }
    return step(path, file, error);
}

static bool for_each_file(const fo_game *game, const fo_art *art, const char *folder,
                          file_step *step, fo_error *error) {
    size_t count;
    const fo_source *files = fo_builtin_sources(&count);
    for (const fo_source *file = files; file < files + count; file++) {
        if (is_part_of(game, file) && !take_step(step, folder, file, error)) {
            return false;
        }
    }
    FO_EACH (image, art->images) {
        fo_source file = {image->name, image->png.bytes, image->png.size};
        if (file.size > 0 && !take_step(step, folder, &file, error)) {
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
    fo_art art = {0};
    bool is_copied = game && fo_art_gather(&art, game, NULL, &error) &&
                     for_each_file(game, &art, folder, refuse_if_there, &error) &&
                     for_each_file(game, &art, folder, fo_write_source, &error);
    fo_art_free(&art);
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
    .details = "Writes the game, the files that it includes, its levels and images into FOLDER,\n"
               "which is named after the game unless given. If any is there, it writes nothing.",
    .run = run,
};
