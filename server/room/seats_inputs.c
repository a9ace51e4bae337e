// What the seated players send, and each tick's joins, inputs and leaves.

#include "server/room/seats.h"

#include <inttypes.h>
#include <string.h>

enum {
    AHEAD_SECONDS = 2,         // How far ahead a stamp is honoured.
    MAX_EARLY = 256,           // Messages of one player that wait for their tick.
    MAX_EARLY_BYTES = 1 << 20, // The memory that their inputs take.
};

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
           (!fo_seat_is_occupied(seat) && (uint64_t)seat->absent_ticks++ >= grace_ticks);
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
            fo_seat_report(seats, seat, world, "left");
        }
        seats->version++;
        fo_seat_destroy(seat);
    }
    seats->list.count = kept;
    return is_added;
}
