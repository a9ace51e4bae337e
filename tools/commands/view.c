#include "tools/hosting/serving.h"

static int view(const fo_args *args, fo_serving *serving) {
    const char *path = args->operands[0];
    fo_error error;
    if (!fo_serving_begin(serving, args, &error) ||
        !fo_serving_start_from(serving, args, path, &error)) {
        return fo_complain(NULL, &error);
    }
    fo_room_def *room = &serving->def.main;
    room->is_paused = true;
    room->stage.is_playback = fo_file_type_of(room->stage.file) == FO_RECORDING_FILE;
    serving->def.holds_failure = true;
    if (!fo_serving_listen(serving, &error)) {
        return fo_complain(error.code == FO_BAD_FILE ? path : NULL, &error);
    }
    // Only to a person's eyes, so that the token never lands in a log.
    if (fo_is_terminal(stdout)) {
        const fo_address *address = fo_server_address(serving->server);
        fo_paint(stdout, FO_BOLD, "%s\n", fo_page_address(address, serving->token.text).text);
    }
    return fo_serving_run(serving);
}

static int run(const fo_args *args) {
    fo_serving serving;
    int status = view(args, &serving);
    fo_serving_end(&serving);
    return status;
}

const fo_command fo_command_view = {
    .name = "view",
    .operands = {"FILE"},
    .help = "Open a recording or a save in the viewer's debugger.",
    .details =
        "It serves the file on loopback, paused, and records nothing. On a terminal it prints\n"
        "the debugger's address; elsewhere, open the launcher that the log names.",
    .flags = FO_FLAGS(
        {"from", FO_FLAG_TEXT, "TICK", "Begin a recording at this tick, time or bookmark."},
        {"host", FO_FLAG_TEXT, "H", "Which loopback address.", "127.0.0.1"},
        {"port", FO_FLAG_WHOLE, "P", "The port; 0 picks a free one.", "0", .most = 65535},
        FO_OPERATOR_TOKEN_FLAG),
    .run = run,
};
