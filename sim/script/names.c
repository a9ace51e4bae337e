// What a word means. The game's own names come first, so that a new built-in value breaks no game.
#include "sim/script/compiler.h"

#include <string.h>

static const char *const other_words[] = {"self",    "ticks",  "now",   "tick_rate", "players",
                                          "outcome", "true",   "false", "none",      "input",
                                          "signal",  "shared", "bounds"};

static fo_named look_in_kind(const fo_compiler *c, const fo_machine *machine, const char *name) {
    const fo_setting *var = fo_find_setting(&c->kind->vars, name);
    if (var && fo_find_setting(&machine->vars, name)) {
        uint32_t column = c->kind->plan->var_columns[var - c->kind->vars.items];
        return (fo_named){.setting = var, .column = column, .what = "var"};
    }
    const fo_setting *param = fo_find_setting(&machine->params, name);
    const fo_setting *override = fo_find_setting(&c->kind->params, name);
    return param ? (fo_named){.setting = override ? override : param, .what = "param"}
                 : (fo_named){0};
}

static fo_named look_in_machine(const fo_compiler *c, const char *name) {
    const fo_machine *machine = c->machine->machine;
    for (uint32_t s = c->state; s; s = machine->states.items[s].parent) {
        const fo_settings *vars = &machine->states.items[s].vars;
        const fo_setting *var = fo_find_setting(vars, name);
        if (var) {
            uint32_t column = c->machine->states[s].var_columns[var - vars->items];
            return (fo_named){.setting = var, .column = column, .what = "state var"};
        }
    }
    return look_in_kind(c, machine, name);
}

// A kind's own keys see the vars and params of all its machines.
static fo_named look_in_machines(const fo_compiler *c, const char *name) {
    fo_named found = {0};
    for (size_t i = 0; i < c->kind->machines.count && !found.what; i++) {
        found = look_in_kind(c, &c->game->machines.items[c->kind->machines.items[i]], name);
    }
    return found;
}

static fo_named look_in_game(const fo_game *game, const char *name) {
    const fo_setting *constant = fo_find_setting(&game->constants, name);
    if (constant) {
        return (fo_named){.setting = constant, .what = "constant"};
    }
    const fo_data_table *table = fo_find_data_table(game, name);
    return (fo_named){.table = table, .what = table ? "table" : NULL};
}

fo_named fo_look_up(fo_compiler *c, const char *name) {
    c->work += (c->bindings.count - c->first_visible) / 16;
    for (size_t i = c->bindings.count; i-- > c->first_visible;) {
        if (strcmp(c->bindings.items[i].name, name) == 0) {
            return (fo_named){.binding = &c->bindings.items[i], .what = "local name"};
        }
    }
    fo_named found = c->machine ? look_in_machine(c, name)
                     : c->kind  ? look_in_machines(c, name)
                                : (fo_named){0};
    return found.what ? found : look_in_game(c->game, name);
}

void fo_bind(fo_compiler *c, const fo_syntax *node, const char *name, fo_term term) {
    // A function is written without knowing its callers, so its names may hide their machines'.
    fo_named taken = fo_look_up(c, name);
    if (taken.what && (taken.binding || !c->calls.count)) {
        fo_mistake(c, node, "\"%s\" is already a %s here, and names never hide each other", name,
                   taken.what);
    }
    fo_bind_builtin(c, name, term);
}

void fo_bind_builtin(fo_compiler *c, const char *name, fo_term term) {
    *FO_ADD(c->code.arena, c->bindings) = (fo_binding){name, term, c->code.scope};
}

fo_term fo_name_term(fo_compiler *c, const fo_syntax *node, const char *text) {
    fo_symbol symbol =
        c->first_pass ? fo_intern(c->first_pass, text) : fo_find_symbol(c->game, text);
    if (!symbol) {
        fo_guess guess = {.wrong = text};
        FO_EACH (known, c->game->symbols.texts) {
            fo_guess_consider(&guess, *known);
        }
        return fo_mistake(c, node, "the game has no name \"%s\"%s", text, fo_guess_hint(&guess));
    }
    return fo_scalar(FO_NAME, fo_constant(&c->code, symbol));
}

void fo_consider_settings(fo_guess *guess, const fo_settings *settings) {
    FO_EACH (setting, *settings) {
        fo_guess_consider(guess, setting->name);
    }
}

bool fo_is_format_2_word(const fo_compiler *c, const char *name) {
    const fo_builtin_field *field = fo_entity_field_named(name);
    return c->game->format < 2 &&
           ((field && field->reads) || strcmp(name, "return") == 0 || strcmp(name, "break") == 0);
}

// Words ------------------------------------------------------------------------------------------

static fo_term unknown_word(fo_compiler *c, const fo_syntax *node) {
    if (fo_is_format_2_word(c, node->name)) {
        return fo_mistake(c, node, "`%s` " FO_NEEDS_FORMAT_2, node->name);
    }
    if (fo_is_named(node, "other") && c->game->format >= 2) {
        return fo_mistake(c, node,
                          "`other` is only known after `where`, in the score of best(), and in a "
                          "kind's `touch` and `seen_by`");
    }
    if (c->machine && fo_find_setting(&c->kind->vars, node->name)) {
        return fo_mistake(c, node, "machine %s must declare \"%s\" in its own `vars` to use it",
                          c->machine->machine->name, node->name);
    }
    if (fo_find_setting(&c->game->shared, node->name)) {
        return fo_mistake(c, node, "\"%s\" is a shared var, so write shared.%s", node->name,
                          node->name);
    }
    fo_guess guess = {.wrong = node->name};
    for (size_t i = c->first_visible; i < c->bindings.count; i++) {
        fo_guess_consider(&guess, c->bindings.items[i].name);
    }
    if (c->machine) {
        const fo_machine *machine = c->machine->machine;
        for (uint32_t s = c->state; s; s = machine->states.items[s].parent) {
            fo_consider_settings(&guess, &machine->states.items[s].vars);
        }
        fo_consider_settings(&guess, &machine->vars);
        fo_consider_settings(&guess, &machine->params);
    }
    if (c->kind && !c->machine) {
        fo_consider_settings(&guess, &c->kind->vars);
    }
    FO_EACH (table, c->game->tables) {
        fo_guess_consider(&guess, table->name);
    }
    fo_consider_settings(&guess, &c->game->constants);
    fo_consider_properties(c, &guess);
    for (size_t i = 0; i < FO_COUNT(other_words); i++) {
        fo_guess_consider(&guess, other_words[i]);
    }
    FO_EACH (group, c->game->groups) {
        fo_guess_consider(&guess, fo_game_spell(c->game, group->symbol));
    }
    if (strstr(node->name, "\xc2\xa0")) {
        return fo_mistake(c, node, "this has a no-break space in it; type an ordinary one");
    }
    return fo_mistake(c, node, "unknown name \"%s\"%s", node->name, fo_guess_hint(&guess));
}

static fo_term game_word(fo_compiler *c, fo_named named) {
    if (named.binding) {
        return named.binding->term;
    }
    if (named.table) {
        return (fo_term){.form = FO_TERM_TABLE, .table = named.table};
    }
    if (named.setting->list_max) {
        fo_list_var list = {named.setting, FO_OWN_LIST, named.column};
        return fo_list_term(c, list, fo_own(c, FO_ENTITY, FO_ID).parts[0]);
    }
    if (named.column) {
        return fo_own(c, named.setting->value.type, named.column);
    }
    if (named.setting->is_required) {
        return FO_WRONG; // The loader has reported that the kind does not give it.
    }
    fo_term term = fo_known(c, named.setting->value);
    term.bare = named.setting->is_bare ? &named.setting->where : NULL;
    if (term.type == FO_ENTITY) {
        term.form = FO_TERM_NONE;
    }
    return term;
}

static bool can_stand_bare(const fo_game *game, fo_symbol symbol) {
    return symbol == game->layout->won || symbol == game->layout->lost ||
           fo_is_known_name(game, symbol);
}

static fo_term world_word(fo_compiler *c, const fo_syntax *node) {
    fo_builder *code = &c->code;
    if (fo_is_named(node, "true") || fo_is_named(node, "false")) {
        return fo_scalar(FO_BOOL, fo_is_named(node, "true") ? FO_REF_TRUE : FO_REF_ZERO);
    }
    if (fo_is_named(node, "none")) {
        return (fo_term){.form = FO_TERM_NONE, .type = FO_ENTITY};
    }
    if (fo_is_named(node, "now")) {
        return fo_scalar(FO_NUMBER, FO_EMIT(code, NOW, 0));
    }
    if (fo_is_named(node, "tick_rate")) {
        return fo_scalar(FO_NUMBER, fo_constant(code, c->game->tick_rate * FO_ONE));
    }
    if (fo_is_named(node, "players")) {
        return fo_scalar(FO_NUMBER, FO_EMIT(code, PLAYERS, 0));
    }
    if (fo_is_named(node, "outcome")) {
        return fo_global(c, FO_NAME, FO_OUTCOME);
    }
    fo_symbol symbol = fo_find_symbol(c->game, node->name);
    if (symbol && can_stand_bare(c->game, symbol)) {
        return fo_scalar(FO_NAME, fo_constant(code, symbol));
    }
    if (fo_is_named(node, "input") || fo_is_named(node, "signal") || fo_is_named(node, "shared") ||
        fo_is_named(node, "bounds")) {
        return fo_mistake(c, node, "`%s` needs a dot and a name after it", node->name);
    }
    return unknown_word(c, node);
}

fo_term fo_compile_word(fo_compiler *c, const fo_syntax *node) {
    fo_named named = fo_look_up(c, node->name);
    if (named.what) {
        return game_word(c, named);
    }
    fo_property property = fo_find_property(c, node->name);
    if (!property.name && !fo_is_named(node, "self") && !fo_is_named(node, "ticks")) {
        return world_word(c, node);
    }
    if (fo_is_named(node, "ticks") ? !fo_needs_state(c, node) : !fo_needs_self(c, node)) {
        return FO_WRONG;
    }
    if (property.name) {
        return fo_read_property(c, NULL, property);
    }
    return fo_is_named(node, "self") ? fo_own(c, FO_ENTITY, FO_ID)
                                     : fo_scalar(FO_NUMBER, fo_ticks(c));
}
