// One tick played again under watch, with every note that it gave about one entity.
#pragma once

#include "proto/why/question.h"
#include "sim/base/sort.h"

// The question's field as it stood when a phase began.
typedef struct fo_field_reading {
    const char *phase; // NULL when the tick ends, and "cut" after any load or reload that follows.
    size_t first_note;
    fo_buffer value; // As fo_read_field gives it.
} fo_field_reading;

// Where one machine was as the tick began.
typedef struct fo_active_state {
    const char *machine, *state;
    int64_t ticks; // How long it has been there, or -1 if the entity does not keep count.
    bool is_halted;
} fo_active_state;

// Its texts last as long as its replay.
typedef struct fo_account {
    const fo_question *question;
    fo_id entity;
    int64_t tick;
    fo_replay *replay;
    const fo_game *game;
    fo_sorter entities; // Those before the tick, as fo_list_entities gives them.
    FO_LIST(fo_note) notes;
    FO_LIST(fo_field_reading) readings;
    FO_LIST(fo_active_state) states;
    fo_error stop; // Why the tick failed, unless its code is FO_OK.
    bool is_out_of_memory;
} fo_account;

// Free the account whether or not this fails.
bool fo_take_account(const fo_question *question, fo_id entity, int64_t tick, fo_account *account,
                     fo_error *error);
void fo_account_free(fo_account *account);

// The kind of an entity that was there before or after the tick; else NULL.
const char *fo_kind_in(const fo_account *account, fo_id entity);
