// Compiling spawn(), which is one effect for the child and one more for each field that it sets.
#include "sim/script/builtins.h"

typedef struct initializer {
    uint32_t column;
    fo_term value;
} initializer;

static initializer named_var(fo_compiler *c, const fo_kind *kind, const fo_syntax *node) {
    if (node->type != FO_SYNTAX_NAMED) {
        return (initializer){
            0, fo_mistake(c, node, "after one argument by name, all must be by name")};
    }
    const fo_setting *var = fo_find_setting(&kind->vars, node->name);
    if (!var) {
        fo_guess guess = {.wrong = node->name};
        FO_EACH (known, kind->vars) {
            fo_guess_consider(&guess, known->name);
        }
        return (initializer){0, fo_mistake(c, node, "kind %s has no var \"%s\"%s", kind->name,
                                           node->name, fo_guess_hint(&guess))};
    }
    const char *what = fo_arena_format(c->code.arena, "a value for %s", var->name);
    return (initializer){kind->plan->var_columns[var - kind->vars.items],
                         fo_compile_as(c, node->first, var->value.type, what)};
}

// All the values are worked out first, since a function among them might queue effects of its own
// between the spawn and its initializers.
fo_term fo_compile_spawn(fo_compiler *c, const fo_call *call) {
    const fo_kind *kind = &c->game->kinds.items[call->indexes[0]];
    FO_LIST(initializer) initializers = {0};
    if (call->count > 2) {
        *FO_ADD(c->code.arena, initializers) = (initializer){FO_VELOCITY, call->terms[2]};
    }
    for (const fo_syntax *node = call->named; node; node = node->next) {
        initializer var = named_var(c, kind, node);
        *FO_ADD(c->code.arena, initializers) = var;
    }
    fo_need_column(c, kind, FO_OWNER);
    fo_effect_inputs spawn = {call->terms[1], .target = fo_constant(&c->code, kind->symbol)};
    fo_queue_effect(c, fo_action_site(c, call->node->where, "spawn"), spawn);
    FO_EACH (each, initializers) {
        fo_site *site = fo_action_site(c, call->node->where, "initialize");
        site->column = each->column;
        site->type = each->value.type;
        // A spawn counts once with its velocity, and again for each var.
        fo_queue_effect(c, site,
                        (fo_effect_inputs){fo_to_cells(c, each->value),
                                           .is_free = each->column == FO_VELOCITY});
    }
    return FO_NO_VALUE;
}
