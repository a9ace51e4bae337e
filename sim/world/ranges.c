#include "sim/world/ranges.h"

#include "sim/number/decimal.h"

#include <stdio.h>

// For a range that starts at 0.
static fo_cell highest(const fo_world *world, fo_row row, fo_range range) {
    switch (range) {
    case FO_FRACTION:
        return FO_ONE;
    case FO_UP_TO_MAX_HEALTH:
        return fo_get(row, FO_MAX_HEALTH);
    case FO_PAST_TICK:
        return world->tick;
    case FO_PAST_TIME:
        return world->tick * FO_ONE;
    default:
        return FO_NUMBER_MAX;
    }
}

bool fo_is_in_range(const fo_world *world, fo_row row, fo_range range, fo_cell value) {
    switch (range) {
    case FO_ANY_VALUE:
        return true;
    case FO_SIGN:
        return value == FO_ONE || value == -FO_ONE;
    case FO_A_ZONE:
        return !value || fo_zone_named(world->game, value);
    case FO_AN_ANIMATION:
        return !value || fo_animation_named(world->game, value);
    case FO_A_PLAYER_KIND: {
        uint32_t kind = fo_meaning_of(world->game, value)->kind;
        return !value || (kind != FO_NO_INDEX &&
                          fo_has_column(world->game->kinds.items[kind].plan, FO_PLAYER));
    }
    default:
        return value >= 0 && value <= highest(world, row, range);
    }
}

fo_spelling fo_describe_range(const fo_world *world, fo_row row, fo_range range) {
    fo_spelling out;
    fo_cell most = highest(world, row, range == FO_PAST_TICK ? FO_PAST_TIME : range);
    const char *words = range == FO_SIGN           ? "is 1 or -1"
                        : range == FO_A_ZONE       ? "is the name of a zone"
                        : range == FO_AN_ANIMATION ? "is the name of an animation"
                                                   : NULL;
    (void)snprintf(out.text, sizeof out.text, "%s%s", words ? words : "goes from 0 to ",
                   words ? "" : fo_spell(most).text);
    return out;
}
