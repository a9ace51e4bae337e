#include "proto/why/steps.h"

#include "proto/values.h"
#include "proto/why/sources.h"
#include "proto/why/wording.h"

#include <string.h>

// What each type of note is called, and the keys for its `text`, `value` and `other`.
static const struct {
    const char *type, *text, *value, *other;
} keys[] = {
    [FO_NOTE_SIGNAL] = {"signal", "name", "value", "sender"},
    [FO_NOTE_TAKEN] = {"taken"},
    [FO_NOTE_ENTERED] = {"entered"},
    [FO_NOTE_EFFECT] = {"effect", "action", "value", "actor"},
    [FO_NOTE_VALUE] = {"value", "expression", "value"},
    [FO_NOTE_TRIED] = {"tried", NULL, "held"},
    [FO_NOTE_WROTE] = {"wrote", "field", "value"},
    [FO_NOTE_BRANCH] = {"branch", "expression", "held"},
};

void fo_write_sentence(fo_writer *out, const char *key, fo_buffer *text) {
    out->out->failed |= text->failed;
    fo_write_text(fo_key(out, key), text->size && !text->failed ? text->bytes : "");
    fo_buffer_free(text);
}

static void write_if_any(fo_writer *out, const char *key, const char *text) {
    if (text) {
        fo_write_text(fo_key(out, key), text);
    }
}

static void write_place(fo_writer *out, const fo_game *game, const char *file, uint32_t line) {
    fo_bytes code = fo_source_line(game, file, line);
    write_if_any(out, "file", file);
    if (line) {
        fo_write_integer(fo_key(out, "line"), line);
    }
    if (code.size) {
        fo_write_sized_text(fo_key(out, "code"), code.data, code.size);
    }
}

static void write_params(fo_writer *out, const fo_account *account, const fo_note *note) {
    const fo_game *game = account->game;
    const char *kind = note->type == FO_NOTE_EFFECT ? fo_kind_in(account, note->other) : note->kind;
    fo_named_settings found = {0};
    const fo_transition *tried =
        note->type == FO_NOTE_TRIED ? fo_lookup_transition(game, note) : NULL;
    if (tried) {
        const char *scripts[] = {tried->after.text, tried->when.text};
        for (size_t i = 0; i < FO_COUNT(scripts); i++) {
            fo_bytes text = {scripts[i], scripts[i] ? strlen(scripts[i]) : 0};
            fo_find_named_settings(game, kind, note->machine, text, &found);
        }
    } else if (note->type != FO_NOTE_SIGNAL && note->type != FO_NOTE_ENTERED) {
        fo_find_named_settings(game, kind, note->machine,
                               fo_source_line(game, note->file, note->line), &found);
    }
    fo_write_map(fo_key(out, "params"));
    for (size_t i = 0; i < found.count; i++) {
        fo_write_script_value(fo_key(out, found.items[i]->name), game, found.items[i]->value);
    }
    fo_write_end(out);
}

static bool is_decision(const fo_note *note) {
    return note->type == FO_NOTE_TRIED || note->type == FO_NOTE_BRANCH;
}

// The values that decided a transition or an `if` are the notes just before it.
static void write_values(fo_writer *out, const fo_account *account, size_t decision) {
    const fo_note *notes = account->notes.items;
    size_t first = decision;
    while (first > 0 && notes[first - 1].type == FO_NOTE_VALUE) {
        first--;
    }
    fo_write_list(fo_key(out, "values"));
    for (size_t i = first; i < decision; i++) {
        fo_buffer text = {0};
        fo_word_value(&text, account, notes[i].value);
        fo_write_map(out);
        fo_write_text(fo_key(out, "expression"), notes[i].text);
        fo_write_script_value(fo_key(out, "value"), account->game, notes[i].value);
        fo_write_sentence(out, "text", &text);
        fo_write_end(out);
    }
    fo_write_end(out);
}

static void write_note_keys(fo_writer *out, const fo_account *account, size_t index) {
    const fo_note *note = &account->notes.items[index];
    const fo_game *game = account->game;
    fo_buffer text = {0};
    fo_word_note(&text, account, note);
    write_if_any(out, "type", keys[note->type].type);
    fo_write_sentence(out, "text", &text);
    write_if_any(out, "machine", note->machine);
    write_if_any(out, "state", note->state);
    write_if_any(out, "to", note->target);
    write_if_any(out, "subject", note->subject);
    write_if_any(out, "label", note->label);
    write_place(out, game, note->file, note->line);
    write_params(out, account, note);
    if (keys[note->type].text) {
        write_if_any(out, keys[note->type].text, note->text);
    }
    if (keys[note->type].value) {
        fo_write_script_value(fo_key(out, keys[note->type].value), game, note->value);
    }
    if (keys[note->type].other) {
        fo_write_script_value(fo_key(out, keys[note->type].other), game,
                              (fo_value){.type = FO_ENTITY, .cell = note->other});
        fo_write_vec(fo_key(out, "vector"), note->vector, game->dimensions);
    }
    if (note->type == FO_NOTE_TRIED || note->type == FO_NOTE_TAKEN) {
        fo_write_integer(fo_key(out, "transition"), note->transition);
    }
    if (is_decision(note)) {
        write_values(out, account, index);
    }
}

void fo_write_step(fo_writer *out, const fo_account *account, size_t index) {
    fo_write_map(out);
    write_note_keys(out, account, index);
    fo_write_end(out);
}

// A write follows its own `if`. An effect lands later, so if its `if` ran more than once, as in a
// loop, nothing says which run it came from, and none is shown.
static void write_enclosing_if(fo_writer *out, const fo_account *actor, fo_where where, size_t end,
                               bool must_be_only) {
    size_t found = 0, count = 0;
    for (size_t i = 0; i < end; i++) {
        const fo_note *note = &actor->notes.items[i];
        if (note->type == FO_NOTE_BRANCH && fo_is_note_at(note, where)) {
            found = i;
            count++;
        }
    }
    if (count == 1 || (count > 1 && !must_be_only)) {
        fo_write_step(out, actor, found);
    }
}

void fo_write_cause(fo_writer *out, const fo_account *account, size_t index,
                    const fo_account *actor) {
    const fo_note *note = &account->notes.items[index];
    fo_enclosing_ifs ifs = fo_find_enclosing_ifs(account->game, note);
    bool is_effect = note->type == FO_NOTE_EFFECT;
    fo_write_map(out);
    write_note_keys(out, account, index);
    fo_write_list(fo_key(out, "because"));
    for (size_t i = 0; actor && i < ifs.count; i++) {
        write_enclosing_if(out, actor, ifs.items[i], is_effect ? actor->notes.count : index,
                           is_effect);
    }
    fo_write_end(out);
    fo_write_end(out);
}

// A signal that never comes leaves no note, and is often the reason why something is stuck.
static void write_waits(fo_writer *out, const fo_game *game, const fo_machine *machine,
                        const fo_state_def *state) {
    if (state->depth > 1) {
        write_waits(out, game, machine, &machine->states.items[state->parent]);
    }
    FO_EACH (transition, state->transitions) {
        if (transition->signal && transition->choices.count) {
            fo_buffer text = {0};
            fo_buffer_format(&text, "%s would leave", state->path);
            fo_word_transition(&text, game, machine, transition);
            fo_write_map(out);
            fo_write_sentence(out, "text", &text);
            fo_write_text(fo_key(out, "state"), state->path);
            fo_write_integer(fo_key(out, "transition"), transition - state->transitions.items);
            write_place(out, game, transition->where.file, transition->where.line);
            fo_write_end(out);
        }
    }
}

static void write_machine(fo_writer *out, const fo_game *game, const fo_active_state *active) {
    const fo_state_def *state = fo_lookup_state(game, active->machine, active->state);
    FO_ASSERT(state);
    fo_write_map(fo_key(out, active->machine));
    fo_write_text(fo_key(out, "state"), active->state);
    if (active->ticks >= 0) {
        fo_write_integer(fo_key(out, "ticks"), active->ticks);
    }
    fo_write_bool(fo_key(out, "halted"), active->is_halted);
    write_place(out, game, state->where.file, state->where.line);
    fo_write_list(fo_key(out, "waits"));
    if (!active->is_halted) {
        write_waits(out, game, fo_lookup_machine(game, active->machine), state);
    }
    fo_write_end(out);
    fo_write_end(out);
}

void fo_write_steps(fo_writer *out, const fo_account *account) {
    fo_write_map(fo_key(out, "machines"));
    FO_EACH (active, account->states) {
        write_machine(out, account->game, active);
    }
    fo_write_end(out);
    fo_write_list(fo_key(out, "steps"));
    const fo_note *notes = account->notes.items;
    for (size_t i = 0, end = 0; i < account->notes.count; i++) {
        // `end` is the first note from here on that is not a value.
        for (end = FO_MAX(end, i);
             end < account->notes.count && notes[end].type == FO_NOTE_VALUE;) {
            end++;
        }
        if (end == i || end == account->notes.count || !is_decision(&notes[end])) {
            fo_write_step(out, account, i);
        }
    }
    fo_write_end(out);
}
