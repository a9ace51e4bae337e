#include "sim/base/text.h"
#include "tools/cli/cli.h"
#include "tools/export/frames.h"
#include "tools/export/page.h"
#include "tools/play/archive.h"

#include <inttypes.h>
#include <string.h>

static bool choose_stretch(const fo_args *args, const fo_archive *archive, fo_export_def *def,
                           fo_error *error) {
    const fo_recording_info *about = fo_recording_about(archive->recording);
    if (!fo_archive_tick(archive, fo_flag_text(args, "from"), &def->first, error) ||
        !fo_archive_tick(archive, fo_flag_text(args, "to"), &def->last, error)) {
        return false;
    }
    def->first = FO_MAX(def->first, about->first_tick);
    def->last = FO_MIN(def->last, about->last_tick);
    return def->first <= def->last ||
           fo_fail(error, FO_BAD_INPUT,
                   "no tick lies between --from and --to; it holds ticks %" PRId64 " to %" PRId64,
                   about->first_tick, about->last_tick);
}

static bool export_page(const fo_args *args, const fo_archive *archive, fo_error *error) {
    const char *path = args->operands[1];
    fo_art art = {0};
    fo_export_def def = {archive->recording, fo_base_name(archive->path), .art = &art,
                         .art_folder = fo_flag_text(args, "art")};
    fo_buffer frames = {0}, page = {0};
    fo_archive_warn(archive);
    bool ok = choose_stretch(args, archive, &def, error) && fo_export_frames(&def, &frames, error);
    if (ok) {
        fo_write_export_page((fo_bytes){frames.bytes, frames.size}, &art, &page);
        ok = fo_write_buffer(path, &page, error);
    }
    if (ok) {
        fo_print(stdout, "%s: ticks %" PRId64 " to %" PRId64 ", %zu kB\n", path, def.first,
                 def.last, (page.size + 999) / 1000);
    }
    FO_EACH (image, art.images) {
        if (image->warning[0]) {
            FO_WARN("%s", image->warning);
        }
    }
    fo_art_free(&art);
    fo_buffer_free(&page);
    fo_buffer_free(&frames);
    return ok;
}

static int run(const fo_args *args) {
    if (fo_peek_file_type(args->operands[1]) != FO_OTHER_FILE) {
        return fo_misuse(args,
                         "%s is a save or a recording; name a page to write, such as out.html",
                         args->operands[1]);
    }
    fo_archive archive;
    fo_error error;
    if (fo_flag_given(args, "art") && !fo_art_check_folder(fo_flag_text(args, "art"), &error)) {
        return fo_complain(NULL, &error);
    }
    bool ok = fo_archive_open(&archive, args->operands[0], false, &error) &&
              export_page(args, &archive, &error);
    fo_archive_close(&archive);
    return ok ? FO_EXIT_FINE : fo_complain(args->operands[0], &error);
}

const fo_command fo_command_export = {
    .name = "export",
    .operands = {"RECORDING", "OUT.html"},
    .help = "Write one page that plays a recording, with no server and no network.",
    .details =
        "The page holds every entity's public fields on each tick, and the game's machines.\n",
    .flags =
        FO_FLAGS({"from", FO_FLAG_TEXT, "TICK", "Begin at this tick, time or bookmark.",
                  .fallback = "start"},
                 {"to", FO_FLAG_TEXT, "TICK", "End at this one.", .fallback = "end"}, FO_ART_FLAG),
    .run = run,
};
