// Playing one tick again, and keeping all that is said of one entity.
#include "sim/model/game.h"
#include "sim/state/describe.h"
#include "tools/why/why.h"

#include <stdio.h>
#include <string.h>

static void take_reading(fo_account *account, const char *phase) {
    fo_field_reading reading = {phase, account->notes.count};
    if (account->question->field) {
        fo_read_answer(account->question, fo_replay_world(account->replay), &reading.value);
    }
    if (reading.value.failed || !FO_PUSH(account->readings, reading)) {
        fo_buffer_free(&reading.value);
        account->has_failed = true;
    }
}

static void take_note(void *context, const fo_note *note) {
    fo_account *account = context;
    if (note->type == FO_NOTE_PHASE) {
        take_reading(account, note->text);
    } else if (note->type != FO_NOTE_BATCH) {
        account->has_failed |= !FO_PUSH(account->notes, *note);
    }
}

// A field that the table lacks gives -1.
static fo_cell cell_of(const fo_table *table, size_t row, const char *path) {
    const fo_field *field = fo_find_field(table, path);
    return field ? fo_cell_at(table, field, 0, row) : -1;
}

static fo_stay find_stay(const fo_table *table, const fo_field *field, size_t row, int64_t tick) {
    fo_stay stay = {field->path + strlen("states."), fo_name_at(table, field, row), -1};
    unsigned depth = 0;
    for (const char *c = stay.state; *c; c++) {
        depth += *c == '.';
    }
    char path[512];
    (void)snprintf(path, sizeof path, "entered.%s.%u", stay.machine, depth);
    fo_cell entered = cell_of(table, row, path), lag = cell_of(table, row, "lag");
    if (entered > 0) {
        stay.ticks = tick - (entered + FO_MAX(lag, 0)) / FO_ONE;
    }
    (void)snprintf(path, sizeof path, "halted.%s", stay.machine);
    stay.is_halted = cell_of(table, row, path) > 0;
    return stay;
}

static void find_stays(fo_account *account, const fo_world *world) {
    size_t index, row;
    if (!fo_world_find(world, account->question->entity, &index, &row)) {
        return;
    }
    const fo_table *table = &fo_world_state(world).tables[index];
    fo_branch states = fo_find_branch(table, "states");
    for (size_t i = states.first; i < states.end; i++) {
        fo_stay stay = find_stay(table, &table->fields[i], row, account->tick);
        account->has_failed |= !FO_PUSH(account->stays, stay);
    }
}

bool fo_take_account(const fo_question *question, int64_t tick, fo_account *account,
                     fo_error *error) {
    *account = (fo_account){question, tick};
    fo_replay_def def = {.recording = question->recording, .explain = true};
    account->replay = fo_replay_create(&def, tick - 1, error);
    if (!account->replay) {
        return false;
    }
    const fo_world *world = fo_replay_world(account->replay);
    fo_state before = fo_world_state(world);
    account->game = fo_world_game(world);
    account->has_failed = !fo_list_entities(&before, &account->roster);
    find_stays(account, world);
    fo_replay_observe(account->replay, (fo_observer){take_note, account, question->entity});
    if (!fo_replay_step(account->replay, error)) {
        if (error->code != FO_INVARIANT && error->code != FO_LIMIT) {
            return false;
        }
        account->stop = *error;
    }
    if (account->stop.code != FO_LIMIT) {
        take_reading(account, "cut");
    }
    return !account->has_failed || fo_fail_memory(error);
}

void fo_account_free(fo_account *account) {
    FO_EACH (reading, account->readings) {
        fo_buffer_free(&reading->value);
    }
    FO_FREE(account->readings);
    FO_FREE(account->notes);
    FO_FREE(account->stays);
    fo_sorter_free(&account->roster);
    fo_replay_destroy(account->replay);
}

const char *fo_kind_in(const fo_account *account, fo_id entity) {
    FO_EACH (each, account->roster) {
        if (each->key == (uint64_t)entity) {
            return fo_game_tables(account->game).tables[fo_listed_table(*each)].name;
        }
    }
    FO_EACH (note, account->notes) {
        if (note->entity == entity && note->kind) {
            return note->kind;
        }
    }
    return NULL;
}
