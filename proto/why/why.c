#include "proto/why/why.h"

#include "proto/values.h"
#include "proto/why/sources.h"
#include "proto/why/steps.h"

#include <inttypes.h>

// All that is found out before anything is written.
typedef struct answer {
    fo_question question;
    fo_buffer kind;  // Empty for the world.
    fo_buffer value; // Of the field, at the tick that was asked about.
    unsigned tick_rate;
    int64_t found; // The tick that a search back ended on, or -1.
    fo_account account;
} answer;

static bool check_transition(const fo_why_def *def, const fo_game *game, fo_error *error) {
    fo_note wanted = {.machine = def->machine, .state = def->state, .transition = def->transition};
    return (def->entity && fo_lookup_transition(game, &wanted)) ||
           fo_fail(error, FO_BAD_INPUT,
                   "there is no transition %" PRIu32 " of the state %.60s in the machine %.60s%s",
                   def->transition, def->state ? def->state : "none", def->machine,
                   def->entity ? "" : " without an entity");
}

static bool find_answer(answer *a, fo_error *error) {
    const fo_why_def *def = &a->question.def;
    const fo_world *world = fo_replay_world(a->question.replay);
    a->tick_rate = fo_game_tick_rate(fo_world_game(world));
    if (def->entity) {
        fo_buffer_text(&a->kind, fo_world_kind(world, def->entity));
    }
    if (def->field) {
        fo_read_field(&a->question, world, &a->value);
    } else if (def->machine && !check_transition(def, fo_world_game(world), error)) {
        return false;
    }
    if (a->kind.failed || a->value.failed) {
        return fo_fail_memory(error);
    }
    if ((def->field || def->machine) && !fo_search_back(&a->question, &a->found, error)) {
        return false;
    }
    return (def->field && a->found < 0) ||
           fo_take_account(&a->question, def->entity, a->found < 0 ? def->tick : a->found,
                           &a->account, error);
}

static void write_field_answer(fo_writer *out, const answer *a) {
    static const char *const axes[] = {"", ".x", ".y", ".z"};
    const fo_mark *origin = a->question.origin;
    fo_buffer path = {0};
    fo_buffer_format(&path, "%s%s", a->question.def.field, axes[a->question.axis + 1]);
    fo_write_sentence(out, "field", &path);
    fo_write_reading(fo_key(out, "value"), &a->value);
    fo_write_tick(fo_key(out, "last_change"), a->found);
    fo_write_map(fo_key(out, "searched_to"));
    fo_write_integer(fo_key(out, "tick"), origin->tick);
    fo_write_text(fo_key(out, "type"),
                  fo_mark_name(origin->type == FO_MARK_RESUME ? FO_MARK_START : origin->type));
    fo_write_end(out);
    fo_write_changes(out, &a->account);
}

static void write_answer(fo_writer *out, const answer *a) {
    const fo_why_def *def = &a->question.def;
    fo_write_map(out);
    fo_write_integer(fo_key(out, "tick"), def->tick);
    fo_write_integer(fo_key(out, "tick_rate"), a->tick_rate);
    fo_write_script_value(fo_key(out, "entity"), NULL, (fo_value){FO_ENTITY, .cell = def->entity});
    fo_write_text(fo_key(out, "kind"), a->kind.bytes);
    if (def->field) {
        write_field_answer(out, a);
    } else {
        if (def->machine) {
            fo_write_tick(fo_key(out, "last_taken"), a->found);
        }
        fo_write_steps(out, &a->account);
        if (a->account.stop.code) {
            fo_write_text(fo_key(out, "stop"), a->account.stop.message);
        }
    }
    fo_write_end(out);
}

bool fo_write_why(const fo_why_def *def, fo_writer *out, fo_error *error) {
    answer a = {.found = -1};
    fo_error cause;
    bool ok = (fo_question_open(&a.question, def, &cause) && find_answer(&a, &cause)) ||
              fo_pass_on(error, &cause);
    if (ok) {
        write_answer(out, &a);
    }
    fo_account_free(&a.account);
    fo_question_close(&a.question);
    fo_buffer_free(&a.kind);
    fo_buffer_free(&a.value);
    return ok && (!out->out->failed || fo_fail_memory(error));
}
