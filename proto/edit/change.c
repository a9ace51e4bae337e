// What follows from changing one field by hand, so that the entity plays on as its author expects.
#include "proto/edit/assign.h"
#include "sim/base/text.h"
#include "sim/model/game.h"
#include "sim/state/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct state_change {
    fo_state_draft *draft;
    fo_draft_row entity;
    const fo_machine *machine;
    fo_listener listener;
} state_change;

// The field at the path MAP.MACHINE.MIDDLE or MAP.MACHINE.MIDDLE.LAST, or NULL.
static const fo_field *find_field(const state_change *c, const char *map, const char *middle,
                                  const char *last) {
    char path[2560];
    (void)snprintf(path, sizeof path, "%s.%s.%s%s%s", map, c->machine->name, middle,
                   last ? "." : "", last ? last : "");
    return fo_find_field(&c->entity.table->about, path);
}

static void set_cells(const state_change *c, const fo_field *field, const fo_cell *cells) {
    for (size_t axis = 0; field && axis < field->width; axis++) {
        fo_draft_cells(c->entity, field)[axis] = cells ? cells[axis] : 0;
    }
}

// Gives a state's own fields the values that they have as it is entered, or while it is not active.
static void reset_state(const state_change *c, const fo_state_def *state, bool is_active) {
    static const char *const maps[] = {"timers", "taken", "chosen"};
    const fo_cell *lag = fo_draft_cell_at(c->entity, "lag");
    fo_cell clock = c->draft->tick * FO_ONE - (lag ? *lag : 0);
    char name[24];
    (void)snprintf(name, sizeof name, "%" PRIu32, state->depth - 1);
    set_cells(c, find_field(c, "entered", name, NULL), is_active ? &clock : NULL);
    FO_EACH (var, state->vars) {
        set_cells(c, find_field(c, "state_vars", state->path, var->name),
                  is_active ? var->value.vec.axis : NULL);
    }
    for (size_t i = 0; i < state->transitions.count; i++) {
        (void)snprintf(name, sizeof name, "t%zu", i);
        for (size_t map = 0; map < FO_COUNT(maps); map++) {
            set_cells(c, find_field(c, maps[map], state->path, name), NULL);
        }
        const fo_field *timer = is_active ? find_field(c, "timers", state->path, name) : NULL;
        if (timer) {
            fo_hear_warning(c->listener,
                            "entities.%" PRId64
                            ".%s starts at 0, since no script runs; set it next to make it wait",
                            fo_draft_number(c->entity), timer->path);
        }
    }
}

// A state's cell is its place in its machine. States that hold both stay as they are.
static void switch_state(const state_change *c, fo_cell *cell, uint32_t from) {
    const fo_state_def *states = c->machine->states.items;
    uint32_t to = (uint32_t)*cell;
    while (states[to].initial) {
        to = states[to].initial;
    }
    *cell = to;
    uint32_t shared = from;
    for (; shared && !(to >= shared && to < states[shared].end); shared = states[shared].parent) {
        reset_state(c, &states[shared], false);
    }
    for (; to != shared; to = states[to].parent) {
        reset_state(c, &states[to], true);
    }
}

static const fo_machine *machine_at(const fo_game *game, const char *path) {
    FO_EACH (machine, game->machines) {
        if (fo_starts_with(path, "states.") &&
            strcmp(path + strlen("states."), machine->name) == 0) {
            return machine;
        }
    }
    return NULL;
}

static void clear_queue(fo_state_draft *draft, fo_id entity) {
    fo_draft_table *signals = &draft->tables[FO_SIGNAL_TABLE];
    for (fo_draft_row row = {signals}; row.index < fo_draft_row_count(signals); row.index++) {
        if (fo_draft_number(row) == entity) {
            fo_draft_doom(row);
        }
    }
    fo_draft_sweep(draft);
}

static bool queue_death(fo_state_draft *draft, fo_id entity, fo_error *error) {
    fo_draft_row row = fo_draft_add_row(&draft->tables[FO_SIGNAL_TABLE], error);
    if (row.table) {
        *fo_draft_cell_at(row, "to") = entity;
        *fo_draft_cell_at(row, "name") = FO_DIED;
    }
    return row.table;
}

static bool change_states(fo_state_draft *draft, fo_draft_row row, msgpack_object_map states,
                          fo_listener listener, fo_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < states.size; i++) {
        char path[sizeof "states." + FO_MAX_NAME_SIZE] = "states.";
        ok = (fo_as_text(&states.ptr[i].key, path + strlen(path), FO_MAX_NAME_SIZE + 1) ||
              fo_fail(error, FO_BAD_INPUT, "a key of `states` must be a machine's name")) &&
             fo_draft_change(draft, row, path, &states.ptr[i].val, listener, error);
    }
    return ok;
}

bool fo_draft_change(fo_state_draft *draft, fo_draft_row row, const char *path,
                     const msgpack_object *value, fo_listener listener, fo_error *error) {
    if (row.table < &draft->tables[FO_FIRST_KIND_TABLE]) {
        return fo_draft_assign(draft, row, path, value, error);
    }
    fo_id id = fo_draft_number(row);
    if (strcmp(path, "signals") == 0) {
        clear_queue(draft, id);
        return fo_draft_queue(draft, id, value, error);
    }
    if (strcmp(path, "states") == 0 && value->type == MSGPACK_OBJECT_MAP) {
        return change_states(draft, row, value->via.map, listener, error);
    }
    fo_cell *cell = fo_draft_cell_at(row, path), before = cell ? *cell : 0;
    if (!fo_draft_assign(draft, row, path, value, error)) {
        return false;
    }
    const fo_machine *machine = cell ? machine_at(draft->game, path) : NULL;
    if (machine) {
        switch_state(&(state_change){draft, row, machine, listener}, cell, (uint32_t)before);
    }
    bool has_died = cell && strcmp(path, "health") == 0 && before > 0 && *cell == 0;
    return !has_died || queue_death(draft, id, error);
}
