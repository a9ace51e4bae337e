// The clients in a room: letting them in, hearing them, and sending them the world that the session
// shows. A client who plays has one of the room's seats.
#pragma once

#include "proto/wire/feed.h"
#include "proto/wire/receipts.h"
#include "server/room/mailbox.h"
#include "server/room/seats.h"
#include "server/room/session.h"

typedef struct fo_room_client {
    // Set before it arrives, for the threads that post its letters.
    fo_mailbox *mailbox;
    fo_caller caller;
    fo_pass pass;
    atomic_size_t waiting_bytes;
    fo_letter departure; // Made ahead, so that leaving cannot fail.

    // From its hello.
    fo_follower_def feed; // Its `player` is the one that the follower was made for.
    bool wants_to_play, wants_notices, sends_receipts;

    fo_follower *follower; // NULL before it is let in, and after it is sent away.
    fo_seat *seat;         // NULL for a spectator.
    fo_token resume;       // Kept for each welcome.
    fo_receipts receipts;
    bool needs_welcome, needs_notice;
} fo_room_client;

// What clients are told of their room, beside its frames. Both texts are literals.
typedef struct fo_room_notice {
    const char *state; // "running", "paused", "past", "ended", "hung" or "failed".
    const char *cause; // The cut that brought the room to `tick`; NULL if there was none.
    int64_t tick;
} fo_room_notice;

// Zero it, and set the first three.
typedef struct fo_room_clients {
    const fo_room_context *room;
    const fo_room_session *session;
    fo_seats *seats;

    FO_LIST(fo_room_client *) list; // Those who were let in.
    size_t player_count;            // Among them.
    fo_feeds *feeds;
    uint64_t shown_cuts, shown_games; // The session's, as of the last frame.
    fo_room_notice notice;
    bool has_stragglers; // Some client was too far behind for the last frame.
    fo_buffer out;
} fo_room_clients;

bool fo_room_clients_open(fo_room_clients *clients, fo_error *error); // Once the session is open.
// Sends every client away with this error. Accepts clients that were never opened.
void fo_room_clients_close(fo_room_clients *clients, const char *code, const char *reason);

// Lets a client in, or sends it away and returns false. `spare_bytes` is the memory that the room
// has left for frames. Its welcome goes with fo_room_clients_send_to.
bool fo_room_clients_admit(fo_room_clients *clients, fo_room_client *client,
                           const fo_request *hello, uint64_t spare_bytes);
// Gives seats to those who asked to play while a recording was playing.
void fo_room_clients_seat_waiting(fo_room_clients *clients);
void fo_room_clients_hear(fo_room_clients *clients, fo_room_client *client,
                          const fo_request *message);
void fo_room_clients_remove(fo_room_clients *clients, fo_room_client *client); // It has gone.

// Sends the world shown. With `flush`, also to those at a lower rate, for whom it is not due.
void fo_room_clients_show(fo_room_clients *clients, bool flush);
// Sends whatever is owed, to one client or to all, unless a client is behind with its reading.
void fo_room_clients_send_to(fo_room_clients *clients, fo_room_client *client);
void fo_room_clients_send(fo_room_clients *clients);
// Tells those who asked for notices, if the state is another or there is a cause. It does not read
// the world, so it can be called in the middle of a tick.
void fo_room_clients_notify(fo_room_clients *clients, fo_room_notice notice);
// Sends the error `failed`. Only operators get the reason, which can quote private vars.
void fo_room_clients_tell_failure(fo_room_clients *clients, const fo_error *failure);
