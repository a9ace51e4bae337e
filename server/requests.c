// An operator's request is answered here if it is about the set of rooms, or else goes to its room.

#include "server/inside.h"

#include <string.h>

static bool is_command(const fo_request *request, const char *command) {
    return strcmp(fo_command_of(request), command) == 0;
}

static void list_rooms(fo_server *server, fo_writer *out) {
    fo_write_map(out);
    fo_write_list(fo_key(out, "rooms"));
    FO_EACH (room, server->rooms) {
        fo_room_facts facts = fo_room_about(*room);
        if (facts.is_closing) {
            continue;
        }
        fo_write_map(out);
        fo_write_text(fo_key(out, "room"), fo_room_name(*room));
        fo_write_text(fo_key(out, "game"), facts.game);
        fo_write_integer(fo_key(out, "tick"), facts.tick);
        fo_write_unsigned(fo_key(out, "players"), facts.players);
        fo_write_unsigned(fo_key(out, "spectators"), facts.spectators);
        fo_write_bool(fo_key(out, "paused"), facts.is_paused);
        fo_write_bool(fo_key(out, "failed"), facts.is_failed);
        fo_write_end(out);
    }
    fo_write_end(out);
    fo_write_end(out);
}

static bool read_seed(const fo_request *request, uint64_t *seed, fo_error *error) {
    const msgpack_object *value = fo_request_get(request, "seed");
    return !value || fo_as_seed(value, seed) ||
           fo_fail(error, FO_BAD_INPUT, "`seed` must be a whole number below 2^64");
}

static fo_room *create_room(fo_server *server, const char *name, const fo_request *request,
                            fo_bytes bytes, const char **code, fo_error *error) {
    fo_room_def def = fo_usual_room(server, name);
    def.match.is_paused = fo_request_is_true(request, "paused");
    def.create_request = fo_request_get(request, "sources") ? bytes : (fo_bytes){0};
    return read_seed(request, &def.match.session.seed, error)
               ? fo_add_room(server, &def, code, error)
               : NULL;
}

// Returns the room that is to answer, or NULL with the error.
static fo_room *find_addressee(fo_server *server, const char *name, const fo_request *request,
                               fo_bytes bytes, const char **code, fo_error *error) {
    if (!fo_request_text(request, "room", FO_MAX_WORD, &name, error)) {
        return NULL;
    }
    if (is_command(request, "create")) {
        return create_room(server, name, request, bytes, code, error);
    }
    *code = "no_room";
    fo_fail(error, FO_BAD_INPUT, "there is no room \"%s\"", name);
    return fo_find_room(server, name);
}

static void pass_to_room(fo_room *room, fo_answer *answer, fo_bytes request) {
    fo_posting posting = fo_room_post_command(room, answer->caller, request);
    if (posting == FO_POSTED) {
        fo_buffer_free(&answer->bytes);
    } else if (posting == FO_MAILBOX_CLOSED) {
        fo_answer_refuse(answer, "closing", "the room is closing");
    } else {
        fo_answer_refuse(answer, "full", "the room has no memory for more requests that wait");
    }
}

void fo_route_request(fo_server *server, fo_caller caller, const char *own_room,
                      const fo_request *request, fo_bytes bytes) {
    fo_answer answer;
    fo_answer_begin(&answer, caller, request);
    if (is_command(request, "rooms")) {
        list_rooms(server, &answer.result);
        fo_answer_send(&answer);
        return;
    }
    const char *code = "bad_request";
    fo_error error;
    fo_room *room = find_addressee(server, own_room, request, bytes, &code, &error);
    if (!room) {
        fo_answer_refuse(&answer, code, error.message);
    } else if (is_command(request, "close")) {
        fo_write_map(&answer.result);
        fo_write_end(&answer.result);
        fo_answer_send(&answer); // First, as the operator may be in that room.
        fo_room_end(room, FO_END_FOR_GOOD);
    } else {
        pass_to_room(room, &answer, bytes);
    }
}
