// The games that are compiled into the library.
#include "sim/game.h"

#include "sim/base/fail.h"

#include <stdio.h>
#include <string.h>

#define ENDING ".yaml"

static const fo_source *find(const char *name, const char *ending) {
    size_t count, size = strlen(name);
    const fo_source *files = fo_builtin_sources(&count);
    for (size_t i = 0; i < count; i++) {
        if (strncmp(files[i].name, name, size) == 0 && strcmp(files[i].name + size, ending) == 0) {
            return &files[i];
        }
    }
    return NULL;
}

const fo_source *fo_builtin_file(const char *path) {
    return find(path, "");
}

const fo_source *fo_builtin_game(const char *name) {
    return strchr(name, '/') ? NULL : find(name, ENDING);
}

void fo_list_builtin_games(char *text, size_t capacity) {
    size_t count, size = 0;
    const fo_source *files = fo_builtin_sources(&count);
    for (size_t i = 0; i < count && size < capacity; i++) {
        const char *name = files[i].name;
        size_t stem = strcspn(name, "./");
        if (strcmp(name + stem, ENDING) == 0) {
            size += (size_t)snprintf(text + size, capacity - size, "%s%.*s", size ? ", " : "",
                                     (int)stem, name);
        }
    }
}

fo_game *fo_game_builtin(const char *name, fo_error *error) {
    const fo_source *file = fo_builtin_game(name);
    if (!file) {
        char names[256];
        fo_list_builtin_games(names, sizeof names);
        fo_fail(error, FO_BAD_INPUT, "there is no built-in game \"%.100s\" (%s)", name, names);
        return NULL;
    }
    return fo_game_create(&(fo_game_def){.sources = file, .source_count = 1}, error);
}
