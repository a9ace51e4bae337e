// The script compiler, as the loader sees it. compiler.h has its insides.
#pragma once

#include "sim/model/game.h"

// The loader's last step: checks and compiles every script, and lays out the state. The rest of
// the model must be free of errors, or repaired so that its indexes are valid. Runs within
// fo_arena_try on the game's arena.
void fo_compile_game(fo_game *game, fo_report *report);
