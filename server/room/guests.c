// The clients in a room: letting them in, hearing them, and sending them the world.
#include "server/room/inside.h"

#include "proto/wire/reply.h"

#include <inttypes.h>

static void welcome(fo_guest *guest) {
    fo_room *room = guest->room;
    json_t *more = json_pack("{s:s, s:o*}", "room", room->name, "operator",
                             guest->pass.is_operator ? json_true() : NULL);
    fo_welcome contents = {
        .game = fo_room_game(room),
        .tick = fo_world_tick(room->stage.world),
        .player = guest->seat ? guest->seat->player : 0,
        .resume = guest->seat ? guest->resume.text : NULL,
        .more = more,
    };
    fo_buffer_clear(&room->out);
    fo_write_welcome(&room->out, guest->caller.encoding, &contents);
    guest->needs_welcome = !fo_say(guest->caller, &room->out);
    json_decref(more);
}

// Each delta builds on the last, so one that is written must be sent. A guest who is behind is
// therefore passed over before its frame is written, and the feed gives it a full one later.
static void send_frame(fo_guest *guest) {
    fo_room *room = guest->room;
    fo_connection *connection = guest->caller.connection;
    if (guest->needs_welcome && !fo_connection_is_behind(connection)) {
        welcome(guest);
    }
    if (guest->needs_welcome || fo_connection_is_behind(connection)) {
        room->has_stragglers = true;
        fo_count(room->house->metrics, FO_FRAMES_SKIPPED, !room->is_paused);
        return;
    }
    fo_buffer_clear(&room->out);
    if (!fo_follower_write(guest->follower, guest->seat ? guest->seat->ack : -1, &room->out)) {
        return;
    }
    if (fo_say(guest->caller, &room->out)) {
        fo_count(room->house->metrics, FO_FRAMES_SENT, 1);
    } else {
        fo_connection_close(connection);
    }
}

void fo_send_frames(fo_room *room) {
    room->has_stragglers = false;
    FO_EACH (guest, room->guests) {
        send_frame(*guest);
    }
}

static void update_feeds(fo_room *room, bool flush) {
    const fo_stage *stage = &room->stage;
    if (room->shown_games != stage->games) {
        FO_EACH (guest, room->guests) {
            (*guest)->needs_welcome = true;
        }
    }
    if (room->shown_cuts != stage->cuts || room->shown_games != stage->games) {
        fo_feeds_cut(room->feeds, stage->world);
    } else {
        fo_feeds_publish(room->feeds, stage->world, flush);
    }
    room->shown_cuts = stage->cuts;
    room->shown_games = stage->games;
}

void fo_show(fo_room *room, bool flush) {
    update_feeds(room, flush);
    fo_send_frames(room);
}

static void show_out(fo_guest *guest) {
    fo_room *room = guest->room;
    if (guest->seat) {
        fo_seat_vacate(room, guest->seat);
    }
    fo_follower_destroy(guest->follower);
    guest->follower = NULL;
    for (size_t i = 0; i < room->guests.count; i++) {
        if (room->guests.items[i] == guest) {
            room->guests.items[i] = room->guests.items[--room->guests.count];
        }
    }
}

void fo_guest_dismiss(fo_guest *guest, const char *code, const char *message) {
    fo_send_away(guest->caller, code, message);
    show_out(guest);
}

static void turn_away(fo_guest *guest, const char *code, const char *message) {
    fo_room *room = guest->room;
    fo_count(room->house->metrics, FO_CLIENTS_REFUSED, 1);
    fo_log_write(room->house->log, FO_WARNING, room->name, "refused %s: %s",
                 fo_connection_peer(guest->caller.connection), message);
    fo_guest_dismiss(guest, code, message);
}

static bool follow(fo_guest *guest, fo_error *error) {
    guest->wish.player = guest->seat ? guest->seat->player : 0;
    fo_follower_destroy(guest->follower);
    guest->follower = fo_follower_create(guest->room->feeds, &guest->wish, error);
    guest->needs_welcome = true;
    return guest->follower != NULL;
}

// Returns the error's code, or NULL.
static const char *let_play(fo_guest *guest, const char *resume, fo_error *error) {
    const char *code = fo_seat_guest(guest, resume, error);
    return code ? code : follow(guest, error) ? NULL : "full";
}

void fo_guest_arrive(fo_guest *guest, const fo_request *request) {
    fo_room *room = guest->room;
    room->guest_count++;
    if (room->phase == FO_CLOSED) {
        fo_send_away(guest->caller, "closing", room->parting.text);
        return;
    }
    fo_hello hello;
    fo_error error;
    FO_ASSERT(fo_read_hello(request, &hello, &error)); // The lobby read it before.
    guest->wish = (fo_follower_def){hello.encoding, hello.rate, hello.view};
    guest->wants_to_play = hello.is_player;

    // The view is tried before a seat is taken, so that a bad one uses up no resume token.
    const char *code = NULL;
    if (!FO_PUSH(room->guests, guest)) {
        code = "full";
        fo_fail_memory(&error);
    } else if (!follow(guest, &error)) {
        code = "bad_hello";
    } else if (hello.is_player && (room->stage.timeline || hello.resume)) {
        code = let_play(guest, hello.resume, &error);
    }
    if (code) {
        turn_away(guest, code, error.message);
        return;
    }
    fo_room_publish(room);
    send_frame(guest);
}

void fo_seat_waiting_guests(fo_room *room) {
    update_feeds(room, true);
    for (size_t i = room->guests.count; i-- > 0;) { // One that is refused is replaced by the last.
        fo_guest *guest = room->guests.items[i];
        fo_error error;
        const char *code = guest->wants_to_play ? let_play(guest, NULL, &error) : NULL;
        if (code) {
            turn_away(guest, code, error.message);
        }
    }
    fo_send_frames(room);
}

static void hear_input(fo_guest *guest, fo_request *request) {
    fo_room *room = guest->room;
    fo_error error;
    int64_t seq = -1;
    if (!guest->seat) {
        (void)fo_request_integer(request, "seq", 0, FO_INTEGER_MAX, &seq, NULL);
        fo_fail(&error, FO_BAD_INPUT, "%s",
                guest->wants_to_play ? "a recording is playing" : "a spectator cannot send input");
    } else if (fo_seat_take_input(room, guest->seat, request, &seq, &error)) {
        fo_count(room->house->metrics, FO_INPUTS_TAKEN, 1);
        return;
    }
    fo_count(room->house->metrics, FO_INPUTS_REFUSED, 1);
    json_t *id = seq >= 0 ? json_integer(seq) : NULL;
    fo_say_error(guest->caller, "bad_input", error.message, id);
    json_decref(id);
}

void fo_guest_hear(fo_guest *guest, fo_request *request) {
    if (!guest->follower) {
        return;
    }
    if (request->type == FO_REQUEST_PING) {
        fo_say_pong(guest->caller, request, fo_world_tick(guest->room->stage.world));
    } else {
        hear_input(guest, request);
    }
}

void fo_guest_leave(fo_guest *guest) {
    fo_room *room = guest->room;
    if (guest->seat) {
        fo_log_write(room->house->log, FO_INFO, room->name, "player %" PRId64 " disconnected",
                     guest->seat->player);
    }
    show_out(guest);
    room->guest_count--;
    fo_connection_release(guest->caller.connection);
    free(guest);
}
