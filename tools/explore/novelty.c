#include "tools/explore/novelty.h"

#include "foliot/number.h"
#include "sim/base/text.h"
#include "sim/state/describe.h"
#include "tools/explore/bots.h"

#include <string.h>

enum {
    MOST_KNOWN = 1 << 21, // Past this many features, only goals count as new.
    ROWS_SCANNED = 8,     // Of each kind, so that a crowd does not slow the search.
    EXACT_BELOW = 16,     // Whole numbers are told apart up to here, and by their size above it.
    PLACE_SIZE = 64,
    TICKS_IN_AN_AGE = 300,
};

// These keep the keys of different sorts of feature apart. Goals have 0.
enum { PLACE_KEYS = 1, POPULATION_KEYS, VALUE_KEYS, AGE_KEYS };

typedef struct fo_probe {
    size_t table;
    const fo_field *field;
} fo_probe;

static bool is_worth_probing(const fo_field *field) {
    static const char *const starts[] = {"vars.", "state_vars.", "shared.", "health", "outcome"};
    if (field->type == FO_VEC || field->type == FO_ENTITY) {
        return false;
    }
    for (size_t i = 0; i < FO_COUNT(starts); i++) {
        if (fo_starts_with(field->path, starts[i])) {
            return true;
        }
    }
    return fo_starts_with(field->path, "zone") && field->type != FO_NUMBER;
}

bool fo_find_probes(fo_probes *probes, const fo_game *game) {
    fo_state layout = fo_game_tables(game);
    for (size_t table = 0; table < layout.table_count; table++) {
        for (size_t i = 0; i < layout.tables[table].field_count; i++) {
            const fo_field *field = &layout.tables[table].fields[i];
            if (is_worth_probing(field) && !FO_PUSH(*probes, (fo_probe){table, field})) {
                return false;
            }
        }
    }
    return true;
}

static void see(fo_novelty_scan *scan, uint64_t key, fo_novelty novelty) {
    if (fo_counts_get(scan->known, key) || fo_counts_get(&scan->found_keys, key) ||
        (novelty != FO_NEW_GOAL && scan->known->key_count >= MOST_KNOWN)) {
        return;
    }
    fo_counts_add(&scan->found_keys, key, 1);
    scan->found_keys.failed |= !FO_PUSH(scan->found, (fo_feature_seen){key, novelty});
}

static void take_note(void *scan, const fo_note *note) {
    uint64_t key = fo_goal_key(note);
    if (key) {
        see(scan, key, FO_NEW_GOAL);
    }
}

void fo_begin_scan(fo_novelty_scan *scan, fo_world *world) {
    scan->found.count = 0;
    fo_counts_clear(&scan->found_keys);
    fo_world_observe(world, (fo_observer){take_note, scan, FO_EVERYONE});
}

static uint64_t bucket(int64_t whole) {
    uint64_t size = (uint64_t)(whole < 0 ? -whole : whole);
    if (size >= EXACT_BELOW) {
        size = EXACT_BELOW + 64 - (uint64_t)__builtin_clzll(size);
    }
    return size * 2 + (whole < 0);
}

static uint64_t bucket_of(const fo_field *field, fo_cell cell) {
    if (field->type != FO_NUMBER) {
        return field->type == FO_INTEGER ? bucket(cell) : (uint64_t)cell;
    }
    return fo_abs(cell) < FO_ONE ? fo_mix(0, bucket(cell * 4 / FO_ONE)) : bucket(cell / FO_ONE);
}

static void scan_places(fo_novelty_scan *scan, const fo_world *world, const fo_state *state) {
    for (int64_t player = 1; player <= FO_MAX_BOTS; player++) {
        size_t index, row;
        if (!fo_world_find(world, fo_world_player_entity(world, player), &index, &row)) {
            continue;
        }
        const fo_table *table = &state->tables[index];
        const fo_field *position = fo_find_field(table, "position"),
                       *zone = fo_find_field(table, "zone");
        uint64_t place = fo_mix(PLACE_KEYS, zone ? (uint64_t)fo_cell_at(table, zone, 0, row) : 0);
        for (size_t axis = 0; axis < position->width; axis++) {
            place =
                fo_mix(place, bucket(fo_cell_at(table, position, axis, row) / FO_ONE / PLACE_SIZE));
        }
        see(scan, place, FO_NEW_PLACE);
    }
}

void fo_scan_world(fo_novelty_scan *scan, const fo_world *world) {
    fo_state state = fo_world_state(world);
    for (size_t i = FO_FIRST_KIND_TABLE; i < state.table_count; i++) {
        int64_t population = (int64_t)state.tables[i].row_count;
        if (population) {
            see(scan, fo_kind_goal_key(i), FO_NEW_GOAL);
        }
        see(scan, fo_mix(fo_mix(POPULATION_KEYS, i), bucket(population)), FO_NEW_VALUE);
    }
    for (size_t i = 0; i < scan->probes->count; i++) {
        const fo_probe *probe = &scan->probes->items[i];
        const fo_table *table = &state.tables[probe->table];
        for (size_t row = 0; row < FO_MIN(table->row_count, ROWS_SCANNED); row++) {
            uint64_t value = bucket_of(probe->field, fo_cell_at(table, probe->field, 0, row));
            see(scan, fo_mix(fo_mix(VALUE_KEYS, i), value), FO_NEW_VALUE);
        }
    }
    scan_places(scan, world, &state);
    see(scan, fo_mix(fo_mix(AGE_KEYS, state.seed), (uint64_t)state.tick / TICKS_IN_AN_AGE),
        FO_NEW_PLACE);
}

void fo_novelty_scan_free(fo_novelty_scan *scan) {
    FO_FREE(scan->found);
    fo_counts_free(&scan->found_keys);
}
