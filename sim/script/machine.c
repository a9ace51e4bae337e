// The programs of a machine's states. A leaf's conditions and `tick` scripts, and those of the
// states around it, go into one program, so that they share what they ask of the world.
#include "sim/script/compiler.h"

#include "foliot/number.h"

typedef struct chain {
    uint32_t states[FO_MAX_STATE_DEPTH + 1]; // Outermost first.
    size_t count;
} chain;

static const fo_state_def *state_at(const fo_compiler *c, uint32_t state) {
    return &c->machine->machine->states.items[state];
}

static const fo_transition *transition_in_hand(const fo_compiler *c) {
    return &state_at(c, c->state)->transitions.items[c->transition];
}

static fo_transition_plan *plan_in_hand(const fo_compiler *c) {
    return &c->machine->states[c->state].transitions[c->transition];
}

static chain chain_to(const fo_compiler *c, uint32_t leaf) {
    chain result = {.count = state_at(c, leaf)->depth};
    for (uint32_t state = leaf; state; state = state_at(c, state)->parent) {
        result.states[state_at(c, state)->depth - 1] = state;
    }
    return result;
}

static void compile_script(fo_compiler *c, const fo_script *script) {
    if (script->syntax) {
        fo_compile_body(c, script->syntax, false);
    }
}

static fo_term compile_delay(fo_compiler *c, const fo_syntax *after) {
    bool had_signal = c->has_signal;
    c->has_signal = false;
    c->condition = "`after`";
    fo_term delay = fo_require_duration(c, after, fo_compile(c, after), "`after`");
    c->condition = NULL;
    c->has_signal = had_signal;
    return delay;
}

// Conditions -------------------------------------------------------------------------------------

static void narrow_to_due(fo_compiler *c, const fo_syntax *after) {
    const fo_transition_plan *plan = plan_in_hand(c);
    fo_term delay =
        plan->timer_column ? fo_own(c, FO_NUMBER, plan->timer_column) : compile_delay(c, after);
    fo_ref ticks = fo_ticks(c);
    if (c->game->explains) {
        fo_note_value(c, FO_NOTE_VALUE, after->where, "ticks", fo_scalar(FO_NUMBER, ticks));
        fo_note_value(c, FO_NOTE_VALUE, after->where, "after", delay);
    }
    fo_narrow(&c->code, fo_not(&c->code, FO_EMIT(&c->code, LESS, ticks, delay.parts[0])));
}

static bool is_passed_over(const fo_compiler *c, const fo_transition *transition, uint32_t leaf) {
    const fo_machine *machine = c->machine->machine;
    uint32_t target = transition->choices.count == 1 ? transition->choices.items[0].state : 0;
    return !transition->signal && fo_is_inside(machine, target, c->state) &&
           (target == leaf || fo_is_inside(machine, leaf, target));
}

// The lanes in which the transition is to be tried at all.
static fo_ref is_eligible(fo_compiler *c, const fo_transition *transition, uint32_t leaf) {
    fo_builder *code = &c->code;
    if (transition->signal) {
        fo_ref name = fo_emit(code, (fo_draft){FO_OP_SIGNAL, .index = FO_SIGNAL_NAME});
        return FO_EMIT(code, EQUAL, name, fo_constant(code, transition->signal));
    }
    if (is_passed_over(c, transition, leaf)) {
        return FO_REF_ZERO;
    }
    uint32_t entered = c->machine->entered_column + state_at(c, c->state)->depth - 1;
    fo_ref eligible = fo_emit(code, (fo_draft){FO_OP_IS_OLD_STATE, .index = entered});
    uint32_t taken = plan_in_hand(c)->taken_column;
    return taken ? FO_EMIT(code, AND_NOT, eligible, fo_own(c, FO_BOOL, taken).parts[0]) : eligible;
}

static fo_ref compile_when(fo_compiler *c, const fo_syntax *when) {
    c->condition = "`when`";
    c->reports_values = c->game->explains;
    fo_ref holds = fo_compile_as(c, when, FO_BOOL, "`when`").parts[0];
    c->reports_values = false;
    c->condition = NULL;
    return holds;
}

// Nearly every lane is eligible for a plain `when`, so it is best worked out for them all, where
// the scripts that follow can share its values. That will not do if it draws, loops or reports.
static bool compile_when_early(fo_compiler *c, const fo_transition *transition, fo_ref *holds) {
    if (!transition->when.syntax || transition->signal || transition->after.syntax) {
        return false;
    }
    size_t start = c->code.drafts.count;
    *holds = compile_when(c, transition->when.syntax);
    return !fo_undo_if_acting(&c->code, start);
}

// Gives the lanes, among those of the current scope, in which the transition holds.
static fo_ref compile_condition(fo_compiler *c, uint32_t leaf) {
    fo_builder *code = &c->code;
    const fo_transition *transition = transition_in_hand(c);
    fo_ref when = FO_REF_TRUE;
    bool is_early = compile_when_early(c, transition, &when);
    uint32_t outer = fo_narrow(code, is_eligible(c, transition, leaf));
    uint32_t tried = code->scope;
    if (transition->after.syntax) {
        narrow_to_due(c, transition->after.syntax);
    }
    if (transition->when.syntax && !is_early) {
        when = compile_when(c, transition->when.syntax);
    }
    fo_ref holds = FO_EMIT(code, AND, fo_mask(code), when);
    fo_widen(code, tried);
    if (c->game->explains) {
        fo_note_value(c, FO_NOTE_TRIED, transition->where, NULL, fo_scalar(FO_BOOL, holds));
    }
    fo_widen(code, outer);
    return holds;
}

// Afterwards the scope holds only the lanes that are still searching.
static void compile_transition(fo_compiler *c, uint32_t leaf) {
    fo_builder *code = &c->code;
    const fo_transition *transition = transition_in_hand(c);
    c->work++;
    c->has_signal = transition->signal;
    fo_ref holds = compile_condition(c, leaf);
    uint32_t outer = fo_narrow(code, holds);
    fo_emit(code, (fo_draft){transition->choices.count ? FO_OP_TAKE : FO_OP_HANDLE_SIGNAL,
                             .site = fo_site_at(c, transition->where, NULL)});
    if (!transition->choices.count) {
        compile_script(c, &transition->action);
    }
    fo_widen(code, outer);
    if (transition->choices.count) {
        fo_narrow(code, fo_not(code, holds));
    }
    c->has_signal = false;
}

static void compile_search(fo_compiler *c, uint32_t leaf, bool is_for_signals) {
    chain active = chain_to(c, leaf);
    for (size_t i = 0; i < active.count; i++) {
        c->state = active.states[i];
        size_t count = state_at(c, c->state)->transitions.count;
        for (c->transition = 0; c->transition < count && c->work <= FO_MAX_WORK; c->transition++) {
            if ((transition_in_hand(c)->signal != 0) == is_for_signals) {
                compile_transition(c, leaf);
            }
        }
    }
    c->transition = 0;
}

// Slots ------------------------------------------------------------------------------------------

// The last `ticks` at which the state in hand can run its `tick`, going by its fixed timers.
static fo_number last_ticks(fo_compiler *c) {
    fo_number last = FO_NUMBER_MAX;
    const fo_state_def *state = state_at(c, c->state);
    for (size_t t = 0; t < state->transitions.count; t++) {
        const fo_transition *transition = &state->transitions.items[t];
        const fo_transition_plan *plan = &c->machine->states[c->state].transitions[t];
        fo_cell delay;
        if (transition->after.syntax && !transition->when.syntax && !transition->signal &&
            !plan->timer_column && !plan->taken_column &&
            fo_is_constant(&c->code, compile_delay(c, transition->after.syntax).parts[0], &delay)) {
            last = FO_MIN(last, fo_floor(FO_MAX(delay - 1, 0)));
        }
    }
    return last;
}

static void compile_ticks(fo_compiler *c, uint32_t leaf) {
    chain active = chain_to(c, leaf);
    for (size_t i = 0; i < active.count; i++) {
        c->state = active.states[i];
        if (state_at(c, c->state)->tick.syntax) {
            c->last_ticks = FO_MIN(c->last_ticks, last_ticks(c));
            compile_script(c, &state_at(c, c->state)->tick);
        }
    }
}

static void compile_enter(fo_compiler *c) {
    const fo_state_def *state = state_at(c, c->state);
    for (size_t i = 0; i < state->vars.count; i++) {
        fo_set_own(c, c->machine->states[c->state].var_columns[i],
                   fo_known(c, state->vars.items[i].value));
    }
    c->last_ticks = 0;
    compile_script(c, &state->enter);
}

static void compile_timers(fo_compiler *c) {
    size_t count = state_at(c, c->state)->transitions.count;
    for (c->transition = 0; c->transition < count; c->transition++) {
        if (plan_in_hand(c)->timer_column) {
            fo_term delay = compile_delay(c, transition_in_hand(c)->after.syntax);
            fo_set_own(c, plan_in_hand(c)->timer_column, delay);
        }
    }
}

static void compile_slot(fo_compiler *c, uint32_t state, fo_script_slot slot) {
    if (slot == FO_SLOT_ENTER) {
        compile_enter(c);
    } else if (slot == FO_SLOT_TIMERS) {
        compile_timers(c);
    } else if (slot == FO_SLOT_EXIT) {
        compile_script(c, &state_at(c, state)->exit);
    } else if (!state_at(c, state)->initial) {
        if (slot != FO_SLOT_TICK) {
            compile_search(c, state, slot == FO_SLOT_SIGNAL);
        }
        if (slot != FO_SLOT_SIGNAL) {
            compile_ticks(c, state);
        }
    }
}

static void start(fo_compiler *c, fo_arena *scratch, uint32_t state, uint32_t transition) {
    fo_restart_compiler(c, scratch);
    c->state = state;
    c->transition = transition;
}

// Its parameters are the blow's amount, label and attacker, and it answers with the new amount.
static const fo_program *compile_on_damage(fo_compiler *c, fo_arena *scratch) {
    start(c, scratch, 0, 0);
    fo_bind_builtin(c, "amount", fo_parameter(c, FO_NUMBER, 0));
    fo_bind_builtin(c, "label", fo_parameter(c, FO_NAME, 1));
    fo_bind_builtin(c, "attacker", fo_parameter(c, FO_ENTITY, 2));
    c->condition = "`on_damage`";
    c->is_on_damage = c->may_set_vars = c->forbids_draws = true;
    compile_script(c, &c->machine->machine->on_damage);
    c->is_on_damage = c->may_set_vars = c->forbids_draws = false;
    c->condition = NULL;
    FO_EMIT(&c->code, ANSWER, c->bindings.items[0].term.parts[0]);
    return fo_finish_program(c);
}

void fo_compile_machine(fo_compiler *c, fo_machine_plan *plan, fo_arena *scratch) {
    c->machine = plan;
    plan->on_damage = plan->machine->on_damage.syntax ? compile_on_damage(c, scratch) : NULL;
    for (uint32_t s = 1; s < plan->machine->states.count && c->work <= FO_MAX_WORK; s++) {
        c->work++;
        for (fo_script_slot slot = 0; slot < FO_SCRIPT_SLOTS; slot++) {
            start(c, scratch, s, 0);
            compile_slot(c, s, slot);
            plan->states[s].programs[slot] = fo_finish_program(c);
        }
        for (uint32_t t = 0; t < state_at(c, s)->transitions.count; t++) {
            start(c, scratch, s, t);
            const fo_transition *transition = transition_in_hand(c);
            if (transition->choices.count) {
                c->has_signal = transition->signal;
                compile_script(c, &transition->action);
                c->has_signal = false;
                plan_in_hand(c)->action = fo_finish_program(c);
            }
        }
    }
}
