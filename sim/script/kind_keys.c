// The conditions and expressions in a kind's own keys: `touch`, `apart` and `seen_by`. Each is a
// program whose one parameter is `other`. It sees the kind's vars and params, and the world as it
// is when the program runs.
#include "sim/script/loop.h"

static fo_term start(fo_compiler *c, fo_arena *scratch, const char *what) {
    fo_restart_compiler(c, scratch);
    c->condition = what;
    return fo_parameter(c, FO_ENTITY, 0);
}

static const fo_program *finish(fo_compiler *c, fo_term answer) {
    FO_EMIT(&c->code, ANSWER, fo_to_cells(c, answer).parts[0]);
    return fo_finish_program(c);
}

static void compile_filter(fo_compiler *c, fo_filtered_group *group, fo_arena *scratch) {
    if (group->filter.syntax) {
        fo_term other = start(c, scratch, "a group in a kind's key");
        group->condition =
            finish(c, fo_scalar(FO_BOOL, fo_passes_filter(c, group->filter.syntax, other)));
    }
}

void fo_compile_kind_keys(fo_compiler *c, fo_kind *kind, fo_arena *scratch) {
    c->kind = kind;
    c->machine = NULL;
    c->state = c->transition = 0;
    c->needs = &kind->plan->key_needs;
    *c->needs = (fo_needs){0};
    c->forbids_draws = true;
    compile_filter(c, &kind->apart, scratch);
    FO_EACH (touch, kind->touches) {
        compile_filter(c, &touch->victims, scratch);
        if (touch->damage_script.syntax) {
            fo_term other = start(c, scratch, "a touch's damage");
            touch->damage_program = finish(c, fo_compile_about(c, touch->damage_script.syntax,
                                                               other, FO_NUMBER, c->condition));
        }
    }
    if (kind->seen_by.syntax) {
        fo_term other = fo_player_term(start(c, scratch, "`seen_by`").parts[0]);
        kind->seen_by_program =
            finish(c, fo_compile_about(c, kind->seen_by.syntax, other, FO_BOOL, c->condition));
    }
    c->forbids_draws = false;
    c->condition = NULL;
}
