#include "sim/base/text.h"
#include "tools/cli/cli.h"
#include "tools/play/ordered_jobs.h"
#include "tools/play/outputs.h"
#include "tools/report/page.h"

#include <string.h>

typedef struct file_job {
    fo_event_reader reader;
    fo_summary summary;
} file_job;

typedef struct report {
    fo_paths paths;
    file_job *slots;
    FO_LIST(fo_summary) games; // Files that could not be played at all are under no name.
    fo_progress bar;
    bool has_played_any, failed;
    int status;
} report;

static void play_file(void *context, fo_ordered_job job) {
    const report *r = context;
    file_job *file = &r->slots[job.slot];
    file->reader.path = r->paths.items[job.index];
    fo_summarise(&file->summary, &file->reader);
}

// NULL if memory runs out.
static fo_summary *find_game(report *r, const char *name) {
    FO_EACH (game, r->games) {
        if (name && game->game ? strcmp(game->game, name) == 0 : name == game->game) {
            return game;
        }
    }
    return FO_PUSH(r->games, (fo_summary){0}) ? &r->games.items[r->games.count - 1] : NULL;
}

static void free_file(file_job *file) {
    fo_event_reader_free(&file->reader);
    fo_summary_free(&file->summary);
    *file = (file_job){0};
}

static bool merge_file(void *context, size_t index, size_t slot) {
    report *r = context;
    file_job *file = &r->slots[slot];
    if (file->reader.error.code != FO_OK || file->reader.warnings.size) {
        fo_progress_clear(&r->bar);
    }
    int status = fo_complain_of_reader(&file->reader);
    r->status = FO_MAX(r->status, status);
    r->has_played_any |= file->summary.game != NULL;
    fo_summary *game = find_game(r, file->summary.game);
    if (game) {
        fo_summary_merge(game, &file->summary);
    }
    r->failed = !game || game->failed;
    free_file(file);
    fo_progress_update(&r->bar, index + 1);
    return !r->failed;
}

static bool play_files(report *r, size_t threads) {
    fo_job_pool *pool = fo_job_pool_create(threads);
    r->slots = pool ? calloc(fo_ordered_slot_count(pool), sizeof *r->slots) : NULL;
    r->failed = !r->slots;
    if (r->slots) {
        r->bar = (fo_progress){.label = "replaying", .total = r->paths.count};
        fo_run_in_order(pool, &(fo_ordered_jobs){r->paths.count, play_file, merge_file, r});
        fo_progress_clear(&r->bar);
        for (size_t i = 0; i < fo_ordered_slot_count(pool); i++) {
            free_file(&r->slots[i]);
        }
    }
    free(r->slots);
    fo_job_pool_destroy(pool);
    return !r->failed;
}

static bool write_page(report *r, const char *path, fo_error *error) {
    if (!r->has_played_any) {
        return fo_fail(error, FO_BAD_INPUT, "no recording could be played, so no page was written");
    }
    FO_EACH (game, r->games) {
        fo_summary_sort(game);
    }
    fo_buffer page = {0};
    fo_write_report(&page, r->games.items, r->games.count);
    bool ok = fo_write_buffer(path, &page, error);
    fo_buffer_free(&page);
    if (ok) {
        fo_print(stderr, "wrote %s\n", path);
    }
    return ok;
}

static int run_report(const fo_args *args) {
    const char *out = args->operands[args->operand_count - 1], *ending = strrchr(out, '.');
    if (args->operand_count < 2 || !ending ||
        (strcasecmp(ending, ".html") != 0 && strcasecmp(ending, ".htm") != 0)) {
        return fo_misuse(args,
                         "name the recordings, and then a page to write, such as report.html");
    }
    report r = {0};
    fo_error error;
    bool ok = true;
    for (size_t i = 0; ok && i + 1 < args->operand_count; i++) {
        ok = fo_find_recordings(args->operands[i], &r.paths, &error);
    }
    bool may_replace =
        fo_flag_given(args, "force") || fo_starts_with(fo_peek_at(out).bytes, FO_REPORT_START);
    ok = ok && fo_check_output(out, FO_OTHER_FILE, &r.paths, may_replace, &error) &&
         (play_files(&r, (size_t)fo_flag_whole(args, "threads")) || fo_fail_memory(&error)) &&
         write_page(&r, out, &error);
    FO_EACH (game, r.games) {
        fo_summary_free(game);
    }
    FO_FREE(r.games);
    fo_paths_free(&r.paths);
    return ok ? r.status : fo_complain(NULL, &error);
}

const fo_command fo_command_report = {
    .name = "report",
    .operands = {"FILE...", "OUT.html"},
    .help = "Write one page that sums up recordings.",
    .details =
        "A FILE may be a folder. The page has outcomes, times to clear, deaths by cause, heat\n"
        "maps, the time in each state, and what was never reached. It replaces an earlier\n"
        "report, and needs no server or network.",
    .flags = FO_FLAGS({"force", FO_FLAG_SWITCH, NULL, "Replace a page that is not a report."},
                      FO_THREADS_FLAG),
    .run = run_report,
};
