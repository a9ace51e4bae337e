// Who has which seat: adding, taking and leaving one.

#include "server/room/seats.h"

#include "server/room/results.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void fo_seat_set_name(fo_seat *seat, const char *name) {
    (void)snprintf(seat->name, sizeof seat->name, "%s", name);
}

fo_seat *fo_seats_add(fo_seats *seats, int64_t player, const char *name) {
    fo_seat *seat = malloc(sizeof *seat);
    if (!seat || !FO_PUSH(seats->list, seat)) {
        free(seat);
        return NULL;
    }
    *seat = (fo_seat){.player = player, .ack = -1, .next_ack = -1};
    fo_seat_set_name(seat, name);
    seats->last_player = FO_MAX(seats->last_player, player);
    return seat;
}

void fo_seat_forget_early(fo_seat *seat) {
    FO_EACH (message, seat->early) {
        free(message->inputs);
    }
    FO_FREE(seat->early);
    seat->early_bytes = 0;
}

void fo_seat_destroy(fo_seat *seat) {
    fo_seat_forget_early(seat);
    fo_input_buffer_free(&seat->buffer);
    free(seat->first_vars);
    free(seat);
}

// A player who only came with a save has no result. It would replace a newer one in the studio's
// store.
void fo_seat_report(const fo_seats *seats, const fo_seat *seat, const fo_world *world,
                    const char *reason) {
    if (seat->is_joined && (seat->resume.is_set || seat->is_leaving)) {
        fo_player_result result = {seat->player, seat->name, seat->has_ticket, reason};
        fo_report_result(seats->room, world, result);
    }
}

void fo_seats_report_all(const fo_seats *seats, const fo_world *world, const char *reason) {
    FO_EACH (seat, seats->list) {
        fo_seat_report(seats, *seat, world, reason);
    }
}

void fo_seats_free(fo_seats *seats) {
    FO_EACH (seat, seats->list) {
        fo_seat_destroy(*seat);
    }
    FO_FREE(seats->list);
}

// Taking and leaving a seat -----------------------------------------------------------------------

bool fo_seat_is_occupied(const fo_seat *seat) {
    return seat->occupant.connection;
}

// A client that sends receipts and has sent none is taken to be cut off, even if its connection
// looks open. The silence of any other client proves nothing.
static fo_seat *find_resumed(fo_seats *seats, const char *token) {
    fo_secret given = fo_secret_of(token);
    FO_EACH (each, seats->list) {
        fo_seat *seat = *each;
        bool may_be_cut_off = !fo_seat_is_occupied(seat) || seat->sends_receipts;
        if (fo_secrets_match(&seat->resume, &given) ||
            (may_be_cut_off && fo_secrets_match(&seat->used_resume, &given))) {
            return seat;
        }
    }
    return NULL;
}

// A ticket proves who its holder is, so it finds that player's seat even if it is in use. Without
// one, a name finds only a seat that nobody has claimed.
static fo_seat *find_own(fo_seats *seats, const fo_pass *pass) {
    fo_seat *any = NULL;
    FO_EACH (each, seats->list) {
        fo_seat *seat = *each;
        bool is_unclaimed = !seat->resume.is_set && !seat->is_leaving;
        if ((is_unclaimed || (pass->has_ticket && seat->has_ticket && !seat->is_leaving)) &&
            strcmp(seat->name, pass->name) == 0) {
            return seat;
        }
        any = !any && is_unclaimed && (seats->are_free || pass->is_operator) ? seat : any;
    }
    return any;
}

static fo_seat *add_newcomer(fo_seats *seats, const fo_pass *pass, const fo_game *game,
                             const char **code, fo_error *error) {
    size_t most = seats->room->services->max_players;
    fo_input join = {FO_JOIN, .tick = 1, .player = seats->last_player + 1, .name = pass->name};
    join.text = pass->has_ticket && pass->vars[0] ? pass->vars : NULL;
    fo_seat *seat = NULL;
    *code = "full";
    if (seats->is_draining) {
        *code = "closing";
        fo_fail(error, FO_BAD_INPUT, "the server is stopping, and takes no new players");
    } else if (seats->list.count >= most) {
        fo_fail(error, FO_BAD_INPUT, "the room is full, at %zu players", most);
    } else if (!fo_game_check_input(game, &join, error)) {
        *code = "bad_hello";
    } else {
        char *vars = join.text ? strdup(join.text) : NULL;
        seat = vars || !join.text ? fo_seats_add(seats, join.player, pass->name) : NULL;
        if (seat) {
            seat->first_vars = vars;
        } else {
            free(vars);
            fo_fail_memory(error);
        }
    }
    return seat;
}

fo_seat *fo_seats_find(fo_seats *seats, const fo_applicant *applicant, const fo_game *game,
                       const char **code, fo_error *error) {
    if (applicant->resume) {
        *code = "bad_resume";
        fo_fail(error, FO_BAD_INPUT, FO_BAD_RESUME);
        return find_resumed(seats, applicant->resume);
    }
    fo_seat *seat = find_own(seats, applicant->pass);
    return seat ? seat : add_newcomer(seats, applicant->pass, game, code, error);
}

fo_token fo_seats_occupy(fo_seats *seats, fo_seat *seat, const fo_applicant *applicant) {
    const fo_pass *pass = applicant->pass;
    FO_ROOM_LOG(seats->room, FO_INFO, "player %" PRId64 " \"%s\" %s from %s", seat->player,
                seat->name, seat->resume.is_set ? "resumed" : "joined",
                fo_connection_peer(applicant->caller.connection));
    fo_token token = fo_random_token();
    seat->resume = fo_secret_of(token.text);
    seat->used_resume = fo_secret_of(applicant->resume);
    seat->occupant = applicant->caller;
    seat->is_operator = pass->is_operator;
    seat->sends_receipts = applicant->sends_receipts;
    seat->has_ticket |= pass->has_ticket && strcmp(seat->name, pass->name) == 0;
    seat->absent_ticks = 0;
    seats->version++;
    return token;
}

void fo_seats_confirm(fo_seats *seats, fo_seat *seat) {
    seats->version += seat->used_resume.is_set;
    seat->used_resume.is_set = false;
}

void fo_seats_vacate(fo_seat *seat, const fo_game *game) {
    seat->occupant = (fo_caller){0};
    fo_seat_forget_early(seat);
    fo_input_buffer_release_all(&seat->buffer, game);
}

void fo_seats_give_up(fo_seats *seats, fo_seat *seat) {
    seat->is_leaving = true;
    seat->resume.is_set = seat->used_resume.is_set = false;
    seats->version++;
}
