#include "sim/actions/slow.h"

#include "sim/actions/actions.h"

#include <string.h>

enum { MOST_SLOWS = 4 };
_Static_assert(FO_SLOW_4_UNTIL - FO_SLOW == 2 * MOST_SLOWS - 1 &&
                   FO_ZONE_SLOW_4_UNTIL - FO_ZONE_SLOW == 2 * MOST_SLOWS - 1,
               "the slows are adjacent");

typedef struct slow {
    fo_number pace;
    int64_t until; // INT64_MAX if it has no end.
} slow;

typedef struct slows {
    slow items[MOST_SLOWS];
    size_t count;
} slows;

static size_t capacity_of(const fo_world *world) {
    return world->game->rules.slows_stack ? MOST_SLOWS : 1;
}

// Those whose time is not up yet.
static slows read_slows(const fo_world *world, fo_row row, uint32_t column) {
    slows found = {0};
    for (size_t i = 0; i < capacity_of(world); i++, column += 2) {
        slow each = {fo_get(row, column),
                     fo_get(row, column + 1) ? fo_get(row, column + 1) : INT64_MAX};
        if (each.until >= world->tick && (each.pace < FO_ONE || each.until < INT64_MAX)) {
            found.items[found.count++] = each;
        }
    }
    return found;
}

static void write_slows(const fo_world *world, fo_row row, uint32_t column, slows all) {
    for (size_t i = 0; i < capacity_of(world); i++, column += 2) {
        fo_put(row, column, i < all.count ? all.items[i].pace : FO_ONE);
        fo_put(row, column + 1,
               i < all.count && all.items[i].until < INT64_MAX ? all.items[i].until : 0);
    }
}

// The same pace twice is one slow, with the later end. A fifth pace drops the one that ends
// soonest.
static void add_slow(slows *all, slow added) {
    size_t dropped = all->count;
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].pace == added.pace) {
            all->items[i].until = FO_MAX(all->items[i].until, added.until);
            return;
        }
        bool ends_sooner =
            dropped == all->count || all->items[i].until <= all->items[dropped].until;
        dropped = all->count == MOST_SLOWS && ends_sooner ? i : dropped;
    }
    if (dropped < all->count) {
        memmove(all->items + dropped, all->items + dropped + 1,
                (--all->count - dropped) * sizeof(slow));
    }
    size_t place = all->count++;
    for (; place && all->items[place - 1].pace > added.pace; place--) {
        all->items[place] = all->items[place - 1];
    }
    all->items[place] = added;
}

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
    slow added = {FO_MIN(FO_MAX(effect->value, 0), FO_ONE),
                  duration < 0 ? INT64_MAX : world->tick + (duration + FO_ONE - 1) / FO_ONE};
    slows all = {{added}, 1};
    if (world->game->rules.slows_stack && added.pace < FO_ONE) {
        all = read_slows(world, target, column);
        add_slow(&all, added);
    } else if (world->game->rules.slows_stack) {
        all.count = 0;
    }
    write_slows(world, target, column, all);
}

void fo_set_slow(const fo_world *world, fo_row row, uint32_t column, fo_number pace) {
    write_slows(world, row, column, (slows){{{pace, INT64_MAX}}, 1});
}

fo_number fo_current_slow(const fo_world *world, fo_row row, uint32_t column) {
    if (fo_get(row, column) < FO_ONE || fo_get(row, column + 1)) {
        write_slows(world, row, column, read_slows(world, row, column));
    }
    return fo_get(row, column);
}
