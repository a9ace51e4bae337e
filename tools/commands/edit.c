#include "proto/edit/edit.h"
#include "sim/state/diff.h"
#include "tools/cli/cli.h"
#include "tools/play/archive.h"
#include "tools/play/diff_report.h"
#include "tools/play/outputs.h"

typedef struct editor {
    const fo_args *args;
    fo_archive file;
    fo_loaded before;
    fo_state_draft draft;
    fo_world *after;
    const char *at_fault; // The path that an error is about.
} editor;

typedef bool edit_flag(fo_state_draft *draft, const char *text, fo_listener listener,
                       fo_error *error);

static bool apply_json(fo_state_draft *draft, const char *path, fo_listener listener,
                       fo_error *error) {
    fo_buffer text = {0};
    bool ok = fo_read_file(path, FO_MAX_TEXT_FILE, &text, error) &&
              fo_edit_from_json(draft, (fo_bytes){text.bytes, text.size}, listener, error);
    fo_buffer_free(&text);
    return ok;
}

// In the order in which they apply, so that --set can reach an entity that --add has made.
static const struct {
    const char *flag;
    edit_flag *apply;
} edits[] = {{"from-json", apply_json},
             {"remove", fo_edit_remove},
             {"add", fo_edit_add},
             {"set", fo_edit_set}};

static bool open_files(editor *e, fo_error *error) {
    const char *path = e->args->operands[0], *at = fo_flag_text(e->args, "at");
    const char *inputs[] = {path, fo_flag_text(e->args, "from-json")};
    fo_paths read = {0};
    bool ok = fo_archive_open(&e->file, path, true, error) &&
              (!at || e->file.recording ||
               fo_fail(error, FO_BAD_INPUT, "--at needs a recording; a save holds only one tick"));
    for (size_t i = 0; ok && i < FO_COUNT(inputs) && inputs[i]; i++) {
        ok = fo_paths_add(&read, inputs[i], error);
    }
    fo_archive_warn(&e->file);
    ok = ok &&
         fo_check_output(e->args->operands[1], FO_SAVE_FILE, &read, fo_flag_given(e->args, "force"),
                         error) &&
         fo_archive_load(&e->file, at, &e->before, error);
    fo_paths_free(&read);
    return ok;
}

static bool make_world(editor *e, fo_error *error) {
    const char *json = fo_flag_text(e->args, "from-json"), *text;
    bool ok = fo_draft_open(&e->draft, e->before.world, error);
    for (size_t i = 0; i < FO_COUNT(edits); i++) {
        for (size_t n = 0; ok && (text = fo_flag_nth(e->args, edits[i].flag, n)); n++) {
            e->at_fault = text == json ? json : NULL;
            ok = edits[i].apply(&e->draft, text, fo_complainer(), error);
        }
    }
    e->after = ok ? fo_draft_world(&e->draft, error) : NULL;
    return e->after;
}

static bool print_changes(const editor *e, fo_error *error) {
    const char *const *names = e->args->operands;
    if (fo_world_hash(e->before.world) == fo_world_hash(e->after)) {
        FO_WARN("nothing changed: %s holds the same state as %s", names[1], names[0]);
        return true;
    }
    fo_print(stdout, "wrote %s, with these changes:\n", names[1]);
    fo_state before = fo_world_state(e->before.world), after = fo_world_state(e->after);
    fo_diff_report report = {{"the old state", "the new state"}};
    bool ok = fo_state_diff(&before, &after, &(fo_diff_def){fo_diff_report_add, &report});
    return fo_diff_report_end(&report, error) && (ok || fo_fail_memory(error));
}

static int run(const fo_args *args) {
    editor e = {args, .at_fault = args->operands[0]};
    fo_error error;
    bool ok = open_files(&e, &error) && make_world(&e, &error) &&
              fo_write_save(args->operands[1], e.after, &error) && print_changes(&e, &error);
    int status = ok ? FO_EXIT_FINE : fo_complain(e.at_fault, &error);
    fo_world_destroy(e.after);
    fo_draft_close(&e.draft);
    fo_loaded_free(&e.before);
    fo_archive_close(&e.file);
    return status == FO_EXIT_FINE ? status : FO_EXIT_BAD; // Passing a limit is a bad edit too.
}

const fo_command fo_command_edit = {
    .name = "edit",
    .operands = {"SAVE", "OUT"},
    .help = "Change a save's fields, and add or remove entities.",
    .details = "The flags apply in the order of this list. SAVE may be a recording, and OUT may be "
               "SAVE.\n",
    .flags = FO_FLAGS(
        {"at", FO_FLAG_TEXT, "TICK", "Take a recording at this tick, time or bookmark."},
        {"from-json", FO_FLAG_TEXT, "FILE",
         "Take the state from what `show --json` printed; - is standard input."},
        {"remove", FO_FLAG_TEXT, "WHO", "Remove the entity with this id, or all of this kind.",
         .repeats = true},
        {"add", FO_FLAG_TEXT, "ENTITY",
         "Add one: KIND, KIND@X,Y, or a JSON map of its kind and fields.", .repeats = true},
        {"set", FO_FLAG_TEXT, "PATH=VALUE",
         "Set a field, such as entities.1.health=3 or shared.score=9.", .repeats = true},
        {"force", FO_FLAG_SWITCH, NULL, "Let OUT overwrite any file but an input."}),
    .run = run,
};
