// An operator's requests that only read.
#include "server/room/orders.h"

#include "sim/model/describe.h"
#include "sim/state/describe.h"

#include <sodium.h>
#include <string.h>

static const char *recorder_state(const fo_room *room) {
    return !room->spool ? "off" : room->is_recorder_failing ? "failing" : "ok";
}

bool fo_report_status(fo_order *order) {
    fo_room *room = order->room;
    const fo_stage *stage = &room->stage;
    fo_tick_range range = fo_stage_range(stage);
    fo_writer *out = order->result;
    fo_write_map(out);
    fo_write_text(fo_key(out, "room"), room->name);
    fo_write_text(fo_key(out, "game"), fo_game_name(fo_room_game(room)));
    fo_write_text(fo_key(out, "mode"), stage->timeline ? "live" : "playback");
    fo_write_integer(fo_key(out, "tick"), fo_world_tick(stage->world));
    fo_write_integer(fo_key(out, "tick_rate"), fo_game_tick_rate(fo_room_game(room)));
    fo_write_integer(fo_key(out, "dimensions"), fo_game_dimensions(fo_room_game(room)));
    fo_write_integer(fo_key(out, "first"), range.first);
    fo_write_integer(fo_key(out, "last"), range.last);
    fo_write_bool(fo_key(out, "paused"), room->is_paused);
    fo_write_integer(fo_key(out, "epoch"), fo_feeds_epoch(room->feeds));
    fo_write_hex(fo_key(out, "hash"), fo_world_hash(stage->world));
    fo_write_unsigned(fo_key(out, "players"), room->player_count);
    fo_write_unsigned(fo_key(out, "spectators"), room->guests.count - room->player_count);
    fo_write_text(fo_key(out, "failure"), room->failure.code ? room->failure.message : NULL);
    fo_write_text(fo_key(out, "recorder"), recorder_state(room));
    fo_write_unsigned(fo_key(out, "marks_version"), stage->marks.version);
    fo_write_end(out);
    return true;
}

static void begin_mark(fo_writer *out, int64_t tick, const char *type, const char *name) {
    fo_write_map(out);
    fo_write_integer(fo_key(out, "tick"), tick);
    fo_write_text(fo_key(out, "type"), type);
    fo_write_text(fo_key(out, "name"), name);
}

bool fo_report_marks(fo_order *order) {
    fo_stage *stage = &order->room->stage;
    order->room->is_scouting = true; // A recording is searched only if somebody wants to know.
    fo_writer *out = order->result;
    fo_write_map(out);
    fo_write_list(fo_key(out, "marks"));
    FO_EACH (moment, stage->marks.moments) {
        begin_mark(out, moment->tick, moment->entity ? "death" : "wave", moment->name);
        fo_write_integer(fo_key(out, moment->entity ? "entity" : "wave"),
                         moment->entity ? moment->entity : moment->wave);
        fo_write_end(out);
    }
    size_t count;
    const fo_mark *marks = fo_stage_bookmarks(stage, &count);
    for (size_t i = 0; i < count; i++) {
        if (marks[i].type == FO_MARK_BOOKMARK && !marks[i].is_abandoned) {
            begin_mark(out, marks[i].tick, "bookmark", marks[i].text);
            fo_write_end(out);
        }
    }
    fo_write_end(out);
    fo_write_end(out);
    return true;
}

static const fo_world *world_asked_for(fo_order *order) {
    int64_t tick;
    return fo_order_tick(order, &tick) ? fo_stage_peek(&order->room->stage, tick, &order->error)
                                       : NULL;
}

bool fo_report_state(fo_order *order) {
    const fo_world *world = world_asked_for(order);
    if (world) {
        fo_state state = fo_world_state(world);
        fo_write_state(order->result, &state, FO_NONE);
    }
    return world != NULL;
}

bool fo_report_entity(fo_order *order) {
    fo_id entity = FO_NONE;
    if (!fo_request_integer(order->request, "entity", 1, FO_INTEGER_MAX, &entity, NULL) ||
        entity == FO_NONE) {
        return fo_fail(&order->error, FO_BAD_INPUT, "`entity` must be an id");
    }
    const fo_world *world = world_asked_for(order);
    if (!world) {
        return false;
    }
    fo_state state = fo_world_state(world);
    fo_writer *out = order->result;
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

bool fo_report_game(fo_order *order) {
    fo_buffer text = {0};
    fo_unpacked game = {0};
    bool is_described = (fo_game_describe(fo_room_game(order->room), true, &text) ||
                         fo_fail_memory(&order->error)) &&
                        fo_unpack_json(&game, (fo_bytes){text.bytes, text.size}, &order->error);
    if (is_described) {
        fo_write_object(order->result, &game.root);
    }
    fo_unpacked_free(&game);
    fo_buffer_free(&text);
    return is_described;
}

// Ends the open map with the file's bytes, as text in either encoding.
static bool end_with_data(fo_order *order, fo_bytes file) {
    size_t size = sodium_base64_encoded_len(file.size, sodium_base64_VARIANT_ORIGINAL);
    char *text = malloc(size);
    if (!text) {
        return fo_fail_memory(&order->error);
    }
    sodium_bin2base64(text, size, (const uint8_t *)file.data, file.size,
                      sodium_base64_VARIANT_ORIGINAL);
    fo_write_sized_text(fo_key(order->result, "data"), text, size - 1);
    fo_write_end(order->result);
    free(text);
    return true;
}

bool fo_report_save(fo_order *order) {
    const fo_world *world = world_asked_for(order);
    if (!world) {
        return false;
    }
    fo_write_map(order->result);
    fo_write_integer(fo_key(order->result, "tick"), fo_world_tick(world));
    fo_buffer file = {0};
    bool is_saved = fo_save_write(world, &file, &order->error) &&
                    end_with_data(order, (fo_bytes){file.bytes, file.size});
    fo_buffer_free(&file);
    return is_saved;
}

bool fo_report_history(fo_order *order) {
    const fo_stage *stage = &order->room->stage;
    fo_tick_range range = fo_stage_range(stage);
    fo_write_map(order->result);
    fo_write_integer(fo_key(order->result, "first"), range.first);
    fo_write_integer(fo_key(order->result, "last"), range.last);
    if (!stage->timeline) {
        return end_with_data(order, stage->def.file);
    }
    fo_buffer file = {0};
    bool is_written = fo_timeline_write_history(stage->timeline, range.first, range.last,
                                                fo_buffer_sink(&file), &order->error) &&
                      end_with_data(order, (fo_bytes){file.bytes, file.size});
    fo_buffer_free(&file);
    return is_written;
}
