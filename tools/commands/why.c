#include "proto/why/why.h"
#include "tools/cli/cli.h"
#include "tools/play/archive.h"
#include "tools/play/flag_script.h"
#include "tools/why/print.h"

#include <string.h>

// A kind or a script is asked at the tick, or just before it, since the tick may remove the entity.
static bool choose_entity(fo_why_def *def, const char *text, fo_error *error) {
    int64_t tick = FO_MIN(def->tick, fo_recording_about(def->recording)->last_tick);
    fo_replay *replay = fo_replay_create(&(fo_replay_def){def->recording}, tick, error);
    fo_error earlier;
    bool ok = replay && (fo_choose_entity(text, fo_replay_world(replay), &def->entity, error) ||
                         (tick > 0 && fo_replay_seek(replay, tick - 1, &earlier) &&
                          fo_choose_entity(text, fo_replay_world(replay), &def->entity, &earlier)));
    fo_replay_destroy(replay);
    return ok;
}

// Cuts MACHINE.STATE.N into its parts, in place. The state may have dots of its own.
static bool read_transition(char *text, fo_why_def *def) {
    char *first = strchr(text, '.'), *last = strrchr(text, '.');
    uint64_t index;
    if (first == last || !fo_parse_whole(last + 1, &index) || index > UINT32_MAX) {
        return false;
    }
    *first = *last = '\0';
    def->machine = text;
    def->state = first + 1;
    def->transition = (uint32_t)index;
    return true;
}

static void show_progress(void *context, int64_t done, int64_t total) {
    fo_progress *bar = context;
    bar->total = (uint64_t)total;
    fo_progress_update(bar, (uint64_t)done);
}

static bool answer(fo_why_def def, bool wants_json, fo_error *error) {
    fo_progress bar = {.label = "searching"};
    def.progress = show_progress;
    def.context = &bar;
    fo_buffer out = {0};
    fo_writer writer = wants_json ? fo_json_writer(&out) : fo_msgpack_writer(&out);
    bool ok = fo_write_why(&def, &writer, error);
    fo_progress_clear(&bar);
    fo_unpacked tree = {0};
    ok = ok && (wants_json ? fo_print_line(&out, error)
                           : fo_unpack(&tree, (fo_bytes){out.bytes, out.size}, error));
    if (ok && !wants_json) {
        fo_print_why(&tree.root);
    }
    fo_unpacked_free(&tree);
    fo_buffer_free(&out);
    return ok;
}

static int run_why(const fo_args *args) {
    const char *entity = fo_flag_text(args, "entity"), *at = fo_flag_text(args, "at");
    fo_why_def def = {.tick = FO_LAST_TICK, .field = fo_flag_text(args, "field")};
    if (!entity && !def.field) {
        return fo_misuse(args, "say what to explain, with --entity, --field or both");
    }
    char transition[512];
    if (fo_flag_given(args, "transition")) {
        (void)snprintf(transition, sizeof transition, "%s", fo_flag_text(args, "transition"));
        if (!read_transition(transition, &def)) {
            return fo_misuse(args, "--transition is MACHINE.STATE.N, such as guard.dazed.0");
        }
    }
    fo_archive archive = {0};
    fo_error error;
    bool ok = fo_archive_open(&archive, args->operands[0], false, &error);
    if (ok) {
        fo_archive_warn(&archive);
        def.recording = archive.recording;
        ok = (!at || fo_archive_tick(&archive, at, &def.tick, &error)) &&
             fo_check_why_tick(def.recording, &def.tick, &error) &&
             (!entity || choose_entity(&def, entity, &error)) &&
             answer(def, fo_flag_given(args, "json"), &error);
    }
    fo_archive_close(&archive);
    return ok ? FO_EXIT_FINE : fo_complain(args->operands[0], &error);
}

const fo_command fo_command_why = {
    .name = "why",
    .operands = {"RECORDING"},
    .help = "Explain what an entity did on a tick, or what last changed a field.",
    .flags = FO_FLAGS(
        {"entity", FO_FLAG_TEXT, "WHO", "Explain " FO_WHO "."},
        {"field", FO_FLAG_TEXT, "NAME",
         "Such as health, position.x, state or a var. Without --entity, one of the world's, such "
         "as shared.score."},
        {"transition", FO_FLAG_TEXT, "MACHINE.STATE.N",
         "Explain the last time that it took this transition. N counts from 0.",
         .excludes = "field"},
        {"at", FO_FLAG_TEXT, "TICK", "A tick, time or bookmark. The default is the end."},
        {"json", FO_FLAG_SWITCH, NULL, "Print the answer as JSON."}),
    .run = run_why,
};
