// Explaining a recording: what an entity did on a tick, and what last changed a field.
#pragma once

#include "proto/replay.h"
#include "sim/base/sort.h"

typedef struct fo_question {
    const fo_recording *recording;
    fo_replay *replay; // Without `explain`, which would slow a search.
    int64_t tick;
    const fo_mark *origin; // The start, load or gap that this tick was played from.
    fo_id entity;          // FO_NONE for the world.
    const char *field;     // A whole path.
    int axis;              // Of a vec, or -1 for all of it.
} fo_question;

// A field as it stood when a phase began, as JSON.
typedef struct fo_field_reading {
    const char *phase; // NULL when the tick ends, "cut" after that.
    size_t first_note;
    fo_buffer value;
} fo_field_reading;

// One tick played again under watch. Its texts last as long as its replay.
typedef struct fo_account {
    const fo_question *question;
    int64_t tick;
    fo_replay *replay;
    const fo_game *game;
    fo_sorter roster; // Entities before the tick, as fo_list_entities gives them.
    FO_LIST(fo_note) notes;
    FO_LIST(fo_field_reading) readings;
    FO_LIST(struct fo_stay) stays;
    fo_error stop; // Why the tick failed, unless its code is FO_OK.
    bool has_failed;
} fo_account;

// Where one machine was as the tick began.
typedef struct fo_stay {
    const char *machine, *state;
    int64_t ticks; // There so far, or -1 if the entity does not keep count.
    bool is_halted;
} fo_stay;

// Free the account whether or not this fails.
bool fo_take_account(const fo_question *question, int64_t tick, fo_account *account,
                     fo_error *error);
void fo_account_free(fo_account *account);
const char *fo_kind_in(const fo_account *account, fo_id entity); // NULL if it was not there.

// Reads "rage", "vars.rage" or "position.x" against the world that the question's replay is at.
bool fo_choose_field(fo_question *question, const char *name, fo_error *error);
// Replaces `value` with the field's JSON, or with nothing if there is no such entity or field.
void fo_read_answer(const fo_question *question, const fo_world *world, fo_buffer *value);
// The last tick, after the question's origin and up to its own, on which its field changed; -1 if
// there is none.
bool fo_find_last_change(const fo_question *question, int64_t *tick, fo_error *error);

// Each prints for people if `json` is NULL.
void fo_tell_steps(const fo_account *account, fo_writer *json);
void fo_tell_changes(const fo_account *account, fo_writer *json);
// The note at `index`; a tried transition comes with the values before it.
void fo_tell_note(const fo_account *account, size_t index, fo_writer *json);
