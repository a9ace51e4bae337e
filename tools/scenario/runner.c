#include "tools/scenario/runner.h"

#include "sim/base/text.h"
#include "tools/cli/files.h"
#include "tools/cli/progress.h"

#include <inttypes.h>
#include <string.h>

static const fo_form scenario_form = {"a scenario",
                                      0,
                                      {"name", "game", "with", "alone", "seed", "seeds", "load",
                                       "let", "inputs", "expect", "run", "until", "set", "sweep",
                                       "measure", "refused", "scenarios"}};

typedef struct scenario_file {
    const fo_scenario_def *def;
    fo_buffer bytes;
    fo_arena arena;
    fo_report report;
    fo_reader reader;
    const fo_node *scopes[FO_MAX_SCOPES];
    fo_scenario scenario;
    uint64_t began;
} scenario_file;

static void add_problem(void *context, const fo_error *problem) {
    fo_buffer *message = context;
    fo_buffer_text(message, problem->file);
    if (problem->line) {
        fo_buffer_format(message, ":%" PRIu32, problem->line);
    }
    if (problem->column) {
        fo_buffer_format(message, ":%" PRIu32, problem->column);
    }
    fo_buffer_format(message, "%s%s\n", *problem->file ? ": " : "", problem->message);
}

// Hands on the result, and makes ready for the next.
static void conclude(scenario_file *file, const char *name, uint32_t line, fo_verdict verdict) {
    const fo_buffer *message = &file->scenario.message;
    uint64_t now = fo_milliseconds();
    fo_scenario_result result = {
        .path = file->def->path,
        .name = name ? name : file->def->path,
        .line = line,
        .verdict = verdict,
        .message = message->failed  ? "out of memory\n"
                   : message->bytes ? message->bytes
                                    : "",
        .milliseconds = now - file->began,
        .scenario = &file->scenario,
    };
    file->def->hear(file->def->context, &result);
    fo_scenario_free(&file->scenario);
    file->report.error_count = file->report.heard_count = 0;
    file->began = now;
}

typedef struct refusal {
    const char *words;
    bool is_heard;
    fo_buffer *errors;
} refusal;

static void hear_refusal(void *context, const fo_error *problem) {
    refusal *wanted = context;
    if (problem->code != FO_OK) {
        wanted->is_heard |= strstr(problem->message, wanted->words) != NULL;
        add_problem(wanted->errors, problem);
    }
}

static bool is_refused(fo_scenario *scenario, const fo_node *node) {
    refusal wanted = {fo_read_text(scenario->reader, node), .errors = &scenario->text};
    if (!fo_scenario_key(scenario, "game") || fo_child(scenario->own, "expect")) {
        return fo_refuse(scenario->reader, node, "`refused` needs a `game`, and no `expect`");
    }
    if (wanted.words) {
        scenario->game = fo_build_scenario_game(scenario, (fo_listener){hear_refusal, &wanted});
    }
    if (!wanted.is_heard && !scenario->reader->report->error_count) {
        fo_buffer_format(&scenario->message, "The game was %s with \"%s\".\n%s",
                         scenario->game ? "accepted, and not refused" : "refused, but not",
                         wanted.words, scenario->text.size ? scenario->text.bytes : "");
    }
    return wanted.is_heard;
}

// Its groups' names and then its own. One without a name goes by its place in the list.
static const char *name_of(scenario_file *file, const fo_node *node, const char *group,
                           size_t number) {
    const char *name = fo_read_text(&file->reader, fo_child(node, "name"));
    if (name) {
        return group ? fo_arena_format(&file->arena, "%s: %s", group, name) : name;
    }
    if (fo_find_pair(node, "scenarios")) {
        return group;
    }
    const char *base = fo_base_name(file->def->path);
    name = group ? group : fo_arena_text(&file->arena, base, strcspn(base, "."));
    return number ? fo_arena_format(&file->arena, "%s %zu", name, number) : name;
}

static bool is_chosen(const scenario_file *file, const char *name) {
    const char *filter = file->def->filter;
    return !filter || strstr(name, filter) || strstr(file->def->path, filter);
}

static fo_verdict run_combination(scenario_file *file) {
    const fo_scenario_def *def = file->def;
    fo_scenario *scenario = &file->scenario;
    const fo_node *refused = fo_scenario_key(scenario, "refused");
    bool passes = refused && is_refused(scenario, refused);
    if (!refused) {
        fo_read_scenario(scenario);
    }
    if (!refused && !file->report.error_count) {
        passes =
            fo_play_scenario(scenario, (fo_play_options){def->pool, def->records, def->coverage});
        if (def->coverage) {
            fo_add_scenario_coverage(scenario, def->coverage);
        }
    }
    return file->report.error_count ? FO_BROKEN : passes ? FO_PASSED : FO_FAILED;
}

// A mistake would most likely come again with every other combination, so it ends the sweep.
static void run_scenario(scenario_file *file, const char *name, size_t depth) {
    fo_scenario unread = {&file->reader,       &file->arena, file->def->path,
                          file->scopes[depth], file->scopes, depth + 1};
    uint32_t line = fo_node_where(&file->reader, unread.own).line;
    unread.sweep = fo_read_sweep(&unread);
    if (file->report.error_count) {
        conclude(file, name, line, FO_BROKEN);
        return;
    }
    fo_verdict verdict = FO_PASSED;
    do {
        const char *full_name = fo_name_combination(&file->arena, &unread.sweep, name);
        if (is_chosen(file, full_name)) {
            file->scenario = unread;
            verdict = run_combination(file);
            conclude(file, full_name, line, verdict);
        }
    } while (verdict != FO_BROKEN && fo_next_combination(&unread.sweep));
}

// A scenario, or a group of them.
static void run_node(scenario_file *file, const fo_node *node, const char *group, size_t number,
                     size_t depth) {
    const char *name = name_of(file, node, group, number);
    const fo_pair *members = fo_find_pair(node, "scenarios");
    fo_read_form(&file->reader, node, &scenario_form);
    if (members && !fo_count_of(&members->value, FO_SEQUENCE)) {
        fo_refuse(&file->reader, &members->key, "`scenarios` must be a list of at least one");
    } else if (members && depth + 1 == FO_MAX_SCOPES) {
        fo_refuse(&file->reader, &members->key, "groups nest at most %d deep", FO_MAX_SCOPES - 1);
    }
    file->scopes[depth] = node;
    if (file->report.error_count) {
        conclude(file, name, fo_node_where(&file->reader, node).line, FO_BROKEN);
    } else if (!members) {
        run_scenario(file, name, depth);
    } else {
        FO_EACH_ITEM (item, &members->value) {
            run_node(file, item, name, (size_t)(item - members->value.items) + 1, depth + 1);
        }
    }
}

static void run_file(void *context) {
    scenario_file *file = context;
    file->reader = fo_reader_make(&file->arena, &file->report);
    fo_source source = {file->def->path, file->bytes.bytes, file->bytes.size};
    const fo_node *root = fo_read_data(&file->reader, source);
    if (!file->report.error_count && !fo_count_of(root, FO_SEQUENCE) &&
        !fo_count_of(root, FO_MAP)) {
        fo_report_error(&file->report, (fo_where){source.name, 1, 1},
                        "this file holds no scenario");
    }
    if (file->report.error_count) {
        conclude(file, NULL, 1, FO_BROKEN);
    } else if (root->shape == FO_MAP) {
        run_node(file, root, NULL, 0, 0);
    } else {
        FO_EACH_ITEM (item, root) {
            run_node(file, item, NULL, (size_t)(item - root->items) + 1, 0);
        }
    }
}

void fo_run_scenarios(const fo_scenario_def *def) {
    scenario_file file = {.def = def, .began = fo_milliseconds()};
    file.report =
        (fo_report){.listener = {add_problem, &file.scenario.message}, .code = FO_BAD_GAME};
    fo_error error;
    if (!fo_read_file(def->path, FO_MAX_TEXT_FILE, &file.bytes, &error) ||
        !(fo_arena_try(&file.arena, run_file, &file) || fo_fail_memory(&error))) {
        add_problem(&file.scenario.message, &error);
        conclude(&file, NULL, 1, FO_BROKEN);
    }
    fo_scenario_free(&file.scenario);
    fo_reader_free(&file.reader);
    fo_arena_free(&file.arena);
    fo_buffer_free(&file.bytes);
}
