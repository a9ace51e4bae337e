// A scene is a copy of the part of a world's state that some clients may see at one tick. It has
// only the fields marked FO_STREAMED, and only the rows that pass a view's filter. Every encoding
// writes its frames from scenes alone, so nothing else can reach the wire.
//
// A scene also has two fields that the state lacks, since clients cannot work them out: an event's
// `tick`, and an entity's `animated_at`.
#pragma once

#include "proto/wire/view.h"

// What a scene keeps beside each of its tables.
typedef struct fo_scene_table {
    size_t column_count, capacity;
    // These three are set by fo_scene_match.
    fo_indices old_rows; // For each row, its row in the scene before; FO_NO_INDEX if it is new.
    fo_indices removed;  // The rows of the scene before that this one lacks.
    bool has_same_rows;
} fo_scene_table;

typedef struct fo_scene {
    const fo_game *game;
    fo_state state; // Its tables are `tables`, and its seed is 0.
    fo_table *tables;
    fo_scene_table *extras; // One for each table.
    fo_indices picked;      // Scratch space: the rows that pass a filter.
} fo_scene;

// Each function that returns a bool is false if memory runs out.
bool fo_scene_init(fo_scene *scene, const fo_game *game);
void fo_scene_free(fo_scene *scene);         // It does not touch the game, which may be gone.
size_t fo_scene_size(const fo_scene *scene); // The memory that it holds, in bytes.

// A state has only the last tick's events, but a frame may cover several ticks. So they are
// gathered in the events table of a scene that serves as a log.
bool fo_scene_log_events(fo_scene *log, const fo_state *state);
void fo_scene_drop_events(fo_scene *log, size_t count); // The oldest.

// Replaces the scene's contents with what passes `filter`, of `state` and of the log's events from
// row `first_event` on.
bool fo_scene_take(fo_scene *scene, const fo_state *state, const fo_view_filter *filter,
                   const fo_scene *log, size_t first_event);

// Pairs each row with the same entity's or player's row in `before`. Events are always new.
bool fo_scene_match(fo_scene *scene, const fo_scene *before);
