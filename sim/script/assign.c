// Assignment, to a `let`, a var, one of the entity's own properties, or a shared var.
#include "sim/script/builtins.h"

#include <string.h>

static bool is_plain(const fo_syntax *node) {
    return node->name[0] == '=';
}

// What the target, or one axis of it, holds after the assignment.
static fo_term new_value(fo_compiler *c, const fo_syntax *node, fo_term old, fo_term given,
                         int axis) {
    const fo_syntax *target = node->first;
    if (axis >= 0 && old.type != FO_VEC) {
        return fo_mistake(c, target, "only a vec has an x, y or z to assign, and this is %s",
                          fo_describe_term(old));
    }
    fo_term part = axis < 0 ? old : fo_scalar(FO_NUMBER, old.parts[axis]);
    fo_term value = is_plain(node) ? given : fo_compile_arithmetic(c, node, part, given);
    const char *what =
        fo_arena_format(c->code.arena, "a value for %.*s", (int)target->size, target->text);
    value = fo_require(c, node->second, value, part.type, what);
    value.bare = NULL;
    if (axis < 0 || value.form == FO_TERM_WRONG) {
        return value;
    }
    old.parts[axis] = value.parts[0];
    return old;
}

// Lanes outside the current scope keep the old value, and the choice between the two is made in the
// scope of the `let`, where it will be read.
void fo_assign_binding(fo_compiler *c, fo_binding *binding, fo_term value) {
    uint32_t scope = c->code.scope;
    if (scope != binding->scope) {
        fo_ref mask = fo_mask(&c->code);
        c->code.scope = binding->scope;
        value = fo_choose(c, mask, value, binding->term);
        c->code.scope = scope;
    }
    binding->term = value;
}

static void assign_column(fo_compiler *c, uint32_t column, fo_term value, int axis) {
    if (axis < 0) {
        fo_set_own(c, column, value);
    } else {
        fo_set_own(c, column + (uint32_t)axis, fo_scalar(FO_NUMBER, value.parts[axis]));
    }
}

static fo_term assign_property(fo_compiler *c, const fo_property *property, fo_term old,
                               fo_term value, int axis) {
    fo_builder *code = &c->code;
    // What an entity spawns takes its facing, so if one kind turns, all may.
    fo_learn(c, property->column == FO_FACING ? NULL : c->kind, property->features);
    if (property->column == FO_FACING) {
        fo_ref is_zero = FO_EMIT(code, EQUAL, value.parts[0], FO_REF_ZERO);
        value = fo_choose(c, is_zero, old, fo_scalar(FO_NUMBER, fo_sign_of(code, value.parts[0])));
    } else if (property->column == FO_POSITION) {
        fo_ref tick = FO_EMIT(code, MULTIPLY, FO_EMIT(code, NOW, 0), fo_constant(code, 1));
        fo_set_own(c, FO_TELEPORTED, fo_scalar(FO_INTEGER, tick));
    }
    assign_column(c, property->column, value, axis);
    return value;
}

static const char *path_of(const fo_compiler *c, uint32_t column) {
    FO_EACH (field, c->kind->plan->schema.fields) {
        if (field->column == column) {
            return field->path;
        }
    }
    return "";
}

static void assign_word(fo_compiler *c, const fo_syntax *node, const fo_syntax *word, int axis) {
    fo_term given = fo_compile(c, node->second);
    fo_term old = fo_compile_word(c, word);
    fo_named named = fo_look_up(c, word->name);
    const fo_property *property = named.what ? NULL : fo_find_property(word->name);
    if (old.form == FO_TERM_WRONG) {
        return;
    }
    if (!named.binding && !named.column && !(property && property->is_assignable)) {
        fo_mistake(c, word, "\"%s\" is a %s, so it cannot be assigned%s", word->name,
                   named.what ? named.what : "built-in value",
                   property && property->column == FO_HEALTH ? "; use damage() or heal()" : "");
        return;
    }
    fo_term value = new_value(c, node, old, given, axis);
    if (value.form == FO_TERM_WRONG || (!named.binding && !fo_may_act(c, node))) {
        return;
    }
    if (named.binding) {
        fo_assign_binding(c, named.binding, value);
        return;
    }
    if (property) {
        value = assign_property(c, property, old, value, axis);
    } else {
        assign_column(c, named.column, value, axis);
    }
    if (c->game->explains) {
        fo_note_value(c, FO_NOTE_WROTE, word->where,
                      path_of(c, property ? property->column : named.column), value);
    }
}

// Many entities may change a shared var in one tick, so the change is an effect, and `+=` adds to
// whatever is there when it lands.
static void assign_shared(fo_compiler *c, const fo_syntax *node) {
    uint32_t column;
    const fo_setting *var = fo_find_shared(c, node->first, &column);
    if (!var || !fo_may_act(c, node)) {
        return;
    }
    fo_type type = var->value.type;
    if (node->name[0] == '*' || (!is_plain(node) && type != FO_NUMBER && type != FO_VEC)) {
        fo_mistake(c, node,
                   "a shared var takes `=`, and if it is a number or a vec, `+=` and `-=`");
        return;
    }
    const char *path = fo_arena_format(c->arena, "shared.%s", var->name);
    fo_term value = fo_compile_as(c, node->second, type,
                                  fo_arena_format(c->code.arena, "a value for %s", path));
    if (node->name[0] == '-') {
        value = fo_combine(c, FO_OP_SUBTRACT, fo_scalar(FO_NUMBER, FO_REF_ZERO), value);
    }
    fo_site *site = fo_site_at(c, node->first->first->where, path);
    site->subject = column;
    site->type = type;
    fo_note_effect(c, is_plain(node) ? FO_EFFECT_SET_SHARED : FO_EFFECT_ADD_SHARED, site,
                   (fo_effect_inputs){.vector = fo_to_cells(c, value)});
}

void fo_compile_assignment(fo_compiler *c, const fo_syntax *node) {
    const fo_syntax *target = node->first;
    if (target->type == FO_SYNTAX_WORD) {
        assign_word(c, node, target, -1);
    } else if (target->type == FO_SYNTAX_FIELD && fo_is_namespace(c, target->first, "shared")) {
        assign_shared(c, node);
    } else if (target->type != FO_SYNTAX_FIELD || target->first->type != FO_SYNTAX_WORD ||
               strlen(target->name) != 1) {
        fo_mistake(c, target,
                   "only the entity's own vars, lets, position and velocity can be assigned; to "
                   "change another entity, send() it a signal");
    } else {
        int axis = fo_find_axis(c, target);
        if (axis >= (int)c->game->dimensions) {
            fo_mistake(c, target, "this game has two dimensions, so there is no z to assign");
        } else if (axis >= 0) {
            assign_word(c, node, target->first, axis);
        }
    }
}
