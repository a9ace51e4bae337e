#include "tools/why/why.h"
#include "tools/cli/cli.h"
#include "tools/cli/values.h"
#include "tools/play/archive.h"
#include "tools/play/flag_script.h"

#include <inttypes.h>
#include <string.h>

static bool choose_entity(fo_question *question, const char *text, fo_error *error) {
    return fo_choose_entity(text, fo_replay_world(question->replay), &question->entity, error);
}

static bool is_there(const fo_question *question) {
    size_t table, row;
    return fo_world_find(fo_replay_world(question->replay), question->entity, &table, &row);
}

// The entity may have been removed in the very tick that is asked about.
static bool find_subject(fo_question *question, const char *text, fo_error *error) {
    int64_t tick = fo_world_tick(fo_replay_world(question->replay));
    bool ok = choose_entity(question, text, error);
    if ((!ok || !is_there(question)) && tick > question->origin->tick) {
        fo_error earlier;
        ok = (fo_replay_seek(question->replay, tick - 1, &earlier) &&
              choose_entity(question, text, &earlier)) ||
             ok;
    }
    if (!ok || is_there(question)) {
        return ok;
    }
    fo_question existence = *question;
    existence.field = "id";
    if (!fo_find_last_change(&existence, &tick, error)) {
        return false;
    }
    return tick < 0 ? fo_fail(error, FO_BAD_INPUT,
                              "there is no entity %" PRId64 " from tick %" PRId64 " to %" PRId64,
                              question->entity, question->origin->tick, question->tick)
                    : fo_fail(error, FO_BAD_INPUT,
                              "entity %" PRId64 " was removed at tick %" PRId64
                              "; ask with --at %" PRId64,
                              question->entity, tick, tick);
}

// What was played before a load is another world's past, and a gap's ticks are not there to search.
static const fo_mark *find_origin(const fo_recording_info *about, int64_t tick) {
    const fo_mark *origin = NULL;
    for (const fo_mark *mark = about->marks; mark < about->marks + about->mark_count; mark++) {
        bool is_break = mark->type == FO_MARK_LOAD || mark->type == FO_MARK_GAP;
        if (!mark->is_abandoned && mark->tick <= tick && (!origin || is_break)) {
            origin = mark;
        }
    }
    FO_ASSERT(origin); // The first keyframe that survives has a cause.
    return origin;
}

// The tick that crashed or passed a limit can be asked about too.
static bool choose_tick(fo_question *question, const fo_archive *archive, const char *text,
                        fo_error *error) {
    const fo_recording_info *about = fo_recording_about(archive->recording);
    int64_t last = about->last_tick + about->has_unfinished_tick;
    question->tick = about->last_tick + about->hit_limit;
    if (text && !fo_archive_tick(archive, text, &question->tick, error)) {
        return false;
    }
    if (question->tick <= about->first_tick || question->tick > last) {
        return fo_fail(error, FO_BAD_INPUT,
                       "it does not compute tick %" PRId64 "; it starts from tick %" PRId64
                       " and ends with tick %" PRId64,
                       question->tick, about->first_tick, last);
    }
    question->origin = find_origin(about, question->tick);
    if (question->origin->tick == question->tick) {
        return fo_fail(error, FO_BAD_INPUT,
                       "it does not compute tick %" PRId64 ", which comes from a %s",
                       question->tick, fo_mark_name(question->origin->type));
    }
    question->recording = archive->recording;
    question->replay = fo_replay_create(&(fo_replay_def){archive->recording},
                                        FO_MIN(question->tick, about->last_tick), error);
    return question->replay;
}

static void tell_subject(const fo_question *question, fo_writer *json) {
    const fo_world *world = fo_replay_world(question->replay);
    size_t table = FO_WORLD_TABLE, row;
    bool is_entity = fo_world_find(world, question->entity, &table, &row);
    if (json) {
        fo_write_map(json);
        fo_write_integer(fo_key(json, "tick"), question->tick);
        fo_write_script_value(fo_key(json, "entity"), fo_world_game(world),
                              (fo_value){.type = FO_ENTITY, .cell = question->entity});
        fo_write_text(fo_key(json, "kind"),
                      is_entity ? fo_world_state(world).tables[table].name : NULL);
    } else {
        fo_paint(stdout, FO_BOLD, "%s at %s\n",
                 is_entity ? fo_show_entity(world, question->entity).text : "the world",
                 fo_show_tick(fo_world_game(world), question->tick).text);
    }
}

static bool explain_tick(const fo_question *question, fo_writer *json, fo_error *error) {
    fo_account account;
    bool ok = fo_take_account(question, question->tick, &account, error);
    if (ok) {
        tell_subject(question, json);
        fo_tell_steps(&account, json);
    }
    if (ok && account.stop.code && json) {
        fo_write_text(fo_key(json, "stop"), account.stop.message);
    } else if (ok && account.stop.code) {
        fo_print(stdout, "Then the world stops: %s\n", account.stop.message);
    }
    fo_account_free(&account);
    return ok;
}

static void tell_field(const fo_question *question, const fo_buffer *value, int64_t changed,
                       fo_writer *json) {
    static const char *const axes[] = {"", ".x", ".y", ".z"};
    const fo_game *game = fo_world_game(fo_replay_world(question->replay));
    char path[512];
    (void)snprintf(path, sizeof path, "%s%s", question->field, axes[question->axis + 1]);
    if (json) {
        fo_write_text(fo_key(json, "field"), path);
        fo_write_encoded(fo_key(json, "value"), value->bytes, value->size, 1);
        fo_write_tick(fo_key(json, "last_change"), changed);
    } else if (changed < 0) {
        fo_mark_type type = question->origin->type;
        fo_print(stdout, "%s is %s, as it has been since the %s at %s.\n", path, value->bytes,
                 fo_mark_name(type == FO_MARK_RESUME ? FO_MARK_START : type),
                 fo_show_tick(game, question->origin->tick).text);
    } else {
        fo_print(stdout, "%s is %s. It last changed at %s:\n", path, value->bytes,
                 fo_show_tick(game, changed).text);
    }
}

static bool explain_field(const fo_question *question, fo_writer *json, fo_error *error) {
    fo_buffer value = {0};
    fo_account account = {0};
    int64_t changed;
    fo_read_answer(question, fo_replay_world(question->replay), &value);
    tell_subject(question, json);
    bool ok = (!value.failed || fo_fail_memory(error)) &&
              fo_find_last_change(question, &changed, error) &&
              (changed < 0 || fo_take_account(question, changed, &account, error));
    if (ok) {
        tell_field(question, &value, changed, json);
        fo_tell_changes(&account, json);
    }
    fo_account_free(&account);
    fo_buffer_free(&value);
    return ok;
}

static bool answer(fo_question *question, const fo_args *args, fo_error *error) {
    const char *entity = fo_flag_text(args, "entity"), *field = fo_flag_text(args, "field");
    if ((entity && !find_subject(question, entity, error)) ||
        (field && !fo_choose_field(question, field, error))) {
        return false;
    }
    fo_buffer out = {0};
    fo_writer writer = fo_json_writer(&out), *json = fo_flag_given(args, "json") ? &writer : NULL;
    bool ok = field ? explain_field(question, json, error) : explain_tick(question, json, error);
    if (ok && json) {
        fo_write_end(json);
        ok = fo_print_line(&out, error);
    }
    fo_buffer_free(&out);
    free((void *)question->field);
    return ok;
}

static int run_why(const fo_args *args) {
    if (!fo_flag_given(args, "entity") && !fo_flag_given(args, "field")) {
        return fo_misuse(args, "say what to explain, with --entity, --field or both");
    }
    fo_archive archive = {0};
    fo_question question = {.axis = -1};
    fo_error error;
    bool ok = fo_archive_open(&archive, args->operands[0], false, &error);
    if (ok) {
        fo_archive_warn(&archive);
        ok = choose_tick(&question, &archive, fo_flag_text(args, "at"), &error) &&
             answer(&question, args, &error);
    }
    fo_replay_destroy(question.replay);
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
        {"at", FO_FLAG_TEXT, "TICK", "A tick, time or bookmark. The default is the end."},
        {"json", FO_FLAG_SWITCH, NULL, "Print the answer as JSON."}),
    .run = run_why,
};
