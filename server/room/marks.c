#include "server/room/marks.h"

#include "sim/base/text.h"
#include "sim/model/fields.h"
#include "sim/state/describe.h"

#include <string.h>

enum { DEATHS_A_TICK = 8 }; // Beside players' deaths. More would land on one pixel anyway.

#define ZONES "zones."
#define WAVES ".waves."

// Keeps those from `first` to `last`, less the oldest `surplus` deaths that were not a player's.
static void sift(fo_marks *marks, int64_t first, int64_t last, size_t surplus) {
    size_t kept = 0;
    FO_EACH (mark, marks->list) {
        if (mark->entity != FO_NONE && !mark->player && surplus > 0) {
            surplus--;
        } else if (mark->tick >= first && mark->tick <= last) {
            marks->list.items[kept++] = *mark;
        }
    }
    marks->list.count = kept;
    marks->version++;
}

static void add(fo_marks *marks, fo_play_mark mark, const char *name, size_t size) {
    if (marks->list.count == FO_MAX_PLAY_MARKS) {
        sift(marks, 0, FO_TICK_MAX, FO_MAX_PLAY_MARKS / 4);
    }
    if (marks->list.count == FO_MAX_PLAY_MARKS) {
        sift(marks, marks->list.items[FO_MAX_PLAY_MARKS / 4].tick + 1, FO_TICK_MAX, 0);
    }
    memcpy(mark.name, name, fo_utf8_prefix(name, FO_MIN(size, sizeof mark.name - 1)));
    marks->version += FO_PUSH(marks->list, mark);
}

void fo_marks_add(fo_marks *marks, int64_t tick, const char *type, const char *name) {
    add(marks, (fo_play_mark){.tick = tick, .type = type}, name, strlen(name));
}

void fo_marks_add_gap(fo_marks *marks, int64_t tick, bool is_new) {
    for (size_t i = marks->list.count; !is_new && i-- > 0;) {
        fo_play_mark *mark = &marks->list.items[i];
        if (mark->until) {
            marks->version += mark->until != tick;
            mark->until = tick;
            return;
        }
    }
    add(marks, (fo_play_mark){.tick = tick, .type = "gap", .until = tick}, "", 0);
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
            fo_play_mark mark = {.tick = state->tick, .type = "wave", .wave = number};
            add(marks, mark, zone, (size_t)(end - zone));
        }
    }
}

// A frozen entity keeps its signals queued, so the same death can be seen on many ticks.
static bool is_noted(const fo_marks *marks, fo_id entity) {
    size_t count = marks->list.count;
    for (size_t i = count - FO_MIN(count, 64); i < count; i++) {
        if (marks->list.items[i].entity == entity) {
            return true;
        }
    }
    return false;
}

static void note_deaths(fo_marks *marks, const fo_world *world, const fo_state *state) {
    const fo_table *signals = &state->tables[FO_SIGNAL_TABLE];
    const fo_field *name = signals->row_count > 0 ? fo_find_field(signals, "name") : NULL;
    for (size_t row = 0, deaths = 0; row < signals->row_count; row++) {
        fo_id entity = signals->columns[FO_SIGNAL_TO][row];
        size_t table, place;
        if (strcmp(fo_name_at(signals, name, row), "died") != 0 ||
            !fo_world_find(world, entity, &table, &place)) {
            continue;
        }
        const fo_table *kind = &state->tables[table];
        const fo_cell *players = kind->columns[FO_PLAYER];
        fo_play_mark mark = {state->tick, "death", entity, players ? players[place] : 0};
        if ((mark.player || deaths < DEATHS_A_TICK) && !is_noted(marks, entity)) {
            add(marks, mark, kind->name, strlen(kind->name));
            deaths++;
        }
    }
}

static bool has_outcome(const fo_state *state) {
    const fo_cell *outcome = state->tables[FO_WORLD_TABLE].columns[FO_OUTCOME];
    return outcome && outcome[0] != 0;
}

static void note_outcome(fo_marks *marks, const fo_world *world, const fo_state *state) {
    if (has_outcome(state) && !marks->had_outcome) {
        fo_marks_add(marks, state->tick, "outcome", fo_world_get_name(world, FO_NONE, "outcome"));
    }
    marks->had_outcome = has_outcome(state);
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
        if (fo_starts_with(path, ZONES) && strstr(path + strlen(ZONES), WAVES)) {
            (void)FO_PUSH(marks->waves, (fo_wave_watch){i, !is_first && is_active(table, i)});
        }
    }
    note_waves(marks, &state);
    marks->had_outcome = has_outcome(&state);
}

void fo_marks_note(fo_marks *marks, const fo_world *world, int64_t first) {
    if (marks->list.count > 0 && marks->list.items[0].tick < first) {
        sift(marks, first, FO_TICK_MAX, 0);
    }
    fo_state state = fo_world_state(world);
    note_deaths(marks, world, &state);
    note_waves(marks, &state);
    note_outcome(marks, world, &state);
}

void fo_marks_free(fo_marks *marks) {
    FO_FREE(marks->list);
    FO_FREE(marks->waves);
}

// Writing them ------------------------------------------------------------------------------------

void fo_begin_mark(fo_writer *out, int64_t tick, const char *type, const char *name) {
    fo_write_map(out);
    fo_write_integer(fo_key(out, "tick"), tick);
    fo_write_text(fo_key(out, "type"), type);
    fo_write_text(fo_key(out, "name"), name);
}

static void write_unless_zero(fo_writer *out, const char *key, int64_t value) {
    if (value) {
        fo_write_integer(fo_key(out, key), value);
    }
}

void fo_write_play_marks(fo_writer *out, const fo_marks *marks, int64_t last) {
    FO_EACH (mark, marks->list) {
        if (mark->tick <= last) {
            fo_begin_mark(out, mark->tick, mark->type, mark->name);
            write_unless_zero(out, "entity", mark->entity);
            write_unless_zero(out, "player", mark->player);
            write_unless_zero(out, "wave", mark->wave);
            write_unless_zero(out, "until", mark->until);
            fo_write_end(out);
        }
    }
}

void fo_write_recorded_marks(fo_writer *out, const fo_mark *marks, size_t count, int64_t last) {
    for (size_t i = 0; i < count; i++) {
        const fo_mark *mark = &marks[i];
        // A rewind leaves no trace in the ticks that survive it.
        if (mark->is_abandoned || mark->tick > last || mark->type == FO_MARK_START ||
            mark->type == FO_MARK_RESUME || mark->type == FO_MARK_REWIND) {
            continue;
        }
        if (mark->type == FO_MARK_GAP) {
            int64_t first = FO_MIN(mark->first_lost, mark->tick);
            fo_begin_mark(out, first, mark->is_damage ? "damage" : "gap", mark->text);
            fo_write_integer(fo_key(out, "until"), FO_MAX(mark->tick - 1, first));
        } else {
            fo_begin_mark(out, mark->tick, fo_mark_name(mark->type), mark->text);
        }
        fo_write_end(out);
    }
}
