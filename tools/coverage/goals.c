#include "tools/coverage/goals.h"

#include "sim/base/mix.h"
#include "sim/model/game.h"
#include "sim/state/describe.h"

#include <string.h>

// Counting ---------------------------------------------------------------------------------------

static uint64_t state_key(const char *machine, const char *state) {
    return fo_mix(fo_digest(machine), fo_digest(state));
}

static uint64_t transition_key(uint64_t state, size_t transition, const char *target) {
    return fo_mix(fo_mix(state, transition), target ? fo_digest(target) : 0);
}

uint64_t fo_goal_key(const fo_note *note) {
    if (note->type != FO_NOTE_ENTERED && note->type != FO_NOTE_TAKEN) {
        return 0;
    }
    uint64_t state = state_key(note->machine, note->state);
    return note->type == FO_NOTE_TAKEN ? transition_key(state, note->transition, note->target)
                                       : state;
}

uint64_t fo_kind_goal_key(size_t table) {
    return fo_mix(0, table);
}

void fo_count_note(fo_counts *counts, const fo_note *note) {
    uint64_t key = fo_goal_key(note);
    if (key) {
        fo_counts_add(counts, key, 1);
    }
}

void fo_count_kinds(fo_counts *counts, const fo_world *world) {
    fo_state state = fo_world_state(world);
    for (size_t i = FO_FIRST_KIND_TABLE; i < state.table_count; i++) {
        if (state.tables[i].row_count) {
            fo_counts_add(counts, fo_kind_goal_key(i), 1);
        }
    }
}

// Counts "alive.chase" and then "alive".
static void count_with_parents(fo_counts *counts, const char *machine, const char *state) {
    char *path = strdup(state);
    counts->failed |= !path;
    for (char *end = path ? strchr(path, '\0') : NULL; end; end = strrchr(path, '.')) {
        *end = '\0';
        fo_counts_add(counts, state_key(machine, path), 1);
    }
    free(path);
}

void fo_count_starting_goals(fo_counts *counts, const fo_world *world) {
    fo_count_kinds(counts, world);
    fo_state state = fo_world_state(world);
    // The entities of a new world enter their first states in its first tick.
    for (size_t i = FO_FIRST_KIND_TABLE; state.tick > 0 && i < state.table_count; i++) {
        const fo_table *table = &state.tables[i];
        fo_branch states = fo_find_branch(table, "states");
        for (const fo_field *field = table->fields + states.first;
             field < table->fields + states.end; field++) {
            for (size_t row = 0; row < table->row_count; row++) {
                count_with_parents(counts, field->path + strlen("states."),
                                   fo_name_at(table, field, row));
            }
        }
    }
}

// Listing ----------------------------------------------------------------------------------------

typedef struct listing {
    const fo_game *game;
    const fo_counts *counts;
    void (*hear)(void *context, const fo_goal *goal);
    void *context;
} listing;

static uint64_t times_entered(const listing *list, const fo_machine *machine, size_t state) {
    return fo_counts_get(list->counts, state_key(machine->name, machine->states.items[state].path));
}

// A list of targets may name one state twice, to make it likelier.
static bool is_repeated_choice(const fo_transition *transition, size_t choice) {
    for (size_t i = 0; i < choice; i++) {
        if (transition->choices.items[i].state == transition->choices.items[choice].state) {
            return true;
        }
    }
    return false;
}

static void list_transitions(const listing *list, const fo_machine *machine, size_t index) {
    const fo_state_def *state = &machine->states.items[index];
    uint64_t key = state_key(machine->name, state->path);
    for (size_t i = 0; i < state->transitions.count; i++) {
        const fo_transition *transition = &state->transitions.items[i];
        fo_goal goal = {FO_GOAL_TRANSITION, machine->name, state->path, .transition = i,
                        .where = transition->where};
        goal.signal = fo_game_spell(list->game, transition->signal);
        goal.is_beyond = !times_entered(list, machine, index);
        for (size_t choice = 0; choice < FO_MAX(transition->choices.count, 1); choice++) {
            if (transition->choices.count) {
                goal.target = machine->states.items[transition->choices.items[choice].state].path;
            }
            goal.count = fo_counts_get(list->counts, transition_key(key, i, goal.target));
            if (!is_repeated_choice(transition, choice)) {
                list->hear(list->context, &goal);
            }
        }
    }
}

static uint64_t ticks_present(const listing *list, size_t kind) {
    return fo_counts_get(list->counts, fo_kind_goal_key(FO_FIRST_KIND_TABLE + kind));
}

static void list_machine(const listing *list, size_t index) {
    bool has_kind = false, was_run = false;
    for (size_t kind = 0; kind < list->game->kinds.count; kind++) {
        FO_EACH (machine, list->game->kinds.items[kind].machines) {
            has_kind |= *machine == index;
            was_run |= *machine == index && ticks_present(list, kind);
        }
    }
    const fo_machine *machine = &list->game->machines.items[index];
    for (size_t i = 1; has_kind && i < machine->states.count; i++) {
        const fo_state_def *state = &machine->states.items[i];
        fo_goal goal = {FO_GOAL_STATE, machine->name, state->path, .where = state->where};
        goal.count = times_entered(list, machine, i);
        goal.is_beyond = state->parent ? !times_entered(list, machine, state->parent) : !was_run;
        list->hear(list->context, &goal);
        list_transitions(list, machine, i);
    }
}

void fo_list_goals(const fo_game *game, const fo_counts *counts,
                   void (*hear)(void *context, const fo_goal *goal), void *context) {
    listing list = {game, counts, hear, context};
    for (size_t i = 0; i < game->kinds.count; i++) {
        const fo_kind *kind = &game->kinds.items[i];
        hear(context, &(fo_goal){FO_GOAL_KIND, kind->name, .where = kind->where,
                                 .count = ticks_present(&list, i)});
    }
    for (size_t i = 0; i < game->machines.count; i++) {
        list_machine(&list, i);
    }
}
