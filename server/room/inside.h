// What the files of room/ share. All of it belongs to the room's turn, unless it says otherwise.
#pragma once

#include "proto/wire/feed.h"
#include "server/room/metronome.h"
#include "server/room/pad.h"
#include "server/room/room.h"

typedef struct fo_letter {
    struct fo_letter *next;
    enum { FO_ARRIVAL, FO_MESSAGE, FO_DEPARTURE, FO_ORDER, FO_NEW_EDITION } type;
    fo_guest *guest;
    fo_caller caller; // Of an order, which holds the connection.
    fo_request request;
    fo_edition *edition;
} fo_letter;

typedef struct fo_early_message {
    int64_t tick;
    fo_request request;
} fo_early_message;

// A player's place in the world, which outlasts its connection.
typedef struct fo_seat {
    int64_t player;
    char name[FO_TEXT_MAX + 1];
    fo_guest *guest;  // NULL while it has no connection.
    fo_secret resume; // Unset if it came with a save or a rewind, and nobody has claimed it.
    bool has_ticket;
    bool is_joined;       // The world knows of it.
    int64_t absent_ticks; // In ticks, so that a pause uses up no grace.
    fo_pad pad;
    FO_LIST(fo_early_message) early; // Stamped ahead, in the order in which they came.
    int64_t ack, next_ack;
} fo_seat;

struct fo_guest {
    // Set before it arrives.
    fo_room *room;
    fo_caller caller;
    fo_pass pass;
    atomic_uint letters_waiting;
    fo_letter departure; // Made ahead, so that leaving cannot fail.

    fo_follower_def wish;
    bool wants_to_play;
    fo_follower *follower; // NULL before it is let in, and after it is sent away.
    fo_seat *seat;
    fo_token resume; // Kept for each welcome.
    bool needs_welcome;
};

struct fo_room {
    const fo_house *house;
    char name[FO_ROOM_NAME_MAX + 1];
    fo_room_def def;
    json_t *sources; // The def's, until they are compiled.
    fo_task task;

    uv_mutex_t lock; // Guards this group.
    fo_letter *first_letter, **next_letter;
    fo_ending ending;
    fo_room_facts facts;

    enum { FO_UNOPENED, FO_OPEN, FO_CLOSED } phase;
    const char *parting_code; // What to tell those who come once it is closed.
    fo_sentence parting;
    fo_stage stage;
    bool follows_server; // It runs the server's game, and so takes its edits.
    bool is_attended, is_draining, is_scouting;
    fo_error failure; // FO_OK unless the world has stopped.

    fo_metronome metronome;
    bool is_paused;
    int64_t ticks_run;
    fo_nanos empty_since;

    FO_LIST(fo_guest *) guests;
    size_t guest_count; // Those who have arrived and not departed, whether or not they were let in.
    size_t player_count; // Among `guests`.
    fo_feeds *feeds;
    uint64_t shown_cuts, shown_games;
    bool has_stragglers; // Some guest was too far behind for the last frame.
    fo_buffer out;

    FO_LIST(fo_seat *) seats;
    int64_t last_player;
    bool are_seats_free; // Any player may claim a recorded one's seat, whatever its name.
    fo_inputs orders;    // The operator's inputs for the next tick.
    fo_inputs batch;

    fo_spool *spool;
    bool is_note_stale, is_recorder_failing;
    uint64_t counted_gaps;
};

// room.c
void fo_room_set_paused(fo_room *room, bool is_paused);
bool fo_room_can_step(const fo_room *room);
bool fo_room_step(fo_room *room, bool is_last); // One tick, with its frames. False if it failed.
void fo_room_after_cut(fo_room *room);          // The present is now another world.
bool fo_room_reload(fo_room *room, fo_edition *edition, fo_error *error);
void fo_room_publish(fo_room *room); // Its facts, ahead of the end of the turn.
fo_edition *fo_compile_sources(const json_t *list, fo_error *error);

static inline const fo_game *fo_room_game(const fo_room *room) {
    return fo_world_game(room->stage.world);
}

// mail.c
fo_ending fo_read_mail(fo_room *room);
// False if more mail has come. Once it is published that the room is closing, only departures do.
bool fo_publish_facts(fo_room *room, const fo_room_facts *facts);

// guests.c
void fo_guest_arrive(fo_guest *guest, const fo_request *request);
void fo_guest_hear(fo_guest *guest, fo_request *request);
void fo_guest_leave(fo_guest *guest);
void fo_guest_dismiss(fo_guest *guest, const char *code, const char *message);
void fo_seat_waiting_guests(fo_room *room); // After a recording is taken over.
// Sends the world shown. With `flush`, also to those at a lower rate, for whom it is not due.
void fo_show(fo_room *room, bool flush);
void fo_send_frames(fo_room *room);

// seats.c
// Gives the guest a seat, or returns the error's code.
const char *fo_seat_guest(fo_guest *guest, const char *resume, fo_error *error);
fo_seat *fo_seat_add(fo_room *room, int64_t player, const char *name); // NULL without memory.
void fo_seat_vacate(fo_room *room, fo_seat *seat);
bool fo_seat_take_input(fo_room *room, fo_seat *seat, fo_request *request, int64_t *seq,
                        fo_error *error);
bool fo_gather_inputs(fo_room *room); // Into `batch`. False if memory runs out.
void fo_call_roll(fo_room *room);     // Makes the seats agree with the world.
void fo_free_seats(fo_room *room);

// tape.c
bool fo_tape_start(fo_room *room, bool opens_now, fo_error *error);
void fo_tape_tend(fo_room *room, fo_nanos now);
void fo_restore_note(fo_room *room, const json_t *note);

// orders.c
void fo_obey(fo_room *room, fo_caller caller, const fo_request *request);
