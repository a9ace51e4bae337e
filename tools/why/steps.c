// Telling what an entity did on one tick, for people and as JSON.
#include "sim/model/game.h"
#include "sim/number/decimal.h"
#include "tools/cli/cli.h"
#include "tools/cli/values.h"
#include "tools/why/why.h"

#include <inttypes.h>
#include <string.h>

// The game ---------------------------------------------------------------------------------------

static const fo_machine *find_machine(const fo_game *game, const char *name) {
    FO_ASSERT(name);
    FO_EACH (machine, game->machines) {
        if (strcmp(machine->name, name) == 0) {
            return machine;
        }
    }
    fo_abort("a note names a machine of its game", __FILE__, __LINE__);
}

static const fo_state_def *find_state(const fo_machine *machine, const char *path) {
    for (size_t i = 1; i < machine->states.count; i++) {
        if (strcmp(machine->states.items[i].path, path) == 0) {
            return &machine->states.items[i];
        }
    }
    fo_abort("a note names a state of its machine", __FILE__, __LINE__);
}

// The values that decided a tried transition come just before it.
static size_t first_value(const fo_account *account, size_t index) {
    while (index > 0 && account->notes.items[index - 1].type == FO_NOTE_VALUE) {
        index--;
    }
    return index;
}

static bool is_told_later(const fo_account *account, size_t index) {
    size_t next = index;
    while (next < account->notes.count && account->notes.items[next].type == FO_NOTE_VALUE) {
        next++;
    }
    return next > index && next < account->notes.count &&
           account->notes.items[next].type == FO_NOTE_TRIED;
}

// For people -------------------------------------------------------------------------------------

static void print_entity(const fo_account *account, fo_id entity) {
    const char *kind = fo_kind_in(account, entity);
    fo_print(stdout, "#%" PRId64 "%s%s", entity, kind ? " " : "", kind ? kind : "");
}

static void print_value(const fo_account *account, fo_value value) {
    if (value.type == FO_ENTITY && value.cell) {
        print_entity(account, value.cell);
    } else {
        fo_print(stdout, "%s", fo_show_value(account->game, value).text);
    }
}

static void print_place(const char *file, uint32_t line) {
    if (file && line) {
        fo_paint(stdout, FO_DIM, "  (%s:%" PRIu32 ")", file, line);
    }
    fo_print(stdout, "\n");
}

static void print_script(const char *key, const char *text) {
    if (text) {
        int size = (int)strcspn(text, "\n");
        fo_print(stdout, " %s %.*s%s", key, size, text, text[size] && text[size + 1] ? " ..." : "");
    }
}

static void print_transition(const fo_game *game, const fo_machine *machine,
                             const fo_transition *transition) {
    print_script("on", game->symbols.texts.items[transition->signal]);
    print_script("after", transition->after.text);
    print_script("when", transition->when.text);
    FO_EACH (choice, transition->choices) {
        fo_print(stdout, " %s %s", choice == transition->choices.items ? "->" : "or",
                 machine->states.items[choice->state].name);
    }
}

static void print_tried(const fo_account *account, size_t index) {
    const fo_note *note = &account->notes.items[index];
    const fo_machine *machine = find_machine(account->game, note->machine);
    const fo_state_def *state = find_state(machine, note->state);
    fo_print(stdout, "%s tries", note->state);
    print_transition(account->game, machine, &state->transitions.items[note->transition]);
    fo_print(stdout, ": ");
    fo_paint(stdout, note->value.cell ? FO_GREEN : FO_RED, "%s", note->value.cell ? "yes" : "no");
    print_place(note->file, note->line);
    // The last value of a `when` is the whole of it, which has just been answered.
    const char *when = state->transitions.items[note->transition].when.text;
    size_t first = first_value(account, index);
    bool ends_whole =
        when && index > first + 1 && account->notes.items[index - 1].value.type == FO_BOOL;
    for (size_t i = first; i < index - ends_whole; i++) {
        fo_print(stdout, "      %s = ", account->notes.items[i].text);
        print_value(account, account->notes.items[i].value);
        fo_print(stdout, "\n");
    }
}

static void print_details(const fo_account *account, const fo_note *note) {
    if (note->other) {
        fo_print(stdout, " from ");
        print_entity(account, note->other);
    }
    if (note->type == FO_NOTE_EFFECT && note->state) {
        fo_print(stdout, " in %s", note->state);
    }
    if (note->value.cell) {
        fo_print(stdout, ", value ");
        print_value(account, note->value);
    }
    if (note->vector.x || note->vector.y || note->vector.z) {
        fo_print(stdout, ", vector ");
        print_value(account, (fo_value){.type = FO_VEC, .vec = note->vector});
    }
}

static void print_note(const fo_account *account, size_t index) {
    const fo_note *note = &account->notes.items[index];
    fo_print(stdout, "  ");
    if (note->machine && note->type != FO_NOTE_EFFECT) {
        fo_paint(stdout, FO_CYAN, "%s: ", note->machine);
    }
    switch (note->type) {
    case FO_NOTE_TRIED:
        print_tried(account, index);
        return;
    case FO_NOTE_SIGNAL:
    case FO_NOTE_EFFECT:
        fo_print(stdout, "%s %s", note->type == FO_NOTE_SIGNAL ? "reads" : "gets", note->text);
        print_details(account, note);
        break;
    case FO_NOTE_TAKEN:
        fo_print(stdout, "%s %s%s", note->state, note->target ? "goes to " : "runs the do",
                 note->target ? note->target : "");
        break;
    case FO_NOTE_ENTERED:
        fo_print(stdout, "enters %s", note->state);
        break;
    default:
        fo_print(stdout, "%s %s %s = ", note->state ? note->state : "it",
                 note->type == FO_NOTE_WROTE ? "sets" : "finds", note->text);
        print_value(account, note->value);
    }
    print_place(note->file, note->type == FO_NOTE_SIGNAL ? 0 : note->line);
}

// A signal that never comes leaves no note, and is as often as not why something is stuck.
static void print_waits(const fo_game *game, const fo_machine *machine, const fo_state_def *state) {
    if (state->depth > 1) {
        print_waits(game, machine, &machine->states.items[state->parent]);
    }
    FO_EACH (transition, state->transitions) {
        if (transition->signal && transition->choices.count) {
            fo_print(stdout, "      %s would leave", state->path);
            print_transition(game, machine, transition);
            print_place(transition->where.file, transition->where.line);
        }
    }
}

static void print_stay(const fo_account *account, const fo_stay *stay) {
    const fo_machine *machine = find_machine(account->game, stay->machine);
    const fo_state_def *state = find_state(machine, stay->state);
    fo_paint(stdout, FO_CYAN, "  %s: ", stay->machine);
    fo_print(stdout, "%s %s", stay->is_halted ? "stopped for good in" : "is in", stay->state);
    if (stay->ticks >= 0) {
        fo_print(stdout, ", for %" PRId64 " tick%s (%s)", stay->ticks,
                 fo_plural((uint64_t)stay->ticks),
                 fo_time_label(stay->ticks, account->game->tick_rate).text);
    }
    print_place(state->where.file, state->where.line);
    if (!stay->is_halted) {
        print_waits(account->game, machine, state);
    }
}

// As JSON ----------------------------------------------------------------------------------------

static void write_if(fo_writer *json, const char *key, const char *text) {
    if (text) {
        fo_write_text(fo_key(json, key), text);
    }
}

static void write_note(const fo_account *account, size_t index, fo_writer *json) {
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
    };
    const fo_note *note = &account->notes.items[index];
    fo_write_map(json);
    write_if(json, "type", keys[note->type].type);
    write_if(json, "machine", note->machine);
    write_if(json, "state", note->state);
    write_if(json, "to", note->target);
    write_if(json, "file", note->file);
    if (note->line) {
        fo_write_integer(fo_key(json, "line"), note->line);
    }
    if (keys[note->type].text) {
        write_if(json, keys[note->type].text, note->text);
    }
    if (keys[note->type].value) {
        fo_write_script_value(fo_key(json, keys[note->type].value), account->game, note->value);
    }
    if (keys[note->type].other) {
        fo_write_script_value(fo_key(json, keys[note->type].other), account->game,
                              (fo_value){.type = FO_ENTITY, .cell = note->other});
        fo_write_vec(fo_key(json, "vector"), note->vector, account->game->dimensions);
    }
    if (note->type == FO_NOTE_TRIED || note->type == FO_NOTE_TAKEN) {
        fo_write_integer(fo_key(json, "transition"), note->transition);
    }
    if (note->type == FO_NOTE_TRIED) {
        fo_write_list(fo_key(json, "values"));
        for (size_t i = first_value(account, index); i < index; i++) {
            fo_write_map(json);
            fo_write_text(fo_key(json, "expression"), account->notes.items[i].text);
            fo_write_script_value(fo_key(json, "value"), account->game,
                                  account->notes.items[i].value);
            fo_write_end(json);
        }
        fo_write_end(json);
    }
    fo_write_end(json);
}

static void write_stay(const fo_stay *stay, fo_writer *json) {
    fo_write_map(fo_key(json, stay->machine));
    fo_write_text(fo_key(json, "state"), stay->state);
    if (stay->ticks >= 0) {
        fo_write_integer(fo_key(json, "ticks"), stay->ticks);
    }
    fo_write_bool(fo_key(json, "halted"), stay->is_halted);
    fo_write_end(json);
}

// Either -----------------------------------------------------------------------------------------

void fo_tell_note(const fo_account *account, size_t index, fo_writer *json) {
    if (json) {
        write_note(account, index, json);
    } else {
        print_note(account, index);
    }
}

void fo_tell_steps(const fo_account *account, fo_writer *json) {
    if (json) {
        fo_write_map(fo_key(json, "machines"));
        FO_EACH (stay, account->stays) {
            write_stay(stay, json);
        }
        fo_write_end(json);
        fo_write_list(fo_key(json, "steps"));
    } else {
        FO_EACH (stay, account->stays) {
            print_stay(account, stay);
        }
    }
    for (size_t i = 0; i < account->notes.count; i++) {
        if (!is_told_later(account, i)) {
            fo_tell_note(account, i, json);
        }
    }
    if (json) {
        fo_write_end(json);
    } else if (!account->notes.count) {
        fo_print(stdout, "  It reads no signal, tries no transition and sets nothing.\n");
    }
}
