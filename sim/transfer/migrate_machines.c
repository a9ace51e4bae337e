// Moving each machine's active states, timers and state vars to an edited game.
#include "sim/transfer/migrate.h"
#include "sim/vm/vm.h"

#include <string.h>

static uint32_t counterpart(const fo_migration *m, const fo_machine *machine,
                            const fo_state_def *old) {
    const char *name = fo_renamed(&m->renames.states, old->name);
    for (uint32_t s = 1; s < machine->states.count; s++) {
        if (strcmp(machine->states.items[s].name, name) == 0) {
            return s;
        }
    }
    return 0;
}

static const fo_machine_plan *machine_named(const fo_store *store, const char *name) {
    FO_EACH (plan, store->kind->plan->machines) {
        if (strcmp(plan->machine->name, name) == 0) {
            return plan;
        }
    }
    return NULL;
}

// One machine of one kind, before and after.
typedef struct pairing {
    const fo_machine_plan *old, *plan;
    fo_store *from, *to;
    uint32_t *counterparts; // Each old state's new one, or 0.
} pairing;

// The old state that was active in this row and has become `state`, or 0.
static uint32_t was_active(const pairing *p, uint32_t row, uint32_t state) {
    uint32_t old = (uint32_t)fo_get((fo_row){p->from, row}, p->old->state_column);
    while (old && p->counterparts[old] != state) {
        old = p->old->machine->states.items[old].parent;
    }
    return old;
}

static bool had_var(const fo_migration *m, const fo_state_def *old, const char *name) {
    FO_EACH (var, old->vars) {
        if (strcmp(fo_renamed(&m->renames.vars, var->name), name) == 0) {
            return true;
        }
    }
    return false;
}

// Keeps each state's age, gives new vars their first values, and zeroes what inactive states hold.
static void settle_row(const fo_migration *m, const pairing *p, uint32_t index, uint32_t leaf) {
    const fo_machine *machine = p->plan->machine;
    fo_row row = {p->to, index}, old_row = {p->from, index};
    fo_number lag_dropped = fo_get(old_row, FO_LAG) - fo_get(row, FO_LAG);
    fo_put(row, p->plan->state_column, leaf);
    for (uint32_t s = 1; s < machine->states.count; s++) {
        const fo_state_def *state = &machine->states.items[s];
        if (s != leaf && !fo_is_inside(machine, leaf, s)) {
            FO_EACH (column, p->plan->states[s].transient) {
                fo_put_if_kept(row, *column, 0);
            }
            continue;
        }
        uint32_t was = was_active(p, index, s);
        const fo_state_def *old = &p->old->machine->states.items[was];
        fo_put(row, p->plan->entered_column + state->depth - 1,
               was ? fo_get(old_row, p->old->entered_column + old->depth - 1) + lag_dropped
                   : fo_clock_of(m->world, row));
        for (size_t v = 0; v < state->vars.count; v++) {
            if (!was || !had_var(m, old, state->vars.items[v].name)) {
                fo_put_value(row, p->plan->states[s].var_columns[v], state->vars.items[v].value);
            }
        }
    }
}

static bool is_same_text(const fo_script *a, const fo_script *b) {
    return a->text && b->text ? strcmp(a->text, b->text) == 0 : a->text == b->text;
}

// Two transitions say the same if they wait for the same signal and time, and lead to the same
// states. With `is_strict`, their conditions must be the same too.
static bool says_the_same(const fo_migration *m, const pairing *p, const fo_transition *old,
                          const fo_transition *now, bool is_strict) {
    const char *old_signal = fo_game_spell(m->old->game, old->signal),
               *signal = fo_game_spell(m->game, now->signal);
    bool is_same =
        old->choices.count == now->choices.count && is_same_text(&old->after, &now->after) &&
        (old_signal && signal ? strcmp(old_signal, signal) == 0 : old_signal == signal) &&
        (!is_strict || is_same_text(&old->when, &now->when));
    for (size_t i = 0; is_same && i < old->choices.count; i++) {
        is_same = p->counterparts[old->choices.items[i].state] == now->choices.items[i].state;
    }
    return is_same;
}

static void carry_column(const pairing *p, uint32_t to, uint32_t from) {
    if (to && from) {
        memcpy(p->to->columns[to], p->from->columns[from], p->from->count * sizeof(fo_cell));
    }
}

// A transition's timer, and what it remembers, go to the one that says the same, wherever that now
// stands in the list. Any other transition starts again.
static void carry_transitions(fo_migration *m, const pairing *p, uint32_t old_state,
                              uint32_t state) {
    const fo_state_def *old = &p->old->machine->states.items[old_state],
                       *now = &p->plan->machine->states.items[state];
    bool *is_carried = FO_NEW(&m->arena, bool, old->transitions.count);
    bool *is_filled = FO_NEW(&m->arena, bool, now->transitions.count);
    for (int is_strict = 1; is_strict >= 0; is_strict--) {
        for (size_t i = 0; i < old->transitions.count; i++) {
            const fo_transition_plan *from = &p->old->states[old_state].transitions[i];
            bool has_memory = from->timer_column || from->taken_column || from->chosen_column;
            for (size_t t = 0; has_memory && !is_carried[i] && t < now->transitions.count; t++) {
                if (!is_filled[t] && says_the_same(m, p, &old->transitions.items[i],
                                                   &now->transitions.items[t], is_strict)) {
                    const fo_transition_plan *to = &p->plan->states[state].transitions[t];
                    carry_column(p, to->timer_column, from->timer_column);
                    carry_column(p, to->taken_column, from->taken_column);
                    carry_column(p, to->chosen_column, from->chosen_column);
                    is_carried[i] = is_filled[t] = true;
                }
            }
        }
    }
}

static void carry_machine(fo_migration *m, pairing *p) {
    const fo_machine *old = p->old->machine, *machine = p->plan->machine;
    p->counterparts = FO_NEW(&m->arena, uint32_t, old->states.count);
    for (size_t s = 1; s < old->states.count; s++) {
        p->counterparts[s] = counterpart(m, machine, &old->states.items[s]);
    }
    for (uint32_t s = 1; s < old->states.count; s++) {
        if (p->counterparts[s]) {
            carry_transitions(m, p, s, p->counterparts[s]);
        }
    }
    FO_EACH_ROW (row, p->from) {
        fo_cell leaf = fo_get(row, p->old->state_column);
        uint32_t state = fo_get(row, p->old->fresh_column) ? 0 : p->counterparts[leaf];
        if (!state && !fo_get(row, p->old->fresh_column)) {
            FO_LOSE(
                m,
                "a %s is in state %s of machine %s, which the new game lacks; if it was renamed, "
                "say so under `renames: {states: ...}`",
                p->from->kind->name, old->states.items[leaf].path, old->name);
            return;
        }
        settle_row(m, p, row.index, fo_initial_leaf(machine, state));
    }
}

void fo_carry_machines(fo_migration *m, fo_store *to, fo_store *from) {
    FO_EACH (old, from->kind->plan->machines) {
        const char *name = fo_renamed(&m->renames.machines, old->machine->name);
        pairing p = {old, machine_named(to, name), from, to};
        if (p.plan) {
            carry_machine(m, &p);
        } else if (strcmp(name, "none") != 0) {
            FO_LOSE(
                m,
                "kind %s would lose machine %s and its active state; under `renames: {machines: "
                "...}` give its new name, or none to drop it",
                from->kind->name, old->machine->name);
        }
    }
}

// A timer that is new, in a state that is already active, has to be worked out now. It is known by
// being zero, which an old one cannot be for long. The state's other timers are kept.
static void arm_new_timers(fo_migration *m, fo_row row, uint32_t state) {
    fo_worker *worker = &m->world->workers[0];
    const fo_state_plan *plan = &worker->machine->states[state];
    size_t count = worker->machine->machine->states.items[state].transitions.count;
    bool is_any_new = false;
    for (size_t t = 0; t < count; t++) {
        uint32_t column = plan->transitions[t].timer_column;
        is_any_new |= column && !fo_get(row, column);
    }
    if (!is_any_new) {
        return;
    }
    fo_cell *kept = FO_NEW(&m->arena, fo_cell, count);
    for (size_t t = 0; t < count; t++) {
        uint32_t column = plan->transitions[t].timer_column;
        kept[t] = column ? fo_get(row, column) : 0;
    }
    fo_run(worker, plan->programs[FO_SLOT_TIMERS], (uint32_t[FO_LANE_GROUP]){row.index}, 1);
    for (size_t t = 0; t < count; t++) {
        if (kept[t]) {
            fo_put(row, plan->transitions[t].timer_column, kept[t]);
        }
    }
}

void fo_arm_timers(fo_migration *m, fo_store *store) {
    fo_worker *worker = &m->world->workers[0];
    worker->store = store;
    worker->view = FO_AS_TICK_BEGAN;
    FO_EACH (plan, store->kind->plan->machines) {
        worker->machine = plan;
        FO_EACH_ROW (row, store) {
            fo_cell leaf = fo_get(row, plan->fresh_column) ? 0 : fo_get(row, plan->state_column);
            for (uint32_t s = (uint32_t)leaf; s; s = plan->machine->states.items[s].parent) {
                arm_new_timers(m, row, s);
            }
        }
    }
}
