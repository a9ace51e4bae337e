// What a game keeps from some clients. There are two rules, and no view that a client asks for can
// get round either.
//
// A kind's `seen_by` hides an entity. Its row, its parts and its events are then left out of the
// client's scenes, and any field that names it reads as none. Clients from whom the same things are
// hidden can still share a feed.
//
// A `personal` var is for its own player alone. It is in no scene, and is added to that one
// client's frames, so it never keeps clients from sharing a feed.
#pragma once

#include "sim/state/writer.h"
#include "sim/visibility.h"
#include "sim/world.h"

// What is hidden from one client. A zeroed one hides nothing.
typedef struct fo_hidden {
    fo_ids entities; // At this tick, in order.
    fo_ids events;   // The numbers of those since the client's last frame, in order.
} fo_hidden;

// Call it once for each tick. `player` is 0 for a spectator. It adds to `events`, which the caller
// empties after each frame. If it fails, nothing may be sent to the client.
bool fo_hidden_update(fo_hidden *hidden, const fo_world *world, int64_t player);
bool fo_hidden_copy(fo_hidden *to, const fo_hidden *from); // False if memory runs out.
bool fo_hidden_equal(const fo_hidden *a, const fo_hidden *b);
void fo_hidden_free(fo_hidden *hidden);

bool fo_has_personal_vars(const fo_game *game);

// Writes a player's personal vars as a map: its entity's, or while it has none, those that it
// keeps.
void fo_write_personal(fo_writer *writer, const fo_world *world, int64_t player,
                       const fo_hidden *hidden);
