#include "proto/values.h"

#include "sim/trace.h"

void fo_write_script_value(fo_writer *writer, const fo_game *game, fo_value value) {
    if (value.type == FO_NUMBER) {
        fo_write_number(writer, value.cell);
    } else if (value.type == FO_VEC) {
        fo_write_vec(writer, value.vec, fo_game_dimensions(game));
    } else if (value.type == FO_BOOL) {
        fo_write_bool(writer, value.cell);
    } else if (value.type == FO_NAME) {
        fo_write_text(writer, fo_game_spell(game, value.cell));
    } else if (value.type == FO_ENTITY && !value.cell) {
        fo_write_null(writer);
    } else {
        fo_write_integer(writer, value.cell);
    }
}

void fo_write_tick(fo_writer *writer, int64_t tick) {
    if (tick < 0) {
        fo_write_null(writer);
    } else {
        fo_write_integer(writer, tick);
    }
}
