#include "tools/cli/cli.h"
#include "tools/cli/values.h"
#include "tools/play/flag_script.h"
#include "tools/play/job_pool.h"
#include "tools/play/outputs.h"
#include "tools/play/playback.h"
#include "tools/play/print.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

typedef struct batch {
    const fo_args *args;
    fo_playback_def def;
    fo_paths inputs; // The game's files and the recordings.
    fo_paths recordings;
    fo_playback_result *results;
    atomic_size_t next;
    fo_progress bar;
} batch;

// Choosing ---------------------------------------------------------------------------------------

static bool read_shard(const char *text, uint64_t *index, uint64_t *count) {
    char first[24];
    size_t size = strcspn(text, "/");
    (void)snprintf(first, sizeof first, "%.*s", (int)FO_MIN(size, sizeof first), text);
    return text[size] && fo_parse_whole(first, index) && fo_parse_whole(text + size + 1, count) &&
           *index >= 1 && *index <= *count;
}

static bool choose_recordings(batch *b, fo_error *error) {
    uint64_t shard, shards;
    if (!read_shard(fo_flag_text(b->args, "shard"), &shard, &shards)) {
        return fo_fail(error, FO_BAD_INPUT, "--shard is I/N with I from 1 to N, such as 2/8");
    }
    size_t first = b->inputs.count;
    bool ok = true;
    for (size_t i = 0; ok && i < b->args->operand_count; i++) {
        ok = fo_find_recordings(b->args->operands[i], &b->inputs, error);
    }
    for (size_t i = first; ok && i < b->inputs.count; i++) {
        ok = (i - first) % shards != shard - 1 ||
             fo_paths_add(&b->recordings, b->inputs.items[i], error);
    }
    return ok;
}

static bool check_outputs(const batch *b, fo_error *error) {
    const fo_playback_def *def = &b->def;
    const char *junit = fo_flag_text(b->args, "junit");
    bool force = fo_flag_given(b->args, "force");
    if (def->save && def->record && strcmp(def->save, def->record) == 0) {
        return fo_fail(error, FO_BAD_INPUT, "--save and --record name the same file");
    }
    return (!junit || fo_check_report(junit, &b->inputs, force, error)) &&
           (!def->save || fo_check_output(def->save, FO_SAVE_FILE, &b->inputs, force, error)) &&
           (!def->record ||
            fo_check_output(def->record, FO_RECORDING_FILE, &b->inputs, force, error));
}

// Reporting --------------------------------------------------------------------------------------

static void print_lines(FILE *out, const char *before, const char *path, const char *text) {
    while (*text) {
        size_t size = strcspn(text, "\n");
        fo_print(out, "%s%s%s%.*s\n", path, *path ? ": " : "", before, (int)size, text);
        text += size + (text[size] == '\n');
    }
}

static void write_outcome(fo_writer *writer, const char *outcome) {
    fo_write_text(writer, outcome && strcmp(outcome, "none") != 0 ? outcome : NULL);
}

static void write_outcomes(fo_writer *writer, const fo_outcomes *outcomes) {
    fo_write_list(writer);
    FO_EACH (change, *outcomes) {
        fo_write_map(writer);
        fo_write_integer(fo_key(writer, "tick"), change->tick);
        write_outcome(fo_key(writer, "outcome"), change->outcome);
        fo_write_end(writer);
    }
    fo_write_end(writer);
}

static void write_result(fo_buffer *line, const char *path, const fo_playback_result *result,
                         bool is_trial) {
    static const char *const verdicts[] = {"passed", "failed", "error"};
    fo_writer writer = fo_json_writer(line);
    fo_write_map(&writer);
    fo_write_text(fo_key(&writer, "file"), path);
    fo_write_text(fo_key(&writer, "verdict"), verdicts[result->verdict]);
    fo_write_tick(fo_key(&writer, "tick"), result->last_tick);
    fo_write_tick(fo_key(&writer, "first_change"), result->first_change);
    write_outcome(fo_key(&writer, "outcome"), result->outcome);
    write_outcome(fo_key(&writer, "recorded_outcome"), result->recorded_outcome);
    if (is_trial) {
        write_outcomes(fo_key(&writer, "outcomes"), &result->outcomes);
        write_outcomes(fo_key(&writer, "recorded_outcomes"), &result->recorded_outcomes);
    }
    fo_write_bool(fo_key(&writer, "whole"), result->is_whole);
    fo_write_bool(fo_key(&writer, "invariants_hold"), result->invariants_hold);
    fo_write_bool(fo_key(&writer, "rewritten"), result->is_rewritten);
    fo_write_text(fo_key(&writer, "message"), result->problem.bytes);
    fo_write_end(&writer);
}

static void print_result(const char *path, const fo_playback_result *result) {
    fo_print_verdict(result->verdict);
    fo_print(stdout, " %s%s%s\n", path, result->summary.size ? ": " : "",
             fo_text_to_print(&result->summary));
}

static bool report(const batch *b, size_t index, fo_error *error) {
    const fo_playback_def *def = &b->def;
    const fo_playback_result *result = &b->results[index];
    const char *path = b->recordings.items[index];
    print_lines(stderr, "warning: ", path, fo_text_to_print(&result->warnings));
    if (def->is_alone) {
        bool is_stdout_taken = def->prints_json || def->prints_trace || def->prints_transitions;
        if (!is_stdout_taken && result->verdict != FO_BROKEN) {
            print_result(path, result);
        }
        (void)fflush(stdout);
        print_lines(stderr, "", path, fo_text_to_print(&result->problem));
        return true;
    }
    if (!fo_flag_given(b->args, "json")) {
        print_result(path, result);
        print_lines(stdout, "      ", "", fo_text_to_print(&result->problem));
        return true;
    }
    fo_buffer line = {0};
    write_result(&line, path, result, def->world.game);
    bool ok = fo_print_line(&line, error);
    fo_buffer_free(&line);
    return ok;
}

static int report_all(const batch *b) {
    fo_junit junit = {0};
    fo_error error;
    bool ok = true;
    for (size_t i = 0; ok && i < b->recordings.count; i++) {
        const fo_playback_result *result = &b->results[i];
        fo_junit_add(&junit, (fo_junit_case){"replay", b->recordings.items[i], result->verdict,
                                             result->problem.bytes, result->milliseconds});
        ok = report(b, i, &error);
    }
    const size_t *counts = junit.counts;
    if (!b->def.is_alone && !fo_flag_given(b->args, "json")) {
        fo_print(stdout, "%zu passed, %zu failed, %zu could not be played\n", counts[FO_PASSED],
                 counts[FO_FAILED], counts[FO_BROKEN]);
    }
    int status = counts[FO_BROKEN]   ? FO_EXIT_BAD
                 : counts[FO_FAILED] ? FO_EXIT_FINDING
                                     : FO_EXIT_FINE;
    const char *path = fo_flag_text(b->args, "junit");
    if (!ok || (path && !fo_junit_write(&junit, "replay", path, &error))) {
        status = fo_complain(NULL, &error);
    }
    fo_junit_free(&junit);
    return status;
}

// Playing ----------------------------------------------------------------------------------------

static void play_some(void *work, size_t worker) {
    batch *b = work;
    for (size_t i = b->next++; i < b->recordings.count; i = b->next++) {
        if (worker == 0 && !b->def.is_alone) {
            fo_progress_update(&b->bar, i);
        }
        fo_play_back(b->recordings.items[i], &b->def, &b->results[i]);
    }
}

// The threads share one recording's ticks, or else take a recording each.
static int play_all(batch *b) {
    fo_error error;
    if (!choose_recordings(b, &error) || !check_outputs(b, &error)) {
        return fo_complain(NULL, &error);
    }
    size_t count = b->recordings.count;
    fo_job_pool *pool = fo_job_pool_create((size_t)fo_flag_whole(b->args, "threads"));
    b->results = calloc(count + 1, sizeof *b->results);
    if (!pool || !b->results) {
        fo_job_pool_destroy(pool);
        fo_fail_memory(&error);
        return fo_complain(NULL, &error);
    }
    b->bar = (fo_progress){.label = "replaying", .total = count};
    if (count == 1) {
        fo_job_pool_serve(pool, &b->def.world);
        play_some(b, 0);
    } else {
        fo_job_pool_run(pool, play_some, b, FO_MIN(count, fo_job_pool_size(pool)));
    }
    fo_progress_clear(&b->bar);
    fo_job_pool_destroy(pool);
    return report_all(b);
}

static fo_playback_def read_flags(const fo_args *args) {
    bool is_alone = args->operand_count == 1 && !fo_is_folder(args->operands[0]);
    bool rewrites = fo_flag_given(args, "rewrite");
    const char *judge = fo_flag_text(args, "judge");
    judge = judge ? judge : rewrites || fo_flag_given(args, "record") ? "outcome" : "hashes";
    return (fo_playback_def){
        .world.portable = fo_flag_given(args, "portable"),
        .judge = strcmp(judge, "hashes") == 0    ? FO_JUDGE_HASHES
                 : strcmp(judge, "outcome") == 0 ? FO_JUDGE_OUTCOME
                                                 : FO_JUDGE_INVARIANTS,
        .from = fo_flag_text(args, "from"),
        .to = fo_flag_text(args, "to"),
        .until = fo_flag_text(args, "until"),
        .tries_unfinished = fo_flag_given(args, "unfinished"),
        .is_strict = fo_flag_given(args, "strict"),
        .rewrites = rewrites,
        .is_alone = is_alone,
        .save = fo_flag_text(args, "save"),
        .record = fo_flag_text(args, "record"),
        .prints_json = is_alone && fo_flag_given(args, "json"),
        .prints_trace = fo_flag_given(args, "trace") ||
                        (fo_flag_given(args, "entity") && !fo_flag_given(args, "json") &&
                         !fo_flag_given(args, "transitions")),
        .prints_transitions = fo_flag_given(args, "transitions"),
        .entity = fo_flag_text(args, "entity"),
    };
}

static int run(const fo_args *args) {
    batch b = {.args = args, .def = read_flags(args)};
    static const char *const for_one[] = {"save", "record", "trace", "transitions", "entity"};
    for (size_t i = 0; !b.def.is_alone && i < FO_COUNT(for_one); i++) {
        if (fo_flag_given(args, for_one[i])) {
            return fo_misuse(args, "--%s takes one recording, not many or a folder", for_one[i]);
        }
    }
    const char *name = fo_flag_text(args, "game");
    if (!name && (b.def.rewrites || fo_flag_given(args, "judge"))) {
        return fo_misuse(args, "--%s needs --game", b.def.rewrites ? "rewrite" : "judge");
    }
    fo_error error;
    fo_opening opening = {.listener = fo_error_complainer(), .files = &b.inputs};
    fo_game *game = name ? fo_open_game(name, opening, &error) : NULL;
    b.def.world.game = game;
    int status = name && !game ? FO_EXIT_BAD : play_all(&b);
    for (size_t i = 0; b.results && i < b.recordings.count; i++) {
        fo_playback_result_free(&b.results[i]);
    }
    free(b.results);
    fo_paths_free(&b.recordings);
    fo_paths_free(&b.inputs);
    fo_game_destroy(game);
    return status;
}

const fo_command fo_command_replay = {
    .name = "replay",
    .operands = {"FILE..."},
    .help = "Simulate recordings again, and check every tick's hash.",
    .details =
        "A FILE may be a folder. A TICK is a number, a time such as 39m30s, \"start\", \"end\"\n"
        "or a bookmark.\n",
    .flags = FO_FLAGS(
        {"from", FO_FLAG_TEXT, "TICK", "Begin here, by the nearest keyframe."},
        {"to", FO_FLAG_TEXT, "TICK", "Stop here. Alone, it goes there by the nearest keyframe."},
        {"until", FO_FLAG_TEXT, "CONDITION", "Stop at the first tick on which a script holds."},
        {"json", FO_FLAG_SWITCH, NULL, "Print the last state; for many files, a verdict each."},
        {"trace", FO_FLAG_SWITCH, NULL, "Print each state.", .excludes = "json|transitions"},
        {"transitions", FO_FLAG_SWITCH, NULL, "Print each transition that is taken."},
        {"entity", FO_FLAG_TEXT, "WHO", "Follow only " FO_WHO "."},
        {"save", FO_FLAG_TEXT, "FILE", "Save the last state; an existing save is replaced."},
        {"record", FO_FLAG_TEXT, "FILE", "Write what is played as a new recording."},
        {"force", FO_FLAG_SWITCH, NULL, "Let an output overwrite any file but an input."},
        {"game", FO_FLAG_TEXT, "GAME", "Try the inputs on an edited game."},
        {"judge", FO_FLAG_TEXT, "WHAT",
         "What --game must keep. The default is hashes, or outcome when recording anew.",
         .choices = "hashes|outcome|invariants"},
        {"rewrite", FO_FLAG_SWITCH, NULL, "Record anew, in place, each that changes but passes.",
         .excludes = "from|to|until|record"},
        {"strict", FO_FLAG_SWITCH, NULL,
         "Fail a recording that is damaged, unfinished or has a gap."},
        {"unfinished", FO_FLAG_SWITCH, NULL, "Also try the tick that a crash left unfinished."},
        {"shard", FO_FLAG_TEXT, "I/N", "Take every Nth recording, from the Ith.",
         .fallback = "1/1"},
        {"junit", FO_FLAG_TEXT, "FILE", "Write the verdicts as JUnit XML."},
        {"threads", FO_FLAG_WHOLE, "N", "Threads to use; one a core unless given.", .least = 1,
         .most = FO_MAX_THREADS},
        {"portable", FO_FLAG_SWITCH, NULL, "Use no vector instructions. The result is the same."}),
    .run = run,
};
