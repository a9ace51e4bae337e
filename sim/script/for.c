// `for`, `all` and `any`, which go over a range of numbers, a group, a list or a table.
#include "sim/script/builtins.h"
#include "sim/script/loop.h"

#include <string.h>

static bool names_sequence(fo_compiler *c, const fo_syntax *node) {
    fo_named named = node->type == FO_SYNTAX_WORD ? fo_look_up(c, node->name) : (fo_named){0};
    if (named.binding) {
        return named.binding->term.list || named.binding->term.form == FO_TERM_TABLE;
    }
    return named.table || (named.setting && named.setting->list_max) ||
           (node->type == FO_SYNTAX_FIELD && c->game->format >= 2);
}

// False after reporting a mistake.
static bool start_loop(fo_compiler *c, const fo_syntax *each, fo_loop *loop) {
    uint32_t group;
    if (each->second) {
        fo_term start = fo_compile_as(c, each->first, FO_NUMBER, "the start of a range");
        fo_term end = fo_compile_as(c, each->second, FO_NUMBER, "the end of a range");
        *loop = fo_loop_over_numbers(c, each, start.parts[0], end.parts[0]);
        return start.form && end.form;
    }
    if (names_sequence(c, each->first)) {
        fo_term sequence = fo_compile_any(c, each->first);
        if (!fo_check_sequence(c, each->first, sequence)) {
            return false;
        }
        *loop = fo_loop_over_sequence(c, each, sequence);
    } else if (fo_compile_group_or_players(c, each->first, &group)) {
        *loop = fo_loop_over_group(c, each->first, group, NULL);
        loop->node = each;
    } else {
        return false;
    }
    return true;
}

static bool assigns(fo_compiler *c, const fo_syntax *node, const char *name) {
    for (; node; node = node->next) {
        c->work++;
        if (node->type == FO_SYNTAX_ASSIGN) {
            const fo_syntax *target = node->first;
            target = target->type == FO_SYNTAX_FIELD ? target->first : target;
            if (strcmp(target->name, name) == 0) {
                return true;
            }
        } else if (node->type == FO_SYNTAX_BLOCK
                       ? assigns(c, node->first, name)
                       : (node->type == FO_SYNTAX_IF || node->type == FO_SYNTAX_FOR) &&
                             (assigns(c, node->second, name) || assigns(c, node->third, name))) {
            return true;
        }
    }
    return false;
}

static bool can_change(fo_compiler *c, const fo_syntax *body, const fo_binding *binding) {
    if (strcmp(binding->name, FO_HAS_BROKEN) == 0) {
        return binding == fo_look_up(c, FO_HAS_BROKEN).binding &&
               fo_holds_statement(c, body, FO_SYNTAX_BREAK);
    }
    if (strcmp(binding->name, FO_HAS_RETURNED) == 0 || strcmp(binding->name, FO_RESULT) == 0) {
        return fo_holds_statement(c, body, FO_SYNTAX_RETURN);
    }
    return binding->term.form <= FO_TERM_NONE && assigns(c, body, binding->name);
}

// A `let` that the body assigns is carried from one pass to the next in a variable.
typedef struct carried {
    size_t binding;
    fo_term before, variable;
} carried;

typedef FO_LIST(carried) carried_lets;

static carried_lets carry_lets(fo_compiler *c, const fo_syntax *body) {
    carried_lets lets = {0};
    for (size_t i = c->first_visible; i < c->bindings.count && c->work <= FO_MAX_WORK; i++) {
        fo_term *term = &c->bindings.items[i].term;
        if (can_change(c, body, &c->bindings.items[i])) {
            fo_term before = *term;
            for (size_t part = 0; part < fo_part_count(c, term->type); part++) {
                term->parts[part] = fo_loop_variable(c, term->parts[part]);
            }
            *FO_ADD(c->code.arena, lets) = (carried){i, before, *term};
        }
    }
    return lets;
}

static void compile_passes(fo_compiler *c, const fo_syntax *node) {
    fo_loop loop;
    if (!start_loop(c, node->first, &loop)) {
        return;
    }
    fo_judge_first(c, &loop, node->first->name);
    carried_lets lets = carry_lets(c, node->second);
    fo_start_pass(c, &loop);
    fo_enter_pass(c, &loop, node->first->name, fo_lanes_that_left(c));
    fo_compile_block(c, node->second, false);
    fo_widen(&c->code, loop.pass_scope);
    FO_EACH (let, lets) {
        fo_term *term = &c->bindings.items[let->binding].term;
        for (size_t part = 0; part < fo_part_count(c, term->type); part++) {
            FO_EMIT(&c->code, MOVE, term->parts[part], let->variable.parts[part]);
        }
        *term = let->before;
    }
    fo_end_loop(c, &loop);
    // If the loop is in a branch that no lane takes, its variables are never filled.
    FO_EACH (let, lets) {
        fo_assign_binding(c, &c->bindings.items[let->binding], let->variable);
    }
}

void fo_compile_for(fo_compiler *c, const fo_syntax *node) {
    size_t outer_bindings = c->bindings.count;
    if (fo_holds_statement(c, node->second, FO_SYNTAX_BREAK)) {
        fo_bind_builtin(c, FO_HAS_BROKEN, fo_scalar(FO_BOOL, FO_REF_ZERO));
    }
    compile_passes(c, node);
    c->bindings.count = outer_bindings;
}

fo_term fo_compile_all_or_any(fo_compiler *c, const fo_syntax *node) {
    fo_builder *code = &c->code;
    const fo_syntax *each = node->first;
    if (!each || each->type != FO_SYNTAX_EACH || !each->next || each->next->next) {
        return fo_mistake(c, node, "write %s(NAME in GROUP, CONDITION)", node->name);
    }
    fo_loop loop;
    if (!start_loop(c, each, &loop)) {
        return FO_WRONG;
    }
    // A lane stops at the first member that decides it, so that is the last one to be explained.
    bool is_all = strcmp(node->name, "all") == 0;
    fo_ref is_decided = fo_loop_variable(c, FO_REF_ZERO);
    fo_enter_loop(c, &loop, each->name, is_decided);
    fo_term holds = fo_compile_as(c, each->next, FO_BOOL, "the condition");
    fo_set_flag_where(c, &loop, is_decided, is_all ? fo_not(code, holds.parts[0]) : holds.parts[0]);
    fo_end_loop(c, &loop);
    return holds.form ? fo_scalar(FO_BOOL, is_all ? fo_not(code, is_decided) : is_decided)
                      : FO_WRONG;
}
