// Compiling spawn(), which is one effect for the child and one more for each field that it sets.
#include "sim/script/builtins.h"

typedef struct initializer {
    uint32_t column;
    const uint32_t *by_kind; // If the kind is not known yet, `column` counts from this.
    fo_term value;
    bool is_free; // A spawn counts once with its velocity, and again for each var.
} initializer;

typedef FO_LIST(initializer) initializers;

// `kind` is NULL if it is only known as the game runs. A kind that lacks the var then goes without.
static const fo_setting *find_var(fo_compiler *c, const fo_kind *kind, const fo_syntax *node,
                                  initializer *place) {
    const fo_setting *var = kind ? fo_find_setting(&kind->vars, node->name)
                                 : fo_find_var_by_kind(c, node, &place->by_kind);
    if (var) {
        place->column = kind ? kind->plan->var_columns[var - kind->vars.items] : 0;
        return var;
    }
    fo_guess guess = {.wrong = node->name};
    FO_EACH (each, c->game->kinds) {
        if (!kind || kind == each) {
            fo_consider_settings(&guess, &each->vars);
        }
    }
    if (kind) {
        fo_mistake(c, node, "kind %s has no var \"%s\"%s", kind->name, node->name,
                   fo_guess_hint(&guess));
    } else {
        fo_mistake(c, node, "no kind has a var \"%s\"%s", node->name, fo_guess_hint(&guess));
    }
    return NULL;
}

static void add_list(fo_compiler *c, const fo_syntax *node, const fo_setting *var,
                     initializer place, initializers *all) {
    fo_builder *code = &c->code;
    fo_term source = fo_compile_any(c, node);
    if (!fo_check_list_source(c, node, source, var)) {
        return;
    }
    fo_ref length = FO_EMIT(code, MIN, fo_length_of_sequence(c, source),
                            fo_constant(code, var->list_max * FO_ONE));
    place.value = fo_scalar(FO_INTEGER, fo_number_to_whole(code, length));
    *FO_ADD(code->arena, *all) = place;
    for (uint32_t i = 0; i < var->list_max; i++) {
        fo_term item = fo_item_of(c, source, fo_constant(code, i * FO_ONE));
        *FO_ADD(code->arena, *all) = (initializer){place.column + 1 + i * fo_item_stride(item.type),
                                                   place.by_kind, item, true};
    }
    c->work += var->list_max;
}

static void add_named_var(fo_compiler *c, const fo_kind *kind, const fo_syntax *node,
                          initializers *all) {
    if (node->type != FO_SYNTAX_NAMED) {
        fo_mistake(c, node, "after one argument by name, all must be by name");
        return;
    }
    initializer place = {0};
    const fo_setting *var = find_var(c, kind, node, &place);
    if (var && var->list_max) {
        add_list(c, node->first, var, place, all);
    } else if (var) {
        const char *what = fo_arena_format(c->code.arena, "a value for %s", var->name);
        place.value = fo_compile_as(c, node->first, var->value.type, what);
        *FO_ADD(c->code.arena, *all) = place;
    }
}

// All the values are worked out first, since a function among them might queue effects of its own
// between the spawn and its initializers.
fo_term fo_compile_spawn(fo_compiler *c, const fo_call *call) {
    fo_cell name;
    bool is_fixed = fo_is_constant(&c->code, call->terms[0].parts[0], &name);
    uint32_t index = is_fixed ? fo_meaning_of(c->game, name)->kind : FO_NO_INDEX;
    const fo_kind *kind = index == FO_NO_INDEX ? NULL : &c->game->kinds.items[index];
    initializers all = {0};
    if (call->count > 2) {
        *FO_ADD(c->code.arena, all) =
            (initializer){FO_VELOCITY, .value = call->terms[2], .is_free = true};
    }
    for (const fo_syntax *node = call->named; node; node = node->next) {
        add_named_var(c, kind, node, &all);
    }
    fo_need_column(c, kind, FO_OWNER);
    fo_effect_inputs spawn = {call->terms[1], .target = call->terms[0].parts[0]};
    fo_queue_effect(c, fo_action_site(c, call->node->where, "spawn"), spawn);
    FO_EACH (each, all) {
        fo_site *site = fo_action_site(c, call->node->where, "initialize");
        site->column = each->column;
        site->columns_by_kind = each->by_kind;
        site->type = each->value.type;
        fo_queue_effect(c, site,
                        (fo_effect_inputs){fo_to_cells(c, each->value), spawn.target,
                                           .is_free = each->is_free});
    }
    return FO_NO_VALUE;
}
