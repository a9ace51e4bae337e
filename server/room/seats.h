// The seats of a room. A seat is a player's place in the world, and it outlasts the player's
// connection by the grace. The seats decide who is which player, and turn what the players send
// into each tick's inputs. They only ever read the world.
#pragma once

#include "server/admission/gate.h"
#include "server/net/talk.h"
#include "server/room/input_buffer.h"
#include "server/room/services.h"

#define FO_BAD_RESUME "the resume token is unknown, used or expired"

// A message that was stamped for a later tick. Its texts are the game's own.
typedef struct fo_early_message {
    int64_t tick, seq;
    fo_input *inputs;
    size_t count;
} fo_early_message;

typedef struct fo_seat {
    int64_t player; // A load can change it.
    char name[FO_TEXT_MAX + 1];
    bool has_ticket;  // A ticket has vouched for the name.
    bool is_joined;   // The world knows of this player.
    char *first_vars; // Optional; from that ticket, as JSON, for whenever the player joins.
    bool is_leaving;  // The player has given it up, and leaves on the next tick.

    fo_secret resume; // Unset if the seat came with a save or a rewind, and nobody has claimed it.
    // The token that was last used. It stays good until the client is known to have the next one,
    // or a link that dropped again before the welcome would lock the player out.
    fo_secret used_resume;

    fo_caller occupant; // Its connection is NULL while the seat is vacant.
    bool is_operator, sends_receipts;
    int64_t absent_ticks; // In ticks, so that a pause uses up no grace.

    fo_input_buffer buffer;
    FO_LIST(fo_early_message) early; // In the order in which they came.
    size_t early_bytes;
    int64_t ack, next_ack; // The `seq` of the last input that was applied, and that was taken.
} fo_seat;

// Zero it, and set `room`.
typedef struct fo_seats {
    const fo_room_context *room;
    FO_LIST(fo_seat *) list;
    int64_t last_player;
    bool are_free;    // Any player may claim a recorded player's seat, whatever its name.
    bool is_draining; // No new player may join.
    uint64_t version; // Rises when something changes that a restart would need to know.
} fo_seats;

// Adds a vacant seat. NULL without memory.
fo_seat *fo_seats_add(fo_seats *seats, int64_t player, const char *name);
// Reports the result of each player who is still in the world, as their room closes.
void fo_seats_report_all(const fo_seats *seats, const fo_world *world, const char *reason);
void fo_seats_free(fo_seats *seats);

// Somebody who asks to play.
typedef struct fo_applicant {
    fo_caller caller;
    const fo_pass *pass;
    const char *resume; // Optional.
    bool sends_receipts;
} fo_applicant;

// Finds the applicant's own seat, which may be occupied, or adds one. On failure, `code` is the
// protocol's code for the error.
fo_seat *fo_seats_find(fo_seats *seats, const fo_applicant *applicant, const fo_game *game,
                       const char **code, fo_error *error);
// Puts the applicant in a vacant seat, and returns the token with which they can resume it.
fo_token fo_seats_occupy(fo_seats *seats, fo_seat *seat, const fo_applicant *applicant);
// The occupant has shown that it got its welcome, so the token that it came with is spent.
void fo_seats_confirm(fo_seats *seats, fo_seat *seat);
void fo_seats_vacate(fo_seat *seat, const fo_game *game);
void fo_seats_give_up(fo_seats *seats, fo_seat *seat); // With no grace, and no way back.

// Takes an input message for the next tick of `world`, or for the tick that it is stamped with.
// The occupant is told if it is refused.
void fo_seats_take_input(fo_seats *seats, fo_seat *seat, const fo_world *world,
                         const fo_request *message);
// Adds the joins, inputs and leaves of the next tick to `batch`. False if memory runs out.
bool fo_seats_gather(fo_seats *seats, const fo_world *world, fo_inputs *batch);

// Makes the seats agree with a world that has been replaced. A cut can bring back players who have
// left and undo the joining of those who are here, and a loaded world numbers them in its own way.
void fo_seats_match_world(fo_seats *seats, const fo_world *world, bool is_loaded);

// Adds an input for the next tick of `world`, unless a reload has since made it meaningless. False
// if memory runs out.
bool fo_add_to_batch(fo_inputs *batch, const fo_world *world, fo_input input);
// Tells a client that its input message is refused. `seq` is the message's own, or -1.
void fo_refuse_input(const fo_room_context *room, fo_caller caller, int64_t seq,
                     const char *reason);

// What the files of the seats share.
bool fo_seat_is_occupied(const fo_seat *seat);
void fo_seat_set_name(fo_seat *seat, const char *name);
void fo_seat_forget_early(fo_seat *seat);
void fo_seat_report(const fo_seats *seats, const fo_seat *seat, const fo_world *world,
                    const char *reason);
void fo_seat_destroy(fo_seat *seat); // The caller takes it out of the list.
