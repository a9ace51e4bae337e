// The fields that a kind has because of its machines, vars and inputs.
#include "sim/script/schema.h"
#include "sim/script/syntax.h"

typedef struct planner {
    fo_game *game;
    fo_arena *arena;
    const fo_kind *kind;
    fo_plan *plan;
} planner;

#define PATH(...) fo_arena_format(p->arena, __VA_ARGS__)

static uint32_t declare(const planner *p, const char *path, unsigned flags, fo_type type,
                        fo_cell first) {
    return fo_declare_field(p->game, &p->plan->schema, path, flags,
                            (fo_value){.type = type, .vec = {{first}}});
}

static void give_if(const planner *p, uint32_t column, bool is_needed) {
    p->plan->schema.columns.items[column].is_needed |= is_needed;
}

static void declare_state(const planner *p, fo_machine_plan *plan) {
    const fo_machine *machine = plan->machine;
    const char **paths = FO_NEW(p->arena, const char *, machine->states.count);
    for (size_t i = 1; i < machine->states.count; i++) {
        paths[i] = machine->states.items[i].path;
    }
    fo_names *names = FO_NEW(p->arena, fo_names, 1);
    *names = fo_make_names(p->game, paths, machine->states.count);
    plan->state_column =
        declare(p, PATH("states.%s", machine->name), FO_SEEN, FO_NAME, fo_initial_leaf(machine, 0));
    fo_schema *schema = &p->plan->schema;
    schema->fields.items[schema->fields.count - 1].names = names;
    schema->columns.items[plan->state_column].is_written = true;
}

static void declare_entered(const planner *p, fo_machine_plan *plan) {
    FO_EACH (state, plan->machine->states) {
        plan->depth = FO_MAX(plan->depth, state->depth);
    }
    plan->entered_column = (uint32_t)p->plan->schema.columns.count;
    for (uint32_t depth = 0; depth < plan->depth; depth++) {
        const char *path = PATH("entered.%s.%u", plan->machine->name, depth);
        uint32_t column = declare(p, path, FO_STREAMED, FO_NUMBER, 0);
        p->plan->schema.columns.items[column].is_written = true;
    }
}

static void declare_fresh(const planner *p, fo_machine_plan *plan) {
    plan->fresh_column =
        declare(p, PATH("fresh.%s", plan->machine->name), FO_DROPPABLE, FO_BOOL, 1);
}

static void declare_halted(const planner *p, fo_machine_plan *plan) {
    if (p->kind->health) {
        const char *path = PATH("halted.%s", plan->machine->name);
        plan->halted_column = declare(p, path, FO_DROPPABLE, FO_BOOL, 0);
    }
}

static void declare_state_vars(const planner *p, fo_machine_plan *plan) {
    const fo_machine *machine = plan->machine;
    uint32_t first_leaf = fo_initial_leaf(machine, 0);
    for (uint32_t s = 1; s < machine->states.count; s++) {
        const fo_state_def *state = &machine->states.items[s];
        bool starts_active = s == first_leaf || fo_is_inside(machine, first_leaf, s);
        plan->states[s].var_columns = FO_NEW(p->arena, uint32_t, state->vars.count);
        for (size_t v = 0; v < state->vars.count; v++) {
            const fo_setting *var = &state->vars.items[v];
            const char *path = PATH("state_vars.%s.%s.%s", machine->name, state->name, var->name);
            fo_value first = starts_active ? var->value : (fo_value){.type = var->value.type};
            uint32_t column = fo_declare_field(p->game, &p->plan->schema, path, FO_PRIVATE, first);
            plan->states[s].var_columns[v] = column;
            for (uint32_t axis = 0; axis < fo_item_stride(first.type); axis++) {
                *FO_ADD(p->arena, plan->states[s].transient) = column + axis;
            }
        }
    }
}

// The choice is made on the syntax, so that no change to constant folding can change a save.
static bool needs_timer(const planner *p, const fo_machine *machine, const fo_syntax *after) {
    if (!after || after->type == FO_SYNTAX_DURATION || after->type == FO_SYNTAX_NUMBER) {
        return false;
    }
    return after->type != FO_SYNTAX_WORD || !(fo_find_setting(&machine->params, after->name) ||
                                              fo_find_setting(&p->game->constants, after->name));
}

// Only a transition that keeps its own state can come due twice.
static bool needs_taken(const fo_machine *machine, uint32_t state,
                        const fo_transition *transition) {
    FO_EACH (choice, transition->choices) {
        if (transition->after.text && !transition->signal &&
            fo_is_inside(machine, choice->state, state)) {
            return true;
        }
    }
    return false;
}

// What a transition can need to remember between ticks.
typedef enum memory { TIMERS, TAKEN, CHOSEN } memory;

static void declare_memory(const planner *p, fo_machine_plan *plan, memory sort) {
    const fo_machine *machine = plan->machine;
    for (uint32_t s = 1; s < machine->states.count; s++) {
        const fo_state_def *state = &machine->states.items[s];
        fo_state_plan *state_plan = &plan->states[s];
        for (size_t t = 0; t < state->transitions.count; t++) {
            const fo_transition *transition = &state->transitions.items[t];
            fo_transition_plan *columns = &state_plan->transitions[t];
            if (sort == TIMERS && needs_timer(p, machine, transition->after.syntax)) {
                const char *path = PATH("timers.%s.%s.t%zu", machine->name, state->name, t);
                columns->timer_column = declare(p, path, FO_DROPPABLE, FO_NUMBER, 0);
                *FO_ADD(p->arena, state_plan->transient) = columns->timer_column;
            } else if (sort == TAKEN && needs_taken(machine, s, transition)) {
                const char *path = PATH("taken.%s.%s.t%zu", machine->name, state->name, t);
                columns->taken_column = declare(p, path, FO_DROPPABLE, FO_BOOL, 0);
                *FO_ADD(p->arena, state_plan->transient) = columns->taken_column;
            } else if (sort == CHOSEN && transition->never_repeats) {
                const char *path = PATH("chosen.%s.%s.t%zu", machine->name, state->name, t);
                columns->chosen_column = declare(p, path, FO_DROPPABLE, FO_INTEGER, 0);
            }
        }
    }
}

static void start_machine(const planner *p, uint32_t index) {
    const fo_machine *machine = &p->game->machines.items[index];
    fo_machine_plan *plan = FO_ADD(p->arena, p->plan->machines);
    plan->machine = machine;
    plan->first_cost_source = p->game->layout->first_cost_sources[index];
    plan->states = FO_NEW(p->arena, fo_state_plan, machine->states.count);
    for (size_t s = 0; s < machine->states.count; s++) {
        const fo_state_def *state = &machine->states.items[s];
        plan->states[s].transitions =
            FO_NEW(p->arena, fo_transition_plan, state->transitions.count);
        FO_EACH (transition, state->transitions) {
            give_if(p, FO_SIGNAL_ROW, transition->signal);
            give_if(p, FO_DRAWS, transition->choices.count > 1);
        }
    }
}

static void declare_vars(const planner *p) {
    p->plan->var_columns = FO_NEW(p->arena, uint32_t, p->kind->vars.count);
    for (size_t i = 0; i < p->kind->vars.count; i++) {
        p->plan->var_columns[i] =
            fo_declare_var(p->game, &p->plan->schema, "vars", &p->kind->vars.items[i]);
    }
    p->plan->kept_columns = FO_NEW(p->arena, uint32_t, p->game->kept.count);
    for (size_t i = 0; i < p->game->kept.count; i++) {
        const fo_setting *var = fo_find_setting(&p->kind->vars, p->game->kept.items[i].name);
        p->plan->kept_columns[i] = var ? p->plan->var_columns[var - p->kind->vars.items] : 0;
    }
}

static void declare_inputs(const planner *p) {
    p->plan->input_columns = FO_NEW(p->arena, uint32_t, p->game->inputs.count);
    for (size_t i = 0; i < p->game->inputs.count; i++) {
        const fo_input_def *input = &p->game->inputs.items[i];
        p->plan->input_columns[i] =
            (fo_has_column(p->plan, FO_PLAYER) || p->game->format >= 2) && !input->is_signal
                ? declare(p, PATH("input.%s", input->name), FO_DROPPABLE, input->type, 0)
                : FO_ZEROS;
    }
}

// The built-in and working columns that the kind's own keys call for.
static void give_columns_for_keys(const planner *p) {
    const fo_kind *kind = p->kind;
    bool is_player = p->game->has_player && kind == &p->game->kinds.items[p->game->player.kind];
    bool touches = kind->touches.count, is_part = kind->part_depth;
    give_if(p, FO_HEALTH, kind->health);
    give_if(p, FO_PLAYER, is_player);
    give_if(p, FO_BONE, is_part);
    give_if(p, FO_OWNER, is_part);
    give_if(p, FO_STOPPED, kind->has_size);
    give_if(p, FO_SOLID, kind->has_solid);
    give_if(p, FO_GRAZED, kind->grace > 0);
    give_if(p, FO_SPENT, kind->is_shot);
    give_if(p, FO_MOVED_FROM, is_player || is_part || kind->has_size || touches);
    give_if(p, FO_DESPAWNED, kind->health || is_player || is_part || kind->is_shot);
}

static void set_first_values(const planner *p) {
    const fo_kind *kind = p->kind;
    fo_column *columns = p->plan->schema.columns.items;
    FO_EACH (row, fo_entity_fields) {
        for (uint32_t axis = 0; axis < FO_ROOM_FOR(row->type); axis++) {
            columns[row->column + axis].first = row->blank;
        }
    }
    columns[FO_HEALTH].first = columns[FO_MAX_HEALTH].first = kind->health;
    columns[FO_FLYING].first = kind->flying;
    columns[FO_IMMORTAL].first = kind->immortal;
    columns[FO_SOLID].first = kind->is_solid;
    columns[FO_KIND].first = kind->symbol;
    for (size_t axis = 0; axis < 3; axis++) {
        columns[FO_SIZE + axis].first = kind->size.axis[axis];
        p->plan->half.axis[axis] = kind->size.axis[axis] / 2;
    }
}

fo_plan *fo_plan_kind(fo_game *game, const fo_kind *kind) {
    fo_plan *plan = FO_NEW(&game->arena, fo_plan, 1);
    const planner *p = &(planner){game, &game->arena, kind, plan};
    plan->schema.name = kind->name;
    fo_add_columns(game, &plan->schema, FO_FIRST_DECLARED_COLUMN);
    give_columns_for_keys(p);
    set_first_values(p);
    FO_EACH (machine, kind->machines) {
        start_machine(p, *machine);
    }

    // A sort of field at a time, since paths that begin alike must be adjacent.
    FO_EACH (machine, plan->machines) {
        declare_state(p, machine);
    }
    declare_vars(p);
    static void (*const sorts[])(const planner *, fo_machine_plan *) = {
        declare_entered, declare_fresh, declare_halted, declare_state_vars};
    for (size_t i = 0; i < FO_COUNT(sorts); i++) {
        FO_EACH (machine, plan->machines) {
            sorts[i](p, machine);
        }
    }
    for (memory sort = TIMERS; sort <= CHOSEN; sort++) {
        FO_EACH (machine, plan->machines) {
            declare_memory(p, machine, sort);
        }
    }
    declare_inputs(p);
    plan->pierced_column = (uint32_t)plan->schema.columns.count;
    for (uint32_t i = 0; i < kind->pierce; i++) {
        declare(p, PATH("pierced.%u", i), FO_DROPPABLE, FO_ENTITY, 0);
    }
    return plan;
}
