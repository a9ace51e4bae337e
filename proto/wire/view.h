// Which entities and events a client gets. It asks for an fo_view in its hello, such as one zone or
// a radius round its player. A filter is that view as it stands in one world at one tick.
#pragma once

#include "proto/wire/secrets.h"
#include "proto/wire/wire.h"
#include "sim/model/game.h"

// A client's view, with its names looked up in one game.
typedef struct fo_view_filter {
    uint32_t space;      // Or FO_NO_INDEX for all of them.
    const fo_zone *zone; // Optional; a zone without bounds, whose entities alone pass.
    fo_number radius;    // 0 for any distance.
    fo_vec center;
    int64_t player;          // If not 0, the centre follows this player's entity.
    const fo_hidden *hidden; // What never passes. It must be set before a scene is taken.
} fo_view_filter;

// Fails as FO_BAD_INPUT if the view names a zone that the game lacks.
bool fo_check_view(const fo_game *game, const fo_view *view, fo_error *error);

// What a view shows until its player has an entity: the place where that entity will appear.
// `player` is 0 for a spectator.
fo_view_filter fo_first_view_filter(const fo_game *game, const fo_view *view, int64_t player);
// Moves the filter to where the player's entity is now, if the view follows it and it has one.
void fo_follow_player(fo_view_filter *filter, const fo_world *world, const fo_view *view,
                      int64_t player);

// Lists the rows from `first` on that pass, of a kind's table or of events. False if memory runs
// out.
bool fo_pick_rows(const fo_view_filter *filter, const fo_game *game, bool are_events,
                  const fo_table *source, size_t first, fo_indices *picked);

// Where a player's entity is. False, with nothing changed, if it has none.
bool fo_locate_player(const fo_world *world, int64_t player, uint32_t *space, fo_vec *position);
