// A world's values, as people read them.
#pragma once

#include "proto/values.h"
#include "sim/world.h"

typedef struct fo_shown {
    char text[160];
} fo_shown;

fo_shown fo_show_value(const fo_game *game, fo_value value);      // "1.5", "[3, 0]", "#2", "none"
fo_shown fo_show_value_in(const fo_world *world, fo_value value); // An entity with its kind.
fo_shown fo_show_entity(const fo_world *world, fo_id id);         // "#2 ghoul", "#3 (gone)"
fo_shown fo_show_tick(const fo_game *game, int64_t tick);         // "tick 90 (1.5s)"
const char *fo_type_phrase(fo_type type);                         // "a number"
