// Cutting a stretch of a recording out as a scenario: a save, the inputs after it, and
// expectations.
#include "sim/base/text.h"
#include "sim/state/describe.h"
#include "tools/cli/cli.h"
#include "tools/cli/values.h"
#include "tools/play/archive.h"
#include "tools/scenario/yaml_text.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#define ENDING ".test.yaml"

enum { ENTITIES_PINNED = 8, INPUTS_LISTED = 100 };

// In the order of writing, so that a scenario is never there without the rest.
enum { SAVE, LOG, SCENARIO, FILES };

typedef struct cutting {
    const fo_args *args;
    const char *out;
    fo_archive archive;
    fo_replay *replay;
    int64_t from, to;
    fo_buffer paths[FILES], texts[FILES];
} cutting;

static void put_pair(fo_buffer *out, const char *key, const char *text) {
    fo_buffer_format(out, "%s: ", key);
    fo_add_yaml_text(out, text);
    fo_buffer_text(out, "\n");
}

// A scenario names its game from its own folder.
static bool put_game(cutting *cut, const char *game, fo_error *error) {
    char folder[PATH_MAX], from[PATH_MAX + 1], to[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)fo_folder_size(cut->out), cut->out);
    if (fo_is_folder(game) || !realpath(game, to)) {
        put_pair(&cut->texts[SCENARIO], "game", game);
        return fo_builtin_game(game) || fo_fail(error, FO_IO, "there is no game \"%.100s\"", game);
    }
    if (!realpath(folder, from)) {
        return fo_fail(error, FO_IO, "there is no folder for %.200s", cut->out);
    }
    size_t end = strlen(from), shared = 0;
    memcpy(from + end, end > 1 ? "/" : "\0", 2);
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    fo_buffer path = {0};
    for (const char *c = from + shared; *c; c++) {
        fo_buffer_text(&path, *c == '/' ? "../" : "");
    }
    fo_buffer_text(&path, to + shared);
    cut->texts[SCENARIO].failed |= path.failed;
    put_pair(&cut->texts[SCENARIO], "game", fo_text_to_print(&path));
    fo_buffer_free(&path);
    return true;
}

static void put_constants(cutting *cut) {
    fo_buffer *out = &cut->texts[SCENARIO];
    const char *text;
    for (size_t i = 0; (text = fo_flag_nth(cut->args, "set", i)); i++) {
        size_t size = strcspn(text, "=");
        bool is_replaced = false;
        const char *later;
        for (size_t j = i + 1; (later = fo_flag_nth(cut->args, "set", j)); j++) {
            is_replaced |= strncmp(later, text, size + 1) == 0;
        }
        fo_buffer_text(out, i ? "" : "set:\n");
        if (!is_replaced) {
            fo_buffer_format(out, "  %.*s: %s\n", (int)size, text, text + size + 1);
        }
    }
}

// Many inputs would bury the rest of the scenario, so they get a log of their own.
static bool put_inputs(cutting *cut, fo_error *error) {
    unsigned dimensions = fo_game_dimensions(fo_world_game(fo_replay_world(cut->replay)));
    fo_inputs inputs = {0};
    bool ok = fo_recording_inputs(cut->archive.recording, cut->from + 1, cut->to, &inputs, error);
    bool is_listed = inputs.count <= INPUTS_LISTED;
    fo_buffer *out = &cut->texts[is_listed ? SCENARIO : LOG];
    if (!is_listed) {
        put_pair(&cut->texts[SCENARIO], "inputs", fo_base_name(cut->paths[LOG].bytes));
    } else if (inputs.count) {
        fo_buffer_text(out, "inputs:\n");
    }
    fo_buffer line = {0};
    FO_EACH (input, inputs) {
        fo_buffer_clear(&line);
        fo_writer json = fo_json_writer(&line);
        fo_write_input(&json, input, dimensions);
        out->failed |= line.failed;
        fo_buffer_text(out, is_listed ? "  - " : "");
        fo_add_json_as_yaml(out, fo_text_to_print(&line));
        fo_buffer_text(out, "\n");
    }
    fo_buffer_free(&line);
    fo_inputs_free(&inputs);
    return ok;
}

static void pin_entity(fo_buffer *out, const fo_game *game, const fo_table *table, size_t row) {
    fo_id id = fo_cell_at(table, fo_find_field(table, "id"), 0, row);
    const fo_field *position = fo_find_field(table, "position"),
                   *health = fo_find_field(table, "health");
    fo_value place = {.type = FO_VEC, .vec = fo_vec_at(table, position, row)};
    fo_shown shown = fo_show_value(game, place);
    fo_buffer_format(out, "      # %s\n      - entity(%" PRId64 ").position == vec(%.*s)\n",
                     table->name, id, (int)strlen(shown.text) - 2, shown.text + 1);
    if (health) {
        fo_value value = {.type = FO_NUMBER, .cell = fo_cell_at(table, health, 0, row)};
        fo_buffer_format(out, "      - entity(%" PRId64 ").health == %s\n", id,
                         fo_show_value(game, value).text);
    }
    fo_branch states = fo_find_branch(table, "states");
    for (size_t i = states.first; i < states.end; i++) {
        const char *path = fo_name_at(table, &table->fields[i], row), *dot = strrchr(path, '.');
        char claim[512];
        (void)snprintf(claim, sizeof claim, "in_state(entity(%" PRId64 "), \"%s\")", id,
                       dot ? dot + 1 : path);
        fo_buffer_text(out, "      - ");
        fo_add_yaml_text(out, claim);
        fo_buffer_text(out, "\n");
    }
}

// Without --expect, the test says that the stretch ends as it did in the recording.
static bool pin_the_end(cutting *cut, fo_error *error) {
    if (!fo_replay_seek(cut->replay, cut->to, error)) {
        return false;
    }
    const fo_world *world = fo_replay_world(cut->replay);
    fo_state state = fo_world_state(world);
    fo_sorter entities = {0};
    bool ok = fo_list_entities(&state, &entities) || fo_fail_memory(error);
    const fo_table *own = &state.tables[FO_WORLD_TABLE];
    const char *outcome = fo_name_at(own, fo_find_field(own, "outcome"), 0);
    fo_buffer_format(&cut->texts[SCENARIO], "  - at end:\n      - outcome == %s\n",
                     outcome ? outcome : "none");
    for (size_t i = 0; ok && i < FO_MIN(entities.count, ENTITIES_PINNED); i++) {
        pin_entity(&cut->texts[SCENARIO], fo_world_game(world),
                   &state.tables[fo_listed_table(entities.items[i])],
                   fo_listed_row(entities.items[i]));
    }
    fo_sorter_free(&entities);
    return ok;
}

static const fo_mark *find_mark(const cutting *cut, fo_mark_type type) {
    const fo_recording_info *about = fo_recording_about(cut->archive.recording);
    for (const fo_mark *mark = about->marks; mark < about->marks + about->mark_count; mark++) {
        if (mark->type == type && !mark->is_abandoned && mark->tick > cut->from &&
            mark->tick <= cut->to) {
            return mark;
        }
    }
    return NULL;
}

static bool put_expectations(cutting *cut, fo_error *error) {
    fo_buffer *out = &cut->texts[SCENARIO];
    fo_buffer_format(out, "run: %" PRId64 "\nexpect:\n", cut->to);
    const char *text;
    for (size_t i = 0; (text = fo_flag_nth(cut->args, "expect", i)); i++) {
        size_t size = strcspn(text, ":");
        if (!text[size]) {
            return fo_fail(error, FO_BAD_INPUT, "--expect takes \"WHEN: WHAT\", not \"%.100s\"",
                           text);
        }
        fo_buffer_format(out, "  - %s\n", text);
    }
    if (fo_flag_given(cut->args, "expect")) {
        return true;
    }
    if (find_mark(cut, FO_MARK_FAILURE) ||
        cut->to > fo_recording_about(cut->archive.recording)->last_tick) {
        fo_buffer_text(out, "  - never: {stop: \"\"}\n");
        return true;
    }
    return pin_the_end(cut, error);
}

static bool choose_stretch(cutting *cut, fo_error *error) {
    fo_archive_warn(&cut->archive);
    const fo_recording_info *about = fo_recording_about(cut->archive.recording);
    const char *to = fo_flag_text(cut->args, "to");
    int64_t last = about->last_tick + about->has_unfinished_tick;
    cut->to = last;
    if (!fo_archive_tick(&cut->archive, fo_flag_text(cut->args, "from"), &cut->from, error) ||
        (to && !fo_archive_tick(&cut->archive, to, &cut->to, error))) {
        return false;
    }
    if (cut->from < about->first_tick || cut->to > last || cut->from >= cut->to) {
        return fo_fail(error, FO_BAD_INPUT,
                       "ticks %" PRId64 " to %" PRId64 " are no stretch of its %" PRId64
                       " to %" PRId64,
                       cut->from, cut->to, about->first_tick, last);
    }
    static const fo_mark_type breaks[] = {FO_MARK_LOAD, FO_MARK_RELOAD, FO_MARK_GAP};
    for (size_t i = 0; i < FO_COUNT(breaks); i++) {
        const fo_mark *mark = find_mark(cut, breaks[i]);
        if (mark) {
            return fo_fail(error, FO_BAD_INPUT,
                           "a scenario cannot hold the %s at tick %" PRId64
                           "; cut to one side of it",
                           fo_mark_name(mark->type), mark->tick);
        }
    }
    cut->replay = fo_replay_create(&(fo_replay_def){cut->archive.recording}, cut->from, error);
    return cut->replay;
}

static bool compose(cutting *cut, fo_error *error) {
    static const char *const endings[FILES] = {".save", ".jsonl", ENDING};
    for (size_t i = 0; i < FILES; i++) {
        fo_buffer_format(&cut->paths[i], "%.*s%s", (int)(strlen(cut->out) - strlen(ENDING)),
                         cut->out, endings[i]);
        if (cut->paths[i].failed) {
            return fo_fail_memory(error);
        }
    }
    const char *game = fo_flag_text(cut->args, "game"), *name = fo_flag_text(cut->args, "name");
    if (name) {
        put_pair(&cut->texts[SCENARIO], "name", name);
    }
    if (!choose_stretch(cut, error) ||
        !fo_save_write(fo_replay_world(cut->replay), &cut->texts[SAVE], error) ||
        (game && !put_game(cut, game, error))) {
        return false;
    }
    put_constants(cut);
    put_pair(&cut->texts[SCENARIO], "load", fo_base_name(cut->paths[SAVE].bytes));
    const fo_buffer *text = &cut->texts[SCENARIO];
    return put_inputs(cut, error) && put_expectations(cut, error) &&
           (fo_utf8_prefix(text->bytes, text->size) == text->size ||
            fo_fail(error, FO_BAD_INPUT,
                    "a scenario is UTF-8 text, and a name or path given for it is not"));
}

static bool write_files(const cutting *cut, fo_error *error) {
    for (size_t i = 0; i < FILES; i++) {
        const char *path = cut->paths[i].bytes;
        bool is_recording = fo_is_same_file(path, cut->archive.path);
        if (cut->texts[i].size && fo_file_exists(path) &&
            (is_recording || !fo_flag_given(cut->args, "force"))) {
            return fo_fail_at(error, FO_IO, (fo_where){path}, "%s",
                              is_recording ? "it is the recording"
                                           : "it exists; --force replaces it");
        }
    }
    for (size_t i = 0; i < FILES; i++) {
        if (!cut->texts[i].size && !cut->texts[i].failed) {
            continue;
        }
        if (!fo_write_buffer(cut->paths[i].bytes, &cut->texts[i], error)) {
            return false;
        }
        fo_print(stderr, "wrote %s\n", cut->paths[i].bytes);
    }
    return true;
}

static int run_cut(const fo_args *args) {
    const char *path = args->operands[0];
    cutting cut = {args, args->operands[1]};
    if (!fo_ends_with(cut.out, ENDING)) {
        return fo_misuse(args,
                         "SCENARIO must end in " ENDING ", or `foliot test` would not find it");
    }
    fo_error error;
    bool ok = fo_archive_open(&cut.archive, path, false, &error) && compose(&cut, &error) &&
              write_files(&cut, &error);
    for (size_t i = 0; i < FILES; i++) {
        fo_buffer_free(&cut.paths[i]);
        fo_buffer_free(&cut.texts[i]);
    }
    fo_replay_destroy(cut.replay);
    fo_archive_close(&cut.archive);
    return ok ? FO_EXIT_FINE : fo_complain(path, &error);
}

const fo_command fo_command_cut = {
    .name = "cut",
    .operands = {"RECORDING", "SCENARIO"},
    .help = "Cut a stretch of a recording out as a scenario test.",
    .details =
        "Writes SCENARIO, which ends in .test.yaml, and beside it the save that it starts from.\n"
        "Without --expect, it expects a stretch that failed not to, and any other to end as it "
        "did.",
    .flags = FO_FLAGS(
        {"from", FO_FLAG_TEXT, "TICK", "Where the test starts: a tick, time or bookmark.",
         .fallback = "start"},
        {"to", FO_FLAG_TEXT, "TICK", "Where it ends. The default is the last."},
        {"game", FO_FLAG_TEXT, "GAME", "Test this game, and not the copy in the recording."},
        {"expect", FO_FLAG_TEXT, "TEXT", "An expectation, such as \"at end: count(orb) == 0\".",
         .repeats = true},
        {"name", FO_FLAG_TEXT, "TEXT", "The scenario's name."},
        {"force", FO_FLAG_SWITCH, NULL, "Replace files that exist."}),
    .run = run_cut,
};
