#include "tools/report/summary.h"

#include "sim/model/fields.h"
#include "sim/state/describe.h"

#include <string.h>

enum { UNKNOWN = -1 };

// The ticks that entities of one kind have spent in each state of one machine.
typedef struct state_clock {
    size_t table;
    const fo_field *field;
    uint64_t *ticks; // By the field's value.
} state_clock;

// What is counted by a game's own indexes, and so must be settled when a reload replaces the game.
typedef struct game_counts {
    const fo_game *game;
    fo_counts goals;
    FO_LIST(state_clock) clocks;
    int64_t *wave_starts; // By zone, when its latest wave started.
    size_t *maps;         // By space, one more than its place in the summary's maps; or 0.
    uint64_t ticks;
} game_counts;

typedef struct watch {
    fo_summary *summary;
    fo_recording_line line;
    game_counts counts;
    int64_t attempt_start; // The tick of the last restart.
} watch;

static int64_t to_milliseconds(const watch *w, uint64_t ticks) {
    return (int64_t)(ticks * 1000 / w->counts.game->tick_rate);
}

// Heat maps --------------------------------------------------------------------------------------

static uint32_t zone_index(const fo_game *game, const char *zone) {
    return zone ? fo_index_named(game, zone, FO_AS_ZONE) : FO_NO_INDEX;
}

static fo_heat_map *find_map(const fo_summary *summary, const fo_heat_map *like) {
    FO_EACH (map, summary->maps) {
        if (strcmp(map->zone, like->zone) == 0 && map->dimensions == like->dimensions) {
            return map;
        }
    }
    return NULL;
}

// Takes over the map, or merges it into the one that is there. NULL if memory runs out.
static fo_heat_map *keep_map(fo_summary *summary, fo_heat_map *map) {
    fo_heat_map *kept = find_map(summary, map);
    if (!kept && FO_PUSH(summary->maps, *map)) {
        *map = (fo_heat_map){0};
        return &summary->maps.items[summary->maps.count - 1];
    }
    return kept && fo_heat_map_merge(kept, map) ? kept : NULL;
}

static fo_heat_map *map_of_zone(watch *w, const char *zone, fo_vec point) {
    const fo_game *game = w->counts.game;
    uint32_t index = zone_index(game, zone);
    size_t space = index == FO_NO_INDEX ? 0 : game->zones.items[index].space;
    if (!w->counts.maps[space]) {
        fo_heat_map made;
        fo_heat_map *kept =
            fo_heat_map_init(&made, game, space, point) ? keep_map(w->summary, &made) : NULL;
        fo_heat_map_free(&made);
        if (!kept) {
            return NULL;
        }
        w->counts.maps[space] = (size_t)(kept - w->summary->maps.items) + 1;
    }
    return &w->summary->maps.items[w->counts.maps[space] - 1];
}

static void add_heat(watch *w, fo_heat_layer layer, const char *zone, fo_vec point) {
    fo_heat_map *map = map_of_zone(w, zone, point);
    w->summary->failed |= !map || !fo_heat_map_add(map, layer, point);
}

static void add_presence(watch *w, const fo_table *table, size_t first, size_t end) {
    const fo_field *position = fo_find_field(table, "position"),
                   *zone = fo_find_field(table, "zone");
    for (size_t row = first; row < end; row++) {
        add_heat(w, FO_HEAT_PRESENCE, zone ? fo_name_at(table, zone, row) : NULL,
                 fo_vec_at(table, position, row));
    }
}

// Where the players are, or in a game that has none, where everyone is.
static void count_presence(watch *w, const fo_world *world) {
    fo_state state = fo_world_state(world);
    for (size_t i = FO_FIRST_KIND_TABLE; !w->counts.game->has_player && i < state.table_count;
         i++) {
        add_presence(w, &state.tables[i], 0, state.tables[i].row_count);
    }
    const fo_table *players = &state.tables[FO_PLAYER_TABLE];
    for (size_t i = 0; i < players->row_count; i++) {
        size_t table, row;
        if (fo_world_find(world, players->columns[FO_PLAYER_ENTITY][i], &table, &row)) {
            add_presence(w, &state.tables[table], row, row + 1);
        }
    }
}

// Games ------------------------------------------------------------------------------------------

static void forget_start_times(watch *w) {
    w->attempt_start = UNKNOWN;
    for (size_t i = 0; i < w->counts.game->zones.count; i++) {
        w->counts.wave_starts[i] = UNKNOWN;
    }
}

static bool begin_game(watch *w, const fo_world *world) {
    const fo_game *game = fo_world_game(world);
    game_counts *counts = &w->counts;
    *counts = (game_counts){game, .wave_starts = calloc(game->zones.count + 1, sizeof(int64_t)),
                            .maps = calloc(game->spaces.count, sizeof(size_t))};
    fo_state layout = fo_game_tables(game);
    for (size_t table = FO_FIRST_KIND_TABLE; table < layout.table_count; table++) {
        fo_branch states = fo_find_branch(&layout.tables[table], "states");
        for (size_t i = states.first; i < states.end; i++) {
            const fo_field *field = &layout.tables[table].fields[i];
            state_clock clock = {table, field, calloc(field->names->count, sizeof(uint64_t))};
            if (!clock.ticks || !FO_PUSH(counts->clocks, clock)) {
                free(clock.ticks);
                return false;
            }
        }
    }
    if (!counts->wave_starts || !counts->maps) {
        return false;
    }
    forget_start_times(w);
    fo_count_starting_goals(&counts->goals, world);
    w->summary->has_players |= game->has_player;
    return true;
}

static void end_game(watch *w) {
    game_counts *counts = &w->counts;
    if (!counts->game) {
        return;
    }
    fo_state layout = fo_game_tables(counts->game);
    FO_EACH (clock, counts->clocks) {
        const fo_names *states = clock->field->names;
        for (size_t i = 0; i < states->count; i++) {
            fo_pivot_key key = {{layout.tables[clock->table].name,
                                 clock->field->path + strlen("states."), states->texts[i]}};
            if (clock->ticks[i]) {
                fo_pivot_count(&w->summary->states, key,
                               (uint64_t)to_milliseconds(w, clock->ticks[i]));
            }
        }
        free(clock->ticks);
    }
    w->line.milliseconds += to_milliseconds(w, counts->ticks);
    fo_coverage_add_game(&w->summary->coverage, counts->game, &counts->goals);
    fo_counts_free(&counts->goals);
    FO_FREE(counts->clocks);
    free(counts->wave_starts);
    free(counts->maps);
    *counts = (game_counts){0};
}

// Ticks ------------------------------------------------------------------------------------------

static void count_tick(watch *w, const fo_world *world) {
    fo_state state = fo_world_state(world);
    FO_EACH (clock, w->counts.clocks) {
        const fo_table *table = &state.tables[clock->table];
        for (size_t row = 0; row < table->row_count; row++) {
            clock->ticks[fo_cell_at(table, clock->field, 0, row)]++;
        }
    }
    w->counts.ticks++;
    fo_count_kinds(&w->counts.goals, world);
    count_presence(w, world);
}

static void keep_problem(watch *w, const char *text) {
    if (!w->line.problem) {
        w->line.problem = strndup(text, strcspn(text, "\n"));
        w->summary->failed |= !w->line.problem;
    }
}

static void count_wave(watch *w, const fo_event_row *row) {
    fo_pivot_key key = {{row->zone}, row->value / FO_ONE};
    int64_t *start = &w->counts.wave_starts[zone_index(w->counts.game, row->zone)];
    if (strcmp(row->name, "started") == 0) {
        fo_pivot_count(&w->summary->waves, key, 1);
        *start = row->tick;
    } else if (*start != UNKNOWN) {
        fo_pivot_sample(&w->summary->waves, key,
                        to_milliseconds(w, (uint64_t)(row->tick - *start)));
        *start = UNKNOWN;
    }
}

static void count_outcome(watch *w, const fo_event_row *row) {
    bool is_win = strcmp(row->name, "won") == 0;
    w->line.wins += is_win;
    w->line.losses += !is_win;
    if (is_win && w->attempt_start != UNKNOWN) {
        int64_t time = to_milliseconds(w, (uint64_t)(row->tick - w->attempt_start));
        w->summary->failed |= !FO_PUSH(w->summary->win_times, time);
    }
}

static void count_death(watch *w, const fo_event_row *row) {
    bool is_player = row->entity.player;
    const char *killer = row->by.kind ? row->by.kind : row->by.id ? "(gone)" : "(nobody)";
    fo_pivot_count(&w->summary->deaths[is_player],
                   (fo_pivot_key){{row->entity.kind, killer, row->label}}, 1);
    add_heat(w, is_player ? FO_HEAT_PLAYER_DEATHS : FO_HEAT_OTHER_DEATHS, row->zone, row->position);
    w->line.player_deaths += is_player;
}

static void count_row(watch *w, const fo_event_row *row) {
    switch (row->type) {
    case FO_ROW_DEATH:
        count_death(w, row);
        break;
    case FO_ROW_WAVE:
        count_wave(w, row);
        break;
    case FO_ROW_OUTCOME:
        count_outcome(w, row);
        break;
    case FO_ROW_RESTART:
        w->attempt_start = row->tick;
        break;
    case FO_ROW_FAILURE:
        keep_problem(w, row->name ? row->name : "it failed");
        break;
    default: // After a load or a gap, nobody knows how long the fight has gone on.
        forget_start_times(w);
    }
}

// A reload goes on with the same attempt, but in another game.
static bool follow_reload(watch *w, const fo_world *world) {
    int64_t attempt_start = w->attempt_start;
    end_game(w);
    bool ok = begin_game(w, world);
    w->attempt_start = attempt_start;
    return ok;
}

static void watch_recording(watch *w, fo_event_reader *reader) {
    fo_summary *summary = w->summary;
    if (!fo_read_events(reader)) {
        return;
    }
    summary->game = strdup(fo_game_name(reader->game));
    summary->failed |= !summary->game || !begin_game(w, reader->world);
    int64_t last_tick = fo_world_tick(reader->world);
    w->attempt_start = last_tick == 0 ? 0 : UNKNOWN;
    while (!summary->failed) {
        FO_EACH (row, reader->rows) {
            count_row(w, row);
        }
        if (fo_world_game(reader->world) != w->counts.game && !follow_reload(w, reader->world)) {
            summary->failed = true;
            return;
        }
        if (fo_world_tick(reader->world) != last_tick) {
            last_tick = fo_world_tick(reader->world);
            count_tick(w, reader->world);
        }
        if (!fo_read_events(reader)) {
            return;
        }
    }
}

void fo_summarise(fo_summary *summary, fo_event_reader *reader) {
    watch w = {summary, {reader->path}};
    summary->coverage.ignores_lines = true;
    reader->goals = &w.counts.goals;
    reader->types = 1U << FO_ROW_DEATH | 1U << FO_ROW_WAVE | 1U << FO_ROW_OUTCOME |
                    1U << FO_ROW_RESTART | 1U << FO_ROW_FAILURE | 1U << FO_ROW_LOAD |
                    1U << FO_ROW_GAP;
    watch_recording(&w, reader);
    end_game(&w);
    fo_event_reader_close(reader);
    if (reader->error.code != FO_OK) {
        free(w.line.problem);
        w.line.problem = NULL;
        keep_problem(&w, reader->error.message);
    } else if (reader->warnings.size) {
        keep_problem(&w, reader->warnings.bytes);
    }
    if (!FO_PUSH(summary->recordings, w.line)) {
        summary->failed = true;
        free(w.line.problem);
    }
}

// Merging ----------------------------------------------------------------------------------------

void fo_summary_merge(fo_summary *into, fo_summary *from) {
    if (!into->game) {
        into->game = from->game;
        from->game = NULL;
    }
    into->has_players |= from->has_players;
    FO_EACH (line, from->recordings) {
        if (FO_PUSH(into->recordings, *line)) {
            line->problem = NULL;
        } else {
            into->failed = true;
        }
    }
    FO_EACH (time, from->win_times) {
        into->failed |= !FO_PUSH(into->win_times, *time);
    }
    FO_EACH (map, from->maps) {
        into->failed |= !keep_map(into, map);
    }
    into->coverage.ignores_lines = true;
    FO_EACH (goal, from->coverage.goals) {
        fo_coverage_add(&into->coverage, goal);
    }
    fo_pivot_merge(&into->waves, &from->waves);
    fo_pivot_merge(&into->deaths[0], &from->deaths[0]);
    fo_pivot_merge(&into->deaths[1], &from->deaths[1]);
    fo_pivot_merge(&into->states, &from->states);
    into->failed |= from->failed || from->coverage.failed || into->coverage.failed ||
                    into->waves.failed || into->deaths[0].failed || into->deaths[1].failed ||
                    into->states.failed;
    fo_summary_free(from);
}

void fo_summary_sort(fo_summary *summary) {
    fo_sort_sample(&summary->win_times);
    fo_pivot_sort(&summary->waves, false);
    fo_pivot_sort(&summary->deaths[0], true);
    fo_pivot_sort(&summary->deaths[1], true);
    fo_pivot_sort(&summary->states, false);
    fo_coverage_sort(&summary->coverage);
}

void fo_summary_free(fo_summary *summary) {
    free(summary->game);
    FO_EACH (line, summary->recordings) {
        free(line->problem);
    }
    FO_EACH (map, summary->maps) {
        fo_heat_map_free(map);
    }
    FO_FREE(summary->recordings);
    FO_FREE(summary->win_times);
    FO_FREE(summary->maps);
    fo_pivot_free(&summary->waves);
    fo_pivot_free(&summary->deaths[0]);
    fo_pivot_free(&summary->deaths[1]);
    fo_pivot_free(&summary->states);
    fo_coverage_free(&summary->coverage);
    *summary = (fo_summary){0};
}
