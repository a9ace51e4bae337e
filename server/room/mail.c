// All that passes between a room and other threads.
#include "proto/file/keyframe.h"
#include "server/room/inside.h"

enum { MAX_LETTERS_WAITING = 4096 }; // From one guest, should the room be stuck in a tick.

void fo_room_wake(fo_room *room) {
    fo_pool_wake(room->house->pool, &room->task);
}

static bool deliver(fo_room *room, fo_letter *letter, bool is_urgent) {
    uv_mutex_lock(&room->lock);
    bool is_taken = !room->facts.is_closing || letter->type == FO_DEPARTURE;
    if (is_taken) {
        *room->next_letter = letter;
        room->next_letter = &letter->next;
    }
    is_urgent |= room->facts.due == FO_NEVER;
    if (is_taken && is_urgent) {
        fo_room_wake(
            room); // Under the lock, as the room may be destroyed once it reads a departure.
    }
    uv_mutex_unlock(&room->lock);
    return is_taken;
}

// An input can wait for the tick that uses it, which saves waking a thread for each.
static bool post(fo_room *room, fo_letter contents, fo_request *request) {
    fo_letter *letter = malloc(sizeof *letter);
    if (!letter) {
        return false;
    }
    *letter = contents;
    letter->request = *request;
    if (!deliver(room, letter, request->type != FO_REQUEST_INPUT)) {
        free(letter);
        return false;
    }
    *request = (fo_request){0};
    return true;
}

fo_guest *fo_room_admit(fo_room *room, fo_caller caller, const fo_pass *pass, fo_request *hello) {
    fo_guest *guest = malloc(sizeof *guest);
    if (!guest) {
        return NULL;
    }
    *guest = (fo_guest){room, caller, *pass, .departure = {.type = FO_DEPARTURE, .guest = guest}};
    fo_connection_hold(caller.connection);
    if (!post(room, (fo_letter){.type = FO_ARRIVAL, .guest = guest}, hello)) {
        fo_connection_release(caller.connection);
        free(guest);
        return NULL;
    }
    return guest;
}

bool fo_guest_post(fo_guest *guest, fo_request *message) {
    return ++guest->letters_waiting <= MAX_LETTERS_WAITING &&
           (post(guest->room, (fo_letter){.type = FO_MESSAGE, .guest = guest}, message) ||
            fo_room_about(guest->room).is_closing);
}

void fo_guest_depart(fo_guest *guest) {
    (void)deliver(guest->room, &guest->departure, true);
}

bool fo_room_post_request(fo_room *room, fo_caller caller, fo_request *request) {
    fo_connection_hold(caller.connection);
    bool is_posted = post(room, (fo_letter){.type = FO_ORDER, .caller = caller}, request);
    if (!is_posted) {
        fo_connection_release(caller.connection);
    }
    return is_posted;
}

void fo_room_post_edition(fo_room *room, fo_edition *edition) {
    fo_letter letter = {.type = FO_NEW_EDITION, .edition = fo_edition_hold(edition)};
    if (!post(room, letter, &(fo_request){.type = FO_REQUEST_OTHER})) {
        fo_edition_release(edition);
    }
}

void fo_room_end(fo_room *room, fo_ending ending) {
    uv_mutex_lock(&room->lock);
    room->ending = FO_MAX(room->ending, ending);
    room->facts.is_closing |= ending >= FO_END_FOR_NOW;
    uv_mutex_unlock(&room->lock);
    fo_room_wake(room);
}

fo_room_facts fo_room_about(fo_room *room) {
    uv_mutex_lock(&room->lock);
    fo_room_facts facts = room->facts;
    uv_mutex_unlock(&room->lock);
    return facts;
}

bool fo_publish_facts(fo_room *room, const fo_room_facts *facts) {
    uv_mutex_lock(&room->lock);
    bool was_closing = room->facts.is_closing, is_empty = !room->first_letter;
    room->facts = *facts;
    room->facts.is_closing |= was_closing;
    uv_mutex_unlock(&room->lock);
    return is_empty;
}

// Saving a file unchanged must not cost the history.
static void take_edition(fo_room *room, fo_edition *edition) {
    fo_error error;
    if (room->phase == FO_OPEN && room->follows_server && room->stage.timeline &&
        !fo_is_same_game(edition->game, fo_world_game(room->stage.world)) &&
        !fo_room_reload(room, edition, &error)) {
        fo_log_error(room->house->log, FO_ALARM, room->name, "not reloaded", &error);
    }
}

static void read_letter(fo_room *room, fo_letter *letter) {
    switch (letter->type) {
    case FO_DEPARTURE:
        fo_guest_leave(letter->guest); // The letter is part of the guest.
        return;
    case FO_ARRIVAL:
        fo_guest_arrive(letter->guest, &letter->request);
        break;
    case FO_MESSAGE:
        letter->guest->letters_waiting--;
        fo_guest_hear(letter->guest, &letter->request);
        break;
    case FO_ORDER:
        fo_obey(room, letter->caller, &letter->request);
        fo_connection_release(letter->caller.connection);
        break;
    case FO_NEW_EDITION:
        take_edition(room, letter->edition);
        fo_edition_release(letter->edition);
        break;
    }
    fo_request_free(&letter->request);
    free(letter);
}

fo_ending fo_read_mail(fo_room *room) {
    uv_mutex_lock(&room->lock);
    fo_letter *next = room->first_letter;
    room->first_letter = NULL;
    room->next_letter = &room->first_letter;
    fo_ending ending = room->ending;
    uv_mutex_unlock(&room->lock);

    room->is_draining = ending != FO_GO_ON;
    for (fo_letter *letter; (letter = next);) {
        next = letter->next;
        read_letter(room, letter);
    }
    return ending;
}
