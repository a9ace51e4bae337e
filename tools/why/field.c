// Finding the tick on which a field last changed, and what changed it.
#include "sim/base/text.h"
#include "sim/state/describe.h"
#include "tools/cli/cli.h"
#include "tools/why/why.h"

#include <string.h>

enum { FIRST_WINDOW = 256 }; // Ticks searched at first; each further look goes twice as far back.

// Choosing and reading ---------------------------------------------------------------------------

static const fo_table *find_table(const fo_question *question, const fo_world *world, size_t *row) {
    size_t table = FO_WORLD_TABLE;
    *row = 0;
    bool is_there = !question->entity || fo_world_find(world, question->entity, &table, row);
    return is_there ? &fo_world_state(world).tables[table] : NULL;
}

// Whether the first `size` bytes of `name` are `path`, or its last parts.
static bool is_tail(const char *path, const char *name, size_t size) {
    size_t length = strlen(path);
    return length >= size && memcmp(path + length - size, name, size) == 0 &&
           (length == size || path[length - size - 1] == '.');
}

// The axis that a name such as "position.x" ends in, or -1.
static int axis_of(const char *name) {
    size_t size = strlen(name);
    return size > 2 && name[size - 2] == '.' && strchr("xyz", name[size - 1]) ? name[size - 1] - 'x'
                                                                              : -1;
}

static const fo_field *match_field(const fo_table *table, const char *name, int *axis) {
    const fo_field *best = fo_find_field(table, name);
    *axis = -1;
    for (size_t i = 0; !best && i < table->field_count; i++) {
        const fo_field *field = &table->fields[i];
        if (is_tail(field->path, name, strlen(name)) ||
            (strcmp(name, "state") == 0 &&
             strncmp(field->path, "states.", strlen("states.")) == 0)) {
            best = field;
        } else if (field->type == FO_VEC && (unsigned)axis_of(name) < field->width &&
                   is_tail(field->path, name, strlen(name) - 2)) {
            best = field;
            *axis = axis_of(name);
        }
    }
    return best;
}

bool fo_choose_field(fo_question *question, const char *name, fo_error *error) {
    size_t row;
    const fo_table *table = find_table(question, fo_replay_world(question->replay), &row);
    const fo_field *field = match_field(table, name, &question->axis);
    if (field) {
        question->field = strdup(field->path); // A seek may replace the game.
        return question->field || fo_fail_memory(error);
    }
    fo_guess guess = {.wrong = name};
    for (size_t i = 0; i < table->field_count; i++) {
        const char *path = table->fields[i].path, *dot = strrchr(path, '.');
        fo_guess_consider(&guess, path);
        fo_guess_consider(&guess, dot && strstr(path, "vars.") ? dot + 1 : NULL);
    }
    return fo_fail(error, FO_BAD_INPUT, "%s has no field \"%.100s\"%s",
                   question->entity ? table->name
                                    : "without --entity this is about the world, which",
                   name, fo_guess_hint(&guess));
}

void fo_read_answer(const fo_question *question, const fo_world *world, fo_buffer *value) {
    fo_buffer_clear(value);
    fo_buffer_text(value, "");
    size_t row;
    const fo_table *table = find_table(question, world, &row);
    const fo_field *field = table ? fo_find_field(table, question->field) : NULL;
    fo_writer writer = fo_json_writer(value);
    if (field && question->axis >= 0) {
        fo_write_number(&writer, fo_cell_at(table, field, (size_t)question->axis, row));
    } else if (field) {
        fo_write_field(&writer, table, field, row);
    }
}

// Searching --------------------------------------------------------------------------------------

static bool search_window(const fo_question *question, int64_t first, int64_t last, int64_t *tick,
                          fo_error *error) {
    fo_replay *replay = question->replay;
    fo_buffer values[2] = {{0}};
    bool ok = fo_replay_seek(replay, first, error);
    for (size_t turn = 0; ok; turn++) {
        const fo_world *world = fo_replay_world(replay);
        fo_read_answer(question, world, &values[turn % 2]);
        ok = !values[turn % 2].failed || fo_fail_memory(error);
        if (ok && turn && strcmp(values[0].bytes, values[1].bytes) != 0) {
            *tick = fo_world_tick(world);
        }
        if (!ok || fo_world_tick(world) >= last) {
            break;
        }
        ok = fo_replay_step(replay, error) || error->code == FO_INVARIANT;
    }
    fo_buffer_free(&values[0]);
    fo_buffer_free(&values[1]);
    return ok;
}

bool fo_find_last_change(const fo_question *question, int64_t *tick, fo_error *error) {
    const fo_recording_info *about = fo_recording_about(question->recording);
    int64_t last = FO_MIN(question->tick, about->last_tick), origin = question->origin->tick;
    fo_progress bar = {.label = "searching", .total = (uint64_t)(last - origin)};
    bool ok = true;
    *tick = -1;
    for (int64_t window = FIRST_WINDOW; ok && *tick < 0 && last > origin; window *= 2) {
        int64_t first = FO_MAX(last - window, origin);
        fo_progress_update(&bar, (uint64_t)(question->tick - last));
        ok = search_window(question, first, last, tick, error);
        last = first;
    }
    fo_progress_clear(&bar);
    return ok;
}

// Blaming ----------------------------------------------------------------------------------------

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Whether a field that a statement or an input names is the question's.
static bool is_asked(const fo_question *question, const char *name) {
    int axis = axis_of(name);
    return is_tail(question->field, name, strlen(name)) ||
           (axis >= 0 && (question->axis < 0 || question->axis == axis) &&
            is_tail(question->field, name, strlen(name) - 2));
}

static bool is_effect_on(const char *action, const char *field) {
    static const struct {
        const char *field, *actions[6];
    } reaches[] = {
        {"health", {"damage", "strike", "hit", "heal", "touch"}},
        {"grazed_at", {"touch"}},
        {"velocity", {"push", "hit"}},
        {"position", {"travel"}},
        {"zone", {"travel"}},
        {"teleported_at", {"travel"}},
        {"slow", {"slow", "freeze"}},
        {"pace", {"slow", "freeze"}},
        {"outcome", {"win", "lose", "play_on"}},
        {"id", {"spawn", "despawn"}},
    };
    for (size_t i = 0; i < FO_COUNT(reaches); i++) {
        for (size_t j = 0; begins(field, reaches[i].field) && reaches[i].actions[j]; j++) {
            if (strcmp(action, reaches[i].actions[j]) == 0) {
                return true;
            }
        }
    }
    return is_tail(field, action, strlen(action));
}

// Entering a state sets the fields of its machine: states.MACHINE, state_vars.MACHINE.STATE.NAME.
static bool is_of_machine(const char *field, const char *machine) {
    const char *dot = strchr(field, '.');
    return dot && !begins(field, "vars.") && !begins(field, "input.") && begins(dot + 1, machine) &&
           strchr(".", dot[1 + strlen(machine)]);
}

static bool is_cause(const fo_question *question, const fo_note *note) {
    switch (note->type) {
    case FO_NOTE_WROTE:
        return is_asked(question, note->text);
    case FO_NOTE_EFFECT:
        return is_effect_on(note->text, question->field);
    case FO_NOTE_TAKEN:
        return note->target && is_of_machine(question->field, note->machine);
    default:
        return false;
    }
}

static bool is_input_cause(const fo_account *account, const fo_input *input, bool came_or_went) {
    const fo_question *question = account->question;
    if (came_or_went) {
        return input->type == FO_JOIN || input->type == FO_LEAVE || input->type == FO_SPAWN;
    }
    bool is_its_own = input->type == FO_EDIT
                          ? input->entity == question->entity
                          : input->type == FO_SET && begins(question->field, "input.") &&
                                fo_world_player_entity(fo_replay_world(account->replay),
                                                       input->player) == question->entity;
    return is_its_own && is_asked(question, input->name);
}

static void tell_input(const fo_account *account, const fo_input *input, fo_writer *json) {
    fo_buffer text = {0};
    fo_writer line = fo_json_writer(&text);
    if (json) {
        fo_write_map(json);
        fo_write_text(fo_key(json, "type"), "input");
    }
    fo_write_input(json ? fo_key(json, "input") : &line, input, fo_game_dimensions(account->game));
    if (json) {
        fo_write_end(json);
    } else {
        fo_print(stdout, "  the input %s\n", fo_text_to_print(&text));
    }
    fo_buffer_free(&text);
}

static void tell_causes(const fo_account *account, const fo_field_reading *phase, fo_writer *json) {
    if (!phase->phase) {
        return;
    }
    if (strcmp(phase->phase, "inputs") == 0) {
        FO_EACH (input, *fo_replay_inputs(account->replay)) {
            if (is_input_cause(account, input, !phase[0].value.size || !phase[1].value.size)) {
                tell_input(account, input, json);
            }
        }
    }
    // Pushes land as effects, but only motion adds them to the velocity.
    bool is_motion =
        strcmp(phase->phase, "motion") == 0 && begins(account->question->field, "velocity");
    for (size_t i = phase[is_motion ? -1 : 0].first_note; i < phase[1].first_note; i++) {
        if (is_cause(account->question, &account->notes.items[i])) {
            fo_tell_note(account, i, json);
        }
    }
}

static void write_value(fo_writer *json, const char *key, const fo_buffer *value) {
    if (value->size) {
        fo_write_encoded(fo_key(json, key), value->bytes, value->size, 1);
    } else {
        fo_write_null(fo_key(json, key));
    }
}

static void tell_change(const fo_account *account, const fo_field_reading *phase, fo_writer *json) {
    const fo_buffer *from = &phase[0].value, *to = &phase[1].value;
    if (json) {
        fo_write_map(json);
        fo_write_text(fo_key(json, "phase"), phase->phase ? phase->phase : "cut");
        write_value(json, "from", from);
        write_value(json, "to", to);
        fo_write_list(fo_key(json, "causes"));
        tell_causes(account, phase, json);
        fo_write_end(json);
        fo_write_end(json);
        return;
    }
    fo_paint(stdout, FO_BOLD, "%s: ", phase->phase ? phase->phase : "a load or reload");
    if (from->size && to->size) {
        fo_print(stdout, "%s -> %s\n", from->bytes, to->bytes);
    } else {
        fo_print(stdout, to->size ? "it appears, as %s\n" : "it goes, as %s\n",
                 to->size ? to->bytes : from->bytes);
    }
    tell_causes(account, phase, NULL);
}

void fo_tell_changes(const fo_account *account, fo_writer *json) {
    if (json) {
        fo_write_list(fo_key(json, "changes"));
    }
    for (size_t i = 0; i + 1 < account->readings.count; i++) {
        const fo_field_reading *phase = &account->readings.items[i];
        if (strcmp(phase[0].value.bytes, phase[1].value.bytes) != 0) {
            tell_change(account, phase, json);
        }
    }
    if (json) {
        fo_write_end(json);
    }
}
