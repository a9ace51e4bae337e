// A game that rooms on any threads share. It is freed when the last lets go.
#pragma once

#include "sim/game.h"

#include <stdatomic.h>

typedef struct fo_edition {
    fo_game *game;
    atomic_uint holders;
} fo_edition;

// Takes the game, even if it fails. A NULL game gives NULL, and leaves `error` as it is.
fo_edition *fo_edition_create(fo_game *game, fo_error *error);
fo_edition *fo_edition_hold(fo_edition *edition); // Both accept NULL.
void fo_edition_release(fo_edition *edition);
