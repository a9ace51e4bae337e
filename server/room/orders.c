// The table of requests, and those that change something.
#include "server/room/orders.h"

#include "sim/base/text.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

enum { MAX_STEPS = 100000 };

// Files the order's error as the rules' refusal, and not as a malformed request.
static bool refused(fo_order *order) {
    order->code = "refused";
    return false;
}

static bool check_range(fo_order *order, int64_t tick) {
    fo_tick_range range = fo_stage_range(&order->room->stage);
    if (tick >= range.first && tick <= range.last) {
        return true;
    }
    order->code = "no_history";
    return fo_fail(&order->error, FO_BAD_INPUT,
                   "no history at tick %" PRId64 "; it holds ticks %" PRId64 " to %" PRId64, tick,
                   range.first, range.last);
}

bool fo_order_tick(fo_order *order, int64_t *tick) {
    *tick = fo_world_tick(order->room->stage.world);
    return fo_request_integer(order->request, "tick", -FO_INTEGER_MAX, FO_INTEGER_MAX, tick,
                              &order->error) &&
           check_range(order, *tick);
}

static const json_t *argument(fo_order *order, const char *key, json_type type, const char *what) {
    const json_t *value = json_object_get(order->request->body, key);
    if (!value || json_typeof(value) != type) {
        fo_fail(&order->error, FO_BAD_INPUT, "`%s` must be %s", key, what);
        return NULL;
    }
    return value;
}

// Time --------------------------------------------------------------------------------------------

static bool go_to(fo_order *order, int64_t tick) {
    fo_room *room = order->room;
    if (tick == fo_world_tick(room->stage.world)) {
        return true;
    }
    if (room->stage.replay) {
        room->failure.code = FO_OK;
    }
    return fo_stage_seek(&room->stage, tick, &order->error) || refused(order);
}

// Drops what came after the tick shown, if anything did.
static bool drop_future(fo_order *order) {
    if (!order->room->stage.is_past) {
        return true;
    }
    if (!fo_stage_commit(&order->room->stage, &order->error)) {
        return refused(order);
    }
    fo_room_after_cut(order->room);
    return true;
}

static bool check_not_failed(fo_order *order) {
    const fo_room *room = order->room;
    if (room->failure.code == FO_OK || room->stage.is_past) {
        return true;
    }
    fo_fail(&order->error, FO_BAD_INPUT, "the world has stopped; go back or change it first: %s",
            room->failure.message);
    return refused(order);
}

static bool obey_pause(fo_order *order) {
    fo_room_set_paused(order->room, true);
    return true;
}

static bool obey_resume(fo_order *order) {
    if (!check_not_failed(order) || !drop_future(order)) {
        return false;
    }
    fo_room_set_paused(order->room, !fo_room_can_step(order->room));
    return true;
}

static bool obey_seek(fo_order *order) {
    int64_t tick;
    return fo_order_tick(order, &tick) && go_to(order, tick) && obey_pause(order);
}

static bool obey_step(fo_order *order) {
    fo_room *room = order->room;
    int64_t ticks = 1, shown = fo_world_tick(room->stage.world);
    if (!fo_request_integer(order->request, "ticks", -MAX_STEPS, MAX_STEPS, &ticks,
                            &order->error)) {
        return false;
    }
    int64_t target = shown + ticks, last = fo_stage_range(&room->stage).last;
    if (room->stage.replay && ticks == 1 && target <= last && fo_room_can_step(room)) {
        fo_room_set_paused(room, true);
        (void)fo_room_step(room, true); // Unlike a seek, this shows the tick's events.
        return true;
    }
    if (room->stage.replay || target <= last) {
        return check_range(order, target) && go_to(order, target) && obey_pause(order);
    }
    if (!check_not_failed(order) || !go_to(order, last)) {
        return false;
    }
    fo_room_set_paused(room, true);
    fo_show(room, true);
    for (int64_t left = target - last; left > 0 && fo_room_can_step(room); left--) {
        (void)fo_room_step(room, left == 1);
        if (left > 1 && fo_room_about(room).is_closing) { // Or its recording would not be finished.
            order->code = "closing";
            return fo_fail(&order->error, FO_BAD_INPUT, "the room is closing");
        }
    }
    return true;
}

static bool obey_rewind(fo_order *order) {
    int64_t tick;
    return fo_order_tick(order, &tick) && go_to(order, tick) && drop_future(order);
}

static bool obey_takeover(fo_order *order) {
    fo_room *room = order->room;
    int64_t tick;
    if (!room->stage.replay) {
        fo_fail(&order->error, FO_BAD_INPUT, "the room is already live");
        return refused(order);
    }
    if (!fo_order_tick(order, &tick) || !go_to(order, tick)) {
        return false;
    }
    if (!fo_stage_commit(&room->stage, &order->error)) {
        return refused(order);
    }
    if (!fo_tape_start(room, false, &order->error)) {
        fo_log_error(room->house->log, FO_ALARM, room->name, "cannot record", &order->error);
    }
    room->failure.code = FO_OK;
    room->are_seats_free = true;
    fo_call_roll(room);
    fo_seat_waiting_guests(room);
    return true;
}

// Changes -----------------------------------------------------------------------------------------

static bool read_inputs(fo_order *order, const json_t *line, fo_inputs *inputs) {
    const fo_world *world = order->room->stage.world;
    fo_input_source source = {fo_world_game(world), fo_world_tick(world) + 1, .is_strict = true};
    char *text = json_dumps(line, JSON_COMPACT);
    fo_unpacked map = {0};
    bool is_read = (text || fo_fail_memory(&order->error)) &&
                   fo_unpack_json(&map, (fo_bytes){text, text ? strlen(text) : 0}, &order->error) &&
                   fo_read_input(inputs, &map.root, source, &order->error);
    fo_unpacked_free(&map);
    free(text);
    FO_EACH (input, *inputs) {
        if (is_read && input->type < FO_SPAWN) {
            is_read = fo_fail(&order->error, FO_BAD_INPUT, "an operator may spawn, send or edit");
        }
        is_read = is_read && fo_world_check_input(world, input, &order->error);
    }
    return is_read || refused(order);
}

static bool obey_input(fo_order *order) {
    const json_t *line = argument(order, "input", JSON_OBJECT, "a map");
    fo_inputs inputs = {0};
    bool is_taken = line && read_inputs(order, line, &inputs) && drop_future(order);
    FO_EACH (input, inputs) {
        is_taken = is_taken &&
                   (fo_inputs_add(&order->room->orders, input) || fo_fail_memory(&order->error));
    }
    if (is_taken) {
        order->room->failure.code = FO_OK;
    }
    fo_inputs_free(&inputs);
    return is_taken;
}

static bool obey_bookmark(fo_order *order) {
    fo_stage *stage = &order->room->stage;
    const json_t *name = argument(order, "name", JSON_STRING, "text");
    if (!name || !fo_timeline_bookmark(stage->timeline, json_string_value(name), &order->error)) {
        return false;
    }
    stage->marks.version++;
    return true;
}

static bool decode(fo_order *order, const json_t *data, fo_buffer *file) {
    size_t size = json_string_length(data);
    uint8_t *bytes = (uint8_t *)fo_buffer_extend(file, size);
    if (!bytes) {
        return fo_fail_memory(&order->error);
    }
    return sodium_base642bin(bytes, size, json_string_value(data), size, NULL, &file->size, NULL,
                             sodium_base64_VARIANT_ORIGINAL) == 0 ||
           fo_fail(&order->error, FO_BAD_INPUT, "`data` is not base64");
}

static bool obey_load(fo_order *order) {
    fo_room *room = order->room;
    const json_t *data = argument(order, "data", JSON_STRING, "a save, in base64");
    fo_buffer file = {0};
    bool is_loaded =
        data && decode(order, data, &file) &&
        (fo_stage_load(&room->stage, (fo_bytes){file.bytes, file.size}, &order->error) ||
         refused(order));
    fo_buffer_free(&file);
    if (is_loaded) {
        fo_room_after_cut(room);
    }
    return is_loaded;
}

static bool obey_reload(fo_order *order) {
    const json_t *sources = argument(order, "sources", JSON_ARRAY, "a list of files");
    if (!sources) {
        return false;
    }
    fo_edition *edition = fo_compile_sources(sources, &order->error);
    bool is_reloaded = edition && fo_room_reload(order->room, edition, &order->error);
    fo_edition_release(edition);
    return is_reloaded || refused(order);
}

// The table ---------------------------------------------------------------------------------------

typedef enum effect {
    READS,   // Writes its own result.
    STEERS,  // Answered with the status.
    CHANGES, // The same, and only for a live room.
} effect;

typedef struct command {
    const char *name;
    effect effect;
    bool (*obey)(fo_order *order);
} command;

static const command commands[] = {
    {"status", READS, fo_report_status},  {"create", READS, fo_report_status},
    {"marks", READS, fo_report_marks},    {"state", READS, fo_report_state},
    {"inspect", READS, fo_report_entity}, {"game", READS, fo_report_game},
    {"save", READS, fo_report_save},      {"history", READS, fo_report_history},
    {"pause", STEERS, obey_pause},        {"resume", STEERS, obey_resume},
    {"seek", STEERS, obey_seek},          {"step", STEERS, obey_step},
    {"takeover", STEERS, obey_takeover},  {"rewind", CHANGES, obey_rewind},
    {"input", CHANGES, obey_input},       {"bookmark", CHANGES, obey_bookmark},
    {"load", CHANGES, obey_load},         {"reload", CHANGES, obey_reload},
};

static const command *find_command(fo_order *order) {
    fo_guess guess = {.wrong = fo_command_of(order->request)};
    for (size_t i = 0; i < FO_COUNT(commands); i++) {
        if (strcmp(commands[i].name, guess.wrong) == 0) {
            return &commands[i];
        }
        fo_guess_consider(&guess, commands[i].name);
    }
    fo_fail(&order->error, FO_BAD_INPUT, "no such command%s", fo_guess_hint(&guess));
    return NULL;
}

static bool has_closed(fo_order *order) {
    if (order->room->phase != FO_CLOSED) {
        return false;
    }
    order->code = order->room->parting_code;
    fo_fail(&order->error, FO_BAD_INPUT, "%.500s", order->room->parting.text);
    return true;
}

static bool carry_out(fo_order *order) {
    fo_room *room = order->room;
    const command *row = has_closed(order) ? NULL : find_command(order);
    if (!row) {
        return false;
    }
    if (row->effect == CHANGES && !room->stage.timeline) {
        fo_fail(&order->error, FO_BAD_INPUT, "a recording is playing; take it over first");
        return refused(order);
    }
    room->is_attended |= row->effect != READS;
    bool is_done = row->obey(order);
    if (has_closed(order)) {
        return false;
    }
    if (row->obey != fo_report_status) { // Which is polled, and disturbs nothing.
        fo_stage_settle(&room->stage);
        fo_show(room, room->is_paused);
    }
    fo_room_publish(room);
    if (is_done && row->effect != READS) {
        fo_log_write(room->house->log, FO_INFO, room->name, "operator: %s, now at tick %" PRId64,
                     row->name, fo_world_tick(room->stage.world));
        return fo_report_status(order);
    }
    return is_done;
}

void fo_obey(fo_room *room, fo_caller caller, const fo_request *request) {
    fo_answer answer;
    fo_answer_begin(&answer, caller, request);
    fo_order order = {room, request, &answer.result, "bad_request"};
    if (carry_out(&order)) {
        fo_answer_send(&answer);
    } else {
        fo_answer_refuse(&answer, order.code, fo_error_sentence(&order.error).text);
    }
}
