// The phases of a tick that changed a field, and the statements, effects and inputs behind each.
#include "proto/why/sources.h"
#include "proto/why/steps.h"
#include "sim/base/text.h"

#include <string.h>

// To show the `if`s around an effect, the tick is played once more, watching its actor.
enum { MOST_ACTORS_WATCHED = 8 };

typedef struct blame {
    fo_writer *out;
    const fo_account *account;
    const fo_question *question;
    size_t actors_watched;
} blame;

// Entering a state sets the fields of its machine: states.MACHINE, state_vars.MACHINE.STATE.NAME.
static bool is_of_machine(const char *field, const char *machine) {
    const char *dot = strchr(field, '.');
    return dot && !fo_starts_with(field, "vars.") && !fo_starts_with(field, "input.") &&
           fo_starts_with(dot + 1, machine) && strchr(".", dot[1 + strlen(machine)]);
}

static bool is_effect_on(const fo_question *question, const fo_note *note) {
    const char *field = question->def.field;
    if (note->subject && strchr(note->subject, '.')) { // It names a var by its path.
        return fo_names_field(question, note->subject) && !note->has_failed;
    }
    if (fo_starts_with(field, "zones.") &&
        !(note->subject && is_of_machine(field, note->subject))) {
        return false; // It lands on another zone.
    }
    return fo_action_writes(note->text, field);
}

// Like a push, accelerate() changes nothing until motion adds it to the velocity.
static bool is_acceleration(const fo_note *note) {
    return note->type == FO_NOTE_WROTE && strcmp(note->text, "acceleration") == 0;
}

// An on_damage script has changed what a blow will take.
static bool is_amount(const fo_note *note) {
    return strcmp(note->text, "amount") == 0;
}

static bool is_cause(const fo_question *question, const fo_note *note) {
    switch (note->type) {
    case FO_NOTE_WROTE:
        return fo_names_field(question, is_acceleration(note) ? "velocity"
                                        : is_amount(note)     ? "health"
                                                              : note->text);
    case FO_NOTE_EFFECT:
        return is_effect_on(question, note);
    case FO_NOTE_TAKEN:
        return note->target && is_of_machine(question->def.field, note->machine);
    default:
        return false;
    }
}

static bool is_input_cause(const blame *b, const fo_input *input, bool came_or_went) {
    const fo_why_def *def = &b->question->def;
    if (came_or_went) {
        return input->type == FO_JOIN || input->type == FO_LEAVE || input->type == FO_SPAWN;
    }
    const fo_world *world = fo_replay_world(b->account->replay);
    bool is_its_own = input->type == FO_EDIT
                          ? input->entity == def->entity
                          : input->type == FO_SET && fo_starts_with(def->field, "input.") &&
                                fo_world_player_entity(world, input->player) == def->entity;
    return is_its_own && fo_names_field(b->question, input->name);
}

static void write_input_cause(const blame *b, const fo_input *input) {
    unsigned dimensions = fo_game_dimensions(b->account->game);
    fo_buffer text = {0};
    fo_buffer_text(&text, "the input ");
    fo_writer line = fo_json_writer(&text);
    fo_write_input(&line, input, dimensions);
    fo_write_map(b->out);
    fo_write_text(fo_key(b->out, "type"), "input");
    fo_write_sentence(b->out, "text", &text);
    fo_write_input(fo_key(b->out, "input"), input, dimensions);
    fo_write_end(b->out);
}

static void write_note_cause(blame *b, size_t index) {
    const fo_account *account = b->account;
    const fo_note *note = &account->notes.items[index];
    if (note->type != FO_NOTE_EFFECT || note->other == account->entity) {
        fo_write_cause(b->out, account, index, account);
        return;
    }
    fo_account actor = {0};
    fo_error error = {0};
    bool is_watched = fo_find_enclosing_ifs(account->game, note).count > 0 &&
                      b->actors_watched++ < MOST_ACTORS_WATCHED &&
                      fo_take_account(b->question, note->other, account->tick, &actor, &error);
    b->out->out->failed |= error.code == FO_NO_MEMORY;
    fo_write_cause(b->out, account, index, is_watched ? &actor : NULL);
    fo_account_free(&actor);
}

static void write_causes(blame *b, const fo_field_reading *phase) {
    if (strcmp(phase->phase, "inputs") == 0) {
        FO_EACH (input, *fo_replay_inputs(b->account->replay)) {
            if (is_input_cause(b, input, !phase[0].value.size || !phase[1].value.size)) {
                write_input_cause(b, input);
            }
        }
    }
    // Some effects only leave word for a later phase: a push for motion, a teleport for the life
    // cycle. So a phase also answers for the effects since the field last changed.
    const fo_field_reading *since = phase;
    while (since > b->account->readings.items &&
           fo_is_same_reading(&since[-1].value, &phase->value)) {
        since--;
    }
    for (size_t i = 0; i < phase[1].first_note; i++) {
        const fo_note *note = &b->account->notes.items[i];
        bool is_due = is_acceleration(note)
                          ? strcmp(phase->phase, "motion") == 0
                          : i >= phase->first_note ||
                                (i >= since->first_note && note->type == FO_NOTE_EFFECT);
        if (is_due && is_cause(b->question, note)) {
            write_note_cause(b, i);
        }
    }
}

void fo_write_reading(fo_writer *out, const fo_buffer *value) {
    fo_unpacked tree = {0};
    if (value->size && fo_unpack(&tree, (fo_bytes){value->bytes, value->size}, NULL)) {
        fo_write_object(out, &tree.root);
    } else {
        out->out->failed |= value->size > 0;
        fo_write_null(out);
    }
    fo_unpacked_free(&tree);
}

void fo_write_changes(fo_writer *out, const fo_account *account) {
    blame b = {out, account, account->question};
    fo_write_list(fo_key(out, "changes"));
    for (size_t i = 0; i + 1 < account->readings.count; i++) {
        const fo_field_reading *phase = &account->readings.items[i];
        if (fo_is_same_reading(&phase[0].value, &phase[1].value)) {
            continue;
        }
        fo_write_map(out);
        fo_write_text(fo_key(out, "phase"), phase->phase ? phase->phase : "cut");
        fo_write_reading(fo_key(out, "from"), &phase[0].value);
        fo_write_reading(fo_key(out, "to"), &phase[1].value);
        fo_write_bool(fo_key(out, "appears"), phase[0].value.size == 0);
        fo_write_bool(fo_key(out, "goes"), phase[1].value.size == 0);
        fo_write_list(fo_key(out, "causes"));
        if (phase->phase) {
            write_causes(&b, phase);
        }
        fo_write_end(out);
        fo_write_end(out);
    }
    fo_write_end(out);
}
