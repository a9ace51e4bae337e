#include "sim/base/text.h"
#include "tools/cli/cli.h"
#include "tools/play/archive.h"
#include "tools/play/ordered_jobs.h"
#include "tools/play/outputs.h"
#include "tools/scenario/measure_table.h"
#include "tools/scenario/runner.h"

#include <inttypes.h>
#include <string.h>

typedef struct test_run {
    const fo_args *args;
    fo_progress bar;
    fo_junit results;
    fo_paths recorded;
    fo_coverage coverage;
    fo_measure_table measures;
    fo_writer *json; // NULL for people.
    int status;
} test_run;

// Each scenario ----------------------------------------------------------------------------------

// Gives its path, or NULL if it could not be written.
static const char *keep_recording(test_run *run, const fo_scenario_result *result) {
    fo_error error;
    fo_progress_clear(&run->bar);
    if (!fo_write_named(fo_flag_text(run->args, "record-dir"), result->name, ".replay",
                        &result->scenario->recording, fo_flag_given(run->args, "force"),
                        &run->recorded, &error)) {
        run->status = fo_complain(NULL, &error);
        return NULL;
    }
    const char *path = run->recorded.items[run->recorded.count - 1];
    fo_print(stderr, "recorded %s\n", path);
    return path;
}

// One that passes is passed over in silence, unless it has rates or measures to show.
static void print_result(test_run *run, const fo_scenario_result *result) {
    fo_buffer measures = {0};
    fo_describe_measures(&measures, result->scenario);
    const char *figures = fo_text_to_print(&measures);
    if (result->verdict != FO_PASSED || *figures || fo_flag_given(run->args, "verbose")) {
        fo_progress_clear(&run->bar);
        fo_print_verdict(result->verdict);
        fo_print(stdout, " %s", result->name);
        fo_paint(stdout, FO_DIM, " (%s:%" PRIu32 ")\n", result->path, result->line);
        fo_print(stdout, "%s", figures);
        if (result->verdict == FO_FAILED) {
            fo_print(stdout, "%s\n", result->message);
        }
        (void)fflush(stdout);
    }
    fo_buffer_free(&measures);
}

static void write_result(fo_writer *json, const fo_scenario_result *result, const char *recording) {
    static const char *const verdicts[] = {"passed", "failed", "error"};
    fo_write_map(json);
    fo_write_text(fo_key(json, "file"), result->path);
    fo_write_integer(fo_key(json, "line"), result->line);
    fo_write_text(fo_key(json, "name"), result->name);
    fo_write_text(fo_key(json, "verdict"), verdicts[result->verdict]);
    fo_write_text(fo_key(json, "message"), *result->message ? result->message : NULL);
    fo_write_text(fo_key(json, "recording"), recording);
    fo_write_sweep(fo_key(json, "sweep"), &result->scenario->sweep);
    fo_write_measures(json, result->scenario);
    fo_write_end(json);
}

static void hear(void *context, const fo_scenario_result *result) {
    test_run *run = context;
    fo_junit_add(&run->results, (fo_junit_case){result->path, result->name, result->verdict,
                                                result->message, result->milliseconds});
    if (fo_flag_given(run->args, "measures")) {
        fo_add_measured_runs(&run->measures, result->scenario, result->name);
    }
    if (!run->json) {
        print_result(run, result);
    }
    if (result->verdict == FO_BROKEN) {
        fo_progress_clear(&run->bar);
        fo_print(stderr, "%s", result->message);
    }
    const fo_buffer *recording = &result->scenario->recording;
    const char *path = recording->size || recording->failed ? keep_recording(run, result) : NULL;
    if (run->json) {
        write_result(run->json, result, path);
    }
}

// At the end -------------------------------------------------------------------------------------

static bool wants_coverage(const fo_args *args) {
    return fo_flag_given(args, "coverage") || fo_flag_given(args, "lcov");
}

static void write_file(test_run *run, const char *path, fo_buffer *contents) {
    fo_error error;
    if (!fo_write_buffer(path, contents, &error)) {
        run->status = fo_complain(path, &error);
    }
    fo_buffer_free(contents);
}

static void write_files(test_run *run) {
    const char *junit = fo_flag_text(run->args, "junit"), *lcov = fo_flag_text(run->args, "lcov"),
               *measures = fo_flag_text(run->args, "measures");
    fo_error error;
    if (junit && !fo_junit_write(&run->results, "foliot test", junit, &error)) {
        run->status = fo_complain(junit, &error);
    }
    fo_buffer contents = {0};
    if (lcov) {
        fo_write_lcov(&contents, &run->coverage);
        if (!contents.size) {
            FO_WARN("%s is empty: no scenario ran a machine from a file on the disk", lcov);
        }
        write_file(run, lcov, &contents);
    }
    if (measures) {
        fo_write_measure_table(&contents, &run->measures);
        if (!run->measures.blocks.count) {
            FO_WARN("%s has no rows: no scenario ran with a `measure` or a `sweep`", measures);
        }
        write_file(run, measures, &contents);
    }
}

static bool print_totals(const test_run *run, size_t passed, size_t failed, fo_error *error) {
    if (run->json) {
        fo_write_end(run->json);
        fo_write_unsigned(fo_key(run->json, "passed"), passed);
        fo_write_unsigned(fo_key(run->json, "failed"), failed);
        if (wants_coverage(run->args)) {
            fo_write_map(fo_key(run->json, "coverage"));
            fo_write_coverage(run->json, &run->coverage);
            fo_write_end(run->json);
        }
        fo_write_end(run->json);
        return fo_print_line(run->json->out, error);
    }
    if (wants_coverage(run->args)) {
        fo_print_missed_goals(&run->coverage, true);
        fo_print(stdout, "The scenarios reached ");
        fo_print_goal_totals(&run->coverage);
    }
    fo_paint(stdout, failed ? FO_RED : FO_GREEN, "%zu passed, %zu failed\n", passed, failed);
    return true;
}

static int summarise(test_run *run) {
    const size_t *counts = run->results.counts;
    size_t failed = counts[FO_FAILED] + counts[FO_BROKEN];
    fo_error error;
    if (run->coverage.failed) {
        fo_fail_memory(&error);
        return fo_complain(NULL, &error);
    }
    fo_coverage_sort(&run->coverage);
    write_files(run);
    if (!counts[FO_PASSED] && !failed) {
        fo_fail(&error, FO_BAD_INPUT, "found no scenario %s",
                fo_flag_given(run->args, "filter") ? "that matches the filter"
                                                   : "file; their names end in .test.yaml");
        return fo_complain(NULL, &error);
    }
    if (!print_totals(run, counts[FO_PASSED], failed, &error)) {
        return fo_complain(NULL, &error);
    }
    return counts[FO_BROKEN] ? FO_EXIT_BAD
                             : FO_MAX(run->status, failed ? FO_EXIT_FINDING : FO_EXIT_FINE);
}

// The command ------------------------------------------------------------------------------------

// An output may replace an earlier one of its own sort, but not, say, one of the game's CSV files.
static bool check_outputs(const fo_args *args, const fo_paths *inputs, fo_error *error) {
    const char *junit = fo_flag_text(args, "junit"), *lcov = fo_flag_text(args, "lcov"),
               *measures = fo_flag_text(args, "measures");
    const char *all[] = {junit, lcov, measures};
    for (size_t i = 0; i < FO_COUNT(all); i++) {
        const char *next = all[(i + 1) % FO_COUNT(all)];
        if (all[i] && next && (strcmp(all[i], next) == 0 || fo_is_same_file(all[i], next))) {
            return fo_fail(error, FO_BAD_INPUT, "two outputs name the same file, %.200s", next);
        }
    }
    bool force = fo_flag_given(args, "force");
    bool was_lcov = lcov && fo_starts_with(fo_peek_at(lcov).bytes, "TN:");
    bool was_table = measures && fo_looks_like_measure_table(fo_peek_at(measures).bytes);
    return (!junit || fo_check_report(junit, inputs, force, error)) &&
           (!lcov || fo_check_output(lcov, FO_OTHER_FILE, inputs, force || was_lcov, error)) &&
           (!measures ||
            fo_check_output(measures, FO_OTHER_FILE, inputs, force || was_table, error));
}

static bool find_scenarios(const fo_args *args, fo_paths *paths, fo_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < FO_MAX(args->operand_count, 1); i++) {
        ok = fo_find_files(args->operands[i] ? args->operands[i] : ".", ".test.yaml", paths, error);
    }
    return ok;
}

static int run_files(const fo_args *args, const fo_paths *paths, fo_job_pool *pool) {
    test_run run = {.args = args, .bar = {.label = "testing", .total = paths->count}};
    fo_buffer line = {0};
    fo_writer json = fo_json_writer(&line);
    if (fo_flag_given(args, "json")) {
        run.json = &json;
        fo_write_map(&json);
        fo_write_list(fo_key(&json, "scenarios"));
    }
    fo_scenario_def def = {
        .filter = fo_flag_text(args, "filter"),
        .pool = pool,
        .records = fo_flag_given(args, "record-dir"),
        .coverage = wants_coverage(args) ? &run.coverage : NULL,
        .hear = hear,
        .context = &run,
    };
    for (size_t i = 0; i < paths->count; i++) {
        fo_progress_update(&run.bar, i);
        def.path = paths->items[i];
        fo_run_scenarios(&def);
    }
    fo_progress_clear(&run.bar);
    int status = summarise(&run);
    fo_junit_free(&run.results);
    fo_paths_free(&run.recorded);
    fo_coverage_free(&run.coverage);
    fo_measure_table_free(&run.measures);
    fo_buffer_free(&line);
    return status;
}

static int run_test(const fo_args *args) {
    fo_paths paths = {0};
    fo_error error;
    fo_job_pool *pool = fo_job_pool_create((size_t)fo_flag_whole(args, "threads"));
    bool ok = (pool || fo_fail_memory(&error)) && find_scenarios(args, &paths, &error) &&
              check_outputs(args, &paths, &error);
    int status = ok ? run_files(args, &paths, pool) : fo_complain(NULL, &error);
    fo_job_pool_destroy(pool);
    fo_paths_free(&paths);
    return status;
}

const fo_command fo_command_test = {
    .name = "test",
    .operands = {"[PATH...]"},
    .help = "Run scenario tests.",
    .details = "A folder is searched for files named *.test.yaml. The default is the current one.",
    .flags = FO_FLAGS(
        {"filter", FO_FLAG_TEXT, "TEXT", "Run only those whose file or name contains this."},
        {"verbose", FO_FLAG_SWITCH, NULL, "List those that pass too."},
        {"json", FO_FLAG_SWITCH, NULL, "Print the results as JSON."},
        {"junit", FO_FLAG_TEXT, "FILE", "Also write the results as JUnit XML."},
        {"coverage", FO_FLAG_SWITCH, NULL, "Name the states and transitions that none reaches."},
        {"lcov", FO_FLAG_TEXT, "FILE", "Also write that coverage in lcov's format."},
        {"measures", FO_FLAG_TEXT, "FILE", "Write each run's measures as CSV."},
        {"record-dir", FO_FLAG_TEXT, "FOLDER", "Write a recording of each scenario."},
        {"force", FO_FLAG_SWITCH, NULL, "Let an output overwrite any file but a scenario."},
        FO_THREADS_FLAG),
    .run = run_test,
};
