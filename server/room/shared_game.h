// A compiled game that rooms on any threads share. It is freed when its last holder releases it.
#pragma once

#include "sim/game.h"

#include <stdatomic.h>

typedef struct fo_shared_game {
    fo_game *game;
    atomic_uint holders;
} fo_shared_game;

// Takes the game, even if it fails. A NULL game gives NULL, and leaves `error` as it is.
fo_shared_game *fo_shared_game_create(fo_game *game, fo_error *error);
fo_shared_game *fo_shared_game_hold(fo_shared_game *shared); // Both accept NULL.
void fo_shared_game_release(fo_shared_game *shared);
