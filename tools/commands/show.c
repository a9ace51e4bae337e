#include "tools/cli/cli.h"
#include "tools/play/archive.h"
#include "tools/play/flag_script.h"
#include "tools/play/print.h"

#include <inttypes.h>

static void print_contents(const fo_recording_info *info, unsigned tick_rate) {
    fo_paint(stdout, FO_BOLD, "recording of ticks %" PRId64 " to %" PRId64 " (%s)",
             info->first_tick, info->last_tick,
             fo_time_label(info->last_tick - info->first_tick, tick_rate).text);
    fo_print(stdout, ", %zu keyframe%s\n", info->keyframe_count, fo_plural(info->keyframe_count));
    for (size_t i = 0; i < info->mark_count; i++) {
        const fo_mark *mark = &info->marks[i];
        fo_paint(stdout, mark->is_abandoned ? FO_DIM : FO_PLAIN,
                 "  %10" PRId64 "  %-12s %s%s%s%s\n", mark->tick,
                 fo_time_label(mark->tick, tick_rate).text, fo_mark_name(mark->type),
                 mark->text[0] ? ": " : "", mark->text, mark->is_abandoned ? " (abandoned)" : "");
    }
    fo_print(stdout, "\n");
}

static bool show(const fo_args *args, const fo_archive *archive, fo_error *error) {
    const char *at = fo_flag_text(args, "at");
    if (at && !archive->recording) {
        return fo_fail(error, FO_BAD_INPUT, "--at needs a recording; a save holds only one tick");
    }
    fo_archive_warn(archive);
    fo_loaded loaded;
    if (!fo_archive_load(archive, at, &loaded, error)) {
        return false;
    }
    const char *who = fo_flag_text(args, "entity");
    fo_id only = FO_NONE;
    if (who && !fo_choose_entity(who, loaded.world, &only, error)) {
        fo_loaded_free(&loaded);
        return false;
    }
    bool wants_json = fo_flag_given(args, "json");
    if (archive->recording && !wants_json) {
        print_contents(fo_recording_about(archive->recording), fo_game_tick_rate(loaded.game));
    }
    bool ok = (wants_json ? fo_print_state_json : fo_print_state)(loaded.world, only, error);
    size_t table, row;
    if (only && !fo_world_find(loaded.world, only, &table, &row)) {
        FO_WARN("there is no entity %" PRId64 " at this tick", only);
    }
    fo_loaded_free(&loaded);
    return ok;
}

static int run(const fo_args *args) {
    fo_archive archive;
    fo_error error;
    bool ok =
        fo_archive_open(&archive, args->operands[0], true, &error) && show(args, &archive, &error);
    fo_archive_close(&archive);
    return ok ? FO_EXIT_FINE : fo_complain(args->operands[0], &error);
}

const fo_command fo_command_show = {
    .name = "show",
    .operands = {"FILE"},
    .help = "Print a save state, or a recording's contents and last state.",
    .flags =
        FO_FLAGS({"json", FO_FLAG_SWITCH, NULL, "Print the state as one line of JSON."},
                 {"at", FO_FLAG_TEXT, "TICK", "Take a recording at this tick, time or bookmark."},
                 {"entity", FO_FLAG_TEXT, "WHO", "Print only " FO_WHO "."}),
    .run = run,
};
