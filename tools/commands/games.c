#include "sim/model/game.h"
#include "sim/state/writer.h"
#include "tools/cli/cli.h"

#include <jansson.h>
#include <string.h>

static void list_game(const char *name, const fo_game *game, fo_writer *json) {
    json_t *look = game->look ? json_loads(game->look, 0, NULL) : NULL;
    const char *about = json_string_value(json_object_get(look, "about"));
    if (json) {
        fo_write_map(json);
        fo_write_text(fo_key(json, "name"), name);
        fo_write_text(fo_key(json, "about"), about);
        fo_write_integer(fo_key(json, "dimensions"), game->dimensions);
        fo_write_bool(fo_key(json, "default"), strcmp(name, FO_DEFAULT_GAME) == 0);
        fo_write_end(json);
    } else {
        about = about ? about : "";
        fo_paint(stdout, FO_BOLD, "%-9s", name);
        fo_print(stdout, "%.*s", (int)strcspn(about, "\n"), about);
        fo_paint(stdout, FO_DIM, "%s\n", strcmp(name, FO_DEFAULT_GAME) == 0 ? " (default)" : "");
    }
    json_decref(look);
}

static bool list_games(fo_writer *json) {
    size_t count;
    const fo_source *files = fo_builtin_sources(&count);
    for (const fo_source *file = files; file < files + count; file++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(file->name, "."), file->name);
        if (fo_builtin_game(name) != file) {
            continue;
        }
        fo_error error;
        fo_game *game = fo_game_create(&(fo_game_def){file, 1}, &error);
        if (!game) {
            fo_complain(name, &error);
            return false;
        }
        list_game(name, game, json);
        fo_game_destroy(game);
    }
    return true;
}

static int run(const fo_args *args) {
    if (!fo_flag_given(args, "json")) {
        return list_games(NULL) ? FO_EXIT_FINE : FO_EXIT_BAD;
    }
    fo_buffer text = {0};
    fo_writer json = fo_json_writer(&text);
    fo_write_map(&json);
    fo_write_list(fo_key(&json, "games"));
    int status = list_games(&json) ? FO_EXIT_FINE : FO_EXIT_BAD;
    fo_write_end(&json);
    fo_write_end(&json);
    fo_error error;
    if (status == FO_EXIT_FINE && !fo_print_line(&text, &error)) {
        status = fo_complain(NULL, &error);
    }
    fo_buffer_free(&text);
    return status;
}

const fo_command fo_command_games = {
    .name = "games",
    .help = "List the built-in games.",
    .details = "Any command that takes a GAME takes these names, and `foliot new` copies one out.",
    .flags = FO_FLAGS({"json", FO_FLAG_SWITCH, NULL, "Print the list as JSON."}),
    .run = run,
};
