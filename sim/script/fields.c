// What follows a dot: a var or a field of another entity, an axis of a vec, or a part of `input`,
// `signal`, `shared`, `bounds` or a ray.
#include "sim/script/compiler.h"

#include <string.h>

// Other entities ---------------------------------------------------------------------------------

static const char *describe_var(const fo_compiler *c, const fo_setting *var) {
    return var->list_max ? fo_arena_format(c->code.arena, "a list of %u (%s)", var->list_max,
                                           fo_type_word(var->value.type))
                         : fo_describe_type(var->value.type);
}

const fo_setting *fo_find_var_by_kind(fo_compiler *c, const fo_syntax *node,
                                      const uint32_t **by_kind) {
    const fo_setting *found = NULL;
    *by_kind = NULL;
    FO_EACH (machine, c->game->machines) {
        const fo_setting *var = fo_find_setting(&machine->vars, node->name);
        if (var && found &&
            (var->value.type != found->value.type || var->list_max != found->list_max)) {
            fo_mistake(c, node,
                       "to be read through an entity, \"%s\" needs one type across the game, but "
                       "it is %s on line %u and %s on line %u",
                       node->name, describe_var(c, found), found->where.line, describe_var(c, var),
                       var->where.line);
            return found;
        }
        found = var ? var : found;
    }
    uint32_t *columns = found ? FO_NEW(c->arena, uint32_t, c->game->kinds.count + 1) : NULL;
    for (size_t k = 0; found && k < c->game->kinds.count; k++) {
        const fo_kind *kind = &c->game->kinds.items[k];
        const fo_setting *var = fo_find_setting(&kind->vars, node->name);
        columns[k] = var ? kind->plan->var_columns[var - kind->vars.items] : FO_ZEROS;
    }
    *by_kind = columns;
    return found;
}

fo_term fo_field_of_entity(fo_compiler *c, const fo_syntax *node, fo_term entity) {
    const uint32_t *by_kind;
    const fo_setting *var = fo_find_var_by_kind(c, node, &by_kind);
    if (var && !by_kind) {
        return FO_WRONG;
    }
    if (var) {
        return var->list_max
                   ? fo_list_term(c, (fo_list_var){var, FO_OTHERS_LIST, .by_kind = by_kind},
                                  entity.parts[0])
                   : fo_others(c, entity.parts[0], var->value.type, 0, by_kind);
    }
    fo_property property = fo_find_property(c, node->name);
    if (property.name) {
        return fo_read_property(c, &entity, property);
    }
    if (fo_is_format_2_word(c, node->name)) {
        return fo_mistake(c, node, "`%s` " FO_NEEDS_FORMAT_2, node->name);
    }
    fo_guess guess = {.wrong = node->name};
    FO_EACH (machine, c->game->machines) {
        fo_consider_settings(&guess, &machine->vars);
    }
    fo_consider_properties(c, &guess);
    return fo_mistake(c, node, "no entity has a field or machine var \"%s\"%s", node->name,
                      fo_guess_hint(&guess));
}

// Everything else --------------------------------------------------------------------------------

bool fo_is_namespace(fo_compiler *c, const fo_syntax *node, const char *name) {
    return node->type == FO_SYNTAX_WORD && fo_is_named(node, name) && !fo_look_up(c, name).what;
}

static fo_term held_input(fo_compiler *c, const fo_syntax *node) {
    fo_guess guess = {.wrong = node->name};
    for (size_t i = 0; i < c->game->inputs.count; i++) {
        const fo_input_def *input = &c->game->inputs.items[i];
        if (!fo_is_named(node, input->name)) {
            fo_guess_consider(&guess, input->name);
        } else if (input->is_signal) {
            return fo_mistake(c, node, "input \"%s\" is a signal; wait for it with `signal: %s`",
                              node->name, node->name);
        } else {
            if (c->first_pass && c->kind) {
                c->kind->plan->reads_input = true;
            }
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
    unsigned format; // The first that has it, if that is not 1.
} members[] = {
    {"signal", "sender", FO_ENTITY, FO_OP_SIGNAL, FO_SIGNAL_SENDER},
    {"signal", "value", FO_NUMBER, FO_OP_SIGNAL, FO_SIGNAL_VALUE},
    {"signal", "vector", FO_VEC, FO_OP_SIGNAL, FO_SIGNAL_VECTOR},
    {"signal", "label", FO_NAME, FO_OP_SIGNAL, FO_SIGNAL_LABEL, 2},
    {"signal", "origin", FO_ENTITY, FO_OP_SIGNAL, FO_SIGNAL_ORIGIN, 2},
    {"signal", "player", FO_INTEGER, FO_OP_SIGNAL, FO_SIGNAL_PLAYER, 2},
    {"bounds", "min", FO_VEC, FO_OP_BOUND, 0},
    {"bounds", "max", FO_VEC, FO_OP_BOUND, 3},
};

static fo_term member(fo_compiler *c, const fo_syntax *node) {
    if (fo_is_named(node->first, "signal") && !c->has_signal) {
        return fo_mistake(c, node->first,
                          "`signal` can only be read in a signal transition's `when` and `do`");
    }
    fo_guess guess = {.wrong = node->name};
    for (size_t i = 0; i < FO_COUNT(members); i++) {
        if (!fo_is_named(node->first, members[i].whole)) {
            continue;
        }
        fo_guess_consider(&guess, members[i].name);
        if (fo_is_named(node, members[i].name) && members[i].format > c->game->format) {
            return fo_mistake(c, node, "`%s.%s` " FO_NEEDS_FORMAT_2, members[i].whole, node->name);
        }
        if (fo_is_named(node, members[i].name)) {
            fo_ref cells[3] = {0};
            for (uint32_t axis = 0; axis < fo_part_count(c, members[i].type); axis++) {
                cells[axis] =
                    fo_emit(&c->code, (fo_draft){members[i].op, .index = members[i].index + axis});
            }
            return fo_as_script_value(c, fo_from_cells(c, members[i].type, cells));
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
        fo_consider_settings(&guess, &c->game->shared);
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
    fo_term whole = fo_compile_any(c, node->first);
    if (whole.form == FO_TERM_RAY) {
        return field_of_ray(c, node, whole.parts[0]);
    }
    if (whole.form == FO_TERM_ROW) {
        return fo_field_of_row(c, node, whole);
    }
    if (whole.form == FO_TERM_PLAYER) {
        return fo_field_of_player(c, node, whole);
    }
    whole = fo_as_value(c, node->first, whole);
    if (whole.form == FO_TERM_WRONG) {
        return FO_WRONG;
    }
    if (whole.type == FO_VEC) {
        int axis = fo_find_axis(c, node);
        return axis < 0 ? FO_WRONG : fo_scalar(FO_NUMBER, whole.parts[axis]);
    }
    if (whole.type == FO_ENTITY) {
        return fo_field_of_entity(c, node, whole);
    }
    return fo_mistake(c, node, "only a vec or an entity has fields, and this is %s%s",
                      fo_describe_term(whole),
                      whole.type == FO_NAME ? "; to get an entity, use nearest() or first()" : "");
}
