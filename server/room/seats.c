#include "server/room/seats.h"

#include "server/room/results.h"
#include "sim/model/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    AHEAD_SECONDS = 2,         // How far ahead a stamp is honoured.
    MAX_EARLY = 256,           // Messages of one player that wait for their tick.
    MAX_EARLY_BYTES = 1 << 20, // The memory that their inputs take.
};

static void set_name(fo_seat *seat, const char *name) {
    (void)snprintf(seat->name, sizeof seat->name, "%s", name);
}

fo_seat *fo_seats_add(fo_seats *seats, int64_t player, const char *name) {
    fo_seat *seat = malloc(sizeof *seat);
    if (!seat || !FO_PUSH(seats->list, seat)) {
        free(seat);
        return NULL;
    }
    *seat = (fo_seat){.player = player, .ack = -1, .next_ack = -1};
    set_name(seat, name);
    seats->last_player = FO_MAX(seats->last_player, player);
    return seat;
}

static void forget_early(fo_seat *seat) {
    FO_EACH (message, seat->early) {
        free(message->inputs);
    }
    FO_FREE(seat->early);
    seat->early_bytes = 0;
}

static void destroy_seat(fo_seat *seat) {
    forget_early(seat);
    fo_input_buffer_free(&seat->buffer);
    free(seat->first_vars);
    free(seat);
}

// A player who only came with a save has no result. It would replace a newer one in the studio's
// store.
static void report(const fo_seats *seats, const fo_seat *seat, const fo_world *world,
                   const char *reason) {
    if (seat->is_joined && (seat->resume.is_set || seat->is_leaving)) {
        fo_player_result result = {seat->player, seat->name, seat->has_ticket, reason};
        fo_report_result(seats->room, world, result);
    }
}

void fo_seats_report_all(const fo_seats *seats, const fo_world *world, const char *reason) {
    FO_EACH (seat, seats->list) {
        report(seats, *seat, world, reason);
    }
}

void fo_seats_free(fo_seats *seats) {
    FO_EACH (seat, seats->list) {
        destroy_seat(*seat);
    }
    FO_FREE(seats->list);
}

// Taking and leaving a seat -----------------------------------------------------------------------

static bool is_occupied(const fo_seat *seat) {
    return seat->occupant.connection;
}

// A client that sends receipts and has sent none is taken to be cut off, even if its connection
// looks open. The silence of any other client proves nothing.
static fo_seat *find_resumed(fo_seats *seats, const char *token) {
    fo_secret given = fo_secret_of(token);
    FO_EACH (each, seats->list) {
        fo_seat *seat = *each;
        bool may_be_cut_off = !is_occupied(seat) || seat->sends_receipts;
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
    forget_early(seat);
    fo_input_buffer_release_all(&seat->buffer, game);
}

void fo_seats_give_up(fo_seats *seats, fo_seat *seat) {
    seat->is_leaving = true;
    seat->resume.is_set = seat->used_resume.is_set = false;
    seats->version++;
}

// Matching the seats to a world -------------------------------------------------------------------

// One row of a world's table of players.
typedef struct world_player {
    int64_t number;
    char name[FO_TEXT_MAX + 1];
} world_player;

static world_player read_player(const fo_table *players, size_t row) {
    world_player player = {players->columns[FO_PLAYER_NUMBER][row]};
    for (size_t i = 0; i < FO_TEXT_MAX; i++) {
        uint64_t cell = (uint64_t)players->columns[FO_PLAYER_NAME + i / 8][row];
        player.name[i] = (char)(cell >> 8 * (i % 8));
    }
    return player;
}

// The reasons for which a seat is given one of a world's players, from the strongest.
typedef enum claim { SAME_PLAYER, SAME_NAME, ANY_WILL_DO } claim;

static bool has_claim(const fo_seats *seats, const fo_seat *seat, const world_player *player,
                      claim reason) {
    bool has_name = strcmp(seat->name, player->name) == 0;
    return reason == SAME_PLAYER ? has_name && seat->player == player->number
           : reason == SAME_NAME ? has_name && seat->name[0] && seat->resume.is_set
                                 : is_occupied(seat) && (seats->are_free || seat->is_operator);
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
                set_name(seat, player.name);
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
            destroy_seat(*seat);
        }
    }
    seats->list.count = kept;
}

void fo_seats_match_world(fo_seats *seats, const fo_world *world, bool is_loaded) {
    FO_EACH (seat, seats->list) {
        (*seat)->is_joined = false;
        forget_early(*seat); // Their stamps were for another future.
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
                            : fo_seats_add(seats, player.number, player.name);
        if (seat) {
            seat->is_joined = true;
        }
    }
    settle_unmatched(seats);
    FO_EACH (each, seats->list) {
        fo_seat *seat = *each;
        if (is_occupied(seat)) {
            fo_input_buffer_correct(&seat->buffer, world, seat->player);
        } else if (seat->is_joined) {
            fo_input_buffer_release_all(&seat->buffer, fo_world_game(world));
        }
    }
    seats->version++;
}

// Inputs ------------------------------------------------------------------------------------------

void fo_refuse_input(const fo_room_context *room, fo_caller caller, int64_t seq,
                     const char *reason) {
    fo_room_count(room, FO_INPUTS_REFUSED, 1);
    msgpack_object id = {MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = (uint64_t)seq};
    fo_say_error(caller, "bad_input", reason, seq >= 0 ? &id : NULL);
}

static bool press(fo_seat *seat, const fo_input *inputs, size_t count, int64_t seq,
                  fo_error *error) {
    if (!fo_input_buffer_press(&seat->buffer, inputs, count, error)) {
        return false;
    }
    seat->next_ack = seq >= 0 ? seq : seat->next_ack;
    return true;
}

// Only the inputs are kept, since the rest of a message can be any amount of padding.
static bool keep_early(fo_seat *seat, const fo_play *play, fo_error *error) {
    size_t size = play->count * sizeof *play->inputs;
    if (seat->early.count == MAX_EARLY || seat->early_bytes + size > MAX_EARLY_BYTES) {
        return fo_fail(error, FO_BAD_INPUT, "at most %d inputs, of %d KiB, may be stamped ahead",
                       MAX_EARLY, MAX_EARLY_BYTES >> 10);
    }
    fo_early_message message = {play->tick, play->seq, malloc(size + 1), play->count};
    if (!message.inputs || !FO_PUSH(seat->early, message)) {
        free(message.inputs);
        return fo_fail_memory(error);
    }
    memcpy(message.inputs, play->inputs, size);
    seat->early_bytes += size;
    return true;
}

void fo_seats_take_input(fo_seats *seats, fo_seat *seat, const fo_world *world,
                         const fo_request *message) {
    const fo_game *game = fo_world_game(world);
    fo_play play;
    fo_error error;
    bool is_taken = fo_read_play(message, game, seat->player, &play, &error);
    if (is_taken) {
        int64_t ahead = play.tick - (fo_world_tick(world) + 1);
        bool is_early = ahead > 0 && ahead <= (int64_t)AHEAD_SECONDS * fo_game_tick_rate(game);
        is_taken = is_early ? keep_early(seat, &play, &error)
                            : press(seat, play.inputs, play.count, play.seq, &error);
    }
    if (is_taken) {
        fo_room_count(seats->room, FO_INPUTS_TAKEN, 1);
    } else {
        fo_refuse_input(seats->room, seat->occupant, play.seq, error.message);
    }
}

// Called as soon as `tick` is the next, so that these come before what is sent for it later.
static void press_early(fo_seats *seats, fo_seat *seat, int64_t tick) {
    size_t kept = 0;
    FO_EACH (message, seat->early) {
        if (message->tick > tick) {
            seat->early.items[kept++] = *message;
            continue;
        }
        fo_error error;
        if (!press(seat, message->inputs, message->count, message->seq, &error)) {
            fo_refuse_input(seats->room, seat->occupant, message->seq, error.message);
        }
        seat->early_bytes -= message->count * sizeof *message->inputs;
        free(message->inputs);
    }
    seat->early.count = kept;
}

bool fo_add_to_batch(fo_inputs *batch, const fo_world *world, fo_input input) {
    input.tick = fo_world_tick(world) + 1;
    return !fo_game_check_input(fo_world_game(world), &input, NULL) || fo_inputs_add(batch, &input);
}

static bool add_join(const fo_seats *seats, const fo_seat *seat, const fo_world *world,
                     fo_inputs *batch) {
    fo_input join = {FO_JOIN, .tick = 1, .player = seat->player, .name = seat->name,
                     .text = seat->first_vars};
    fo_error error;
    if (join.text && !fo_game_check_input(fo_world_game(world), &join, &error)) {
        FO_ROOM_LOG(seats->room, FO_WARNING,
                    "player %" PRId64 " joins without the ticket's vars, since a reload: %s",
                    seat->player, error.message);
        join.text = NULL;
    }
    return fo_add_to_batch(batch, world, join);
}

static bool gather_seat(fo_seats *seats, fo_seat *seat, const fo_world *world, fo_inputs *batch) {
    bool is_added = seat->is_joined || add_join(seats, seat, world, batch);
    FO_EACH (input, seat->buffer.next) {
        input->player = seat->player;
        is_added &= fo_add_to_batch(batch, world, *input);
    }
    seat->is_joined = true;
    seat->ack = seat->next_ack;
    fo_input_buffer_advance(&seat->buffer);
    press_early(seats, seat, fo_world_tick(world) + 2);
    return is_added;
}

static bool is_out_of_grace(const fo_seats *seats, fo_seat *seat, const fo_world *world) {
    uint64_t rate = fo_game_tick_rate(fo_world_game(world));
    uint64_t grace_ticks = seats->room->services->grace_time / FO_MILLISECOND * rate / 1000;
    return seat->is_leaving ||
           (!is_occupied(seat) && (uint64_t)seat->absent_ticks++ >= grace_ticks);
}

bool fo_seats_gather(fo_seats *seats, const fo_world *world, fo_inputs *batch) {
    bool is_added = true;
    size_t kept = 0;
    FO_EACH (each, seats->list) {
        fo_seat *seat = *each;
        if (seat->is_joined || seat->resume.is_set) {
            is_added &= gather_seat(seats, seat, world, batch);
        }
        if (seat->is_joined && !is_out_of_grace(seats, seat, world)) {
            seats->list.items[kept++] = seat;
            continue;
        }
        if (seat->is_joined) {
            is_added &= fo_add_to_batch(batch, world, (fo_input){FO_LEAVE, .player = seat->player});
            FO_ROOM_LOG(seats->room, FO_INFO, "player %" PRId64 " left", seat->player);
            report(seats, seat, world, "left");
        }
        seats->version++;
        destroy_seat(seat);
    }
    seats->list.count = kept;
    return is_added;
}
