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

static const char *path_of(const fo_compiler *c, uint32_t column) {
    FO_EACH (field, c->kind->plan->schema.fields) {
        if (field->column == column) {
            return field->path;
        }
    }
    return "";
}

static void assign_word(fo_compiler *c, const fo_syntax *node, const fo_syntax *word, int axis) {
    fo_term old = fo_compile_word(c, word);
    if (old.form == FO_TERM_LIST && axis < 0) {
        fo_assign_list(c, node, old);
        return;
    }
    fo_term given = fo_compile(c, node->second);
    old =
        old.form == FO_TERM_WRONG ? old : fo_compile_word(c, word); // The right side may change it.
    fo_named named = fo_look_up(c, word->name);
    fo_property property = named.what ? (fo_property){0} : fo_find_property(c, word->name);
    if (old.form == FO_TERM_WRONG) {
        return;
    }
    if (old.form > FO_TERM_NOTHING) {
        fo_mistake(c, word, "\"%s\" holds %s, so it cannot be assigned", word->name,
                   fo_describe_term(old));
        return;
    }
    if (property.field && property.field->writes > c->game->format) {
        fo_mistake(c, word, "assigning `%s` " FO_NEEDS_FORMAT_2, word->name);
        return;
    }
    if (!named.binding && !named.column && !fo_is_assignable(c, property)) {
        fo_mistake(c, word, "\"%s\" is a %s, so it cannot be assigned%s", word->name,
                   named.what ? named.what : "built-in value",
                   property.column == FO_HEALTH ? "; use damage() or heal()" : "");
        return;
    }
    fo_term value = new_value(c, node, old, given, axis);
    if (value.form == FO_TERM_WRONG ||
        (!named.binding && !(named.column ? fo_may_set_var(c, node) : fo_may_act(c, node)))) {
        return;
    }
    if (named.binding) {
        fo_assign_binding(c, named.binding, value);
        if (c->game->explains && c->is_on_damage && named.binding == c->bindings.items) {
            fo_note_value(c, FO_NOTE_WROTE, word->where, "amount", value);
        }
        return;
    }
    if (property.name) {
        value = fo_assign_property(c, word, property, value, axis);
    } else {
        fo_set_own_axis(c, named.column, value, axis);
    }
    if (c->game->explains) {
        fo_note_value(c, FO_NOTE_WROTE, word->where,
                      property.name ? property.name : path_of(c, named.column), value);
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
    fo_site *site = fo_action_site(c, node->first->first->where, is_plain(node) ? "=" : "+=");
    site->text = path;
    site->column = column;
    site->type = type;
    fo_queue_effect(c, site, (fo_effect_inputs){.vector = fo_to_cells(c, value)});
}

static void assign_item(fo_compiler *c, const fo_syntax *node) {
    const fo_syntax *target = node->first;
    fo_term list = fo_compile_any(c, target->first);
    if (!fo_may_change_list(c, node, list)) {
        return;
    }
    fo_ref place = fo_compile_as(c, target->second, FO_NUMBER, "an index of a list").parts[0];
    fo_term given = fo_compile(c, node->second);
    fo_set_item(c, node, list, place, new_value(c, node, fo_item_of(c, list, place), given, -1));
}

void fo_compile_assignment(fo_compiler *c, const fo_syntax *node) {
    const fo_syntax *target = node->first;
    if (target->type == FO_SYNTAX_WORD) {
        assign_word(c, node, target, -1);
    } else if (target->type == FO_SYNTAX_INDEX) {
        assign_item(c, node);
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
