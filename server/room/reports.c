#include "server/room/reports.h"

#include "proto/values.h"
#include "server/system/base64.h"
#include "sim/model/describe.h"
#include "sim/state/describe.h"

#include <string.h>

static const char *recorder_state(const fo_room_recording *recording) {
    return !recording->queue ? "off" : recording->is_failing ? "failing" : "ok";
}

static void write_notice(fo_writer *out, const fo_operator_state *state) {
    if (!state->notice.text[0]) {
        fo_write_null(out);
        return;
    }
    fo_write_map(out);
    fo_write_unsigned(fo_key(out, "number"), state->notice_number);
    fo_write_text(fo_key(out, "text"), state->notice.text);
    fo_write_end(out);
}

static void write_ghost(fo_writer *out, const fo_ghost *ghost) {
    if (!ghost->name) {
        fo_write_null(out);
        return;
    }
    fo_write_map(out);
    fo_write_text(fo_key(out, "file"), ghost->name);
    fo_write_integer(fo_key(out, "first"), ghost->range.first);
    fo_write_integer(fo_key(out, "last"), ghost->range.last);
    fo_write_tick(fo_key(out, "difference"), ghost->difference);
    fo_write_end(out);
}

bool fo_report_status(fo_command_call *call) {
    const fo_match *match = call->match;
    const fo_room_session *session = &match->session;
    const fo_room_clients *clients = &match->clients;
    fo_tick_range range = fo_room_session_range(session);
    fo_writer *out = call->result;
    fo_write_map(out);
    fo_write_text(fo_key(out, "room"), match->room->name);
    fo_write_text(fo_key(out, "game"), fo_game_name(fo_match_game(match)));
    fo_write_text(fo_key(out, "mode"), session->timeline ? "live" : "playback");
    fo_write_integer(fo_key(out, "tick"), fo_world_tick(session->world));
    fo_write_integer(fo_key(out, "tick_rate"), fo_game_tick_rate(fo_match_game(match)));
    fo_write_integer(fo_key(out, "dimensions"), fo_game_dimensions(fo_match_game(match)));
    fo_write_integer(fo_key(out, "first"), range.first);
    fo_write_integer(fo_key(out, "last"), range.last);
    fo_write_bool(fo_key(out, "paused"), match->is_paused);
    fo_write_integer(fo_key(out, "epoch"), fo_feeds_epoch(clients->feeds));
    fo_write_hex(fo_key(out, "hash"), fo_world_hash(session->world));
    fo_write_unsigned(fo_key(out, "players"), clients->player_count);
    fo_write_unsigned(fo_key(out, "spectators"), clients->list.count - clients->player_count);
    fo_write_text(fo_key(out, "failure"), match->failure.code ? match->failure.message : NULL);
    fo_write_text(fo_key(out, "recorder"), recorder_state(&match->recording));
    fo_write_unsigned(fo_key(out, "marks_version"), fo_room_session_marks_version(session));
    fo_write_tick(fo_key(out, "scouted"),
                  session->scout ? fo_world_tick(fo_replay_world(session->scout)) : -1);
    fo_write_text(fo_key(out, "file"), call->state->file_name);
    write_notice(fo_key(out, "notice"), call->state);
    write_ghost(fo_key(out, "ghost"), &call->state->ghost);
    if (call->warning.code != FO_OK) {
        fo_write_text(fo_key(out, "warning"), call->warning.message);
    }
    fo_write_end(out);
    return true;
}

bool fo_report_marks(fo_command_call *call) {
    const fo_ghost *ghost = &call->state->ghost;
    fo_writer *out = call->result;
    fo_write_map(out);
    fo_write_list(fo_key(out, "marks"));
    fo_room_session_write_marks(&call->match->session, out);
    if (ghost->name && ghost->difference >= 0) {
        fo_begin_mark(out, ghost->difference, "difference", ghost->name);
        fo_write_end(out);
    }
    fo_write_end(out);
    fo_write_end(out);
    return true;
}

static const fo_world *world_asked_for(fo_command_call *call) {
    int64_t tick;
    return fo_call_tick(call, &tick)
               ? fo_room_session_peek(&call->match->session, tick, &call->error)
               : NULL;
}

// Accepts NULL, for a world that could not be had.
static bool write_world(fo_command_call *call, const fo_world *world) {
    if (world) {
        fo_state state = fo_world_state(world);
        fo_write_state(call->result, &state, FO_NONE);
    }
    return world != NULL;
}

bool fo_report_state(fo_command_call *call) {
    return write_world(call, world_asked_for(call));
}

bool fo_report_ghost(fo_command_call *call) {
    fo_ghost *ghost = &call->state->ghost;
    if (!ghost->name) {
        fo_fail(&call->error, FO_BAD_INPUT, "there is no second run; `foliot view A B` opens two");
        return fo_call_refuse(call);
    }
    int64_t tick = fo_world_tick(call->match->session.world);
    if (!fo_request_integer(call->request, "tick", 0, FO_INTEGER_MAX, &tick, &call->error)) {
        return false;
    }
    call->code = "no_history";
    return write_world(call, fo_ghost_at(ghost, tick, &call->error));
}

bool fo_report_entity(fo_command_call *call) {
    fo_id entity;
    const fo_world *world = fo_call_entity(call, &entity) ? world_asked_for(call) : NULL;
    if (!world) {
        return false;
    }
    fo_state state = fo_world_state(world);
    fo_writer *out = call->result;
    fo_write_map(out);
    fo_write_integer(fo_key(out, "tick"), state.tick);
    size_t table, row;
    if (fo_world_find(world, entity, &table, &row)) {
        fo_write_entity(fo_key(out, "entity"), &state, table, row, (fo_filter){0});
    } else {
        fo_write_null(fo_key(out, "entity"));
    }
    fo_write_end(out);
    return true;
}

bool fo_report_game(fo_command_call *call) {
    fo_buffer text = {0};
    fo_unpacked game = {0};
    bool is_described = (fo_game_describe(fo_match_game(call->match), true, &text) ||
                         fo_fail_memory(&call->error)) &&
                        fo_unpack_json(&game, (fo_bytes){text.bytes, text.size}, &call->error);
    if (is_described) {
        fo_write_object(call->result, &game.root);
    }
    fo_unpacked_free(&game);
    fo_buffer_free(&text);
    return is_described;
}

// Ends the open map with the file's bytes, as text in either encoding.
static bool end_with_data(fo_command_call *call, fo_bytes file) {
    fo_buffer text = {0};
    fo_add_base64(&text, file.data, file.size);
    bool ok = !text.failed || fo_fail_memory(&call->error);
    if (ok) {
        fo_write_sized_text(fo_key(call->result, "data"), text.bytes, text.size);
        fo_write_end(call->result);
    }
    fo_buffer_free(&text);
    return ok;
}

bool fo_report_save(fo_command_call *call) {
    const fo_world *world = world_asked_for(call);
    if (!world) {
        return false;
    }
    fo_write_map(call->result);
    fo_write_integer(fo_key(call->result, "tick"), fo_world_tick(world));
    fo_buffer file = {0};
    bool is_saved = fo_save_write(world, &file, &call->error) &&
                    end_with_data(call, (fo_bytes){file.bytes, file.size});
    fo_buffer_free(&file);
    return is_saved;
}

bool fo_report_history(fo_command_call *call) {
    const fo_room_session *session = &call->match->session;
    fo_tick_range range = fo_room_session_range(session);
    fo_write_map(call->result);
    fo_write_integer(fo_key(call->result, "first"), range.first);
    fo_write_integer(fo_key(call->result, "last"), range.last);
    if (!session->timeline) {
        return end_with_data(call, session->def.file);
    }
    fo_buffer file = {0};
    bool is_written = fo_timeline_write_history(session->timeline, range.first, range.last,
                                                fo_buffer_sink(&file), &call->error) &&
                      end_with_data(call, (fo_bytes){file.bytes, file.size});
    fo_buffer_free(&file);
    return is_written;
}
