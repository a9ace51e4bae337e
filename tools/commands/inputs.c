#include "tools/cli/cli.h"
#include "tools/play/archive.h"

#include <inttypes.h>

static void warn_of_cuts(const fo_recording_info *info) {
    for (size_t i = 0; i < info->mark_count; i++) {
        const fo_mark *mark = &info->marks[i];
        bool replaces_world =
            mark->type == FO_MARK_LOAD || mark->type == FO_MARK_RELOAD || mark->type == FO_MARK_GAP;
        if (replaces_world && !mark->is_abandoned) {
            FO_WARN("there is a %s at tick %" PRId64 ", which a log cannot repeat",
                    fo_mark_name(mark->type), mark->tick);
            return;
        }
    }
}

static bool print_inputs(const fo_args *args, const fo_archive *archive, fo_error *error) {
    const char *from = fo_flag_text(args, "from"), *to = fo_flag_text(args, "to");
    int64_t first = 0, last = FO_LAST_TICK;
    if ((from && !fo_archive_tick(archive, from, &first, error)) ||
        (to && !fo_archive_tick(archive, to, &last, error))) {
        return false;
    }
    fo_archive_warn(archive);
    warn_of_cuts(fo_recording_about(archive->recording));
    fo_inputs inputs = {0};
    fo_buffer line = {0};
    fo_game *game = fo_recording_game(archive->recording, last, false, error);
    bool ok = game && fo_recording_inputs(archive->recording, first, last, &inputs, error);
    for (size_t i = 0; ok && i < inputs.count; i++) {
        fo_writer writer = fo_json_writer(&line);
        fo_write_input(&writer, &inputs.items[i], fo_game_dimensions(game));
        ok = fo_print_line(&line, error);
    }
    fo_game_destroy(game);
    fo_buffer_free(&line);
    fo_inputs_free(&inputs);
    return ok;
}

static int run(const fo_args *args) {
    fo_archive archive;
    fo_error error;
    bool ok = fo_archive_open(&archive, args->operands[0], false, &error) &&
              print_inputs(args, &archive, &error);
    fo_archive_close(&archive);
    return ok ? FO_EXIT_FINE : fo_complain(args->operands[0], &error);
}

const fo_command fo_command_inputs = {
    .name = "inputs",
    .operands = {"FILE"},
    .help = "Print a recording's input log.",
    .flags = FO_FLAGS({"from", FO_FLAG_TEXT, "TICK", "Begin at this tick, time or bookmark."},
                      {"to", FO_FLAG_TEXT, "TICK", "End at this one."}),
    .run = run,
};
