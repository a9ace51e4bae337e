#include "proto/why/account.h"

#include "sim/model/game.h"
#include "sim/state/describe.h"

#include <stdio.h>
#include <string.h>

static void take_reading(fo_account *account, const char *phase) {
    fo_field_reading reading = {phase, account->notes.count};
    if (account->question->def.field) {
        fo_read_field(account->question, fo_replay_world(account->replay), &reading.value);
    }
    if (reading.value.failed || !FO_PUSH(account->readings, reading)) {
        fo_buffer_free(&reading.value);
        account->is_out_of_memory = true;
    }
}

static void take_note(void *context, const fo_note *note) {
    fo_account *account = context;
    if (note->type == FO_NOTE_PHASE) {
        take_reading(account, note->text);
    } else if (note->type >= FO_NOTE_SIGNAL && note->type <= FO_NOTE_BRANCH) {
        account->is_out_of_memory |= !FO_PUSH(account->notes, *note);
    }
}

// A field that the table lacks gives -1.
static fo_cell cell_of(const fo_table *table, size_t row, const char *path) {
    const fo_field *field = fo_find_field(table, path);
    return field ? fo_cell_at(table, field, 0, row) : -1;
}

static fo_active_state find_active_state(const fo_table *table, const fo_field *field, size_t row,
                                         int64_t tick) {
    fo_active_state active = {field->path + strlen("states."), fo_name_at(table, field, row), -1};
    unsigned depth = 0;
    for (const char *c = active.state; *c; c++) {
        depth += *c == '.';
    }
    char path[512];
    (void)snprintf(path, sizeof path, "entered.%s.%u", active.machine, depth);
    fo_cell entered = cell_of(table, row, path), lag = cell_of(table, row, "lag");
    if (entered > 0) {
        active.ticks = tick - (entered + FO_MAX(lag, 0)) / FO_ONE;
    }
    (void)snprintf(path, sizeof path, "halted.%s", active.machine);
    active.is_halted = cell_of(table, row, path) > 0;
    return active;
}

static void find_active_states(fo_account *account, const fo_world *world) {
    size_t index, row;
    if (!fo_world_find(world, account->entity, &index, &row)) {
        return;
    }
    const fo_table *table = &fo_world_state(world).tables[index];
    fo_branch states = fo_find_branch(table, "states");
    for (size_t i = states.first; i < states.end; i++) {
        fo_active_state active = find_active_state(table, &table->fields[i], row, account->tick);
        account->is_out_of_memory |= !FO_PUSH(account->states, active);
    }
}

bool fo_take_account(const fo_question *question, fo_id entity, int64_t tick, fo_account *account,
                     fo_error *error) {
    *account = (fo_account){question, entity, tick};
    fo_replay_def def = {question->def.recording, question->def.world, .explain = true};
    account->replay = fo_replay_create(&def, tick - 1, error);
    if (!account->replay) {
        return false;
    }
    const fo_world *world = fo_replay_world(account->replay);
    fo_state before = fo_world_state(world);
    account->game = fo_world_game(world);
    account->is_out_of_memory = !fo_list_entities(&before, &account->entities);
    find_active_states(account, world);
    fo_replay_observe(account->replay, (fo_observer){take_note, account, entity});
    if (!fo_replay_step(account->replay, error)) {
        if (error->code != FO_INVARIANT && error->code != FO_LIMIT) {
            return false;
        }
        account->stop = *error;
    }
    if (account->stop.code != FO_LIMIT) {
        take_reading(account, "cut");
    }
    return !account->is_out_of_memory || fo_fail_memory(error);
}

void fo_account_free(fo_account *account) {
    FO_EACH (reading, account->readings) {
        fo_buffer_free(&reading->value);
    }
    FO_FREE(account->readings);
    FO_FREE(account->notes);
    FO_FREE(account->states);
    fo_sorter_free(&account->entities);
    fo_replay_destroy(account->replay);
}

const char *fo_kind_in(const fo_account *account, fo_id entity) {
    FO_EACH (each, account->entities) {
        if (each->key == (uint64_t)entity) {
            return fo_game_tables(account->game).tables[fo_listed_table(*each)].name;
        }
    }
    return account->stop.code == FO_LIMIT ? NULL
                                          : fo_world_kind(fo_replay_world(account->replay), entity);
}
