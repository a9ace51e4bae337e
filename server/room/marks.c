#include "server/room/marks.h"

#include "sim/base/text.h"
#include "sim/model/fields.h"
#include "sim/state/describe.h"

#include <string.h>

enum { DEATHS_A_TICK = 8 }; // More would land on one pixel anyway.

#define ZONES "zones."
#define WAVES ".waves."

// Keeps those from `first` to `last`, less the oldest `surplus` deaths.
static void sift(fo_marks *marks, int64_t first, int64_t last, size_t surplus) {
    size_t kept = 0;
    FO_EACH (moment, marks->moments) {
        if (moment->entity != FO_NONE && surplus > 0) {
            surplus--;
        } else if (moment->tick >= first && moment->tick <= last) {
            marks->moments.items[kept++] = *moment;
        }
    }
    marks->moments.count = kept;
    marks->version++;
}

static void add(fo_marks *marks, fo_play_moment moment, const char *name, size_t size) {
    if (marks->moments.count == FO_MAX_MOMENTS) {
        sift(marks, 0, FO_TICK_MAX, FO_MAX_MOMENTS / 4);
    }
    if (marks->moments.count == FO_MAX_MOMENTS) {
        sift(marks, marks->moments.items[FO_MAX_MOMENTS / 4].tick + 1, FO_TICK_MAX, 0);
    }
    memcpy(moment.name, name, fo_utf8_prefix(name, FO_MIN(size, sizeof moment.name - 1)));
    marks->version += FO_PUSH(marks->moments, moment);
}

static bool is_active(const fo_table *table, size_t field) {
    return fo_cell_at(table, &table->fields[field], 0, 0) == FO_WAVE_ACTIVE;
}

static void note_waves(fo_marks *marks, const fo_state *state) {
    const fo_table *table = &state->tables[FO_WORLD_TABLE];
    FO_EACH (wave, marks->waves) {
        bool was_active = wave->was_active;
        wave->was_active = is_active(table, wave->field);
        if (wave->was_active && !was_active) {
            const char *zone = table->fields[wave->field].path + strlen(ZONES);
            const char *end = strstr(zone, WAVES);
            uint32_t number = (uint32_t)strtoul(end + strlen(WAVES), NULL, 10) + 1;
            add(marks, (fo_play_moment){state->tick, .wave = number}, zone, (size_t)(end - zone));
        }
    }
}

// A frozen entity keeps its signals queued, so the same death can be seen on many ticks.
static bool is_noted(const fo_marks *marks, fo_id entity) {
    size_t count = marks->moments.count;
    for (size_t i = count - FO_MIN(count, 64); i < count; i++) {
        if (marks->moments.items[i].entity == entity) {
            return true;
        }
    }
    return false;
}

static void note_deaths(fo_marks *marks, const fo_world *world, const fo_state *state) {
    const fo_table *signals = &state->tables[FO_SIGNAL_TABLE];
    const fo_field *name = signals->row_count > 0 ? fo_find_field(signals, "name") : NULL;
    for (size_t row = 0, deaths = 0; row < signals->row_count && deaths < DEATHS_A_TICK; row++) {
        fo_id entity = signals->columns[FO_SIGNAL_TO][row];
        size_t table, place;
        if (strcmp(fo_name_at(signals, name, row), "died") == 0 && !is_noted(marks, entity) &&
            fo_world_find(world, entity, &table, &place)) {
            const char *kind = state->tables[table].name;
            add(marks, (fo_play_moment){state->tick, entity}, kind, strlen(kind));
            deaths++;
        }
    }
}

void fo_marks_start(fo_marks *marks, const fo_world *world, int64_t first) {
    fo_state state = fo_world_state(world);
    // Where history begins, the waves that are under way are marked afresh.
    bool is_first = state.tick == first;
    sift(marks, first, state.tick - is_first, 0);
    const fo_table *table = &state.tables[FO_WORLD_TABLE];
    marks->waves.count = 0;
    for (size_t i = 0; i < table->field_count; i++) {
        const char *path = table->fields[i].path;
        if (strncmp(path, ZONES, strlen(ZONES)) == 0 && strstr(path + strlen(ZONES), WAVES)) {
            (void)FO_PUSH(marks->waves, (fo_wave_watch){i, !is_first && is_active(table, i)});
        }
    }
    note_waves(marks, &state);
}

void fo_marks_note(fo_marks *marks, const fo_world *world, int64_t first) {
    if (marks->moments.count > 0 && marks->moments.items[0].tick < first) {
        sift(marks, first, FO_TICK_MAX, 0);
    }
    fo_state state = fo_world_state(world);
    note_deaths(marks, world, &state);
    note_waves(marks, &state);
}

void fo_marks_free(fo_marks *marks) {
    FO_FREE(marks->moments);
    FO_FREE(marks->waves);
}
