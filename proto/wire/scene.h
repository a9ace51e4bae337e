// A scene: a copy of the part of a state that a client may see. Its tables have no field that is
// not FO_STREAMED, and frames are written from scenes alone, so nothing private can reach the wire.
#pragma once

#include "sim/model/game.h"
#include "sim/world.h"

// A view, worked out for one game.
typedef struct fo_sight {
    uint32_t space;      // Or FO_NO_INDEX for all of them.
    const fo_zone *zone; // Optional; one that is not a room.
    fo_number radius;    // 0 for any distance.
    fo_vec center;
    int64_t player; // If not 0, the centre follows this player's entity.
} fo_sight;

const fo_zone *fo_find_zone(const fo_game *game, const char *name); // Accepts and may give NULL.

// Where a player's entity is. False, with nothing changed, if it has none.
bool fo_locate_player(const fo_world *world, int64_t player, uint32_t *space, fo_vec *position);

// What a scene keeps beside each table.
typedef struct fo_sheet {
    size_t column_count, capacity;
    fo_indices origins; // For each row, its row in the scene before; FO_NO_INDEX if it is new.
    fo_indices gone;    // The rows of the scene before that this one lacks.
    bool has_same_rows;
} fo_sheet;

typedef struct fo_scene {
    const fo_game *game;
    fo_state state; // Without its seed.
    fo_table *tables;
    fo_sheet *sheets;
    fo_indices picked;
} fo_scene;

// Each of these is false if memory runs out. Freeing does not touch the game, which may be gone.
bool fo_scene_init(fo_scene *scene, const fo_game *game);
void fo_scene_free(fo_scene *scene);

// Appends the rows of `source` from `first` on to one of its tables. `sight` is optional.
bool fo_scene_add(fo_scene *scene, size_t index, const fo_table *source, size_t first,
                  const fo_sight *sight);
void fo_scene_drop(fo_scene *scene, size_t index, size_t count); // Its first rows.

// Matches each row with one in `before`. Events never match.
bool fo_scene_match(fo_scene *scene, const fo_scene *before);
