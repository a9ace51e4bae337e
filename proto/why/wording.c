#include "proto/why/wording.h"

#include "proto/why/sources.h"
#include "sim/number/decimal.h"
#include "sim/number/vec.h"

#include <inttypes.h>
#include <string.h>

// How an effect reads from the side of whatever it lands on. The letters after % stand for its
// actor, value, vector (p), subject, extra and duration, and for any value and vector that it
// carries (o). An action that has no row here is worded from its name.
static const struct {
    const char *action, *words;
} effects[] = {
    {"send", "is sent %s by %a%o"},
    {"broadcast", "is sent %s in a broadcast by %a%o"},
    {"damage", "takes %v damage from %a"},
    {"strike", "takes %v damage from a strike within %e of %p by %a"},
    {"touch", "takes %v damage from the touch of %a"},
    {"heal", "gains up to %v health from %a"},
    {"push", "gets a push of %p from %a"},
    {"hit", "gets a hit of %p from %a"},
    {"slow", "is slowed to a pace of %v %d by %a"},
    {"freeze", "is frozen %d by %a"},
    {"travel", "is moved to %p in %s by %a"},
    {"spawn", "is spawned at %p by %a"},
    {"become", "is to become a %s, by its own call"},
    {"reset", "%s is reset by %a"},
    {"emit", "the event %s is emitted at %p, with the value %v, by %a"},
    {"win", "win() is called by %a"},
    {"lose", "lose() is called by %a"},
    {"play_on", "play_on() is called by %a"},
    {"credit", "player %e is credited %v %s by %a"},
};

static void word_entity(fo_buffer *out, const fo_account *account, fo_id entity) {
    const char *kind = fo_kind_in(account, entity);
    fo_buffer_format(out, "#%" PRId64 "%s%s", entity, kind ? " " : "", kind ? kind : "");
}

void fo_word_value(fo_buffer *out, const fo_account *account, fo_value value) {
    if (value.type == FO_ENTITY && value.cell) {
        word_entity(out, account, value.cell);
    } else {
        fo_buffer_text(out, fo_spell_value(account->game, value).text);
    }
}

static void word_payload(fo_buffer *out, const fo_account *account, const fo_note *note) {
    if (note->value.cell) {
        fo_buffer_text(out, ", value ");
        fo_word_value(out, account, note->value);
    }
    if (!fo_vec_is_zero(note->vector)) {
        fo_buffer_text(out, ", vector ");
        fo_word_value(out, account, (fo_value){.type = FO_VEC, .vec = note->vector});
    }
}

static void word_part(fo_buffer *out, const fo_account *account, const fo_note *note, char letter) {
    switch (letter) {
    case 'a':
        fo_word_value(out, account, (fo_value){.type = FO_ENTITY, .cell = note->other});
        fo_buffer_format(out, "%s%s", note->state ? " in " : "", note->state ? note->state : "");
        break;
    case 'v':
        fo_word_value(out, account, note->value);
        break;
    case 'p':
        fo_word_value(out, account, (fo_value){.type = FO_VEC, .vec = note->vector});
        break;
    case 's':
        fo_buffer_text(out, note->subject ? note->subject : "none");
        break;
    case 'e':
        fo_buffer_text(out, fo_spell(note->extra).text);
        break;
    case 'd':
        fo_buffer_text(out, note->extra < 0 ? "for good" : "for ");
        if (note->extra >= 0) {
            fo_buffer_format(out, "%s tick%s", fo_spell(note->extra).text,
                             note->extra == FO_ONE ? "" : "s");
        }
        break;
    default:
        word_payload(out, account, note);
    }
}

// NULL for an action that has no words of its own.
static const char *words_for(const fo_note *note) {
    if (note->subject && strcmp(note->subject, note->text) == 0 && !note->entity &&
        strchr(note->text, '.')) {
        return note->is_addition ? "%s has %v added to it by %a" : "%s is set to %v by %a";
    }
    if (strcmp(note->text, "spend") == 0) {
        return note->has_failed ? "%s has less than the %e that is asked for by %a"
                                : "%s has %e taken off it by %a";
    }
    for (size_t i = 0; i < FO_COUNT(effects); i++) {
        if (strcmp(effects[i].action, note->text) == 0) {
            return effects[i].words;
        }
    }
    return NULL;
}

static void word_effect(fo_buffer *out, const fo_account *account, const fo_note *note) {
    const char *words = words_for(note);
    if (!words) {
        fo_buffer_format(out, "gets %s", note->text);
        words = " from %a%o";
    } else if (note->subject && !strstr(words, "%s") && !note->entity) {
        fo_buffer_format(out, "%s ", note->subject); // It lands on a zone.
    }
    for (; *words; words++) {
        if (*words == '%') {
            word_part(out, account, note, *++words);
        } else {
            fo_buffer_add(out, words, 1);
        }
    }
}

static void word_script(fo_buffer *out, const char *key, const char *text) {
    if (text) {
        int size = (int)strcspn(text, "\n");
        fo_buffer_format(out, " %s %.*s%s", key, size, text,
                         text[size] && text[size + 1] ? " ..." : "");
    }
}

void fo_word_transition(fo_buffer *out, const fo_game *game, const fo_machine *machine,
                        const fo_transition *transition) {
    word_script(out, "on", fo_game_spell(game, transition->signal));
    word_script(out, "after", transition->after.text);
    word_script(out, "when", transition->when.text);
    FO_EACH (choice, transition->choices) {
        fo_buffer_format(out, " %s %s", choice == transition->choices.items ? "->" : "or",
                         machine->states.items[choice->state].name);
    }
}

static void word_write(fo_buffer *out, const fo_account *account, const fo_note *note) {
    if (!note->subject) {
        fo_buffer_format(out, " %s %s = ", note->type == FO_NOTE_WROTE ? "sets" : "finds",
                         note->text);
        fo_word_value(out, account, note->value);
        return;
    }
    bool appends = strcmp(note->subject, "append") == 0;
    fo_buffer_text(out, appends                                ? " appends "
                        : strcmp(note->subject, "remove") == 0 ? " removes item "
                                                               : " puts ");
    fo_word_value(out, account, note->value);
    fo_buffer_format(out, " %s %s",
                     appends                                ? "to"
                     : strcmp(note->subject, "remove") == 0 ? "from"
                                                            : "in",
                     note->text);
}

void fo_word_note(fo_buffer *out, const fo_account *account, const fo_note *note) {
    const fo_game *game = account->game;
    // The only script that belongs to a machine and to none of its states is its on_damage.
    const char *state = note->state && note->state[0] ? note->state
                        : note->machine               ? "on_damage"
                                                      : "it";
    const char *answer = note->value.cell ? "yes" : "no";
    switch (note->type) {
    case FO_NOTE_SIGNAL:
        fo_buffer_format(out, "reads %s%s", note->text, note->other ? " from " : "");
        if (note->other) {
            word_entity(out, account, note->other);
        }
        word_payload(out, account, note);
        break;
    case FO_NOTE_EFFECT:
        word_effect(out, account, note);
        break;
    case FO_NOTE_TRIED:
        fo_buffer_format(out, "%s tries", state);
        fo_word_transition(out, game, fo_lookup_machine(game, note->machine),
                           fo_lookup_transition(game, note));
        fo_buffer_format(out, ": %s", answer);
        break;
    case FO_NOTE_BRANCH:
        fo_buffer_format(out, "%s tests", state);
        word_script(out, "if", note->text);
        fo_buffer_format(out, ": %s", answer);
        break;
    case FO_NOTE_TAKEN:
        fo_buffer_format(out, "%s %s%s", state, note->target ? "goes to " : "runs the do",
                         note->target ? note->target : "");
        break;
    case FO_NOTE_ENTERED:
        fo_buffer_format(out, "enters %s", state);
        break;
    default:
        fo_buffer_text(out, state);
        word_write(out, account, note);
    }
    if (note->label) {
        fo_buffer_format(out, ", label %s", note->label);
    }
}
