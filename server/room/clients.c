#include "server/room/clients.h"

#include "proto/wire/reply.h"

#include <inttypes.h>
#include <string.h>

static uint64_t now_ms(void) {
    return fo_clock_now() / FO_MILLISECOND;
}

static int64_t player_of(const fo_room_client *client) {
    return client->seat ? client->seat->player : 0;
}

bool fo_room_clients_open(fo_room_clients *clients, fo_error *error) {
    clients->feeds = fo_feeds_create(clients->session->world);
    clients->shown_cuts = clients->session->cuts;
    clients->shown_games = clients->session->games;
    clients->notice.state = "running";
    return clients->feeds || fo_fail_memory(error);
}

// Leaving -----------------------------------------------------------------------------------------

static void show_out(fo_room_clients *clients, fo_room_client *client) {
    if (client->seat) {
        fo_seats_vacate(client->seat, fo_world_game(fo_room_session_present(clients->session)));
        client->seat = NULL;
        clients->player_count--;
    }
    fo_follower_destroy(client->follower);
    client->follower = NULL;
    for (size_t i = clients->list.count; i-- > 0;) {
        if (clients->list.items[i] == client) {
            clients->list.items[i] = clients->list.items[--clients->list.count];
            break;
        }
    }
}

static void dismiss(fo_room_clients *clients, fo_room_client *client, const char *code,
                    const char *reason) {
    fo_send_away(client->caller, code, reason);
    show_out(clients, client);
}

static void refuse(fo_room_clients *clients, fo_room_client *client, const char *code,
                   const char *reason) {
    fo_room_count(clients->room, FO_CLIENTS_REFUSED, 1);
    FO_ROOM_LOG(clients->room, FO_WARNING, "refused %s: %s",
                fo_connection_peer(client->caller.connection), reason);
    dismiss(clients, client, code, reason);
}

void fo_room_clients_remove(fo_room_clients *clients, fo_room_client *client) {
    if (client->seat) {
        FO_ROOM_LOG(clients->room, FO_INFO, "player %" PRId64 " disconnected", player_of(client));
    }
    show_out(clients, client);
}

void fo_room_clients_close(fo_room_clients *clients, const char *code, const char *reason) {
    while (clients->list.count > 0) {
        dismiss(clients, clients->list.items[clients->list.count - 1], code, reason);
    }
    FO_FREE(clients->list);
    fo_feeds_destroy(clients->feeds);
    clients->feeds = NULL;
    fo_buffer_free(&clients->out);
}

// Sending -----------------------------------------------------------------------------------------

static void send_welcome(fo_room_clients *clients, fo_room_client *client) {
    json_t *more = json_pack("{s:s, s:o*}", "room", clients->room->name, "operator",
                             client->pass.is_operator ? json_true() : NULL);
    fo_welcome contents = {
        .game = fo_world_game(clients->session->world),
        .tick = fo_world_tick(clients->session->world),
        .player = player_of(client),
        .resume = client->seat ? client->resume.text : NULL,
        .more = more,
        .wants_receipts = client->sends_receipts,
        .predicts = client->feed.predicts,
    };
    fo_buffer_clear(&clients->out);
    fo_write_welcome(&clients->out, client->caller.encoding, &contents);
    client->needs_welcome = !fo_say(client->caller, &clients->out);
    client->needs_notice |= client->wants_notices && strcmp(clients->notice.state, "running") != 0;
    json_decref(more);
}

static void send_notice(fo_room_clients *clients, fo_room_client *client) {
    const fo_room_notice *notice = &clients->notice;
    fo_buffer_clear(&clients->out);
    fo_writer writer = fo_wire_writer(&clients->out, client->caller.encoding);
    fo_write_map(&writer);
    fo_write_text(fo_key(&writer, "type"), "room");
    fo_write_text(fo_key(&writer, "state"), notice->state);
    fo_write_integer(fo_key(&writer, "tick"), notice->tick);
    if (notice->cause) {
        fo_write_text(fo_key(&writer, "cause"), notice->cause);
    }
    fo_write_end(&writer);
    client->needs_notice = !fo_say(client->caller, &clients->out);
}

void fo_room_clients_notify(fo_room_clients *clients, fo_room_notice notice) {
    bool is_news = notice.cause || strcmp(notice.state, clients->notice.state) != 0;
    clients->notice = notice;
    for (size_t i = 0; is_news && i < clients->list.count; i++) {
        fo_room_client *client = clients->list.items[i];
        if (client->wants_notices && !client->needs_welcome) {
            send_notice(clients, client);
            clients->has_stragglers |= client->needs_notice;
        }
    }
    clients->notice.cause = NULL; // It is no news to a client who comes later.
}

void fo_room_clients_tell_failure(fo_room_clients *clients, const fo_error *failure) {
    const char *outline = failure->code == FO_INVARIANT ? "an invariant failed; the log says which"
                                                        : "the game cannot go on; the log says why";
    FO_EACH (client, clients->list) {
        const char *reason = (*client)->pass.is_operator ? failure->message : outline;
        fo_say_error((*client)->caller, "failed", reason, NULL);
    }
}

// A proxy takes all that it is sent, so behind one only receipts show that a client has stalled.
static bool is_behind(fo_room_client *client) {
    return fo_connection_is_behind(client->caller.connection) ||
           (client->sends_receipts && fo_receipts_are_overdue(&client->receipts, now_ms()));
}

// Each delta builds on the last, so one that is written must be sent. A client who is behind is
// therefore passed over before its frame is written, and the feed gives it a full one later.
void fo_room_clients_send_to(fo_room_clients *clients, fo_room_client *client) {
    bool must_wait = is_behind(client);
    if (client->needs_welcome && !must_wait) {
        send_welcome(clients, client);
        must_wait = client->needs_welcome || is_behind(client);
    }
    if (must_wait) {
        clients->has_stragglers = true;
        fo_room_count(clients->room, FO_FRAMES_SKIPPED,
                      strcmp(clients->notice.state, "running") == 0);
        return;
    }
    if (client->needs_notice) {
        send_notice(clients, client);
    }
    fo_buffer_clear(&clients->out);
    if (!fo_follower_write(client->follower, client->seat ? client->seat->ack : -1,
                           &clients->out)) {
        return;
    }
    if (!fo_say(client->caller, &clients->out)) {
        fo_connection_close(client->caller.connection);
        return;
    }
    fo_room_count(clients->room, FO_FRAMES_SENT, 1);
    if (client->sends_receipts) {
        fo_receipts_note_sent(&client->receipts, now_ms());
    }
}

void fo_room_clients_send(fo_room_clients *clients) {
    clients->has_stragglers = false;
    FO_EACH (client, clients->list) {
        fo_room_clients_send_to(clients, *client);
    }
}

// Puts a client on the feed that fits its player, from a new welcome on.
static bool follow(fo_room_clients *clients, fo_room_client *client, fo_error *error) {
    client->feed.player = player_of(client);
    fo_follower_destroy(client->follower);
    client->follower = fo_follower_create(clients->feeds, &client->feed, error);
    client->needs_welcome = true;
    return client->follower != NULL;
}

static void update_feeds(fo_room_clients *clients, bool flush) {
    const fo_room_session *session = clients->session;
    bool is_new_game = clients->shown_games != session->games;
    if (!is_new_game && clients->shown_cuts == session->cuts) {
        fo_feeds_publish(clients->feeds, session->world, flush);
        return;
    }
    fo_feeds_cut(clients->feeds, session->world);
    clients->shown_cuts = session->cuts;
    clients->shown_games = session->games;
    for (size_t i = clients->list.count; i-- > 0;) { // One that is refused is replaced by the last.
        fo_room_client *client = clients->list.items[i];
        client->needs_welcome |= is_new_game;
        fo_error error;
        if (client->feed.player != player_of(client) && !follow(clients, client, &error)) {
            refuse(clients, client, "full", error.message);
        }
    }
}

void fo_room_clients_show(fo_room_clients *clients, bool flush) {
    update_feeds(clients, flush);
    fo_room_clients_send(clients);
}

// Arriving ----------------------------------------------------------------------------------------

// Returns the error's code, or NULL.
static const char *let_play(fo_room_clients *clients, fo_room_client *client, const char *resume,
                            fo_error *error) {
    fo_applicant applicant = {client->caller, &client->pass, resume, client->sends_receipts};
    const fo_game *game = fo_world_game(fo_room_session_present(clients->session));
    const char *code;
    fo_seat *seat = fo_seats_find(clients->seats, &applicant, game, &code, error);
    if (!seat) {
        return code;
    }
    for (size_t i = 0; seat->occupant.connection && i < clients->list.count; i++) {
        if (clients->list.items[i]->seat == seat) {
            dismiss(clients, clients->list.items[i], "replaced", "this player has connected again");
        }
    }
    client->seat = seat;
    client->resume = fo_seats_occupy(clients->seats, seat, &applicant);
    clients->player_count++;
    return follow(clients, client, error) ? NULL : "full";
}

// Returns the error's code, or NULL.
static const char *let_in(fo_room_clients *clients, fo_room_client *client,
                          const fo_request *request, uint64_t spare_bytes, fo_error *error) {
    fo_hello hello;
    if (!fo_read_hello(request, &hello, error) ||
        !(FO_PUSH(clients->list, client) || fo_fail_memory(error))) {
        return "full"; // The lobby found the hello good, so only memory can be lacking.
    }
    client->feed = (fo_follower_def){
        .encoding = hello.encoding,
        .rate = hello.rate,
        .view = hello.view,
        .sees_hidden = !hello.is_player && (client->pass.sees_hidden || client->pass.is_operator),
        .predicts = hello.predicts,
    };
    client->wants_to_play = hello.is_player;
    client->wants_notices = fo_request_is_true(request, "notices");
    client->sends_receipts = hello.sends_receipts;
    if (fo_feeds_size(clients->feeds) > spare_bytes && !client->pass.is_operator) {
        fo_fail(error, FO_LIMIT, "the room has no memory left for another client's frames");
        return "full";
    }
    // The view is tried before a seat is taken, so that a bad one uses up no resume token.
    if (!follow(clients, client, error)) {
        return "bad_hello";
    }
    bool can_play = clients->session->timeline || hello.resume;
    return hello.is_player && can_play ? let_play(clients, client, hello.resume, error) : NULL;
}

bool fo_room_clients_admit(fo_room_clients *clients, fo_room_client *client,
                           const fo_request *hello, uint64_t spare_bytes) {
    fo_error error;
    const char *code = let_in(clients, client, hello, spare_bytes, &error);
    if (code) {
        refuse(clients, client, code, error.message);
    }
    return !code;
}

static fo_room_client *find_waiting(fo_room_clients *clients) {
    FO_EACH (client, clients->list) {
        if ((*client)->wants_to_play && !(*client)->seat) {
            return *client;
        }
    }
    return NULL;
}

void fo_room_clients_seat_waiting(fo_room_clients *clients) {
    update_feeds(clients, true);
    for (fo_room_client *client; (client = find_waiting(clients));) {
        fo_error error;
        const char *code = let_play(clients, client, NULL, &error);
        if (code) {
            refuse(clients, client, code, error.message);
        }
    }
}

// Hearing -----------------------------------------------------------------------------------------

static void hear_input(fo_room_clients *clients, fo_room_client *client,
                       const fo_request *message) {
    if (client->seat) {
        fo_seats_take_input(clients->seats, client->seat, fo_room_session_present(clients->session),
                            message);
        return;
    }
    int64_t seq = -1;
    (void)fo_request_integer(message, "seq", 0, FO_INTEGER_MAX, &seq, NULL);
    fo_refuse_input(clients->room, client->caller, seq,
                    client->wants_to_play ? "a recording is playing"
                                          : "a spectator cannot send input");
}

static void hear_leave(fo_room_clients *clients, fo_room_client *client) {
    if (client->seat) {
        fo_seats_give_up(clients->seats, client->seat);
    }
    fo_connection_close_with(client->caller.connection, FO_CLOSE_NORMAL, "left");
    show_out(clients, client);
}

void fo_room_clients_hear(fo_room_clients *clients, fo_room_client *client,
                          const fo_request *message) {
    if (!client->follower) {
        return;
    }
    // An input may have been sent ahead of the welcome, but a receipt cannot have been.
    if (client->seat && (message->type == FO_REQUEST_RECEIPT || !client->sends_receipts)) {
        fo_seats_confirm(clients->seats, client->seat);
    }
    fo_error error;
    if (message->type == FO_REQUEST_INPUT) {
        hear_input(clients, client, message);
    } else if (message->type == FO_REQUEST_PING) {
        fo_say_pong(client->caller, message, fo_world_tick(clients->session->world));
    } else if (message->type != FO_REQUEST_RECEIPT) {
        hear_leave(clients, client);
    } else if (!fo_receipts_read(&client->receipts, message, now_ms(), &error)) {
        refuse(clients, client, "bad_message", error.message);
    }
}
