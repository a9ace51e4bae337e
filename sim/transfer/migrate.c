// Moving a world to an edited game, by name. It is all or nothing: the old world is never touched,
// and the new one is given up if anything would be lost.
#include "sim/tick/phases.h"
#include "sim/transfer/transfer.h"
#include "sim/vm/vm.h"
#include "sim/world/limits.h"

#include <string.h>

typedef struct migration {
    fo_world *world;
    const fo_world *old;
    const fo_game *game;
    fo_report report;
    fo_arena arena;
    fo_renaming renames; // The game's, and those that the ids of zones imply.
} migration;

#define LOSE(...) fo_report_error(&m->report, (fo_where){0}, __VA_ARGS__)

// The paths that hold names which `renames` can change. Each letter says what one part after the
// first is the name of: a machine, a state, a var or a zone.
static const struct {
    const char *first, *parts;
} shapes[] = {
    {"vars", "v"},         {"shared", "v"}, {"zones", "z"},
    {"state_vars", "msv"}, {"halted", "m"}, {"fresh", "m"},
};

static bool starts_with_part(const char *path, const char *part) {
    size_t size = strlen(part);
    return strncmp(path, part, size) == 0 && (path[size] == '.' || !path[size]);
}

// The path in the new game. Sets `may_drop` if one of its names is renamed to `none`.
static const char *new_path(migration *m, const char *path, bool *may_drop) {
    size_t shape = 0;
    while (shape < FO_COUNT(shapes) && !starts_with_part(path, shapes[shape].first)) {
        shape++;
    }
    if (shape == FO_COUNT(shapes)) {
        return path;
    }
    const char *done = shapes[shape].first, *rest = path + strlen(done);
    for (const char *role = shapes[shape].parts; *role; role++) {
        const fo_renames *renames = *role == 'm'   ? &m->renames.machines
                                    : *role == 's' ? &m->renames.states
                                    : *role == 'v' ? &m->renames.vars
                                                   : &m->renames.zones;
        size_t size = strcspn(rest + 1, ".");
        const char *part = fo_renamed(renames, fo_arena_text(&m->arena, rest + 1, size));
        *may_drop |= strcmp(part, "none") == 0;
        done = fo_arena_format(&m->arena, "%s.%s", done, part);
        rest += 1 + size;
    }
    return fo_arena_format(&m->arena, "%s%s", done, rest);
}

// Whether play has changed any of a field's cells from what a new row holds.
static bool has_changed(const migration *m, fo_store *store, const fo_field *field) {
    bool is_of_players = store == &m->old->stores[FO_PLAYER_TABLE];
    for (uint32_t column = field->column; column < field->column + field->width; column++) {
        FO_EACH_ROW (row, store) {
            fo_cell cell = fo_get(row, column);
            bool is_inactive = !cell && starts_with_part(field->path, "state_vars");
            // A kept var in the row of a player who has an entity is only a copy of the entity's.
            bool is_copy = is_of_players && fo_get(row, FO_PLAYER_ENTITY) &&
                           starts_with_part(field->path, "vars");
            if (cell != store->schema->columns.items[column].first && !is_inactive && !is_copy) {
                return true;
            }
        }
    }
    return false;
}

// A row that still has the old kind's value takes the new kind's.
static void follow_kind(fo_store *to, fo_store *from, const fo_field *field) {
    FO_EACH_ROW (row, from) {
        bool is_unchanged = true;
        for (uint32_t column = field->column; column < field->column + field->width; column++) {
            is_unchanged &= fo_get(row, column) == from->schema->columns.items[column].first;
        }
        for (uint32_t column = field->column; is_unchanged && column < field->column + field->width;
             column++) {
            fo_put((fo_row){to, row.index}, column, to->schema->columns.items[column].first);
        }
    }
}

static void carry_field(migration *m, fo_store *to, fo_store *from, const fo_field *field) {
    bool may_drop = field->flags & FO_DROPPABLE;
    const char *name = from->schema->name;
    const fo_field *target = fo_schema_field(to->schema, new_path(m, field->path, &may_drop));
    if (target && target->type == field->type) {
        const fo_table *table = &m->old->tables[from - m->old->stores];
        const char *missing = fo_copy_field(m->world, to, target, table, field, &m->renames);
        if (field->flags & FO_FOLLOWS_KIND) {
            follow_kind(to, from, field);
        }
        if (missing) {
            LOSE("%s's %s is \"%s\", a name that the new game lacks", name, field->path, missing);
        }
    } else if (target && !may_drop) {
        LOSE("%s's %s would change from %s to %s", name, field->path, fo_describe_type(field->type),
             fo_describe_type(target->type));
    } else if (!may_drop && has_changed(m, from, field)) {
        LOSE("%s's %s would be lost%s", name, field->path,
             strstr(field->path, "vars.") || starts_with_part(field->path, "shared")
                 ? "; under `renames: {vars: ...}` give its new name, or none to drop it"
                 : "");
    }
}

// Machines ---------------------------------------------------------------------------------------

static uint32_t counterpart(const migration *m, const fo_machine *machine,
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

static bool had_var(const migration *m, const fo_state_def *old, const char *name) {
    FO_EACH (var, old->vars) {
        if (strcmp(fo_renamed(&m->renames.vars, var->name), name) == 0) {
            return true;
        }
    }
    return false;
}

// Keeps each state's age, gives new vars their first values, and zeroes what inactive states hold.
static void settle_row(const migration *m, const pairing *p, uint32_t index, uint32_t leaf) {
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
static bool says_the_same(const migration *m, const pairing *p, const fo_transition *old,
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
// stands in the list. Any other transition starts afresh.
static void carry_transitions(migration *m, const pairing *p, uint32_t old_state, uint32_t state) {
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

static void carry_machine(migration *m, pairing *p) {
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
            LOSE("a %s is in state %s of machine %s, which the new game lacks; if it was renamed, "
                 "say so under `renames: {states: ...}`",
                 p->from->kind->name, old->states.items[leaf].path, old->name);
            return;
        }
        settle_row(m, p, row.index, fo_initial_leaf(machine, state));
    }
}

static void carry_machines(migration *m, fo_store *to, fo_store *from) {
    FO_EACH (old, from->kind->plan->machines) {
        const char *name = fo_renamed(&m->renames.machines, old->machine->name);
        pairing p = {old, machine_named(to, name), from, to};
        if (p.plan) {
            carry_machine(m, &p);
        } else if (strcmp(name, "none") != 0) {
            LOSE("kind %s would lose machine %s and its active state; under `renames: {machines: "
                 "...}` give its new name, or none to drop it",
                 from->kind->name, old->machine->name);
        }
    }
}

// A timer that is new, in a state that is already active, has to be worked out now. It is known by
// being zero, which an old one cannot be for long. The state's other timers are kept.
static void arm_new_timers(migration *m, fo_row row, uint32_t state) {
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

static void arm_timers(migration *m, fo_store *store) {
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

// Tables -----------------------------------------------------------------------------------------

static void fit_to_kind(const migration *m, fo_store *store) {
    FO_EACH_ROW (row, store) {
        const fo_animation *animation = fo_animation_named(m->game, fo_get(row, FO_ANIMATION));
        fo_put_if_kept(row, FO_HEALTH, FO_MIN(fo_get(row, FO_HEALTH), fo_get(row, FO_MAX_HEALTH)));
        fo_put_if_kept(row, FO_FRAME,
                       animation ? fo_frame_at(animation, fo_get(row, FO_PLAYED)) : 0);
    }
}

// These are carried by matching states and transitions, and not by their paths.
static bool is_machines_own(const char *path) {
    static const char *const firsts[] = {"states", "entered", "timers", "taken", "chosen"};
    for (size_t i = 0; i < FO_COUNT(firsts); i++) {
        if (starts_with_part(path, firsts[i])) {
            return true;
        }
    }
    return false;
}

static void carry_table(migration *m, fo_store *to, fo_store *from) {
    if (to->count) {
        LOSE("two kinds would both become %s", to->schema->name);
        return;
    }
    if (!fo_store_fill(to, from->count, true)) {
        fo_arena_give_up(&m->arena);
    }
    FO_EACH (field, from->schema->fields) {
        if (!is_machines_own(field->path)) {
            carry_field(m, to, from, field);
        }
    }
    if (to->kind && from->kind) {
        carry_machines(m, to, from);
        fit_to_kind(m, to);
    }
}

static void carry_all(migration *m) {
    for (size_t i = 0; i < m->old->store_count; i++) {
        fo_store *from = &m->old->stores[i];
        if (!from->count || i == FO_EVENT_TABLE) { // Events are only news of the tick just gone.
            continue;
        }
        const char *name = fo_renamed(&m->renames.kinds, from->schema->name);
        fo_store *to = from->kind ? fo_store_named(m->world, name) : &m->world->stores[i];
        if (to) {
            carry_table(m, to, from);
        } else {
            LOSE("the %u of kind %s would be lost; if it was renamed, say so under `renames: "
                 "{kinds: ...}`",
                 from->count, name);
        }
    }
}

// A zone that has kept its id under a new name has been renamed. The game's own list comes first.
static void follow_zone_ids(migration *m) {
    m->renames = m->game->renames;
    m->renames.zones = (fo_renames){0};
    FO_EACH (rename, m->game->renames.zones) {
        *FO_ADD(&m->arena, m->renames.zones) = *rename;
    }
    FO_EACH (old, m->old->game->zones) {
        FO_EACH (zone, m->game->zones) {
            if (old->id && zone->id && strcmp(old->id, zone->id) == 0) {
                *FO_ADD(&m->arena, m->renames.zones) = (fo_rename){old->name, zone->name};
                break;
            }
        }
    }
}

static void migrate(void *context) {
    migration *m = context;
    fo_world *world = m->world;
    const fo_game *old_game = m->old->game;
    if (old_game->dimensions != m->game->dimensions) {
        LOSE("a world in %u dimensions cannot move to a game in %u", old_game->dimensions,
             m->game->dimensions);
        return;
    }
    follow_zone_ids(m);
    carry_all(m);
    if (!m->report.error_count) {
        fo_validate(world, FO_LOST);
    }
    if (m->report.error_count || fo_has_failed(world)) {
        return;
    }
    fo_freeze_view(world);
    FO_EACH_KIND (store, world) {
        if (!fo_has_failed(world)) {
            arm_timers(m, store);
        }
    }
    fo_collect_charges(world);
}

fo_world *fo_world_migrate(const fo_world_def *def, const fo_world *from, fo_listener losses,
                           fo_error *error) {
    fo_settle_signals(from);
    migration m = {fo_world_allocate(def, error), from, def->game, {losses, FO_LOST}};
    if (!m.world) {
        return NULL;
    }
    m.world->def.seed = from->def.seed;
    m.world->tick = from->tick;
    fo_check_memory(m.world, fo_arena_try(&m.arena, migrate, &m));
    fo_arena_free(&m.arena);
    if (m.world->failure.code == FO_LOST) {
        fo_report_problem(&m.report, &m.world->failure);
    }
    if (m.report.error_count) {
        m.world->failure = m.report.first;
    }
    return fo_world_unless_failed(m.world, error);
}
