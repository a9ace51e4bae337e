// The set of rooms: finding, adding and removing them, and what is true of them all.
#include "server/inside.h"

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
