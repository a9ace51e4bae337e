#include "server/room/edition.h"

#include "sim/base/fail.h"

#include <stdlib.h>

fo_edition *fo_edition_create(fo_game *game, fo_error *error) {
    fo_edition *edition = game ? malloc(sizeof *edition) : NULL;
    if (edition) {
        *edition = (fo_edition){.game = game, .holders = 1};
    } else if (game) {
        fo_game_destroy(game);
        fo_fail_memory(error);
    }
    return edition;
}

fo_edition *fo_edition_hold(fo_edition *edition) {
    if (edition) {
        edition->holders++;
    }
    return edition;
}

void fo_edition_release(fo_edition *edition) {
    if (edition && --edition->holders == 0) {
        fo_game_destroy(edition->game);
        free(edition);
    }
}
