// A room's life: opening, a turn on the pool, and closing.
#include "server/room/inside.h"

#include "sim/base/text.h"
#include "sim/model/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define CHORE_TIME (250 * FO_MILLISECOND)    // Between the turns of a room that is not ticking.
#define STRAGGLER_TIME (20 * FO_MILLISECOND) // The same, while it owes somebody a frame.
#define SCOUT_TIME (2 * FO_MILLISECOND)      // Spent on finding a recording's marks, in one turn.

static void close_room(fo_room *room, fo_ending ending, const char *code, const char *reason) {
    if (room->phase == FO_CLOSED) {
        return;
    }
    if (room->phase == FO_OPEN) {
        fo_log_write(room->house->log, FO_INFO, room->name, "closed at tick %" PRId64 ": %s",
                     fo_stage_range(&room->stage).last, reason);
    }
    room->phase = FO_CLOSED;
    room->parting_code = code;
    (void)snprintf(room->parting.text, sizeof room->parting.text, "%s", reason);
    while (room->guests.count > 0) {
        fo_guest_dismiss(room->guests.items[0], code, reason);
    }
    fo_free_seats(room);
    fo_feeds_destroy(room->feeds);
    fo_stage_close(&room->stage);
    fo_spool_close(room->spool, ending != FO_END_FOR_NOW && room->house->keeps_notes);
    room->feeds = NULL;
    room->spool = NULL;
}

static void hear_loss(void *context, const fo_error *problem) {
    const fo_room *room = context;
    fo_log_write(room->house->log, FO_WARNING, room->name, "%s", fo_error_sentence(problem).text);
}

fo_edition *fo_compile_sources(const json_t *list, fo_error *error) {
    size_t count = json_array_size(list);
    fo_source *sources = calloc(count + 1, sizeof *sources);
    if (!sources) {
        fo_fail_memory(error);
        return NULL;
    }
    bool is_valid = count > 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *text = json_object_get(json_array_get(list, i), "text");
        const json_t *name = json_object_get(json_array_get(list, i), "name");
        sources[i] =
            (fo_source){json_string_value(name), json_string_value(text), json_string_length(text)};
        is_valid &= sources[i].name && sources[i].text;
    }
    fo_game *game = NULL;
    if (is_valid) {
        game = fo_game_create(&(fo_game_def){.sources = sources, .source_count = count}, error);
    } else {
        fo_fail(error, FO_BAD_INPUT, "`sources` must be a list of files, each with name and text");
    }
    free(sources);
    return fo_edition_create(game, error);
}

static bool open_room(fo_room *room, bool is_now, fo_error *error) {
    fo_room_def *def = &room->def;
    if (!room->follows_server) {
        fo_edition_release(def->stage.edition);
        def->stage.edition = fo_compile_sources(room->sources, error);
    }
    bool is_open = (def->stage.edition || room->follows_server) &&
                   fo_stage_open(&room->stage, &def->stage, error) &&
                   ((room->feeds = fo_feeds_create(room->stage.world)) || fo_fail_memory(error)) &&
                   fo_tape_start(room, is_now, error);
    fo_edition_release(def->stage.edition);
    json_decref(room->sources);
    def->stage.edition = NULL;
    room->sources = NULL;
    if (!is_open) {
        return false;
    }
    room->phase = FO_OPEN;
    room->shown_cuts = room->stage.cuts;
    room->is_paused = def->is_paused || def->awaits_player;
    room->are_seats_free = def->awaits_player;
    fo_restore_note(room, def->note);
    fo_call_roll(room);
    fo_log_write(room->house->log, FO_INFO, room->name, "opened %s at tick %" PRId64,
                 fo_game_name(fo_room_game(room)), fo_world_tick(room->stage.world));
    return true;
}

bool fo_room_open(fo_room *room, fo_error *error) {
    return open_room(room, true, error);
}

// Time --------------------------------------------------------------------------------------------

void fo_room_set_paused(fo_room *room, bool is_paused) {
    room->is_note_stale |= room->is_paused != is_paused;
    room->is_paused = is_paused;
    room->def.awaits_player = false;
    if (is_paused) {
        room->metronome.rate = 0;
    }
}

// Starts the clock afresh if it was stopped, or if the game's rate has changed.
static fo_nanos next_beat(fo_room *room) {
    if (room->phase != FO_OPEN || room->is_paused) {
        return FO_NEVER;
    }
    unsigned rate = fo_game_tick_rate(fo_room_game(room));
    if (room->metronome.rate != rate) {
        room->metronome = fo_metronome_start(rate, fo_clock_now());
    }
    return fo_metronome_due(&room->metronome);
}

static bool has_run_out(const fo_room *room) {
    return room->def.has_tick_limit && room->ticks_run >= room->def.tick_limit;
}

bool fo_room_can_step(const fo_room *room) {
    const fo_stage *stage = &room->stage;
    return room->failure.code == FO_OK && !has_run_out(room) &&
           !(stage->replay && fo_replay_is_over(stage->replay));
}

static void fail(fo_room *room, const fo_error *error) {
    room->failure = *error;
    fo_room_set_paused(room, true);
    fo_count(room->house->metrics, FO_ROOM_FAILURES, 1);
    fo_log_error(room->house->log, FO_ALARM, room->name, "stopped", error);
    fo_stage *stage = &room->stage;
    if (stage->timeline && fo_timeline_about(stage->timeline).is_broken) {
        close_room(room, FO_END_FOR_GOOD, "closing", error->message);
        return;
    }
    if (stage->replay && error->code != FO_INVARIANT && error->code != FO_DIVERGED) {
        (void)fo_stage_seek(stage, fo_stage_range(stage).first, NULL); // That tick is half done.
    }
    fo_show(room, true);
    // The whole reason can quote private vars.
    const char *outline = error->code == FO_INVARIANT ? "an invariant failed; the log says which"
                                                      : "the game cannot go on; the log says why";
    FO_EACH (guest, room->guests) {
        const char *reason = (*guest)->pass.is_operator ? error->message : outline;
        fo_say_error((*guest)->caller, "failed", reason, NULL);
    }
}

bool fo_room_step(fo_room *room, bool is_last) {
    fo_error error;
    bool is_fine = (fo_gather_inputs(room) || fo_fail_memory(&error)) &&
                   fo_stage_step(&room->stage, &room->batch, &error);
    room->ticks_run++;
    fo_count(room->house->metrics, FO_TICKS, 1);
    if (is_fine) {
        fo_show(room, is_last || !fo_room_can_step(room));
    } else {
        fail(room, &error);
    }
    return is_fine;
}

static void keep_time(fo_room *room) {
    fo_nanos due = next_beat(room), now = fo_clock_now();
    if (due != FO_NEVER && !fo_room_can_step(room)) {
        fo_room_set_paused(room, true);
    } else if (now >= due) {
        fo_metrics *metrics = room->house->metrics;
        fo_count(metrics, FO_TICKS_SKIPPED, fo_metronome_beat(&room->metronome, now));
        (void)fo_room_step(room, false);
        fo_histogram_add(&metrics->tick_lateness, now - due);
        fo_histogram_add(&metrics->tick_time, fo_clock_now() - now);
    }
}

void fo_room_after_cut(fo_room *room) {
    room->failure.code = FO_OK;
    fo_inputs_clear(&room->orders);
    fo_call_roll(room);
    fo_show(room, true);
}

bool fo_room_reload(fo_room *room, fo_edition *edition, fo_error *error) {
    if (!fo_stage_reload(&room->stage, edition, error)) {
        fo_show(room, room->is_paused);
        return false;
    }
    fo_log_write(room->house->log, FO_INFO, room->name, "reloaded %s at tick %" PRId64,
                 fo_game_name(edition->game), fo_world_tick(room->stage.world));
    fo_inputs orders = room->orders; // The world goes on, so they still mean what they did.
    room->orders = (fo_inputs){0};
    fo_room_after_cut(room);
    FO_EACH (order, orders) {
        fo_error cause;
        if (!fo_world_check_input(room->stage.world, order, &cause) ||
            !(fo_inputs_add(&room->orders, order) || fo_fail_memory(&cause))) {
            fo_log_error(room->house->log, FO_WARNING, room->name, "an input is dropped", &cause);
        }
    }
    fo_inputs_free(&orders);
    return true;
}

// A turn ------------------------------------------------------------------------------------------

static bool is_match_over(const fo_room *room) {
    const fo_cell *outcome =
        fo_world_state(room->stage.world).tables[FO_WORLD_TABLE].columns[FO_OUTCOME];
    // The seats of a room that is stopped never run out of grace.
    return (outcome && outcome[0] != 0) || room->failure.code != FO_OK ||
           (room->is_paused ? room->player_count : room->seats.count) == 0;
}

static void close_if_over(fo_room *room, fo_ending ending, fo_nanos now) {
    if (room->guests.count > 0 || (room->seats.count > 0 && !room->is_paused) ||
        !room->empty_since) {
        room->empty_since = now;
    }
    if (ending == FO_END_FOR_GOOD) {
        close_room(room, ending, "closing", "the room was closed");
    } else if (ending == FO_END_FOR_NOW) {
        close_room(room, ending, "closing", "the server is stopping");
    } else if (has_run_out(room)) {
        close_room(room, FO_END_FOR_GOOD, "closing", "the last tick has been run");
    } else if (ending == FO_END_AFTER_MATCH && is_match_over(room)) {
        close_room(room, FO_END_FOR_GOOD, "closing", "the match is over");
    } else if (!room->def.is_permanent && now - room->empty_since > room->house->empty_time) {
        close_room(room, FO_END_FOR_GOOD, "closing", "the room was empty");
    }
}

static fo_nanos do_chores(fo_room *room, fo_nanos now) {
    fo_tape_tend(room, now);
    if (room->has_stragglers && room->is_paused) {
        fo_send_frames(room);
    }
    while (room->is_scouting && fo_clock_now() < now + SCOUT_TIME) {
        room->is_scouting = fo_stage_scout(&room->stage);
    }
    return now + (room->is_scouting ? 0 : room->has_stragglers ? STRAGGLER_TIME : CHORE_TIME);
}

static fo_room_facts gather_facts(fo_room *room) {
    fo_room_facts facts = {
        .players = room->player_count,
        .spectators = room->guests.count - room->player_count,
        .due = next_beat(room),
        .is_paused = room->is_paused,
        .is_failed = room->failure.code != FO_OK,
        .is_recorder_failing = room->is_recorder_failing && room->phase == FO_OPEN,
        .is_attended = room->is_attended,
        .is_done = has_run_out(room),
        .is_closing = room->phase == FO_CLOSED,
    };
    if (room->phase == FO_OPEN) {
        const char *game = fo_game_name(fo_room_game(room));
        memcpy(facts.game, game, fo_utf8_prefix(game, strnlen(game, sizeof facts.game - 1)));
        facts.tick = fo_world_tick(room->stage.world);
    }
    return facts;
}

void fo_room_publish(fo_room *room) {
    fo_room_facts facts = gather_facts(room);
    (void)fo_publish_facts(room, &facts);
}

static fo_nanos take_turn(void *context) {
    fo_room *room = context;
    fo_error error;
    if (room->phase == FO_UNOPENED && !open_room(room, false, &error)) {
        fo_log_error(room->house->log, FO_ALARM, room->name, "cannot open", &error);
        close_room(room, FO_END_FOR_GOOD, "refused", fo_error_sentence(&error).text);
        fo_room_publish(room); // So that its name is free by the time that anyone is told.
    }
    fo_ending ending = fo_read_mail(room);
    if (ending < FO_END_FOR_NOW) {
        keep_time(room);
    }
    fo_nanos now = fo_clock_now(), next = FO_NEVER;
    if (room->phase == FO_OPEN) {
        next = do_chores(room, now);
        close_if_over(room, ending, now);
    }
    fo_room_facts facts = gather_facts(room);
    bool has_mail = !fo_publish_facts(room, &facts);
    if (room->phase == FO_CLOSED && !has_mail) {
        return room->guest_count == 0 ? FO_TASK_DONE : FO_NEVER;
    }
    return has_mail && facts.due == FO_NEVER ? now : FO_MIN(next, facts.due);
}

static void finish(void *context) {
    fo_room *room = context;
    const fo_house *house = room->house;
    fo_room_facts facts = gather_facts(room);
    facts.is_finished = true;
    (void)fo_publish_facts(room, &facts); // From here on, the room may be gone.
    house->on_finished(house->context);
}

fo_room *fo_room_create(const fo_house *house, const fo_room_def *def, fo_error *error) {
    fo_room *room = calloc(1, sizeof *room);
    if (!room) {
        fo_fail_memory(error);
        return NULL;
    }
    FO_ASSERT(uv_mutex_init(&room->lock) == 0);
    room->house = house;
    (void)snprintf(room->name, sizeof room->name, "%s", def->name);
    room->def = *def;
    room->def.stage.listener = (fo_listener){hear_loss, room};
    fo_edition_hold(def->stage.edition);
    room->sources = json_deep_copy(def->sources);
    room->follows_server = !def->sources;
    room->task = (fo_task){.run = take_turn, .finish = finish, .context = room};
    room->next_letter = &room->first_letter;
    room->facts.due = FO_NEVER;
    return room;
}

const char *fo_room_name(const fo_room *room) {
    return room->name;
}

void fo_room_destroy(fo_room *room) {
    if (!room) {
        return;
    }
    close_room(room, FO_END_FOR_NOW, "closing", "the server is stopping");
    (void)fo_read_mail(room);
    fo_edition_release(room->def.stage.edition);
    json_decref(room->sources);
    FO_FREE(room->guests);
    fo_buffer_free(&room->out);
    fo_inputs_free(&room->orders);
    fo_inputs_free(&room->batch);
    uv_mutex_destroy(&room->lock);
    free(room);
}
