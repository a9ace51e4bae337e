// All that passes between a room and other threads: letters to it, and the facts that it publishes.
//
// A letter holds a message as the bytes that were sent, and the room parses them again. A parsed
// message can take thirty times its size, so this is what lets the mailbox be bounded in bytes.
#pragma once

#include "server/net/talk.h"
#include "server/room/shared_game.h"
#include "server/system/pool.h"

typedef enum fo_ending {
    FO_GO_ON,
    FO_END_AFTER_MATCH, // Take no new players, and close when the match is over.
    FO_END_FOR_NOW,     // The server is stopping; a restart may resume the room.
    FO_END_FOR_GOOD,
} fo_ending;

typedef struct fo_room_facts {
    char game[FO_TEXT_MAX + 1];
    int64_t tick;
    size_t players, spectators; // Who are connected.
    fo_nanos due;               // Of its next tick; FO_NEVER if its clock is stopped.
    bool is_paused, is_failed, is_recorder_failing;
    bool is_attended; // An operator has steered or changed it.
    bool is_done;     // It has run the ticks that it was asked to.
    bool is_closing, is_finished;
} fo_room_facts;

typedef enum fo_letter_type {
    FO_LETTER_ARRIVAL,   // client, and its hello
    FO_LETTER_MESSAGE,   // client, and what it sent
    FO_LETTER_DEPARTURE, // client
    FO_LETTER_COMMAND,   // caller, whose connection it holds, and an operator's request
    FO_LETTER_NEW_GAME,  // game, which it holds
    FO_LETTER_BAD_GAME,  // as text, why the server's game could not be reloaded
} fo_letter_type;

typedef struct fo_letter {
    struct fo_letter *next;
    fo_letter_type type;
    struct fo_room_client *client;
    atomic_size_t *client_bytes; // With a message: counts what its client has waiting.
    fo_caller caller;
    fo_shared_game *game;
    fo_bytes bytes;
} fo_letter;

typedef struct fo_mailbox {
    fo_pool *pool;
    fo_task *task; // The room's, which a letter wakes.
    atomic_size_t message_bytes, command_bytes;

    uv_mutex_t lock; // Guards the rest.
    fo_letter *first, **next;
    fo_ending ending;
    fo_room_facts facts;
} fo_mailbox;

void fo_mailbox_init(fo_mailbox *mailbox, fo_pool *pool, fo_task *task);
void fo_mailbox_destroy(fo_mailbox *mailbox); // It must be empty.

// From any thread ---------------------------------------------------------------------------------

typedef enum fo_posting { FO_POSTED, FO_MAILBOX_CLOSED, FO_MAILBOX_FULL } fo_posting;

// Copies the letter and its bytes. One that is not urgent waits for the next tick, if there is one.
fo_posting fo_mailbox_post(fo_mailbox *mailbox, fo_letter letter, bool is_urgent);
// Lends the letter itself, so that this cannot fail. The room may be gone once it returns.
void fo_mailbox_post_departure(fo_mailbox *mailbox, fo_letter *departure);
void fo_mailbox_end(fo_mailbox *mailbox, fo_ending ending); // It gives way only to a later one.
fo_room_facts fo_mailbox_facts(fo_mailbox *mailbox);
fo_ending fo_mailbox_ending(fo_mailbox *mailbox);

// From the room's turn ----------------------------------------------------------------------------

// Takes all the letters, oldest first. Each but a departure must then be discarded.
fo_letter *fo_mailbox_take(fo_mailbox *mailbox, fo_ending *ending);
void fo_mailbox_discard(fo_mailbox *mailbox, fo_letter *letter);
// False if more mail has come. Once it is published that the room is closing, only departures do.
bool fo_mailbox_publish(fo_mailbox *mailbox, const fo_room_facts *facts);
