#include "server/room/match.h"

#include "sim/model/fields.h"

#include <inttypes.h>
#include <stdio.h>

#define CHORE_TIME (250 * FO_MILLISECOND)    // Between the turns of a room that is not ticking.
#define STRAGGLER_TIME (20 * FO_MILLISECOND) // The same, while it owes somebody a frame.
#define SCOUT_TIME (2 * FO_MILLISECOND)      // Spent on finding a recording's marks, in one turn.

enum { TICKS_BETWEEN_WEIGHINGS = 8 };

// Telling the clients -----------------------------------------------------------------------------

static const char *state_of(const fo_match *match) {
    const fo_room_session *session = &match->session;
    return session->is_past                                        ? "past"
           : match->failure.code != FO_OK                          ? "failed"
           : !match->is_paused                                     ? "running"
           : session->replay && fo_replay_is_over(session->replay) ? "ended"
                                                                   : "paused";
}

static void notify(fo_match *match, const char *cause) {
    fo_room_notice notice = {state_of(match), cause, fo_world_tick(match->session.world)};
    fo_room_clients_notify(&match->clients, notice);
}

void fo_match_notify(fo_match *match) {
    if (match->phase == FO_MATCH_OPEN) {
        notify(match, NULL);
    }
}

static void notify_hung(void *context) {
    fo_match *match = context;
    FO_ROOM_LOG(match->room, FO_WARNING, "a tick has been running for a second");
    if (match->phase == FO_MATCH_OPEN) {
        fo_room_notice notice = {.state = "hung", .tick = match->clients.notice.tick};
        fo_room_clients_notify(&match->clients, notice);
    }
}

// Opening and closing -----------------------------------------------------------------------------

void fo_match_init(fo_match *match, const fo_room_context *room, fo_mailbox *mailbox) {
    *match = (fo_match){
        .room = room,
        .seats.room = room,
        .clients = {.room = room, .session = &match->session, .seats = &match->seats},
        .recording.room = room,
        .watchdog = {mailbox, room->services->max_tick_time, notify_hung, match},
        .ticks_left = INT64_MAX,
    };
}

static void log_warning(void *context, const fo_error *problem) {
    const fo_match *match = context;
    FO_ROOM_LOG(match->room, FO_WARNING, "%s", fo_error_sentence(problem).text);
}

static void log_alarm(const fo_match *match, const char *what, const fo_error *error) {
    fo_log_error(match->room->services->log, FO_ALARM, match->room->name, what, error);
}

// The simulation knows only that it was interrupted.
static void explain_interruption(const fo_match *match, fo_error *error) {
    if (match->watchdog.verdict == FO_TICK_TOO_LONG) {
        fo_fail(error, FO_INTERRUPTED,
                "a tick was stopped after %" PRIu64 " ms of processor time; see --max-tick-time",
                match->watchdog.limit / FO_MILLISECOND);
    }
}

static bool open_session(fo_match *match, fo_room_session_def def, fo_error *error) {
    def.listener = (fo_listener){log_warning, match};
    def.world.should_stop = fo_watchdog_poll;
    def.world.stop_context = &match->watchdog;
    // A file may have a minute of ticks to replay, and a new world has only tick 0 to make.
    (def.file.data ? fo_watchdog_start_work : fo_watchdog_start_tick)(&match->watchdog);
    bool is_open = fo_room_session_open(&match->session, &def, error);
    explain_interruption(match, error);
    return is_open;
}

bool fo_match_open(fo_match *match, const fo_match_def *def, bool creates_file_now,
                   fo_error *error) {
    fo_room_session *session = &match->session;
    match->recording.path = def->record_path;
    if (!open_session(match, def->session, error) ||
        !fo_room_clients_open(&match->clients, error) ||
        (session->timeline &&
         !fo_room_recording_start(&match->recording, session->timeline, creates_file_now, error))) {
        return false;
    }
    fo_room_note note = fo_read_room_note(def->note, &match->seats);
    match->phase = FO_MATCH_OPEN;
    match->has_own_game = def->has_own_game || note.has_own_game;
    match->is_paused = def->is_paused || def->awaits_player || note.is_paused;
    match->awaits_player = def->awaits_player;
    match->ticks_left = def->has_tick_limit ? def->tick_limit : INT64_MAX;
    match->seats.are_free = def->are_seats_free;
    if (session->timeline) {
        fo_seats_match_world(&match->seats, session->world, false);
    }
    notify(match, NULL);
    FO_ROOM_LOG(match->room, FO_INFO, "opened %s at tick %" PRId64,
                fo_game_name(fo_match_game(match)), fo_world_tick(session->world));
    return true;
}

static void update_note(fo_match *match) {
    // A room that has failed is paused, but should try again after a restart.
    fo_room_note note = {match->is_paused && match->failure.code == FO_OK, match->has_own_game};
    fo_room_recording_note(&match->recording, note, &match->seats);
}

static void report_results(const fo_match *match, bool may_resume) {
    const fo_timeline *timeline = match->session.timeline;
    if (timeline && !fo_timeline_about(timeline).is_broken) {
        fo_seats_report_all(&match->seats, fo_timeline_world(timeline),
                            may_resume ? "suspended" : "closed");
    } else if (match->seats.list.count > 0) {
        FO_ROOM_LOG(match->room, FO_ALARM, "its players have no results, as a tick is half done");
    }
}

void fo_match_close(fo_match *match, bool can_resume, const char *code, const char *reason) {
    if (match->phase == FO_MATCH_CLOSED) {
        return;
    }
    if (match->phase == FO_MATCH_OPEN) {
        FO_ROOM_LOG(match->room, FO_INFO, "closed at tick %" PRId64 ": %s",
                    fo_room_session_range(&match->session).last, reason);
        update_note(match);
        report_results(match, can_resume && match->room->services->keeps_notes);
    }
    match->phase = FO_MATCH_CLOSED;
    match->parting_code = code;
    (void)snprintf(match->parting.text, sizeof match->parting.text, "%s", reason);
    fo_room_clients_close(&match->clients, code, reason);
    fo_seats_free(&match->seats);
    fo_room_session_close(&match->session);
    fo_room_recording_stop(&match->recording, can_resume);
    fo_inputs_free(&match->operator_inputs);
    fo_inputs_free(&match->batch);
}

// Memory ------------------------------------------------------------------------------------------

static uint64_t size_of_world(const fo_world *world) {
    fo_state state = fo_world_state(world);
    uint64_t cells = 0;
    for (const fo_table *table = state.tables; table < state.tables + state.table_count; table++) {
        for (size_t i = 0; table->row_count > 0 && i < table->field_count; i++) {
            cells += table->row_count * table->fields[i].width;
        }
    }
    return cells * sizeof(fo_cell);
}

static bool check_size(const fo_match *match, fo_error *error) {
    uint64_t most = match->room->services->max_room_bytes;
    const fo_world *world = match->session.world;
    if (!most || !match->session.timeline || fo_world_tick(world) % TICKS_BETWEEN_WEIGHINGS != 0) {
        return true;
    }
    uint64_t size = size_of_world(world);
    return size <= most || fo_fail(error, FO_LIMIT,
                                   "the world takes %" PRIu64 " bytes, and a room may have %" PRIu64
                                   "; see --room-memory",
                                   size, most);
}

bool fo_match_admit(fo_match *match, fo_room_client *client, const fo_request *hello) {
    if (match->phase == FO_MATCH_CLOSED) {
        fo_send_away(client->caller, "closing", match->parting.text);
        return false;
    }
    uint64_t most = match->room->services->max_room_bytes;
    uint64_t spare = most ? most - FO_MIN(size_of_world(match->session.world), most) : UINT64_MAX;
    if (!fo_room_clients_admit(&match->clients, client, hello, spare)) {
        return false;
    }
    if (client->seat && match->awaits_player) {
        fo_match_set_paused(match, false);
        notify(match, NULL);
    }
    return true;
}

// Ticks -------------------------------------------------------------------------------------------

void fo_match_set_paused(fo_match *match, bool is_paused) {
    match->is_paused = is_paused;
    match->awaits_player = false;
}

bool fo_match_can_step(const fo_match *match) {
    const fo_replay *replay = match->session.replay;
    return match->phase == FO_MATCH_OPEN && match->failure.code == FO_OK && match->ticks_left > 0 &&
           !(replay && fo_replay_is_over(replay));
}

bool fo_match_is_over(const fo_match *match) {
    const fo_cell *outcome =
        fo_world_state(match->session.world).tables[FO_WORLD_TABLE].columns[FO_OUTCOME];
    // The seats of a room that is paused never run out of grace.
    return (outcome && outcome[0] != 0) || match->failure.code != FO_OK ||
           (match->is_paused ? match->clients.player_count : match->seats.list.count) == 0;
}

static void fail(fo_match *match, const fo_error *error) {
    fo_room_session *session = &match->session;
    match->failure = *error;
    fo_match_set_paused(match, true);
    fo_room_count(match->room, FO_ROOM_FAILURES, 1);
    log_alarm(match, "stopped", error);
    if (session->timeline && fo_timeline_about(session->timeline).is_broken) {
        fo_match_close(match, false, "closing", error->message);
        return;
    }
    if (session->timeline) {
        fo_marks_add(&session->marks, fo_world_tick(session->world), "failure", error->message);
    } else if (error->code != FO_INVARIANT && error->code != FO_DIVERGED) {
        // That tick is half done.
        (void)fo_room_session_seek(session, fo_room_session_range(session).first, NULL);
    }
    fo_room_clients_show(&match->clients, true);
    notify(match, NULL);
    fo_room_clients_tell_failure(&match->clients, error);
}

static bool gather_inputs(fo_match *match) {
    const fo_world *world = match->session.world;
    fo_inputs_clear(&match->batch);
    bool is_added = fo_seats_gather(&match->seats, world, &match->batch);
    FO_EACH (input, match->operator_inputs) {
        is_added &= fo_add_to_batch(&match->batch, world, *input);
    }
    fo_inputs_clear(&match->operator_inputs);
    return is_added;
}

void fo_match_close_if_interrupted(fo_match *match) {
    if (match->watchdog.verdict != FO_ROOM_CLOSING || match->phase != FO_MATCH_OPEN) {
        return;
    }
    bool is_stopping = fo_mailbox_ending(match->watchdog.mailbox) == FO_END_FOR_NOW;
    FO_ROOM_LOG(match->room, FO_WARNING, "a tick was interrupted, to close the room");
    fo_match_close(match, is_stopping, "closing",
                   is_stopping ? "the server is stopping" : "the room was closed");
}

void fo_match_step(fo_match *match, bool is_last) {
    fo_error error;
    fo_watchdog_start_tick(&match->watchdog);
    bool is_fine = (gather_inputs(match) || fo_fail_memory(&error)) &&
                   fo_room_session_step(&match->session, &match->batch, &error) &&
                   check_size(match, &error);
    match->ticks_left--;
    fo_room_count(match->room, FO_TICKS, 1);
    if (is_fine) {
        notify(match, NULL);
        fo_room_clients_show(&match->clients, is_last || !fo_match_can_step(match));
    } else if (match->watchdog.verdict == FO_ROOM_CLOSING) {
        fo_match_close_if_interrupted(match);
    } else {
        explain_interruption(match, &error);
        fail(match, &error);
    }
    fo_watchdog_start_work(&match->watchdog);
}

fo_nanos fo_match_do_chores(fo_match *match, fo_nanos now) {
    fo_room_session *session = &match->session;
    bool is_new_gap =
        fo_room_recording_check(&match->recording, session->timeline, match->is_paused, now);
    if (is_new_gap ||
        (match->recording.is_failing && fo_timeline_about(session->timeline).is_in_gap)) {
        fo_marks_add_gap(&session->marks, fo_room_session_range(session).last, is_new_gap);
    }
    update_note(match);
    if (match->clients.has_stragglers && match->is_paused) {
        fo_room_clients_send(&match->clients);
    }
    while (session->scout && fo_clock_now() < now + SCOUT_TIME) {
        fo_watchdog_start_tick(&match->watchdog);
        fo_room_session_scout(session);
    }
    return now + (session->scout ? 0 : match->clients.has_stragglers ? STRAGGLER_TIME : CHORE_TIME);
}

// What an operator can do -------------------------------------------------------------------------

// Brings the seats and the clients into line with a present world that has been replaced.
static void after_cut(fo_match *match, const char *cause, bool is_loaded) {
    match->failure.code = FO_OK;
    fo_seats_match_world(&match->seats, fo_room_session_present(&match->session), is_loaded);
    notify(match, cause);
    fo_room_clients_show(&match->clients, true);
}

bool fo_match_seek(fo_match *match, int64_t tick, fo_error *error) {
    if (tick == fo_world_tick(match->session.world)) {
        return true;
    }
    if (match->session.replay) {
        match->failure.code = FO_OK;
    }
    return fo_room_session_seek(&match->session, tick, error);
}

bool fo_match_drop_future(fo_match *match, fo_error *error) {
    if (!match->session.is_past) {
        return true;
    }
    if (!fo_room_session_commit(&match->session, error)) {
        return false;
    }
    fo_inputs_clear(&match->operator_inputs);
    after_cut(match, "rewind", false);
    return true;
}

bool fo_match_take_over(fo_match *match, fo_error *error) {
    if (!fo_room_session_commit(&match->session, error)) {
        return false;
    }
    fo_error cause;
    if (!fo_room_recording_start(&match->recording, match->session.timeline, false, &cause)) {
        log_alarm(match, "cannot record", &cause);
    }
    match->failure.code = FO_OK;
    match->seats.are_free = true;
    fo_seats_match_world(&match->seats, match->session.world, false);
    notify(match, "takeover");
    fo_room_clients_seat_waiting(&match->clients);
    return true;
}

bool fo_match_load(fo_match *match, fo_bytes save, fo_error *error) {
    if (!fo_room_session_load(&match->session, save, error)) {
        return false;
    }
    fo_inputs_clear(&match->operator_inputs);
    after_cut(match, "load", true);
    return true;
}

// The world goes on through a reload, so the inputs that wait still mean what they did.
static void drop_refused_inputs(fo_match *match, const fo_world *world) {
    size_t kept = 0;
    FO_EACH (input, match->operator_inputs) {
        fo_error cause;
        if (fo_world_check_input(world, input, &cause)) {
            match->operator_inputs.items[kept++] = *input;
        } else {
            FO_ROOM_LOG(match->room, FO_WARNING, "an input is dropped: %s", cause.message);
        }
    }
    match->operator_inputs.count = kept;
}

bool fo_match_reload(fo_match *match, fo_shared_game *game, fo_error *error) {
    if (!fo_room_session_reload(&match->session, game, error)) {
        return false;
    }
    const fo_world *present = fo_room_session_present(&match->session);
    FO_ROOM_LOG(match->room, FO_INFO, "reloaded %s at tick %" PRId64, fo_game_name(game->game),
                fo_world_tick(present));
    drop_refused_inputs(match, present);
    after_cut(match, "reload", false);
    return true;
}

bool fo_match_add_inputs(fo_match *match, const fo_inputs *inputs, fo_error *error) {
    size_t count = match->operator_inputs.count;
    FO_EACH (input, *inputs) {
        if (!fo_inputs_add(&match->operator_inputs, input)) {
            match->operator_inputs.count = count;
            return fo_fail_memory(error);
        }
    }
    match->failure.code = FO_OK;
    return true;
}
