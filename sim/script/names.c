// What a word means. The game's own names come first, so that a new built-in value breaks no game.
#include "sim/script/compiler.h"

#include <string.h>

static const char *const other_words[] = {"self",    "ticks",  "now",   "tick_rate", "players",
                                          "outcome", "true",   "false", "none",      "input",
                                          "signal",  "shared", "bounds"};

static bool is_named(const fo_syntax *node, const char *name) {
    return strcmp(node->name, name) == 0;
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

fo_named fo_look_up(fo_compiler *c, const char *name) {
    c->work += (c->bindings.count - c->first_visible) / 16;
    for (size_t i = c->bindings.count; i-- > c->first_visible;) {
        if (strcmp(c->bindings.items[i].name, name) == 0) {
            return (fo_named){.binding = &c->bindings.items[i], .what = "local name"};
        }
    }
    fo_named found = c->machine ? look_in_machine(c, name) : (fo_named){0};
    const fo_setting *constant = found.what ? NULL : fo_find_setting(&c->game->constants, name);
    return constant ? (fo_named){.setting = constant, .what = "constant"} : found;
}

void fo_bind(fo_compiler *c, const fo_syntax *node, const char *name, fo_term term) {
    // A function is written without knowing its callers, so its names may hide their machines'.
    fo_named taken = fo_look_up(c, name);
    if (taken.what && (taken.binding || !c->calls.count)) {
        fo_mistake(c, node, "\"%s\" is already a %s here, and names never hide each other", name,
                   taken.what);
    }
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

// Other entities ---------------------------------------------------------------------------------

static void consider_settings(fo_guess *guess, const fo_settings *settings) {
    FO_EACH (setting, *settings) {
        fo_guess_consider(guess, setting->name);
    }
}

static fo_term field_of_entity(fo_compiler *c, const fo_syntax *node, fo_term entity) {
    const fo_setting *found = NULL;
    fo_guess guess = {.wrong = node->name};
    FO_EACH (machine, c->game->machines) {
        const fo_setting *var = fo_find_setting(&machine->vars, node->name);
        if (var && found && var->value.type != found->value.type) {
            return fo_mistake(
                c, node,
                "to be read through an entity, \"%s\" needs one type across the game, "
                "but it is %s on line %u and %s on line %u",
                node->name, fo_describe_type(found->value.type), found->where.line,
                fo_describe_type(var->value.type), var->where.line);
        }
        found = var ? var : found;
    }
    if (found) {
        uint32_t *by_kind = FO_NEW(c->arena, uint32_t, c->game->kinds.count);
        for (size_t k = 0; k < c->game->kinds.count; k++) {
            const fo_kind *kind = &c->game->kinds.items[k];
            const fo_setting *var = fo_find_setting(&kind->vars, node->name);
            by_kind[k] = var ? kind->plan->var_columns[var - kind->vars.items] : FO_ZEROS;
        }
        return fo_others(c, entity.parts[0], found->value.type, 0, by_kind);
    }
    fo_property property = fo_find_property(c, node->name);
    if (property.name) {
        return fo_read_property(c, &entity, property);
    }
    FO_EACH (machine, c->game->machines) {
        consider_settings(&guess, &machine->vars);
    }
    fo_consider_properties(c, &guess);
    return fo_mistake(c, node, "no entity has a field or machine var \"%s\"%s", node->name,
                      fo_guess_hint(&guess));
}

// Words ------------------------------------------------------------------------------------------

static fo_term unknown_word(fo_compiler *c, const fo_syntax *node) {
    if (c->kind && fo_find_setting(&c->kind->vars, node->name)) {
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
            consider_settings(&guess, &machine->states.items[s].vars);
        }
        consider_settings(&guess, &machine->vars);
        consider_settings(&guess, &machine->params);
    }
    consider_settings(&guess, &c->game->constants);
    fo_consider_properties(c, &guess);
    for (size_t i = 0; i < FO_COUNT(other_words); i++) {
        fo_guess_consider(&guess, other_words[i]);
    }
    FO_EACH (group, c->game->groups) {
        fo_guess_consider(&guess, c->game->symbols.texts.items[group->symbol]);
    }
    return fo_mistake(c, node, "unknown name \"%s\"%s", node->name, fo_guess_hint(&guess));
}

static fo_term game_word(fo_compiler *c, fo_named named) {
    if (named.binding) {
        return named.binding->term;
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
    const fo_meaning *meaning = fo_meaning_of(game, symbol);
    return symbol == game->layout->won || symbol == game->layout->lost || meaning->is_heard ||
           meaning->group != FO_NO_INDEX || meaning->zone != FO_NO_INDEX ||
           meaning->animation != FO_NO_INDEX;
}

static fo_term world_word(fo_compiler *c, const fo_syntax *node) {
    fo_builder *code = &c->code;
    if (is_named(node, "true") || is_named(node, "false")) {
        return fo_scalar(FO_BOOL, is_named(node, "true") ? FO_REF_TRUE : FO_REF_ZERO);
    }
    if (is_named(node, "none")) {
        return (fo_term){.form = FO_TERM_NONE, .type = FO_ENTITY};
    }
    if (is_named(node, "now")) {
        return fo_scalar(FO_NUMBER, FO_EMIT(code, NOW, 0));
    }
    if (is_named(node, "tick_rate")) {
        return fo_scalar(FO_NUMBER, fo_constant(code, c->game->tick_rate * FO_ONE));
    }
    if (is_named(node, "players")) {
        return fo_scalar(FO_NUMBER, FO_EMIT(code, PLAYERS, 0));
    }
    if (is_named(node, "outcome")) {
        return fo_global(c, FO_NAME, FO_OUTCOME);
    }
    fo_symbol symbol = fo_find_symbol(c->game, node->name);
    if (symbol && can_stand_bare(c->game, symbol)) {
        return fo_scalar(FO_NAME, fo_constant(code, symbol));
    }
    if (is_named(node, "input") || is_named(node, "signal") || is_named(node, "shared") ||
        is_named(node, "bounds")) {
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
    if (!property.name && !is_named(node, "self") && !is_named(node, "ticks")) {
        return world_word(c, node);
    }
    if (!fo_needs_self(c, node)) {
        return FO_WRONG;
    }
    if (property.name) {
        return fo_read_property(c, NULL, property);
    }
    return is_named(node, "self") ? fo_own(c, FO_ENTITY, FO_ID) : fo_scalar(FO_NUMBER, fo_ticks(c));
}

// Fields -----------------------------------------------------------------------------------------

bool fo_is_namespace(fo_compiler *c, const fo_syntax *node, const char *name) {
    return node->type == FO_SYNTAX_WORD && is_named(node, name) && !fo_look_up(c, name).what;
}

static fo_term held_input(fo_compiler *c, const fo_syntax *node) {
    fo_guess guess = {.wrong = node->name};
    for (size_t i = 0; i < c->game->inputs.count; i++) {
        const fo_input_def *input = &c->game->inputs.items[i];
        if (!is_named(node, input->name)) {
            fo_guess_consider(&guess, input->name);
        } else if (input->is_signal) {
            return fo_mistake(c, node, "input \"%s\" is a signal; wait for it with `signal: %s`",
                              node->name, node->name);
        } else {
            return fo_needs_self(c, node->first)
                       ? fo_own(c, input->type, c->kind->plan->input_columns[i])
                       : FO_WRONG;
        }
    }
    return fo_mistake(c, node, "no input \"%s\"%s", node->name, fo_guess_hint(&guess));
}

// The parts of `signal` and `bounds`, each read by one operation from the cells at an index.
static const struct {
    const char *whole, *name;
    fo_type type;
    fo_op op;
    uint32_t index;
} members[] = {
    {"signal", "sender", FO_ENTITY, FO_OP_SIGNAL, FO_SIGNAL_SENDER},
    {"signal", "value", FO_NUMBER, FO_OP_SIGNAL, FO_SIGNAL_VALUE},
    {"signal", "vector", FO_VEC, FO_OP_SIGNAL, FO_SIGNAL_VECTOR},
    {"bounds", "min", FO_VEC, FO_OP_BOUND, 0},
    {"bounds", "max", FO_VEC, FO_OP_BOUND, 3},
};

static fo_term member(fo_compiler *c, const fo_syntax *node) {
    if (is_named(node->first, "signal") && !c->has_signal) {
        return fo_mistake(c, node->first,
                          "`signal` can only be read in a signal transition's `when` and `do`");
    }
    fo_guess guess = {.wrong = node->name};
    for (size_t i = 0; i < FO_COUNT(members); i++) {
        if (!is_named(node->first, members[i].whole)) {
            continue;
        }
        fo_guess_consider(&guess, members[i].name);
        if (is_named(node, members[i].name)) {
            fo_ref cells[3] = {0};
            for (uint32_t axis = 0; axis < fo_part_count(c, members[i].type); axis++) {
                cells[axis] =
                    fo_emit(&c->code, (fo_draft){members[i].op, .index = members[i].index + axis});
            }
            return fo_from_cells(c, members[i].type, cells);
        }
    }
    return fo_mistake(c, node, "`%s` has no \"%s\"%s", node->first->name, node->name,
                      fo_guess_hint(&guess));
}

const fo_setting *fo_find_shared(fo_compiler *c, const fo_syntax *field, uint32_t *column) {
    const fo_setting *var = fo_find_setting(&c->game->shared, field->name);
    if (var) {
        *column = c->game->layout->shared_columns[var - c->game->shared.items];
    } else {
        fo_guess guess = {.wrong = field->name};
        consider_settings(&guess, &c->game->shared);
        fo_mistake(c, field, "no shared var \"%s\"%s", field->name, fo_guess_hint(&guess));
    }
    return var;
}

int fo_find_axis(fo_compiler *c, const fo_syntax *field) {
    if (field->name[0] >= 'x' && field->name[0] <= 'z' && !field->name[1]) {
        return field->name[0] - 'x';
    }
    fo_mistake(c, field, "a vec has x, y and z, but no \"%s\"", field->name);
    return -1;
}

static fo_term field_of_ray(fo_compiler *c, const fo_syntax *node, fo_ref first_output) {
    static const struct {
        const char *name;
        fo_type type;
        uint32_t output;
    } fields[] = {{"found", FO_BOOL, 0},
                  {"entity", FO_ENTITY, 1},
                  {"point", FO_VEC, 2},
                  {"normal", FO_VEC, 5}};
    for (size_t i = 0; i < FO_COUNT(fields); i++) {
        fo_ref ref = first_output + fields[i].output;
        if (strcmp(node->name, fields[i].name) == 0) {
            return fo_from_cells(c, fields[i].type, (fo_ref[3]){ref, ref + 1, ref + 2});
        }
    }
    return fo_mistake(c, node, "a ray has .found, .point, .normal and .entity, but no .%s",
                      node->name);
}

fo_term fo_compile_field(fo_compiler *c, const fo_syntax *node) {
    if (fo_is_namespace(c, node->first, "input")) {
        return held_input(c, node);
    }
    if (fo_is_namespace(c, node->first, "signal") || fo_is_namespace(c, node->first, "bounds")) {
        return member(c, node);
    }
    if (fo_is_namespace(c, node->first, "shared")) {
        uint32_t column;
        const fo_setting *var = fo_find_shared(c, node, &column);
        return var ? fo_global(c, var->value.type, column) : FO_WRONG;
    }
    fo_term whole = fo_compile_or_ray(c, node->first);
    if (whole.form == FO_TERM_RAY) {
        return field_of_ray(c, node, whole.parts[0]);
    }
    if (whole.form == FO_TERM_WRONG) {
        return FO_WRONG;
    }
    if (whole.type == FO_VEC) {
        int axis = fo_find_axis(c, node);
        return axis < 0 ? FO_WRONG : fo_scalar(FO_NUMBER, whole.parts[axis]);
    }
    if (whole.type == FO_ENTITY) {
        return field_of_entity(c, node, whole);
    }
    return fo_mistake(c, node, "only a vec or an entity has fields, and this is %s%s",
                      fo_describe_term(whole),
                      whole.type == FO_NAME ? "; to get an entity, use nearest() or first()" : "");
}
