#include "tools/cli/cli.h"
#include "tools/play/outputs.h"
#include "tools/scenario/scenario.h"

#include <inttypes.h>

typedef struct test_run {
    const fo_args *args;
    fo_junit results;
    fo_progress bar;
    fo_paths recorded;
    int status;
} test_run;

static void keep_recording(test_run *run, const fo_scenario_result *result) {
    fo_error error;
    fo_progress_clear(&run->bar);
    if (fo_write_named(fo_flag_text(run->args, "record-dir"), result->name, ".replay",
                       result->recording, fo_flag_given(run->args, "force"), &run->recorded,
                       &error)) {
        fo_print(stderr, "recorded %s\n", run->recorded.items[run->recorded.count - 1]);
    } else {
        run->status = fo_complain(NULL, &error);
    }
}

static void print_result(const fo_scenario_result *result) {
    fo_print_verdict(result->verdict);
    fo_print(stdout, " %s", result->name);
    fo_paint(stdout, FO_DIM, " (%s:%" PRIu32 ")\n", result->path, result->line);
    (void)fflush(stdout);
    if (result->verdict == FO_BROKEN) {
        fo_print(stderr, "%s", result->message);
    } else if (result->verdict == FO_FAILED) {
        fo_print(stdout, "%s\n", result->message);
    }
}

static void hear(void *context, const fo_scenario_result *result) {
    test_run *run = context;
    fo_junit_add(&run->results, (fo_junit_case){result->path, result->name, result->verdict,
                                                result->message, result->milliseconds});
    if (result->verdict != FO_PASSED || fo_flag_given(run->args, "verbose")) {
        fo_progress_clear(&run->bar);
        print_result(result);
    }
    if (result->recording->size || result->recording->failed) {
        keep_recording(run, result);
    }
}

static int summarise(test_run *run) {
    const size_t *counts = run->results.counts;
    size_t failed = counts[FO_FAILED] + counts[FO_BROKEN];
    const char *junit = fo_flag_text(run->args, "junit");
    fo_error error;
    if (junit && !fo_junit_write(&run->results, "foliot test", junit, &error)) {
        run->status = fo_complain(junit, &error);
    }
    if (!counts[FO_PASSED] && !failed) {
        fo_fail(&error, FO_BAD_INPUT, "found no scenario %s",
                fo_flag_given(run->args, "filter") ? "that matches the filter"
                                                   : "file; their names end in .test.yaml");
        return fo_complain(NULL, &error);
    }
    fo_paint(stdout, failed ? FO_RED : FO_GREEN, "%zu passed, %zu failed\n", counts[FO_PASSED],
             failed);
    return counts[FO_BROKEN] ? FO_EXIT_BAD
                             : FO_MAX(run->status, failed ? FO_EXIT_FINDING : FO_EXIT_FINE);
}

static bool find_scenarios(const fo_args *args, fo_paths *paths, fo_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < FO_MAX(args->operand_count, 1); i++) {
        ok = fo_find_files(args->operands[i] ? args->operands[i] : ".", ".test.yaml", paths, error);
    }
    const char *junit = fo_flag_text(args, "junit");
    return ok && (!junit || fo_check_report(junit, paths, fo_flag_given(args, "force"), error));
}

static int run_test(const fo_args *args) {
    fo_paths paths = {0};
    fo_error error;
    if (!find_scenarios(args, &paths, &error)) {
        fo_paths_free(&paths);
        return fo_complain(NULL, &error);
    }
    test_run run = {.args = args, .bar = {.label = "testing", .total = paths.count}};
    for (size_t i = 0; i < paths.count; i++) {
        fo_progress_update(&run.bar, i);
        fo_run_scenarios(&(fo_scenario_def){paths.items[i], fo_flag_text(args, "filter"),
                                            fo_flag_given(args, "record-dir"), hear, &run});
    }
    fo_progress_clear(&run.bar);
    int status = summarise(&run);
    fo_junit_free(&run.results);
    fo_paths_free(&run.recorded);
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
        {"junit", FO_FLAG_TEXT, "FILE", "Also write the results as JUnit XML."},
        {"record-dir", FO_FLAG_TEXT, "FOLDER", "Write a recording of each scenario."},
        {"force", FO_FLAG_SWITCH, NULL, "Let an output overwrite any file but a scenario."}),
    .run = run_test,
};
