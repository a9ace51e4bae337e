// Zones: starting, entry and exit, and their waves.
#include "sim/tick/core.h"

#include "foliot/number.h"

// A zone's part of the world's row.
typedef struct turn {
    fo_world *world;
    const fo_zone *zone;
    fo_zone_notes *notes;
    fo_row globals;
    uint32_t first_column;
} turn;

static fo_cell get(const turn *t, uint32_t field) {
    return fo_get(t->globals, t->first_column + field);
}

static void put(const turn *t, uint32_t field, fo_cell value) {
    fo_put(t->globals, t->first_column + field, value);
}

static uint32_t wave_field(size_t wave) {
    return FO_ZONE_COLUMNS + (uint32_t)wave;
}

// The first wave that is not destroyed, or the number of waves.
static size_t current_wave(const turn *t) {
    size_t wave = 0;
    while (wave < t->zone->waves.count && get(t, wave_field(wave)) == FO_WAVE_DESTROYED) {
        wave++;
    }
    return wave;
}

static void hide_waves(const turn *t, size_t first) {
    for (size_t wave = first; wave < t->zone->waves.count; wave++) {
        put(t, wave_field(wave), FO_WAVE_HIDDEN);
    }
}

static uint64_t key_of(const turn *t, uint64_t list) {
    uint64_t name = t->world->game->layout->symbols.digests[t->zone->symbol];
    return fo_mix(fo_mix(name, (uint64_t)get(t, FO_ZONE_ROUND)), list);
}

// Removes all that belongs to the zone but its players. Parts go with whoever holds them.
static void put_to_sleep(const turn *t) {
    fo_symbol name = t->zone->symbol;
    FO_EACH_KIND (store, t->world) {
        FO_EACH_ROW (entity, store) {
            bool belongs = fo_get(entity, FO_ZONE) == name || fo_get(entity, FO_WAVE) == name;
            if (belongs && !fo_get(entity, FO_PLAYER) && !fo_get(entity, FO_BONE)) {
                fo_put(entity, FO_DOOMED, 1);
            }
        }
    }
    fo_remove_doomed(t->world);
    hide_waves(t, current_wave(t));
    put(t, FO_ZONE_WAITED, 0);
    put(t, FO_ZONE_ASLEEP, 1);
}

static void reset(const turn *t) {
    put_to_sleep(t);
    hide_waves(t, 0);
    put(t, FO_ZONE_CLEARED, 0);
    put(t, FO_ZONE_ROUND, 0);
    put(t, FO_ZONE_SLOW, FO_ONE);
    put(t, FO_ZONE_SLOW_UNTIL, 0);
}

static void advance_waves(const turn *t) {
    const fo_zone *zone = t->zone;
    // One new round a tick, or a list of empty waves would repeat for ever.
    bool may_repeat = zone->repeats && zone->waves.count;
    for (size_t wave = current_wave(t); !fo_has_failed(t->world); wave++) {
        if (wave == zone->waves.count) {
            if (!may_repeat) {
                return;
            }
            may_repeat = false;
            wave = 0;
            hide_waves(t, 0);
            put(t, FO_ZONE_ROUND, get(t, FO_ZONE_ROUND) + 1);
        }
        if (get(t, wave_field(wave)) == FO_WAVE_HIDDEN) {
            if (get(t, FO_ZONE_WAITED) < zone->waves.items[wave].delay) {
                return;
            }
            put(t, wave_field(wave), FO_WAVE_ACTIVE);
            put(t, FO_ZONE_WAITED, 0);
            fo_place_all(t->world, &zone->waves.items[wave].entities, key_of(t, wave + 1), zone,
                         true);
        }
        if (t->notes->wave_size) {
            return;
        }
        put(t, wave_field(wave), FO_WAVE_DESTROYED);
        put(t, FO_ZONE_CLEARED, get(t, FO_ZONE_CLEARED) + 1);
    }
}

static void turn_zone(const turn *t) {
    const fo_zone *zone = t->zone;
    fo_number pace = fo_zone_pace(t->world, zone);
    bool was_occupied = get(t, FO_ZONE_OCCUPIED), is_occupied = t->notes->has_player;
    bool is_reset = t->notes->must_reset || (zone->resets_on_entry && is_occupied && !was_occupied);
    put(t, FO_ZONE_OCCUPIED, is_occupied);
    if (is_reset) {
        reset(t);
    } else if (zone->on_exit == FO_EXIT_CLEAR && was_occupied && !is_occupied) {
        put_to_sleep(t);
    }
    if (get(t, FO_ZONE_ASLEEP)) {
        bool is_waiting = zone->on_exit == FO_EXIT_CLEAR && t->world->tick > 0 && !is_reset;
        if (!is_occupied && (zone->starts_on_entry || is_waiting)) {
            return;
        }
        put(t, FO_ZONE_ASLEEP, 0);
        fo_place_all(t->world, &zone->entities, key_of(t, 0), zone, false);
    } else {
        size_t wave = current_wave(t);
        if (wave < zone->waves.count && get(t, wave_field(wave)) == FO_WAVE_HIDDEN) {
            put(t, FO_ZONE_WAITED, fo_add(get(t, FO_ZONE_WAITED), pace));
        }
    }
    advance_waves(t);
}

static void announce(fo_world *world, fo_id arrival) {
    fo_row player = fo_find(world, arrival);
    const fo_zone *zone = player.store ? fo_zone_named(world->game, fo_get(player, FO_ZONE)) : NULL;
    if (!zone || !zone->entry_signal) {
        return;
    }
    FO_EACH_KIND (store, world) {
        FO_EACH_ROW (entity, store) {
            if (fo_get(entity, FO_ZONE) == zone->symbol) {
                fo_raise_signal(world, fo_get(entity, FO_ID),
                                (fo_signal){zone->entry_signal, arrival},
                                fo_blame_zone(world->game, zone));
            }
        }
    }
}

void fo_turn_zones(fo_world *world) {
    const fo_game *game = world->game;
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_row entity = fo_find(world, fo_get(player, FO_PLAYER_ENTITY));
        const fo_zone *zone = entity.store ? fo_zone_named(game, fo_get(entity, FO_ZONE)) : NULL;
        if (zone) {
            world->zones[zone - game->zones.items].has_player = true;
        }
    }
    for (size_t z = 0; z < game->zones.count; z++) {
        fo_zone_notes *notes = &world->zones[z];
        turn_zone(&(turn){world, &game->zones.items[z], notes, fo_globals(world),
                          game->layout->zone_columns[z]});
        notes->has_player = notes->must_reset = false;
    }
    FO_EACH (arrival, world->arrivals) {
        announce(world, *arrival);
    }
}
