#include "tools/cli/games.h"

#include "sim/base/text.h"
#include "sim/model/game.h"
#include "tools/cli/output.h"

#include <string.h>
#include <unistd.h>

static struct {
    char name[FO_MAX_NAME_SIZE + 1];
    const char *value;
} set_flags[FO_MOST_SET_FLAGS];
static size_t set_flag_count;

bool fo_set_constant(const char *assignment, fo_error *error) {
    size_t size = strcspn(assignment, "=");
    if (size == 0 || size > FO_MAX_NAME_SIZE || !assignment[size] || !assignment[size + 1]) {
        return fo_fail(error, FO_BAD_INPUT,
                       "--set takes NAME=VALUE, such as speed=3, not \"%.100s\"", assignment);
    }
    if (set_flag_count == FO_MOST_SET_FLAGS) {
        return fo_fail(error, FO_BAD_INPUT, "--set may be given %d times", FO_MOST_SET_FLAGS);
    }
    memcpy(set_flags[set_flag_count].name, assignment, size);
    set_flags[set_flag_count++].value = assignment + size + 1;
    return true;
}

static fo_game *compile(fo_game_def def, fo_opening opening, fo_error *error) {
    def.constant_count = set_flag_count + opening.constant_count;
    fo_constant_value *constants = calloc(def.constant_count + 1, sizeof *constants);
    if (!constants) {
        fo_fail_memory(error);
        fo_hear(opening.listener, error);
        return NULL;
    }
    for (size_t i = 0; i < def.constant_count; i++) {
        constants[i] = i < set_flag_count
                           ? (fo_constant_value){set_flags[i].name, set_flags[i].value}
                           : opening.constants[i - set_flag_count];
    }
    def.constants = constants;
    def.listener = opening.listener;
    fo_game *game = fo_game_compile(&def, opening.explain, error);
    free(constants);
    return game;
}

typedef struct reader {
    fo_buffer text;
    fo_paths *files;
} reader;

static bool read_builtin(const char *path, fo_source *source, fo_error *error) {
    const fo_source *found = fo_builtin_file(path);
    if (!found) {
        return fo_fail(error, FO_IO, "it is not built in");
    }
    source->text = found->text;
    source->size = found->size;
    return true;
}

static bool read_disk(void *context, const char *path, fo_source *source, fo_error *error) {
    reader *from = context;
    const char *built_in = strstr(path, FO_BUILT_IN_FOLDER);
    if (built_in) {
        // The loader has std/ under one name of its own, so that it is included only once.
        const char *name = built_in + strlen(FO_BUILT_IN_FOLDER);
        return read_builtin(fo_starts_with(name, "std/") ? "" : name, source, error);
    }
    if ((from->files && !fo_paths_add(from->files, path, error)) ||
        !fo_read_file(path, FO_MAX_TEXT_FILE, &from->text, error)) {
        return false;
    }
    source->text = from->text.bytes;
    source->size = from->text.size;
    return true;
}

// A word with no ending was more likely meant for a built-in game than for a file.
static void refuse_name(const char *name, fo_error *error) {
    char names[256];
    fo_list_builtin_games(names, sizeof names);
    fo_fail(error, FO_IO, "\"%.100s\" is neither a file nor a built-in game (%s)", name, names);
}

fo_game *fo_open_sources(const fo_source *sources, size_t count, fo_opening opening,
                         fo_error *error) {
    reader others = {.files = opening.files};
    fo_game *game = compile((fo_game_def){sources, count, read_disk, &others}, opening, error);
    fo_buffer_free(&others.text);
    return game;
}

static fo_game *open_file(const char *path, fo_opening opening, fo_error *error) {
    reader own = {.files = opening.files};
    fo_source source = {.name = path};
    fo_game *game = NULL;
    if (read_disk(&own, path, &source, error)) {
        game = fo_open_sources(&source, 1, opening, error);
    } else {
        const char *base = fo_base_name(path);
        if (!strchr(base, '.') && access(path, F_OK) != 0) {
            refuse_name(base, error);
        }
        fo_hear(opening.listener, error);
    }
    fo_buffer_free(&own.text);
    return game;
}

fo_game *fo_open_game(const char *name, fo_opening opening, fo_error *error) {
    const fo_source *built_in = fo_builtin_game(name ? name : FO_DEFAULT_GAME);
    if (name && (!built_in || (access(name, F_OK) == 0 && !fo_is_folder(name)))) {
        return open_file(name, opening, error);
    }
    return compile((fo_game_def){built_in, 1}, opening, error);
}

static void hear_error(void *context, const fo_error *problem) {
    (void)context;
    if (problem->code != FO_OK) {
        fo_complain(NULL, problem);
    }
}

fo_listener fo_error_complainer(void) {
    return (fo_listener){.hear = hear_error};
}

fo_game *fo_open_game_or_complain(const char *name) {
    fo_error error;
    return fo_open_game(name, (fo_opening){.listener = fo_error_complainer()}, &error);
}
