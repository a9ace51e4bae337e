// A member of the group `players`, which is also `other` in a kind's `seen_by`. It has a number and
// its kept vars, even while it has no entity. Any other field is that of its entity.
#include "sim/script/compiler.h"

#include <string.h>

fo_term fo_player_term(fo_ref number) {
    return (fo_term){.form = FO_TERM_PLAYER, .type = FO_ENTITY, .parts = {number}};
}

fo_term fo_read_player(fo_compiler *c, fo_term player, fo_type type, uint32_t column) {
    fo_ref cells[3] = {0};
    for (uint32_t i = 0; i < fo_part_count(c, type); i++) {
        cells[i] = fo_emit(&c->code, (fo_draft){FO_OP_READ_PLAYER, {player.parts[0]}, column + i});
    }
    return fo_from_cells(c, type, cells);
}

fo_term fo_field_of_player(fo_compiler *c, const fo_syntax *node, fo_term player) {
    const fo_setting *kept = fo_find_setting(&c->game->kept, node->name);
    if (kept) {
        uint32_t column = c->game->layout->kept_columns[kept - c->game->kept.items];
        return kept->list_max
                   ? fo_list_term(c, (fo_list_var){kept, FO_PLAYERS_LIST, column}, player.parts[0])
                   : fo_read_player(c, player, kept->value.type, column);
    }
    FO_EACH (field, fo_fixed_fields[FO_PLAYER_TABLE]) {
        if (field->reads && strcmp(field->path, node->name) == 0) {
            return fo_as_script_value(c, fo_read_player(c, player, field->type, field->column));
        }
    }
    return fo_field_of_entity(c, node, fo_as_value(c, node, player));
}
