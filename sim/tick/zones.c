// Zones: starting, entry and exit, and their waves.
#include "sim/tick/phases.h"

#include "foliot/number.h"
#include "sim/actions/slow.h"
#include "sim/base/mix.h"
#include "sim/world/entities.h"
#include "sim/world/links.h"
#include "sim/world/observe.h"
#include "sim/world/players.h"

// A zone's part of the world's row.
typedef struct zone_row {
    fo_world *world;
    const fo_zone *zone;
    fo_zone_cache *cache;
    fo_row globals;
    uint32_t first_column;
} zone_row;

static fo_cell get(const zone_row *z, uint32_t field) {
    return fo_get(z->globals, z->first_column + field);
}

static void put(const zone_row *z, uint32_t field, fo_cell value) {
    fo_put(z->globals, z->first_column + field, value);
}

static uint32_t wave_field(size_t wave) {
    return FO_ZONE_COLUMNS + (uint32_t)wave;
}

// The first wave that is not destroyed, or the number of waves.
static size_t current_wave(const zone_row *z) {
    size_t wave = 0;
    while (wave < z->zone->waves.count && get(z, wave_field(wave)) == FO_WAVE_DESTROYED) {
        wave++;
    }
    return wave;
}

static void hide_waves(const zone_row *z, size_t first) {
    for (size_t wave = first; wave < z->zone->waves.count; wave++) {
        put(z, wave_field(wave), FO_WAVE_HIDDEN);
    }
}

static uint64_t key_of(const zone_row *z, uint64_t list) {
    uint64_t name = z->world->game->layout->symbols.digests[z->zone->symbol];
    return fo_mix(fo_mix(name, (uint64_t)get(z, FO_ZONE_ROUND)), list);
}

// Removes all that belongs to the zone but its players. Parts go with whoever holds them.
static void put_to_sleep(const zone_row *z) {
    fo_symbol name = z->zone->symbol;
    FO_EACH_KIND_IN_USE (store, z->world) {
        FO_EACH_ROW (entity, store) {
            bool belongs = fo_get(entity, FO_ZONE) == name || fo_get(entity, FO_WAVE) == name;
            if (belongs && !fo_get(entity, FO_PLAYER) && !fo_get(entity, FO_BONE)) {
                fo_put(entity, FO_DESPAWNED, 1);
            }
        }
    }
    fo_remove_despawned(z->world);
    hide_waves(z, current_wave(z));
    put(z, FO_ZONE_WAITED, 0);
    put(z, FO_ZONE_ASLEEP, 1);
}

static void reset(const zone_row *z) {
    put_to_sleep(z);
    hide_waves(z, 0);
    put(z, FO_ZONE_CLEARED, 0);
    put(z, FO_ZONE_ROUND, 0);
    fo_set_slow(z->world, z->globals, z->first_column + FO_ZONE_SLOW, FO_ONE);
}

static void notify_wave(const zone_row *z, const char *what) {
    if (fo_is_watched(z->world, FO_NOTE_WAVE, FO_NONE)) {
        fo_note note = {.type = FO_NOTE_WAVE,
                        .zone = z->zone->name,
                        .text = what,
                        .count = (size_t)get(z, FO_ZONE_CLEARED) + 1};
        fo_notify(z->world, note, (fo_row){0}, NULL);
    }
}

static void advance_waves(const zone_row *z) {
    const fo_zone *zone = z->zone;
    // One new round a tick, or a list of empty waves would repeat for ever.
    bool may_repeat = zone->repeats && zone->waves.count;
    for (size_t wave = current_wave(z); !fo_has_failed(z->world); wave++) {
        if (wave == zone->waves.count) {
            if (!may_repeat) {
                return;
            }
            may_repeat = false;
            wave = 0;
            hide_waves(z, 0);
            put(z, FO_ZONE_ROUND, get(z, FO_ZONE_ROUND) + 1);
        }
        if (get(z, wave_field(wave)) == FO_WAVE_HIDDEN) {
            if (get(z, FO_ZONE_WAITED) < zone->waves.items[wave].delay) {
                return;
            }
            put(z, wave_field(wave), FO_WAVE_ACTIVE);
            notify_wave(z, "started");
            put(z, FO_ZONE_WAITED, 0);
            fo_place_all(z->world, &zone->waves.items[wave].entities, key_of(z, wave + 1), zone,
                         true);
        }
        if (z->cache->wave_size) {
            return;
        }
        notify_wave(z, "cleared");
        put(z, wave_field(wave), FO_WAVE_DESTROYED);
        put(z, FO_ZONE_CLEARED, get(z, FO_ZONE_CLEARED) + 1);
    }
}

static void update_zone(const zone_row *z) {
    const fo_zone *zone = z->zone;
    fo_number pace = fo_zone_pace(z->world, zone);
    bool was_occupied = get(z, FO_ZONE_OCCUPIED), is_occupied = z->cache->has_player;
    bool is_reset = z->cache->must_reset || (zone->resets_on_entry && is_occupied && !was_occupied);
    put(z, FO_ZONE_OCCUPIED, is_occupied);
    if (is_reset) {
        reset(z);
    } else if (zone->on_exit == FO_EXIT_CLEAR && was_occupied && !is_occupied) {
        put_to_sleep(z);
    }
    if (get(z, FO_ZONE_ASLEEP)) {
        bool is_waiting = zone->on_exit == FO_EXIT_CLEAR && z->world->tick > 0 && !is_reset;
        if (!is_occupied && (zone->starts_on_entry || is_waiting)) {
            return;
        }
        put(z, FO_ZONE_ASLEEP, 0);
        fo_place_all(z->world, &zone->entities, key_of(z, 0), zone, false);
        fo_set_links(z->world, zone);
    } else {
        size_t wave = current_wave(z);
        if (wave < zone->waves.count && get(z, wave_field(wave)) == FO_WAVE_HIDDEN) {
            put(z, FO_ZONE_WAITED, fo_add(get(z, FO_ZONE_WAITED), pace));
        }
    }
    advance_waves(z);
}

static void announce(fo_world *world, fo_id arrival) {
    fo_row player = fo_find(world, arrival);
    const fo_zone *zone = player.store ? fo_zone_named(world->game, fo_get(player, FO_ZONE)) : NULL;
    if (!zone || !zone->entry_signal) {
        return;
    }
    FO_EACH_KIND_IN_USE (store, world) {
        FO_EACH_ROW (entity, store) {
            if (fo_get(entity, FO_ZONE) == zone->symbol) {
                fo_raise_signal(world, fo_get(entity, FO_ID),
                                (fo_signal){zone->entry_signal, arrival},
                                fo_cost_of_zone(world->game, zone));
            }
        }
    }
}

void fo_update_zones(fo_world *world) {
    const fo_game *game = world->game;
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_row entity = fo_entity_of(world, player);
        const fo_zone *zone = entity.store ? fo_zone_named(game, fo_get(entity, FO_ZONE)) : NULL;
        if (zone) {
            world->zones[zone - game->zones.items].has_player = true;
        }
    }
    for (size_t i = 0; i < game->zones.count; i++) {
        fo_zone_cache *cache = &world->zones[i];
        update_zone(&(zone_row){world, &game->zones.items[i], cache, fo_world_row(world),
                                game->layout->zone_columns[i]});
        cache->has_player = cache->must_reset = false;
    }
    FO_EACH (arrival, world->arrivals) {
        announce(world, *arrival);
    }
}
