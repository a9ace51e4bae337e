// Writing what a script computed, as JSON or msgpack.
#pragma once

#include "sim/game.h"
#include "sim/state/writer.h"

void fo_write_script_value(fo_writer *writer, const fo_game *game, fo_value value);
void fo_write_tick(fo_writer *writer, int64_t tick); // Null if it is below 0.
