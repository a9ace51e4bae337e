// What a search has seen: states, transitions, and the rough values of a game's own fields.
#include "foliot/number.h"
#include "sim/state/describe.h"
#include "tools/explore/explore.h"

#include <string.h>

enum {
    MAX_SEEN = 1 << 22,
    ROWS_SURVEYED = 8, // Of each kind, so that a crowd does not slow the search.
    EXACT_BELOW = 16,  // Whole numbers are told apart up to here, and by their size above it.
    PLACE_SIZE = 64,
    TICKS_IN_AN_AGE = 300,
    FORGOTTEN = 2, // Holds a slot. Every key is odd.
};

// A field whose values count as news.
typedef struct fo_probe {
    size_t table;
    const fo_field *field;
} fo_probe;

// The set ----------------------------------------------------------------------------------------

static uint64_t *find_slot(uint64_t *slots, size_t count, uint64_t key) {
    size_t at = (size_t)(key >> 1) & (count - 1);
    while (slots[at] && slots[at] != key) {
        at = (at + 1) & (count - 1);
    }
    return &slots[at];
}

static bool grow(fo_coverage *coverage) {
    size_t count = FO_MAX(coverage->slot_count * 2, 1024);
    uint64_t *slots = calloc(count, sizeof *slots);
    for (size_t i = 0; slots && i < coverage->slot_count; i++) {
        *find_slot(slots, count, coverage->seen[i]) |= coverage->seen[i];
    }
    if (slots) {
        free(coverage->seen);
        coverage->seen = slots;
        coverage->slot_count = count;
    }
    return slots;
}

static bool has_seen(const fo_coverage *coverage, uint64_t key) {
    return coverage->seen && *find_slot(coverage->seen, coverage->slot_count, key | 1);
}

static void see(fo_coverage *coverage, uint64_t key, fo_novelty novelty) {
    if (has_seen(coverage, key) || (novelty != FO_NEW_RULE && coverage->seen_count >= MAX_SEEN)) {
        return;
    }
    if (coverage->seen_count * 2 >= coverage->slot_count && !grow(coverage)) {
        coverage->has_failed = true;
        return;
    }
    *find_slot(coverage->seen, coverage->slot_count, key | 1) = key | 1;
    coverage->seen_count++;
    fo_news *news = &coverage->news;
    news->best = FO_MAX(news->best, novelty);
    if (novelty == FO_NEW_VALUE && news->value_count < FO_COUNT(news->values)) {
        news->values[news->value_count++] = key;
    }
}

void fo_forget_news(fo_coverage *coverage, const fo_news *news) {
    for (size_t i = 0; i < news->value_count; i++) {
        uint64_t *slot = find_slot(coverage->seen, coverage->slot_count, news->values[i] | 1);
        *slot = *slot ? FORGOTTEN : 0;
    }
}

// Rules ------------------------------------------------------------------------------------------

static uint64_t state_key(const char *machine, const char *state) {
    return fo_mix(fo_digest(machine), fo_digest(state));
}

static uint64_t transition_key(uint64_t state, size_t transition, const char *target) {
    return fo_mix(fo_mix(state, transition), target ? fo_digest(target) : 0);
}

static void take_note(void *context, const fo_note *note) {
    if (note->type == FO_NOTE_ENTERED) {
        see(context, state_key(note->machine, note->state), FO_NEW_RULE);
    } else if (note->type == FO_NOTE_TAKEN) {
        uint64_t state = state_key(note->machine, note->state);
        see(context, transition_key(state, note->transition, note->target), FO_NEW_RULE);
    }
}

// A save's entities are in states that nobody saw them enter.
static void see_active_states(fo_coverage *coverage, const fo_table *table) {
    fo_branch states = fo_find_branch(table, "states");
    for (const fo_field *field = table->fields + states.first; field < table->fields + states.end;
         field++) {
        for (size_t row = 0; row < table->row_count; row++) {
            char *path = strdup(fo_name_at(table, field, row));
            coverage->has_failed |= !path;
            for (char *end = path ? strchr(path, '\0') : NULL; end; end = strrchr(path, '.')) {
                *end = '\0';
                see(coverage, state_key(field->path + strlen("states."), path), FO_NEW_RULE);
            }
            free(path);
        }
    }
}

static bool has_entered(const fo_coverage *coverage, const fo_machine *machine,
                        const fo_state_def *state) {
    return has_seen(coverage, state_key(machine->name, state->path));
}

static void list_transitions(const fo_coverage *coverage, const fo_machine *machine,
                             const fo_state_def *state,
                             void (*hear)(void *context, const fo_goal *goal), void *context) {
    for (size_t i = 0; i < state->transitions.count; i++) {
        const fo_transition *transition = &state->transitions.items[i];
        for (size_t j = 0; j < FO_MAX(transition->choices.count, 1); j++) {
            fo_goal goal = {FO_GOAL_TRANSITION, machine->name, state->path,
                            .where = transition->where};
            goal.signal = coverage->game->symbols.texts.items[transition->signal];
            if (transition->choices.count) {
                goal.target = machine->states.items[transition->choices.items[j].state].path;
            }
            uint64_t key = transition_key(state_key(machine->name, state->path), i, goal.target);
            goal.is_reached = has_seen(coverage, key);
            goal.is_beyond = !has_entered(coverage, machine, state);
            hear(context, &goal);
        }
    }
}

static uint64_t kind_key(size_t table) {
    return fo_mix(0, table);
}

// Whether any kind runs the machine; with `if_made`, any kind that has been seen.
static bool is_run(const fo_coverage *coverage, size_t machine, bool if_made) {
    for (size_t i = 0; i < coverage->game->kinds.count; i++) {
        FO_EACH (index, coverage->game->kinds.items[i].machines) {
            if (*index == machine &&
                (!if_made || has_seen(coverage, kind_key(FO_FIRST_KIND_TABLE + i)))) {
                return true;
            }
        }
    }
    return false;
}

static void list_states(const fo_coverage *coverage, size_t index,
                        void (*hear)(void *context, const fo_goal *goal), void *context) {
    const fo_machine *machine = &coverage->game->machines.items[index];
    for (size_t i = 1; i < machine->states.count; i++) {
        const fo_state_def *state = &machine->states.items[i];
        fo_goal goal = {FO_GOAL_STATE, machine->name, state->path, .where = state->where};
        goal.is_reached = has_entered(coverage, machine, state);
        goal.is_beyond =
            state->parent ? !has_entered(coverage, machine, &machine->states.items[state->parent])
                          : !is_run(coverage, index, true);
        hear(context, &goal);
        list_transitions(coverage, machine, state, hear, context);
    }
}

void fo_list_goals(const fo_coverage *coverage, void (*hear)(void *context, const fo_goal *goal),
                   void *context) {
    const fo_game *game = coverage->game;
    for (size_t i = 0; i < game->kinds.count; i++) {
        fo_goal goal = {FO_GOAL_KIND, game->kinds.items[i].name,
                        .where = game->kinds.items[i].where};
        goal.is_reached = has_seen(coverage, kind_key(FO_FIRST_KIND_TABLE + i));
        hear(context, &goal);
    }
    for (size_t i = 0; i < game->machines.count; i++) {
        if (is_run(coverage, i, false)) {
            list_states(coverage, i, hear, context);
        }
    }
}

// Values -----------------------------------------------------------------------------------------

static bool is_telling(const fo_field *field) {
    static const char *const starts[] = {"vars.", "state_vars.", "shared.", "health", "outcome"};
    if (field->type == FO_VEC || field->type == FO_ENTITY) {
        return false;
    }
    for (size_t i = 0; i < FO_COUNT(starts); i++) {
        if (strncmp(field->path, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return strncmp(field->path, "zone", strlen("zone")) == 0 && field->type != FO_NUMBER;
}

bool fo_start_coverage(fo_coverage *coverage, fo_world *world) {
    fo_state state = fo_world_state(world);
    fo_state layout = fo_game_tables(fo_world_game(world));
    for (size_t table = 0; !coverage->game && table < layout.table_count; table++) {
        for (size_t i = 0; i < layout.tables[table].field_count; i++) {
            const fo_field *field = &layout.tables[table].fields[i];
            coverage->has_failed |=
                is_telling(field) && !FO_PUSH(coverage->probes, (fo_probe){table, field});
        }
    }
    coverage->game = fo_world_game(world);
    for (size_t table = FO_FIRST_KIND_TABLE; table < state.table_count; table++) {
        see_active_states(coverage, &state.tables[table]);
    }
    fo_survey(coverage, world);
    fo_world_observe(world, (fo_observer){take_note, coverage, FO_EVERYONE});
    return !coverage->has_failed;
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

// Roughly where each player is.
static void survey_players(fo_coverage *coverage, const fo_world *world, const fo_state *state) {
    for (int64_t player = 1; player <= FO_MAX_BOTS; player++) {
        size_t index, row;
        if (!fo_world_find(world, fo_world_player_entity(world, player), &index, &row)) {
            continue;
        }
        const fo_table *table = &state->tables[index];
        const fo_field *position = fo_find_field(table, "position"),
                       *zone = fo_find_field(table, "zone");
        uint64_t place = fo_mix(1, zone ? (uint64_t)fo_cell_at(table, zone, 0, row) : 0);
        for (size_t axis = 0; axis < position->width; axis++) {
            place =
                fo_mix(place, bucket(fo_cell_at(table, position, axis, row) / FO_ONE / PLACE_SIZE));
        }
        see(coverage, place, FO_NEW_PLACE);
    }
}

void fo_survey(fo_coverage *coverage, const fo_world *world) {
    fo_state state = fo_world_state(world);
    for (size_t i = FO_FIRST_KIND_TABLE; i < state.table_count; i++) {
        if (state.tables[i].row_count) {
            see(coverage, kind_key(i), FO_NEW_RULE);
        }
        see(coverage, fo_mix(fo_mix(2, i), bucket((int64_t)state.tables[i].row_count)),
            FO_NEW_VALUE);
    }
    for (size_t i = 0; i < coverage->probes.count; i++) {
        const fo_probe *probe = &coverage->probes.items[i];
        const fo_table *table = &state.tables[probe->table];
        for (size_t row = 0; row < FO_MIN(table->row_count, ROWS_SURVEYED); row++) {
            uint64_t value = bucket_of(probe->field, fo_cell_at(table, probe->field, 0, row));
            see(coverage, fo_mix(fo_mix(3, i), value), FO_NEW_VALUE);
        }
    }
    survey_players(coverage, world, &state);
    see(coverage, fo_mix(fo_mix(4, state.seed), (uint64_t)state.tick / TICKS_IN_AN_AGE),
        FO_NEW_PLACE);
}

void fo_coverage_free(fo_coverage *coverage) {
    free(coverage->seen);
    FO_FREE(coverage->probes);
}
