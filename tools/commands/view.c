#include "sim/base/text.h"
#include "tools/hosting/serving.h"

#include <string.h>

// A file's name without its folder, for the debugger to show.
static const char *short_name(const char *path) {
    const char *name = fo_base_name(path);
    return fo_utf8_prefix(name, strlen(name)) == strlen(name) ? name : "(a name that is not UTF-8)";
}

// It is opened here first, so that a complaint can name the right one of the two files.
static bool read_ghost(fo_serving *serving, const char *path, fo_error *error) {
    fo_buffer *file = &serving->second_file;
    if (!fo_read_file(path, FO_MAX_DATA_FILE, file, error)) {
        return false;
    }
    serving->def.main.ghost = (fo_ghost_def){short_name(path), {file->bytes, file->size}};
    fo_game *game = fo_game_in_file(serving->def.main.ghost.file, path, error);
    fo_game_destroy(game);
    return game != NULL;
}

static int view(const fo_args *args, fo_serving *serving) {
    const char *path = args->operands[0], *other = args->operands[1];
    fo_error error;
    if (!fo_serving_begin(serving, args, &error) ||
        !fo_serving_start_from(serving, args, path, &error) ||
        (other && !read_ghost(serving, other, &error))) {
        return fo_complain(NULL, &error);
    }
    fo_match_def *match = &serving->def.main.match;
    match->is_paused = match->are_seats_free = true;
    match->session.is_playback = fo_file_type_of(match->session.file) == FO_RECORDING_FILE;
    serving->def.main.file_name = short_name(path);
    serving->def.holds_failure = true;
    if (!fo_serving_listen(serving, &error)) {
        return fo_complain(error.code == FO_BAD_FILE ? path : NULL, &error);
    }
    // Only to a person's eyes, so that the token never lands in a log.
    if (fo_is_terminal(stdout)) {
        const fo_address *address = fo_server_address(serving->server);
        fo_paint(stdout, FO_BOLD, "%s\n", fo_page_address(address, NULL, serving->token.text).text);
    }
    return fo_serving_run(serving);
}

static int run(const fo_args *args) {
    fo_serving serving;
    return fo_serving_end(&serving, view(args, &serving));
}

const fo_command fo_command_view = {
    .name = "view",
    .operands = {"FILE", "[OTHER]"},
    .help = "Open a recording or a save in the viewer's debugger.",
    .details =
        "It serves the file on loopback, paused, and records nothing. On a terminal it prints\n"
        "the debugger's address; elsewhere, open the launcher that the log names.\n"
        "OTHER is a second recording or save. It is drawn as a ghost, and the first tick at which\n"
        "the two differ is marked.",
    .flags = FO_FLAGS(
        {"from", FO_FLAG_TEXT, "TICK", "Begin a recording at this tick, time or bookmark."},
        {"host", FO_FLAG_TEXT, "H", "Which loopback address.", "127.0.0.1"},
        {"port", FO_FLAG_WHOLE, "P", "The port; 0 picks a free one.", "0", .most = 65535},
        FO_ART_FLAG, FO_OPERATOR_TOKEN_FLAG),
    .run = run,
};
