// The actions that change the entity itself, and so take effect at once.
#include "sim/script/builtins.h"

static fo_term accelerate(fo_compiler *c, const fo_call *call) {
    const fo_ref *v = call->terms[0].parts;
    fo_need_column(c, c->kind, FO_ACCELERATION);
    FO_EMIT(&c->code, ACCELERATE, v[0], v[1], v[2]);
    if (c->game->explains) {
        fo_note_value(c, FO_NOTE_WROTE, call->node->where, "acceleration", call->terms[0]);
    }
    return FO_NO_VALUE;
}

static fo_term despawn(fo_compiler *c, const fo_call *call) {
    (void)call;
    fo_need_column(c, c->kind, FO_DESPAWNED);
    fo_set_own(c, FO_DESPAWNED, fo_scalar(FO_BOOL, FO_REF_TRUE));
    return FO_NO_VALUE;
}

static fo_term play(fo_compiler *c, const fo_call *call) {
    fo_need_column(c, c->kind, FO_ANIMATION);
    if (c->first_pass) {
        fo_column *columns = c->kind->plan->schema.columns.items;
        columns[FO_ANIMATION].is_written = columns[FO_PLAYED].is_written = true;
        columns[FO_FRAME].is_written = true;
    }
    FO_EMIT(&c->code, PLAY, call->terms[0].parts[0]);
    fo_forget(&c->code);
    if (c->game->explains) {
        fo_note_value(c, FO_NOTE_WROTE, call->node->where, "animation", call->terms[0]);
    }
    return FO_NO_VALUE;
}

static const fo_builtin rows[] = {
    {"accelerate", "v", FO_ACTION, accelerate},
    {"despawn", "", FO_ACTION, despawn},
    {"play", "a", FO_ACTION, play},
    {"spawn", "kv?v*", FO_ACTION, fo_compile_spawn},
};

const fo_builtins fo_own_actions = {rows, FO_COUNT(rows)};
