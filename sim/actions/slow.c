#include "sim/actions/slow.h"

#include "sim/actions/actions.h"

#include <string.h>

_Static_assert(FO_SLOW_UNTIL - FO_SLOW == 1 && FO_ZONE_SLOW_UNTIL - FO_ZONE_SLOW == 1,
               "a pace is followed by its last tick");

fo_number fo_slow_duration(const fo_effect *effect) {
    // The duration is the last argument, and the only one after the `?`.
    bool is_given = effect->site->argument_count == strlen(effect->site->action->takes) - 1;
    return is_given ? FO_MAX(effect->extra, 0) : -1;
}

void fo_slow(fo_world *world, const fo_effect *effect, fo_row target) {
    const fo_zone *zone = target.store->kind ? NULL : fo_zone_named(world->game, effect->target);
    fo_number duration = fo_slow_duration(effect);
    if (duration == 0 || (!target.store->kind && !zone)) {
        return;
    }
    uint32_t column = zone ? fo_zone_column(world->game, zone, FO_ZONE_SLOW) : FO_SLOW;
    fo_put(target, column, FO_MIN(FO_MAX(effect->value, 0), FO_ONE));
    fo_put(target, column + 1, duration < 0 ? 0 : world->tick + (duration + FO_ONE - 1) / FO_ONE);
}

void fo_set_slow(const fo_world *world, fo_row row, uint32_t column, fo_number pace) {
    (void)world;
    fo_put(row, column, pace);
    fo_put(row, column + 1, 0);
}

fo_number fo_current_slow(const fo_world *world, fo_row row, uint32_t column) {
    if (fo_get(row, column + 1) && fo_get(row, column + 1) < world->tick) {
        fo_set_slow(world, row, column, FO_ONE);
    }
    return fo_get(row, column);
}
