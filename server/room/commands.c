#include "server/room/commands.h"

#include "proto/file/keyframe.h"
#include "proto/idle_edit.h"
#include "server/room/reports.h"
#include "server/system/base64.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_STEPS = 100000,
    MAX_WAITING_INPUTS = 65536, // For the next tick, which a paused room may be slow to run.
};

static bool refuse(fo_command_call *call, const char *reason) {
    fo_fail(&call->error, FO_BAD_INPUT, "%s", reason);
    return fo_call_refuse(call);
}

static int64_t tick_shown(const fo_command_call *call) {
    return fo_world_tick(call->match->session.world);
}

// Time --------------------------------------------------------------------------------------------

static bool go_to(fo_command_call *call, int64_t tick) {
    return fo_match_seek(call->match, tick, &call->error) || fo_call_refuse(call);
}

// With `keep_future`, a request is refused if it would drop the live ticks after `tick`. That lets
// a program ask its user first, with no race against other operators.
static bool check_may_drop(fo_command_call *call, int64_t tick) {
    const fo_timeline *timeline = call->match->session.timeline;
    fo_timeline_info about = timeline ? fo_timeline_about(timeline) : (fo_timeline_info){0};
    if (tick >= about.tick || !fo_request_is_true(call->request, "keep_future")) {
        return true;
    }
    size_t bookmarks = 0;
    for (size_t i = 0; i < about.bookmark_count; i++) {
        bookmarks += about.bookmarks[i].tick > tick;
    }
    call->code = "would_drop";
    return fo_fail(&call->error, FO_BAD_INPUT,
                   "this drops ticks %" PRId64 " to %" PRId64 ", with %zu bookmark%s", tick + 1,
                   about.tick, bookmarks, bookmarks == 1 ? "" : "s");
}

static bool drop_future(fo_command_call *call) {
    return check_may_drop(call, tick_shown(call)) &&
           (fo_match_drop_future(call->match, &call->error) || fo_call_refuse(call));
}

static bool check_not_failed(fo_command_call *call) {
    const fo_match *match = call->match;
    if (match->failure.code == FO_OK || match->session.is_past) {
        return true;
    }
    fo_fail(&call->error, FO_BAD_INPUT, "the world has stopped; go back or change it first: %s",
            match->failure.message);
    return fo_call_refuse(call);
}

static bool run_pause(fo_command_call *call) {
    fo_match_set_paused(call->match, true);
    return true;
}

static bool run_resume(fo_command_call *call) {
    if (!check_not_failed(call) || !drop_future(call)) {
        return false;
    }
    fo_match_set_paused(call->match, !fo_match_can_step(call->match));
    return true;
}

static bool run_seek(fo_command_call *call) {
    int64_t tick;
    return fo_call_tick(call, &tick) && go_to(call, tick) && run_pause(call);
}

static bool run_new_ticks(fo_command_call *call, int64_t count) {
    fo_match *match = call->match;
    fo_match_set_paused(match, true);
    fo_room_clients_show(&match->clients, true);
    for (int64_t left = count; left > 0 && fo_match_can_step(match); left--) {
        fo_match_step(match, left == 1);
        // A server that is stopping has only seconds in which to finish the recording.
        if (left > 1 && fo_mailbox_ending(call->state->mailbox) >= FO_END_FOR_NOW) {
            call->code = "closing";
            return fo_fail(&call->error, FO_BAD_INPUT, "the room is closing");
        }
    }
    return true;
}

static bool run_step(fo_command_call *call) {
    fo_match *match = call->match;
    int64_t ticks = 1;
    if (!fo_request_integer(call->request, "ticks", -MAX_STEPS, MAX_STEPS, &ticks, &call->error)) {
        return false;
    }
    fo_tick_range range = fo_room_session_range(&match->session);
    int64_t target = tick_shown(call) + ticks;
    if (match->session.replay && ticks == 1 && target <= range.last && fo_match_can_step(match)) {
        return run_new_ticks(call, 1); // Unlike a seek, this shows the tick's events.
    }
    if (match->session.replay || target <= range.last) {
        return fo_call_check_tick(call, target, range) && go_to(call, target) && run_pause(call);
    }
    return check_not_failed(call) && go_to(call, range.last) &&
           run_new_ticks(call, target - range.last);
}

static bool run_rewind(fo_command_call *call) {
    int64_t tick, shown = tick_shown(call);
    if (!fo_call_tick(call, &tick) || !check_may_drop(call, tick) || !go_to(call, tick)) {
        return false;
    }
    if (!drop_future(call)) {
        // That tick was of an earlier game, and its world does not fit this one.
        (void)fo_match_seek(call->match, shown, NULL);
        return false;
    }
    return true;
}

static bool run_takeover(fo_command_call *call) {
    int64_t tick;
    if (!call->match->session.replay) {
        return refuse(call, "the room is already live");
    }
    return fo_call_tick(call, &tick) && go_to(call, tick) &&
           (fo_match_take_over(call->match, &call->error) || fo_call_refuse(call));
}

// Changes -----------------------------------------------------------------------------------------

static bool read_inputs(fo_command_call *call, const msgpack_object *line, fo_inputs *inputs) {
    const fo_world *world = call->match->session.world;
    fo_input_source source = {fo_world_game(world), fo_world_tick(world) + 1, .is_strict = true};
    if (!fo_read_input(inputs, line, source, &call->error)) {
        return fo_call_refuse(call);
    }
    const fo_game *newest = fo_world_game(fo_room_session_present(&call->match->session));
    FO_EACH (input, *inputs) {
        if (input->type < FO_SPAWN) {
            return refuse(call, "an operator may spawn, send or edit");
        }
        if (!fo_world_check_input(world, input, &call->error) ||
            !fo_game_check_input(newest, input, &call->error)) {
            return fo_call_refuse(call);
        }
    }
    return call->match->operator_inputs.count + inputs->count <= MAX_WAITING_INPUTS ||
           refuse(call, "65,536 inputs already wait for the next tick");
}

static bool edits_same_field(const fo_input *a, const fo_input *b) {
    return a->type == FO_EDIT && a->entity == b->entity && strcmp(a->name, b->name) == 0;
}

static bool changes_nothing(const fo_match *match, const fo_input *edit) {
    FO_EACH (waiting, match->operator_inputs) {
        if (edits_same_field(waiting, edit)) {
            return false;
        }
    }
    return fo_edit_changes_nothing(match->session.world, edit);
}

static bool run_input(fo_command_call *call) {
    const msgpack_object *line = fo_call_argument(call, "input", MSGPACK_OBJECT_MAP, "a map");
    fo_inputs inputs = {0};
    bool is_taken = line && read_inputs(call, line, &inputs) && drop_future(call);
    FO_EACH (input, inputs) {
        if (is_taken && input->type == FO_EDIT && changes_nothing(call->match, input)) {
            fo_fail(&call->warning, FO_BAD_INPUT,
                    "this edit changes nothing: `%s` already has that value", input->name);
        }
    }
    is_taken = is_taken && fo_match_add_inputs(call->match, &inputs, &call->error);
    fo_inputs_free(&inputs);
    return is_taken;
}

static bool run_bookmark(fo_command_call *call) {
    const msgpack_object *name = fo_call_argument(call, "name", MSGPACK_OBJECT_STR, "text");
    int64_t tick;
    return name && fo_call_tick(call, &tick) &&
           fo_room_session_bookmark(&call->match->session, tick, name->via.str.ptr, &call->error);
}

static bool decode(fo_command_call *call, msgpack_object_str text, fo_buffer *file) {
    return fo_read_base64(text.ptr, text.size, file) ||
           (file->failed ? fo_fail_memory(&call->error)
                         : fo_fail(&call->error, FO_BAD_INPUT, "`data` is not base64"));
}

static bool run_load(fo_command_call *call) {
    const msgpack_object *data =
        fo_call_argument(call, "data", MSGPACK_OBJECT_STR, "a save, in base64");
    fo_buffer file = {0};
    bool is_loaded = data && decode(call, data->via.str, &file) &&
                     check_may_drop(call, tick_shown(call)) &&
                     (fo_match_load(call->match, (fo_bytes){file.bytes, file.size}, &call->error) ||
                      fo_call_refuse(call));
    fo_buffer_free(&file);
    return is_loaded;
}

// From a past tick the migration is tried first, so that a refusal does not cost the future.
static bool try_migration(fo_command_call *call, const fo_game *game) {
    const fo_room_session *session = &call->match->session;
    if (!session->is_past) {
        return true;
    }
    fo_world_def def = session->def.world;
    def.game = game;
    fo_world *trial = fo_carry_world(&def, session->world, session->def.listener, &call->error);
    fo_world_destroy(trial);
    return trial || fo_call_refuse(call);
}

static bool run_reload(fo_command_call *call) {
    const msgpack_object *sources =
        fo_call_argument(call, "sources", MSGPACK_OBJECT_ARRAY, "a list of files");
    if (!sources) {
        return false;
    }
    fo_shared_game *game = fo_compile_sources(sources, &call->error);
    if (!game) {
        return fo_call_refuse(call);
    }
    bool is_reloaded = try_migration(call, game->game) && drop_future(call) &&
                       (fo_match_reload(call->match, game, &call->error) || fo_call_refuse(call));
    fo_shared_game_release(game);
    if (is_reloaded) {
        fo_set_operator_notice(call->state, NULL);
    }
    return is_reloaded;
}

void fo_set_operator_notice(fo_operator_state *state, const char *text) {
    char *notice = state->notice.text;
    (void)snprintf(notice, sizeof state->notice.text, "%s", text ? text : "");
    notice[fo_utf8_prefix(notice, strlen(notice))] = '\0';
    state->notice_number += text != NULL;
}

// The table ---------------------------------------------------------------------------------------

typedef enum effect {
    POLLS,   // Writes its own result, and leaves the session as it was.
    READS,   // Writes its own result, and may have looked at other ticks.
    STEERS,  // Is answered with the status.
    CHANGES, // The same, and only for a live room.
} effect;

typedef struct command {
    const char *name;
    effect effect;
    bool (*run)(fo_command_call *call);
} command;

static const command commands[] = {
    {"status", POLLS, fo_report_status},
    {"create", POLLS, fo_report_status},
    {"marks", POLLS, fo_report_marks},
    {"ghost", POLLS, fo_report_ghost},
    {"state", READS, fo_report_state},
    {"inspect", READS, fo_report_entity},
    {"game", READS, fo_report_game},
    {"save", READS, fo_report_save},
    {"history", READS, fo_report_history},
    {"why", READS, fo_report_why},
    {"trace", READS, fo_report_trace},
    {"pause", STEERS, run_pause},
    {"resume", STEERS, run_resume},
    {"seek", STEERS, run_seek},
    {"step", STEERS, run_step},
    {"takeover", STEERS, run_takeover},
    {"rewind", CHANGES, run_rewind},
    {"input", CHANGES, run_input},
    {"bookmark", CHANGES, run_bookmark},
    {"load", CHANGES, run_load},
    {"reload", CHANGES, run_reload},
};

static const command *find_command(fo_command_call *call) {
    fo_guess guess = {.wrong = fo_command_of(call->request)};
    for (size_t i = 0; i < FO_COUNT(commands); i++) {
        if (strcmp(commands[i].name, guess.wrong) == 0) {
            return &commands[i];
        }
        fo_guess_consider(&guess, commands[i].name);
    }
    fo_fail(&call->error, FO_BAD_INPUT, "no such command%s", fo_guess_hint(&guess));
    return NULL;
}

static bool check_open(fo_command_call *call) {
    fo_match *match = call->match;
    fo_match_close_if_interrupted(match);
    if (match->phase == FO_MATCH_OPEN) {
        return true;
    }
    call->code = match->parting_code;
    return fo_fail(&call->error, FO_BAD_INPUT, "%.500s", match->parting.text);
}

bool fo_run_operator_command(fo_command_call *call) {
    fo_match *match = call->match;
    fo_watchdog_start_work(&match->watchdog);
    call->code = "bad_request";
    const command *row = check_open(call) ? find_command(call) : NULL;
    if (!row) {
        return false;
    }
    if (row->effect == CHANGES && !match->session.timeline) {
        return refuse(call, "a recording is playing; take it over first");
    }
    call->state->is_attended |= row->effect >= STEERS;
    bool is_done = row->run(call);
    if (!check_open(call)) {
        return false;
    }
    if (row->effect != POLLS) {
        fo_room_session_settle(&match->session);
        fo_match_notify(match);
        fo_room_clients_show(&match->clients, match->is_paused);
    }
    if (is_done && row->effect >= STEERS) {
        FO_ROOM_LOG(match->room, FO_INFO, "operator: %s, now at tick %" PRId64, row->name,
                    tick_shown(call));
        return fo_report_status(call);
    }
    return is_done;
}
