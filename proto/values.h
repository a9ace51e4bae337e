// Writing values as scripts see them, as JSON or msgpack.
#pragma once

#include "sim/game.h"
#include "sim/state/describe.h"

void fo_write_script_value(fo_writer *writer, const fo_game *game, fo_value value);
void fo_write_tick(fo_writer *writer, int64_t tick); // Null if it is below 0.

// A list var is stored as its length, at PATH.length, and then a field for each item. These two
// take that first field for the whole list, and any other field for itself.
size_t fo_var_path_size(const fo_field *field); // How much of its path names it: "vars.bag".
// Gives how many fields it stood for.
size_t fo_write_var(fo_writer *writer, const fo_table *table, const fo_field *field, size_t row);
