// Players: who has which place in the world, and what they ask of the next tick.
#include "server/room/inside.h"

#include "sim/model/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    AHEAD_SECONDS = 2, // How far ahead a stamp is honoured.
    MAX_EARLY = 256,   // Messages of one player that wait for their tick.
};

fo_seat *fo_seat_add(fo_room *room, int64_t player, const char *name) {
    fo_seat *seat = malloc(sizeof *seat);
    if (!seat || !FO_PUSH(room->seats, seat)) {
        free(seat);
        return NULL;
    }
    *seat = (fo_seat){.player = player, .ack = -1, .next_ack = -1};
    (void)snprintf(seat->name, sizeof seat->name, "%s", name);
    room->last_player = FO_MAX(room->last_player, player);
    return seat;
}

static void forget_early(fo_seat *seat) {
    FO_EACH (message, seat->early) {
        fo_request_free(&message->request);
    }
    FO_FREE(seat->early);
}

static void destroy_seat(fo_seat *seat) {
    forget_early(seat);
    fo_pad_free(&seat->pad);
    free(seat);
}

void fo_free_seats(fo_room *room) {
    FO_EACH (seat, room->seats) {
        destroy_seat(*seat);
    }
    FO_FREE(room->seats);
}

// Taking and leaving a seat -----------------------------------------------------------------------

static fo_seat *find_resumed(fo_room *room, const char *token) {
    fo_secret given = fo_secret_of(token);
    FO_EACH (seat, room->seats) {
        if (fo_secrets_match(&(*seat)->resume, &given)) {
            return *seat;
        }
    }
    return NULL;
}

// A ticket proves who its holder is, so it finds that player's seat even if it is in use. Without
// one, a name finds only a seat that nobody has claimed.
static fo_seat *find_own(fo_room *room, const fo_pass *pass) {
    fo_seat *any = NULL;
    FO_EACH (each, room->seats) {
        fo_seat *seat = *each;
        bool is_unclaimed = !seat->resume.is_set;
        if ((is_unclaimed || (pass->has_ticket && seat->has_ticket)) &&
            strcmp(seat->name, pass->name) == 0) {
            return seat;
        }
        any = !any && is_unclaimed && room->are_seats_free ? seat : any;
    }
    return any;
}

static const char *add_newcomer(fo_room *room, const char *name, fo_seat **seat, fo_error *error) {
    fo_input join = {FO_JOIN, .tick = 1, .player = room->last_player + 1, .name = name};
    if (room->is_draining) {
        fo_fail(error, FO_BAD_INPUT, "the server is stopping, and takes no new players");
        return "closing";
    }
    if (room->seats.count >= room->house->max_players) {
        fo_fail(error, FO_BAD_INPUT, "the room is full, at %zu players", room->house->max_players);
        return "full";
    }
    if (!fo_game_check_input(fo_room_game(room), &join, error)) {
        return "bad_hello";
    }
    *seat = fo_seat_add(room, join.player, name);
    return *seat || fo_fail_memory(error) ? NULL : "full";
}

const char *fo_seat_guest(fo_guest *guest, const char *resume, fo_error *error) {
    fo_room *room = guest->room;
    fo_seat *seat = resume ? find_resumed(room, resume) : find_own(room, &guest->pass);
    if (!seat && resume) {
        fo_fail(error, FO_BAD_INPUT, FO_BAD_RESUME);
        return "bad_resume";
    }
    const char *code = seat ? NULL : add_newcomer(room, guest->pass.name, &seat, error);
    if (!seat) {
        return code;
    }
    if (seat->guest) {
        fo_guest_dismiss(seat->guest, "replaced", "this player has connected again");
    }
    fo_log_write(room->house->log, FO_INFO, room->name, "player %" PRId64 " \"%s\" %s from %s",
                 seat->player, seat->name, seat->resume.is_set ? "resumed" : "joined",
                 fo_connection_peer(guest->caller.connection));
    guest->seat = seat;
    guest->resume = fo_random_token();
    seat->guest = guest;
    seat->resume = fo_secret_of(guest->resume.text);
    seat->has_ticket |= guest->pass.has_ticket && strcmp(seat->name, guest->pass.name) == 0;
    seat->absent_ticks = 0;
    room->player_count++;
    room->is_note_stale = true;
    if (room->def.awaits_player) {
        fo_room_set_paused(room, false);
    }
    return NULL;
}

void fo_seat_vacate(fo_room *room, fo_seat *seat) {
    seat->guest->seat = NULL;
    seat->guest = NULL;
    room->player_count--;
    forget_early(seat);
    (void)fo_pad_let_go(&seat->pad, fo_room_game(room), seat->player, NULL);
}

static fo_seat *find_player(fo_room *room, int64_t player) {
    FO_EACH (seat, room->seats) {
        if ((*seat)->player == player) {
            return *seat;
        }
    }
    return NULL;
}

static fo_seat *add_unclaimed(fo_room *room, const fo_table *players, size_t row) {
    char name[FO_TEXT_MAX + 1] = "";
    for (size_t i = 0; i < FO_TEXT_MAX; i++) {
        name[i] = (char)((uint64_t)players->columns[FO_PLAYER_NAME + i / 8][row] >> 8 * (i % 8));
    }
    return fo_seat_add(room, players->columns[FO_PLAYER_NUMBER][row], name);
}

// A cut can bring back players who have left, and undo the joining of those who are here.
void fo_call_roll(fo_room *room) {
    if (!room->stage.timeline) {
        return;
    }
    FO_EACH (seat, room->seats) {
        (*seat)->is_joined = false;
        forget_early(*seat); // Their stamps were for another future.
    }
    const fo_table *players = &fo_world_state(room->stage.world).tables[FO_PLAYER_TABLE];
    for (size_t row = 0; row < players->row_count; row++) {
        fo_seat *seat = find_player(room, players->columns[FO_PLAYER_NUMBER][row]);
        seat = seat ? seat : add_unclaimed(room, players, row);
        if (seat) {
            seat->is_joined = true;
        }
        if (seat && !seat->guest) {
            (void)fo_pad_let_go(&seat->pad, fo_room_game(room), seat->player, NULL);
        }
    }
}

// Inputs ------------------------------------------------------------------------------------------

static bool press(fo_seat *seat, const fo_play *play, fo_error *error) {
    if (!fo_pad_press(&seat->pad, play->inputs, play->count, error)) {
        return false;
    }
    seat->next_ack = play->seq >= 0 ? play->seq : seat->next_ack;
    return true;
}

bool fo_seat_take_input(fo_room *room, fo_seat *seat, fo_request *request, int64_t *seq,
                        fo_error *error) {
    const fo_game *game = fo_room_game(room);
    fo_play play;
    bool is_valid = fo_read_play(request, game, seat->player, &play, error);
    *seq = play.seq;
    if (!is_valid) {
        return false;
    }
    int64_t ahead = play.tick - (fo_world_tick(room->stage.world) + 1);
    if (ahead <= 0 || ahead > (int64_t)AHEAD_SECONDS * fo_game_tick_rate(game)) {
        return press(seat, &play, error);
    }
    if (seat->early.count == MAX_EARLY) {
        return fo_fail(error, FO_BAD_INPUT, "at most %d inputs may be stamped ahead", MAX_EARLY);
    }
    if (!FO_PUSH(seat->early, (fo_early_message){play.tick, *request})) {
        return fo_fail_memory(error);
    }
    *request = (fo_request){0};
    return true;
}

// Called as soon as `tick` is the next, so that these come before what is sent for it later.
static void press_early(fo_room *room, fo_seat *seat, int64_t tick) {
    size_t kept = 0;
    FO_EACH (message, seat->early) {
        if (message->tick > tick) {
            seat->early.items[kept++] = *message;
            continue;
        }
        fo_play play;
        fo_error error;
        if (!fo_read_play(&message->request, fo_room_game(room), seat->player, &play, &error) ||
            !press(seat, &play, &error)) {
            fo_count(room->house->metrics, FO_INPUTS_REFUSED, 1);
            fo_say_error(seat->guest->caller, "bad_input", error.message,
                         json_object_get(message->request.body, "seq"));
        }
        fo_request_free(&message->request);
    }
    seat->early.count = kept;
}

// Leaves out an input that a reload has made meaningless since it was taken.
static bool add_input(fo_room *room, fo_input input) {
    input.tick = fo_world_tick(room->stage.world) + 1;
    return !fo_game_check_input(fo_room_game(room), &input, NULL) ||
           fo_inputs_add(&room->batch, &input);
}

static bool add_inputs(fo_room *room, fo_inputs *inputs) {
    bool is_added = true;
    FO_EACH (input, *inputs) {
        is_added &= add_input(room, *input);
    }
    return is_added;
}

static bool gather_seat(fo_room *room, fo_seat *seat) {
    fo_input join = {FO_JOIN, .player = seat->player, .name = seat->name};
    bool is_added = (seat->is_joined || add_input(room, join)) && add_inputs(room, &seat->pad.next);
    seat->is_joined = true;
    seat->ack = seat->next_ack;
    fo_pad_advance(&seat->pad);
    press_early(room, seat, fo_world_tick(room->stage.world) + 2);
    return is_added;
}

static bool is_out_of_grace(const fo_room *room, fo_seat *seat) {
    uint64_t rate = fo_game_tick_rate(fo_room_game(room));
    uint64_t grace_ticks = room->house->grace_time / FO_MILLISECOND * rate / 1000;
    return !seat->guest && (uint64_t)seat->absent_ticks++ >= grace_ticks;
}

bool fo_gather_inputs(fo_room *room) {
    fo_inputs_clear(&room->batch);
    bool is_added = true;
    size_t kept = 0;
    FO_EACH (each, room->seats) {
        fo_seat *seat = *each;
        // One who came with a save and was undone by a later cut has nobody to rejoin for.
        if (seat->is_joined || seat->resume.is_set) {
            is_added &= gather_seat(room, seat);
        }
        if (seat->is_joined && !is_out_of_grace(room, seat)) {
            room->seats.items[kept++] = seat;
            continue;
        }
        if (seat->is_joined) {
            is_added &= add_input(room, (fo_input){FO_LEAVE, .player = seat->player});
            fo_log_write(room->house->log, FO_INFO, room->name, "player %" PRId64 " left",
                         seat->player);
        }
        room->is_note_stale = true;
        destroy_seat(seat);
    }
    room->seats.count = kept;
    is_added &= add_inputs(room, &room->orders);
    fo_inputs_clear(&room->orders);
    return is_added;
}
