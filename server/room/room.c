#include "server/room/room.h"

#include "proto/file/keyframe.h"
#include "server/room/commands.h"
#include "server/room/metronome.h"
#include "sim/base/text.h"

#include <stdio.h>
#include <string.h>

struct fo_room {
    fo_room_context context;
    fo_room_def def;
    fo_buffer create_request; // The def's, until the room opens.
    fo_task task;
    fo_mailbox mailbox;

    fo_match match;
    fo_operator_state operators;
    fo_metronome metronome; // Its rate is 0 while the clock is stopped.
    fo_nanos empty_since;
    size_t
        client_count; // Those who have arrived and not departed, whether or not they were let in.
};

// Opening -----------------------------------------------------------------------------------------

static bool compile_own_game(fo_room *room, fo_error *error) {
    fo_match_def *def = &room->def.match;
    fo_request request;
    if (!fo_request_read(&request, room->create_request.bytes, room->create_request.size, error)) {
        return false;
    }
    fo_shared_game_release(def->session.game);
    def->session.game = fo_compile_sources(fo_request_get(&request, "sources"), error);
    def->has_own_game = true;
    fo_request_free(&request);
    return def->session.game != NULL;
}

// A room that is resumed has players to lose, so it opens even if it cannot yet record.
static bool open_room(fo_room *room, bool is_now, fo_error *error) {
    fo_match_def *def = &room->def.match;
    bool is_open =
        (room->create_request.size == 0 || compile_own_game(room, error)) &&
        fo_match_open(&room->match, def, is_now && !def->note, error) &&
        fo_ghost_open(&room->operators.ghost, &room->def.ghost, &room->match.session, error);
    fo_shared_game_release(def->session.game);
    def->session.game = NULL;
    fo_buffer_free(&room->create_request);
    return is_open;
}

bool fo_room_open(fo_room *room, fo_error *error) {
    return open_room(room, true, error);
}

// The clock ---------------------------------------------------------------------------------------

// Starts the clock afresh if it was stopped, or if the game's rate has changed.
static fo_nanos next_beat(fo_room *room) {
    if (room->match.phase != FO_MATCH_OPEN || room->match.is_paused) {
        room->metronome.rate = 0;
        return FO_NEVER;
    }
    unsigned rate = fo_game_tick_rate(fo_match_game(&room->match));
    if (room->metronome.rate != rate) {
        room->metronome = fo_metronome_start(rate, fo_clock_now());
    }
    return fo_metronome_due(&room->metronome);
}

static void keep_time(fo_room *room) {
    fo_nanos due = next_beat(room), now = fo_clock_now();
    if (due != FO_NEVER && !fo_match_can_step(&room->match)) {
        fo_match_set_paused(&room->match, true);
    } else if (now >= due) {
        fo_metrics *metrics = room->context.services->metrics;
        fo_count(metrics, FO_TICKS_SKIPPED, fo_metronome_beat(&room->metronome, now));
        fo_match_step(&room->match, false);
        fo_histogram_add(&metrics->tick_lateness, now - due);
        fo_histogram_add(&metrics->tick_time, fo_clock_now() - now);
    }
}

static fo_room_facts gather_facts(fo_room *room) {
    const fo_match *match = &room->match;
    fo_room_facts facts = {
        .players = match->clients.player_count,
        .spectators = match->clients.list.count - match->clients.player_count,
        .due = next_beat(room),
        .is_paused = match->is_paused,
        .is_failed = match->failure.code != FO_OK,
        .is_recorder_failing = match->recording.is_failing,
        .is_attended = room->operators.is_attended,
        .is_done = match->ticks_left <= 0,
        .is_closing = match->phase == FO_MATCH_CLOSED,
    };
    if (match->phase == FO_MATCH_OPEN) {
        const char *game = fo_game_name(fo_match_game(match));
        memcpy(facts.game, game, fo_utf8_prefix(game, strnlen(game, sizeof facts.game - 1)));
        facts.tick = fo_world_tick(match->session.world);
    }
    return facts;
}

// This comes before any answer, so that what a client then asks of the server agrees with it.
static void publish(fo_room *room) {
    fo_room_facts facts = gather_facts(room);
    (void)fo_mailbox_publish(&room->mailbox, &facts);
}

// Reading the mail --------------------------------------------------------------------------------

static void answer_command(fo_room *room, fo_caller caller, const fo_request *request) {
    fo_answer answer;
    fo_answer_begin(&answer, caller, request);
    fo_command_call call = {&room->operators, &room->match, request, &answer.result};
    bool is_done = fo_run_operator_command(&call);
    publish(room);
    if (is_done) {
        fo_answer_send(&answer);
    } else {
        fo_answer_refuse(&answer, call.code, fo_error_sentence(&call.error).text);
    }
}

static void read_request(fo_room *room, const fo_letter *letter) {
    fo_room_clients *clients = &room->match.clients;
    fo_request request;
    fo_error error;
    if (!fo_request_read(&request, letter->bytes.data, letter->bytes.size, &error)) {
        fo_send_away(letter->caller, "full", error.message); // Only memory can be lacking.
        return;
    }
    if (letter->type == FO_LETTER_COMMAND) {
        answer_command(room, letter->caller, &request);
    } else if (letter->type == FO_LETTER_MESSAGE) {
        fo_room_clients_hear(clients, letter->client, &request);
    } else if (fo_match_admit(&room->match, letter->client, &request)) {
        publish(room);
        fo_room_clients_send_to(clients, letter->client);
    }
    fo_request_free(&request);
}

static bool follows_server(const fo_room *room) {
    const fo_match *match = &room->match;
    return match->phase == FO_MATCH_OPEN && !match->has_own_game && match->session.timeline;
}

static void note_refused_reload(fo_room *room, const char *reason) {
    fo_sentence notice;
    (void)snprintf(notice.text, sizeof notice.text, "not reloaded: %.1000s", reason);
    fo_set_operator_notice(&room->operators, notice.text);
}

static void take_new_game(fo_room *room, fo_shared_game *game) {
    fo_match *match = &room->match;
    const fo_game *old = fo_world_game(fo_room_session_present(&match->session));
    fo_error error;
    fo_watchdog_start_work(&match->watchdog);
    if (fo_is_same_game(game->game, old) || fo_match_reload(match, game, &error)) {
        fo_set_operator_notice(&room->operators, NULL);
    } else {
        fo_log_error(room->context.services->log, FO_ALARM, room->context.name, "not reloaded",
                     &error);
        note_refused_reload(room, fo_error_sentence(&error).text);
    }
}

static void see_off(fo_room *room, fo_room_client *client) {
    fo_room_clients_remove(&room->match.clients, client);
    room->client_count--;
    fo_connection_release(client->caller.connection);
    free(client);
}

static void read_letter(fo_room *room, fo_letter *letter) {
    switch (letter->type) {
    case FO_LETTER_DEPARTURE:
        see_off(room, letter->client); // The letter is part of the client.
        return;
    case FO_LETTER_ARRIVAL:
        room->client_count++;
        read_request(room, letter);
        break;
    case FO_LETTER_MESSAGE:
        read_request(room, letter);
        break;
    case FO_LETTER_COMMAND:
        read_request(room, letter);
        fo_connection_release(letter->caller.connection);
        break;
    case FO_LETTER_NEW_GAME:
        if (follows_server(room)) {
            take_new_game(room, letter->game);
        }
        fo_shared_game_release(letter->game);
        break;
    case FO_LETTER_BAD_GAME:
        if (follows_server(room)) {
            note_refused_reload(room, letter->bytes.data);
        }
        break;
    }
    fo_mailbox_discard(&room->mailbox, letter);
}

static fo_ending read_mail(fo_room *room) {
    fo_ending ending;
    fo_letter *next = fo_mailbox_take(&room->mailbox, &ending);
    room->match.seats.is_draining = ending != FO_GO_ON;
    for (fo_letter *letter; (letter = next);) {
        next = letter->next;
        read_letter(room, letter);
    }
    return ending;
}

// A turn ------------------------------------------------------------------------------------------

// Why the room should close now; NULL if it should not.
static const char *find_reason_to_close(fo_room *room, fo_ending ending, fo_nanos now) {
    const fo_match *match = &room->match;
    if (match->clients.list.count > 0 || (match->seats.list.count > 0 && !match->is_paused) ||
        !room->empty_since) {
        room->empty_since = now;
    }
    bool is_abandoned =
        !room->def.is_permanent && now - room->empty_since > room->context.services->empty_time;
    return ending == FO_END_FOR_GOOD                                 ? "the room was closed"
           : ending == FO_END_FOR_NOW                                ? "the server is stopping"
           : match->ticks_left <= 0                                  ? "the last tick has been run"
           : ending == FO_END_AFTER_MATCH && fo_match_is_over(match) ? "the match is over"
           : is_abandoned                                            ? "the room was empty"
                                                                     : NULL;
}

static fo_nanos take_turn(void *context) {
    fo_room *room = context;
    fo_match *match = &room->match;
    fo_error error;
    if (match->phase == FO_MATCH_UNOPENED && !open_room(room, false, &error)) {
        fo_log_error(room->context.services->log, FO_ALARM, room->context.name, "cannot open",
                     &error);
        fo_match_close(match, false, "refused", fo_error_sentence(&error).text);
        publish(room); // So that its name is free by the time that anyone is told.
    }
    fo_ending ending = read_mail(room);
    if (ending < FO_END_FOR_NOW) {
        keep_time(room);
    }
    fo_nanos now = fo_clock_now(), next = FO_NEVER;
    if (match->phase == FO_MATCH_OPEN) {
        next = fo_match_do_chores(match, now);
        fo_match_notify(match);
        const char *reason = find_reason_to_close(room, ending, now);
        if (reason) {
            fo_match_close(match, ending == FO_END_FOR_NOW, "closing", reason);
        }
    }
    fo_room_facts facts = gather_facts(room);
    bool has_mail = !fo_mailbox_publish(&room->mailbox, &facts);
    if (match->phase == FO_MATCH_CLOSED && !has_mail) {
        return room->client_count == 0 ? FO_TASK_DONE : FO_NEVER;
    }
    return has_mail && facts.due == FO_NEVER ? now : FO_MIN(next, facts.due);
}

static void finish(void *context) {
    fo_room *room = context;
    const fo_room_services *services = room->context.services;
    fo_room_facts facts = gather_facts(room);
    facts.is_finished = true;
    (void)fo_mailbox_publish(&room->mailbox, &facts); // From here on, the room may be gone.
    services->on_finished(services->context);
}

// From other threads ------------------------------------------------------------------------------

fo_room *fo_room_create(const fo_room_services *services, const fo_room_def *def, fo_error *error) {
    fo_room *room = calloc(1, sizeof *room);
    if (room && def->create_request.size > 0) {
        fo_buffer_add(&room->create_request, def->create_request.data, def->create_request.size);
    }
    if (!room || room->create_request.failed) {
        free(room);
        fo_fail_memory(error);
        return NULL;
    }
    room->context.services = services;
    (void)snprintf(room->context.name, sizeof room->context.name, "%s", def->name);
    room->def = *def;
    fo_shared_game_hold(def->match.session.game);
    room->task = (fo_task){.run = take_turn, .finish = finish, .context = room};
    fo_mailbox_init(&room->mailbox, services->pool, &room->task);
    fo_match_init(&room->match, &room->context, &room->mailbox);
    room->operators = (fo_operator_state){&room->match, &room->mailbox, def->file_name};
    return room;
}

void fo_room_destroy(fo_room *room) {
    if (!room) {
        return;
    }
    fo_match_close(&room->match, true, "closing", "the server is stopping");
    (void)read_mail(room);
    fo_ghost_close(&room->operators.ghost);
    fo_shared_game_release(room->def.match.session.game);
    fo_buffer_free(&room->create_request);
    fo_mailbox_destroy(&room->mailbox);
    free(room);
}

void fo_room_wake(fo_room *room) {
    fo_pool_wake(room->context.services->pool, &room->task);
}

const char *fo_room_name(const fo_room *room) {
    return room->context.name;
}

fo_room_facts fo_room_about(fo_room *room) {
    return fo_mailbox_facts(&room->mailbox);
}

void fo_room_end(fo_room *room, fo_ending ending) {
    fo_mailbox_end(&room->mailbox, ending);
}

// Posts a letter that holds its caller's connection until it has been dealt with.
static fo_posting post_from(fo_room *room, fo_letter letter) {
    fo_connection_hold(letter.caller.connection);
    fo_posting posting = fo_mailbox_post(&room->mailbox, letter, true);
    if (posting != FO_POSTED) {
        fo_connection_release(letter.caller.connection);
    }
    return posting;
}

fo_room_client *fo_room_admit(fo_room *room, fo_caller caller, const fo_pass *pass,
                              fo_bytes hello) {
    fo_room_client *client = malloc(sizeof *client);
    if (!client) {
        return NULL;
    }
    *client = (fo_room_client){.mailbox = &room->mailbox,
                               .caller = caller,
                               .pass = *pass,
                               .departure = {.type = FO_LETTER_DEPARTURE, .client = client}};
    fo_letter letter = {
        .type = FO_LETTER_ARRIVAL, .client = client, .caller = caller, .bytes = hello};
    if (post_from(room, letter) != FO_POSTED) {
        free(client);
        return NULL;
    }
    return client;
}

bool fo_room_client_post(fo_room_client *client, fo_request_type type, fo_bytes message) {
    fo_letter letter = {.type = FO_LETTER_MESSAGE,
                        .client = client,
                        .client_bytes = &client->waiting_bytes,
                        .caller = client->caller,
                        .bytes = message};
    // These can wait for the tick that uses them, which saves waking a thread for each.
    bool can_wait = type == FO_REQUEST_INPUT || type == FO_REQUEST_RECEIPT;
    return fo_mailbox_post(client->mailbox, letter, !can_wait) != FO_MAILBOX_FULL;
}

void fo_room_client_depart(fo_room_client *client) {
    fo_mailbox_post_departure(client->mailbox, &client->departure);
}

fo_posting fo_room_post_command(fo_room *room, fo_caller caller, fo_bytes request) {
    return post_from(room,
                     (fo_letter){.type = FO_LETTER_COMMAND, .caller = caller, .bytes = request});
}

void fo_room_post_game(fo_room *room, fo_shared_game *game) {
    fo_letter letter = {.type = FO_LETTER_NEW_GAME, .game = fo_shared_game_hold(game)};
    if (fo_mailbox_post(&room->mailbox, letter, true) != FO_POSTED) {
        fo_shared_game_release(game);
    }
}

void fo_room_post_bad_game(fo_room *room, const char *reason) {
    fo_letter letter = {.type = FO_LETTER_BAD_GAME, .bytes = {reason, strlen(reason)}};
    (void)fo_mailbox_post(&room->mailbox, letter, true);
}
