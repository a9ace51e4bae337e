#include "tools/explore/explore.h"
#include "tools/cli/cli.h"
#include "tools/cli/values.h"
#include "tools/coverage/coverage.h"
#include "tools/play/ordered_jobs.h"

#include <inttypes.h>

enum { SHRINKING_BUDGET = 10, LEAST_SHRINKING = 1000000, MOVES_SHOWN = 20 };

typedef struct report {
    const fo_args *args;
    const fo_game *game;
    fo_search_result *result;
    fo_writer *json; // NULL for people.
    struct shrunk {
        fo_buffer recording;
        fo_error error;
        bool ok;
    } * slots;
    fo_paths written;
    fo_error *error;
    bool ok;
} report;

static void print_finding(const report *to, const fo_finding *finding, const char *path) {
    fo_paint(stdout, FO_RED, "\nFound: ");
    fo_print(stdout, "%s\n%s fails at %s with %zu input%s, shrunk from %zu%s\n",
             finding->error.message, path, fo_show_tick(to->game, finding->tick).text,
             finding->moves.count, fo_plural(finding->moves.count), finding->first_move_count,
             finding->is_smallest ? "." : "; more --ticks may shrink it further.");
    fo_buffer line = {0};
    for (size_t i = 0; finding->moves.count <= MOVES_SHOWN && i < finding->moves.count; i++) {
        fo_buffer_clear(&line);
        fo_writer writer = fo_json_writer(&line);
        fo_write_input(&writer, &finding->moves.items[i], to->game->dimensions);
        fo_print(stdout, "  %s\n", fo_text_to_print(&line));
    }
    fo_buffer_free(&line);
}

static void write_finding(const report *to, const fo_finding *finding, const char *path) {
    fo_writer *json = to->json;
    fo_write_map(json);
    fo_write_text(fo_key(json, finding->error.code == FO_LIMIT ? "limit" : "invariant"),
                  fo_failure_name(to->game, &finding->error));
    fo_write_text(fo_key(json, "message"), finding->error.message);
    fo_write_integer(fo_key(json, "tick"), finding->tick);
    fo_write_text(fo_key(json, "file"), path);
    fo_write_unsigned(fo_key(json, "shrunk_from"), finding->first_move_count);
    fo_write_list(fo_key(json, "inputs"));
    FO_EACH (move, finding->moves) {
        fo_write_input(json, move, to->game->dimensions);
    }
    fo_write_end(json);
    fo_write_end(json);
}

static void shrink_finding(void *context, fo_ordered_job job) {
    report *to = context;
    struct shrunk *slot = &to->slots[job.slot];
    fo_finding *finding = &to->result->findings.items[job.index];
    int64_t budget = FO_MAX(to->result->ticks * SHRINKING_BUDGET, LEAST_SHRINKING);
    fo_buffer_clear(&slot->recording);
    slot->ok = fo_shrink(finding, budget, fo_job_is_next(job), &slot->error) &&
               fo_record_finding(finding, &slot->recording, &slot->error);
}

static bool tell_finding(void *context, size_t index, size_t slot) {
    report *to = context;
    const struct shrunk *shrunk = &to->slots[slot];
    const fo_finding *finding = &to->result->findings.items[index];
    to->ok = shrunk->ok ? fo_write_named(fo_flag_text(to->args, "record-dir"),
                                         fo_failure_name(to->game, &finding->error), ".replay",
                                         &shrunk->recording, fo_flag_given(to->args, "force"),
                                         &to->written, to->error)
                        : fo_pass_on(to->error, &shrunk->error);
    if (to->ok) {
        (to->json ? write_finding : print_finding)(to, finding, to->written.items[index]);
    }
    return to->ok;
}

static bool tell_findings(report *to, fo_job_pool *pool) {
    size_t slot_count = fo_ordered_slot_count(pool);
    to->slots = calloc(slot_count, sizeof *to->slots);
    if (!to->slots) {
        return fo_fail_memory(to->error);
    }
    to->ok = true;
    fo_run_in_order(
        pool, &(fo_ordered_jobs){to->result->findings.count, shrink_finding, tell_finding, to});
    for (size_t i = 0; i < slot_count; i++) {
        fo_buffer_free(&to->slots[i].recording);
    }
    free(to->slots);
    fo_paths_free(&to->written);
    return to->ok;
}

static bool print_report(report *to, const fo_coverage *coverage, fo_job_pool *pool) {
    fo_print_missed_goals(coverage, false);
    fo_print(stdout, "Played %" PRId64 " ticks, as far as %s, and reached ", to->result->ticks,
             fo_show_tick(to->game, to->result->deepest_tick).text);
    fo_print_goal_totals(coverage);
    if (!to->result->findings.count) {
        fo_print(stdout, "No invariant or limit failed.%s\n",
                 to->game->invariants.count ? "" : " The game has no invariants.");
    }
    return tell_findings(to, pool);
}

static bool write_report(report to, const fo_coverage *coverage, fo_job_pool *pool) {
    fo_buffer out = {0};
    fo_writer json = fo_json_writer(&out);
    to.json = &json;
    fo_write_map(&json);
    fo_write_integer(fo_key(&json, "ticks"), to.result->ticks);
    fo_write_integer(fo_key(&json, "deepest_tick"), to.result->deepest_tick);
    fo_write_coverage(&json, coverage);
    fo_write_list(fo_key(&json, "findings"));
    bool ok = tell_findings(&to, pool);
    fo_write_end(&json);
    fo_write_end(&json);
    ok = ok && fo_print_line(&out, to.error);
    fo_buffer_free(&out);
    return ok;
}

static bool tell(report to, fo_job_pool *pool) {
    fo_coverage coverage = {0};
    fo_coverage_add_game(&coverage, to.game, &to.result->seen);
    bool ok = coverage.failed                  ? fo_fail_memory(to.error)
              : fo_flag_given(to.args, "json") ? write_report(to, &coverage, pool)
                                               : print_report(&to, &coverage, pool);
    fo_coverage_free(&coverage);
    return ok;
}

static int explore(const fo_args *args, fo_load_def start) {
    const fo_game *game = start.world.game;
    bool is_timed = fo_flag_given(args, "for");
    fo_search_def def = {
        .start = start,
        .seed_count = start.file.size ? 1 : (size_t)fo_flag_whole(args, "seeds"),
        .bot_count = (size_t)fo_flag_whole(args, "bots"),
        .ticks = is_timed ? INT64_MAX / 2 : fo_flag_ticks(args, "ticks", game->tick_rate),
        .milliseconds = is_timed ? FO_MAX(fo_flag_milliseconds(args, "for"), 1) : 0,
        .snapshot_bytes = (size_t)fo_flag_whole(args, "memory"),
        .pool = fo_job_pool_create((size_t)fo_flag_whole(args, "threads")),
    };
    fo_search_result result = {0};
    fo_error error;
    bool ok = (def.pool || fo_fail_memory(&error)) && fo_explore(&def, &result, &error) &&
              tell((report){args, game, &result, .error = &error}, def.pool);
    int status = !ok                     ? fo_complain(NULL, &error)
                 : result.findings.count ? FO_EXIT_FINDING
                                         : FO_EXIT_FINE;
    fo_job_pool_destroy(def.pool);
    fo_search_result_free(&result);
    return status;
}

// Errors are left to the caller of fo_load.
static void warn_of_save(void *args, const fo_error *problem) {
    if (problem->code == FO_OK) {
        fo_complain(fo_flag_text(args, "load"), problem);
    }
}

static int run_explore(const fo_args *args) {
    const char *name = args->operands[0], *save = fo_flag_text(args, "load");
    fo_game *game = name || !save ? fo_open_game_or_complain(name) : NULL;
    if (!game && (name || !save)) {
        return FO_EXIT_BAD;
    }
    fo_buffer file = {0};
    fo_loaded loaded = {0};
    fo_error error;
    bool ok = !save || fo_read_file(save, FO_MAX_DATA_FILE, &file, &error);
    fo_load_def start = {.file = {file.bytes, file.size},
                         .world = {game, fo_flag_whole(args, "seed")}};
    fo_load_def first = start; // The search loads it many times, and should warn only once.
    first.listener = (fo_listener){warn_of_save, (void *)args};
    ok = ok && (!save || fo_load(&first, &loaded, &error));
    start.world.game = game ? game : loaded.game;
    int status = ok ? explore(args, start) : fo_complain(save, &error);
    fo_loaded_free(&loaded);
    fo_buffer_free(&file);
    fo_game_destroy(game);
    return status;
}

const fo_command fo_command_explore = {
    .name = "explore",
    .operands = {"[GAME]"},
    .help = "Let bots look for failed invariants and limits, and list what they never reach.",
    .flags = FO_FLAGS(
        {"ticks", FO_FLAG_TIME, "N", "How many ticks to play in all.", .fallback = "500000"},
        {"for", FO_FLAG_SPAN, "TIME", "Play for this much real time instead.", .excludes = "ticks"},
        {"seed", FO_FLAG_WHOLE, "S", "Seed the bots and the first world.", .fallback = "0"},
        {"seeds", FO_FLAG_WHOLE, "N", "How many worlds to play, each with the next seed.",
         .fallback = "4", .least = 1, .most = 4096, .excludes = "load"},
        {"bots", FO_FLAG_WHOLE, "N", "How many bots may join.", .fallback = "1",
         .most = FO_MAX_BOTS},
        {"load", FO_FLAG_TEXT, "SAVE", "Start from a save."},
        {"record-dir", FO_FLAG_TEXT, "FOLDER", "Where to write a recording of each failure.",
         .fallback = "findings"},
        {"force", FO_FLAG_SWITCH, NULL, "Overwrite earlier findings, rather than number the new."},
        {"memory", FO_FLAG_BYTES, "BYTES", "How much to spend on snapshots.", .fallback = "256M",
         .most = SIZE_MAX},
        FO_THREADS_FLAG, {"json", FO_FLAG_SWITCH, NULL, "Print the report as JSON."}),
    .run = run_explore,
};
