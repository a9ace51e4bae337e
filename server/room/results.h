// Reports what a player has kept, as they leave or their room closes, for a studio's own service to
// store. A result is one line of JSON. It goes to the file of `--results`, and if the game keeps
// any vars, to the log too.
#pragma once

#include "server/room/services.h"

typedef struct fo_player_result {
    int64_t player;
    const char *name;
    bool has_ticket;    // A ticket vouched for the name.
    const char *reason; // "left", "closed", or "suspended" if a restart may resume the room.
} fo_player_result;

// Does nothing if the world has no such player.
void fo_report_result(const fo_room_context *room, const fo_world *world, fo_player_result result);
