// The set of rooms, and the operator's requests that are about the set.
#include "server/inside.h"

#include <errno.h>
#include <sodium.h>
#include <string.h>

#define STUCK_TIME (3 * FO_SECOND)

fo_room *fo_find_room(fo_server *server, const char *name) {
    FO_EACH (room, server->rooms) {
        if (strcmp(fo_room_name(*room), name) == 0 && !fo_room_about(*room).is_closing) {
            return *room;
        }
    }
    return NULL;
}

fo_vitals fo_server_vitals(fo_server *server) {
    fo_vitals vitals = {
        .is_stopping = server->phase >= FO_DRAINING,
        .rooms_opened = server->rooms_opened,
        .max_rooms = server->def.max_rooms,
        .max_players = server->def.max_players,
        .ticks = server->metrics.values[FO_TICKS],
    };
    size_t running = 0, stuck = 0, unrecorded = 0;
    fo_nanos now = fo_clock_now();
    FO_EACH (room, server->rooms) {
        fo_room_facts facts = fo_room_about(*room);
        if (!facts.is_closing) {
            vitals.rooms++;
            vitals.occupied_rooms += facts.players > 0;
            vitals.players += facts.players;
            vitals.spectators += facts.spectators;
            running += facts.due != FO_NEVER;
            stuck += facts.due != FO_NEVER && now > facts.due + STUCK_TIME;
            unrecorded += facts.is_recorder_failing;
        }
    }
    vitals.is_healthy = stuck == 0 || stuck < running;

    _Atomic uint64_t *gauges = server->metrics.values;
    gauges[FO_ROOMS] = vitals.rooms;
    gauges[FO_ROOMS_STUCK] = stuck;
    gauges[FO_PLAYERS_CONNECTED] = vitals.players;
    gauges[FO_SPECTATORS_CONNECTED] = vitals.spectators;
    gauges[FO_RECORDERS_FAILING] = unrecorded;
    gauges[FO_CONNECTIONS] = fo_net_count(server->net);
    return vitals;
}

fo_room_def fo_usual_room(const fo_server *server, const char *name) {
    fo_room_def def = {
        .name = name,
        .match.session = {.game = server->game, .history_bytes = server->def.history_bytes},
    };
    randombytes_buf(&def.match.session.seed, sizeof def.match.session.seed);
    return def;
}

// Returns the error's code, or NULL.
static const char *check_vacancy(fo_server *server, const fo_room_def *def, fo_error *error) {
    const char *name = def->name;
    size_t most = server->def.max_rooms;
    if (!fo_is_room_name(name)) {
        fo_fail(error, FO_BAD_INPUT, FO_ROOM_NAME_RULE);
        return "bad_request";
    }
    if (server->phase >= FO_DRAINING) {
        fo_fail(error, FO_BAD_INPUT, "the server is stopping, and opens no new rooms");
        return "closing";
    }
    if (fo_find_room(server, name)) {
        fo_fail(error, FO_BAD_INPUT, "there is already a room \"%s\"", name);
        return "room_exists";
    }
    // A crash can leave the note of a room that had just closed beside its successor's, so rooms
    // that are resumed may pass the limit.
    bool is_full = !def->match.note && fo_server_vitals(server).rooms >= most;
    if (is_full || server->rooms.count >= 2 * most) {
        fo_fail(error, FO_BAD_INPUT, "the server is full, at %zu rooms", most);
        return "full";
    }
    return NULL;
}

fo_room *fo_add_room(fo_server *server, const fo_room_def *def, const char **code,
                     fo_error *error) {
    if ((*code = check_vacancy(server, def, error))) {
        return NULL;
    }
    *code = "full";
    fo_room *room = fo_room_create(&server->services, def, error);
    if (!room || (server->phase == FO_STARTING && !fo_room_open(room, error)) ||
        !(FO_PUSH(server->rooms, room) || fo_fail_memory(error))) {
        fo_room_destroy(room);
        return NULL;
    }
    fo_room **rooms = server->rooms.items;
    size_t place = server->rooms.count - 1;
    for (; place > 0 && strcmp(fo_room_name(rooms[place - 1]), def->name) > 0; place--) {
        rooms[place] = rooms[place - 1];
    }
    rooms[place] = room;
    server->rooms_opened++;
    return room;
}

void fo_remove_finished_rooms(fo_server *server) {
    size_t kept = 0;
    FO_EACH (room, server->rooms) {
        if (!fo_room_about(*room).is_finished) {
            server->rooms.items[kept++] = *room;
            continue;
        }
        if (*room == server->first_room) {
            server->first_room = NULL;
        }
        fo_room_destroy(*room);
    }
    server->rooms.count = kept;
}

void fo_server_reload(fo_server *server, fo_game *game) {
    fo_shared_game *shared = fo_shared_game_create(game, NULL);
    if (shared) {
        fo_shared_game_release(server->game);
        server->game = shared;
        FO_EACH (room, server->rooms) {
            fo_room_post_game(*room, shared);
        }
    }
}

void fo_server_tell_bad_game(fo_server *server, const fo_error *mistake) {
    FO_EACH (room, server->rooms) {
        fo_room_post_bad_game(*room, fo_error_sentence(mistake).text);
    }
}

// Requests ----------------------------------------------------------------------------------------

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

// A seed has 64 bits, which is more than a JSON number carries, so it may be text.
static bool read_seed(const fo_request *request, uint64_t *seed, fo_error *error) {
    const msgpack_object *value = fo_request_get(request, "seed");
    if (!value || fo_as_unsigned(value, seed)) {
        return true;
    }
    const char *text = NULL;
    (void)fo_request_text(request, "seed", FO_MAX_WORD, &text, NULL);
    if (text && text[0] && text[strspn(text, "0123456789")] == '\0') {
        errno = 0;
        *seed = strtoull(text, NULL, 10);
        if (errno == 0) {
            return true;
        }
    }
    return fo_fail(error, FO_BAD_INPUT, "`seed` must be a whole number below 2^64");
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
