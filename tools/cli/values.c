#include "tools/cli/values.h"

#include "sim/trace.h"
#include "tools/cli/quantity.h"

#include <inttypes.h>
#include <stdio.h>

FO_PRINTF(1, 2) static fo_shown show(const char *format, ...) {
    fo_shown shown;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(shown.text, sizeof shown.text, format, values);
    va_end(values);
    return shown;
}

fo_shown fo_show_value(const fo_game *game, fo_value value) {
    return value.type == FO_ENTITY && value.cell ? show("#%" PRId64, value.cell)
                                                 : show("%s", fo_spell_value(game, value).text);
}

fo_shown fo_show_entity(const fo_world *world, fo_id id) {
    size_t table, row;
    if (id == FO_NONE) {
        return show("none");
    }
    bool exists = fo_world_find(world, id, &table, &row);
    return show("#%" PRId64 " %s", id,
                exists ? fo_world_state(world).tables[table].name : "(gone)");
}

fo_shown fo_show_value_in(const fo_world *world, fo_value value) {
    return value.type == FO_ENTITY ? fo_show_entity(world, value.cell)
                                   : fo_show_value(fo_world_game(world), value);
}

fo_shown fo_show_tick(const fo_game *game, int64_t tick) {
    return show("tick %" PRId64 " (%s)", tick, fo_time_label(tick, fo_game_tick_rate(game)).text);
}

const char *fo_type_phrase(fo_type type) {
    static const char *const phrases[] = {
        [FO_NUMBER] = "a number",  [FO_VEC] = "a vec",   [FO_BOOL] = "a bool",
        [FO_ENTITY] = "an entity", [FO_NAME] = "a name", [FO_INTEGER] = "a whole number",
        [FO_KEY] = "a key",        [FO_TEXT] = "text",
    };
    return phrases[type];
}
