// Giving the players of a world to the seats, after a load, a rewind or a reload has replaced it.

#include "server/room/seats.h"
#include "sim/model/fields.h"
#include "sim/state/describe.h"

#include <string.h>

// One row of a world's table of players.
typedef struct world_player {
    int64_t number;
    fo_short_text name;
} world_player;

static world_player read_player(const fo_table *players, size_t row) {
    return (world_player){players->columns[FO_PLAYER_NUMBER][row],
                          fo_short_text_at(players, fo_find_field(players, "name"), row)};
}

// The reasons for which a seat is given one of a world's players, from the strongest.
typedef enum claim { SAME_PLAYER, SAME_NAME, ANY_WILL_DO } claim;

static bool has_claim(const fo_seats *seats, const fo_seat *seat, const world_player *player,
                      claim reason) {
    bool has_name = strcmp(seat->name, player->name.text) == 0;
    return reason == SAME_PLAYER ? has_name && seat->player == player->number
           : reason == SAME_NAME
               ? has_name && seat->name[0] && seat->resume.is_set
               : fo_seat_is_occupied(seat) && (seats->are_free || seat->is_operator);
}

static bool is_seated(const fo_seats *seats, int64_t player) {
    FO_EACH (seat, seats->list) {
        if ((*seat)->is_joined && (*seat)->player == player) {
            return true;
        }
    }
    return false;
}

static void honour_claims(fo_seats *seats, const fo_table *players, claim reason) {
    for (size_t row = 0; row < players->row_count; row++) {
        world_player player = read_player(players, row);
        bool is_taken = is_seated(seats, player.number);
        for (size_t i = 0; i < seats->list.count && !is_taken; i++) {
            fo_seat *seat = seats->list.items[i];
            is_taken = !seat->is_joined && has_claim(seats, seat, &player, reason);
            if (is_taken) {
                seat->is_joined = true;
                seat->player = player.number;
                seat->has_ticket &= reason != ANY_WILL_DO;
                fo_seat_set_name(seat, player.name.text);
            }
        }
    }
}

// A claimed seat that the world does not know joins again, under a number that is free. Any other
// has nobody to join for.
static void settle_unmatched(fo_seats *seats) {
    size_t kept = 0;
    FO_EACH (each, seats->list) {
        fo_seat *seat = *each;
        if (!seat->is_joined && seat->resume.is_set && is_seated(seats, seat->player)) {
            seat->player = ++seats->last_player;
        }
    }
    FO_EACH (seat, seats->list) {
        if ((*seat)->is_joined || (*seat)->resume.is_set) {
            seats->list.items[kept++] = *seat;
        } else {
            fo_seat_destroy(*seat);
        }
    }
    seats->list.count = kept;
}

void fo_seats_match_world(fo_seats *seats, const fo_world *world, bool is_loaded) {
    FO_EACH (seat, seats->list) {
        (*seat)->is_joined = false;
        fo_seat_forget_early(*seat); // Their stamps were for another future.
    }
    const fo_table *players = &fo_world_state(world).tables[FO_PLAYER_TABLE];
    honour_claims(seats, players, SAME_PLAYER);
    honour_claims(seats, players, SAME_NAME);
    if (is_loaded) {
        honour_claims(seats, players, ANY_WILL_DO);
    }
    for (size_t row = 0; row < players->row_count; row++) {
        world_player player = read_player(players, row);
        seats->last_player = FO_MAX(seats->last_player, player.number);
        fo_seat *seat = is_seated(seats, player.number)
                            ? NULL
                            : fo_seats_add(seats, player.number, player.name.text);
        if (seat) {
            seat->is_joined = true;
        }
    }
    settle_unmatched(seats);
    FO_EACH (each, seats->list) {
        fo_seat *seat = *each;
        if (fo_seat_is_occupied(seat)) {
            fo_input_buffer_correct(&seat->buffer, world, seat->player);
        } else if (seat->is_joined) {
            fo_input_buffer_release_all(&seat->buffer, fo_world_game(world));
        }
    }
    seats->version++;
}
