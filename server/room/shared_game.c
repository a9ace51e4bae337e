#include "server/room/shared_game.h"

#include "sim/base/fail.h"

#include <stdlib.h>

fo_shared_game *fo_shared_game_create(fo_game *game, fo_error *error) {
    fo_shared_game *shared = game ? malloc(sizeof *shared) : NULL;
    if (shared) {
        *shared = (fo_shared_game){.game = game, .holders = 1};
    } else if (game) {
        fo_game_destroy(game);
        fo_fail_memory(error);
    }
    return shared;
}

fo_shared_game *fo_shared_game_hold(fo_shared_game *shared) {
    if (shared) {
        shared->holders++;
    }
    return shared;
}

void fo_shared_game_release(fo_shared_game *shared) {
    if (shared && --shared->holders == 0) {
        fo_game_destroy(shared->game);
        free(shared);
    }
}
