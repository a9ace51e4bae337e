// Blocks, `let`, `if`, `return` and `break`.
#include "sim/script/loop.h"

static void compile_let(fo_compiler *c, const fo_syntax *node) {
    fo_term term = fo_compile_any(c, node->first);
    if (term.form == FO_TERM_NONE) {
        term.form = FO_TERM_VALUE;
    }
    term.bare = NULL;
    fo_bind(c, node, node->name, term);
}

static void compile_statement(fo_compiler *c, const fo_syntax *node);

static void compile_branch(fo_compiler *c, fo_ref bits, const fo_syntax *body) {
    uint32_t outer = fo_narrow(&c->code, bits);
    compile_statement(c, body);
    fo_widen(&c->code, outer);
}

static void compile_if(fo_compiler *c, const fo_syntax *node) {
    bool was_reporting = c->reports_values;
    c->reports_values = c->game->explains && c->kind && (!c->condition || c->may_set_vars);
    fo_ref holds = fo_compile_as(c, node->first, FO_BOOL, "the condition of `if`").parts[0];
    if (c->reports_values) {
        fo_note_value(c, FO_NOTE_BRANCH, node->where, fo_quote(c, node->first),
                      fo_scalar(FO_BOOL, holds));
    }
    c->reports_values = was_reporting;
    compile_branch(c, holds, node->second);
    if (node->third) {
        compile_branch(c, fo_not(&c->code, holds), node->third);
    }
}

bool fo_holds_statement(fo_compiler *c, const fo_syntax *node, fo_syntax_type type) {
    if (!node || c->game->format < 2 || node->type == type) {
        return node && node->type == type;
    }
    c->work++;
    for (const fo_syntax *part = node->first; node->type == FO_SYNTAX_BLOCK && part;
         part = part->next) {
        if (fo_holds_statement(c, part, type)) {
            return true;
        }
    }
    bool looks_inside =
        node->type == FO_SYNTAX_IF || (node->type == FO_SYNTAX_FOR && type != FO_SYNTAX_BREAK);
    return looks_inside &&
           (fo_holds_statement(c, node->second, type) || fo_holds_statement(c, node->third, type));
}

fo_ref fo_lanes_that_left(fo_compiler *c) {
    const fo_binding *returned = fo_look_up(c, FO_HAS_RETURNED).binding,
                     *broken = fo_look_up(c, FO_HAS_BROKEN).binding;
    return FO_EMIT(&c->code, OR, returned ? returned->term.parts[0] : FO_REF_ZERO,
                   broken ? broken->term.parts[0] : FO_REF_ZERO);
}

// The result's type is not known until the first `return` is reached, which may be inside a loop.
// So it is carried as the cells of a vec, which has room for any value.
static void give_result(fo_compiler *c, const fo_syntax *node, fo_term value) {
    value = fo_as_value(c, node, value);
    if (c->result.form == FO_TERM_NOTHING ||
        (c->result.form == FO_TERM_NONE && (value.type == FO_ENTITY || value.type == FO_NAME))) {
        c->result = value;
    } else if (c->result.form != FO_TERM_WRONG) {
        value = fo_require(c, node, value, c->result.type, "to match the earlier `return`, this");
    }
    fo_term cells = fo_to_cells(c, value);
    fo_assign_binding(c, fo_look_up(c, FO_RESULT).binding,
                      fo_vector(c, cells.parts[0], cells.parts[1], cells.parts[2]));
}

static void compile_jump(fo_compiler *c, const fo_syntax *node) {
    if (node->first && !c->calls.count) {
        fo_mistake(c, node, "only a function can return a value");
    } else if (node->first) {
        give_result(c, node->first, fo_compile(c, node->first));
    }
    fo_binding *flag =
        fo_look_up(c, node->type == FO_SYNTAX_BREAK ? FO_HAS_BROKEN : FO_HAS_RETURNED).binding;
    if (flag) {
        fo_assign_binding(c, flag, fo_scalar(FO_BOOL, FO_REF_TRUE));
    } else {
        fo_mistake(c, node, "`break` can only stand inside a `for`");
    }
}

static bool is_statement(const fo_syntax *node) {
    return node->type >= FO_SYNTAX_BLOCK;
}

// A call may or may not have a value; any other expression does.
static fo_term compile_bare(fo_compiler *c, const fo_syntax *node) {
    return node->type == FO_SYNTAX_CALL ? fo_compile_call(c, node) : fo_compile(c, node);
}

static void compile_statement(fo_compiler *c, const fo_syntax *node) {
    if (!fo_descend(c, node)) {
        return;
    }
    if (node->type == FO_SYNTAX_BLOCK) {
        fo_compile_block(c, node, false);
    } else if (node->type == FO_SYNTAX_LET) {
        compile_let(c, node);
    } else if (node->type == FO_SYNTAX_ASSIGN) {
        fo_compile_assignment(c, node);
    } else if (node->type == FO_SYNTAX_IF) {
        compile_if(c, node);
    } else if (node->type == FO_SYNTAX_FOR) {
        fo_compile_for(c, node);
    } else if (node->type == FO_SYNTAX_RETURN || node->type == FO_SYNTAX_BREAK) {
        compile_jump(c, node);
    } else {
        fo_term term = compile_bare(c, node);
        if (term.form != FO_TERM_WRONG && term.form != FO_TERM_NOTHING) {
            fo_mistake(c, node, "this works out %s and does nothing with it%s",
                       fo_describe_term(term), node->name[0] == '=' ? "; to assign, write =" : "");
        }
    }
    c->depth--;
}

fo_term fo_compile_block(fo_compiler *c, const fo_syntax *block, bool may_give_value) {
    if (block->type == FO_SYNTAX_WRONG) {
        return FO_WRONG;
    }
    size_t outer_bindings = c->bindings.count;
    uint32_t outer_scope = c->code.scope;
    fo_term result = FO_NO_VALUE;
    for (const fo_syntax *node = block->first; node; node = node->next) {
        if (!may_give_value || node->next || is_statement(node)) {
            compile_statement(c, node);
        } else {
            result = compile_bare(c, node);
        }
        if (fo_holds_statement(c, node, FO_SYNTAX_RETURN) ||
            fo_holds_statement(c, node, FO_SYNTAX_BREAK)) {
            fo_narrow(&c->code, fo_not(&c->code, fo_lanes_that_left(c)));
        }
        if (!node->next && result.form != FO_TERM_NOTHING && fo_look_up(c, FO_RESULT).binding) {
            give_result(c, node, result); // A function's last expression is one more `return`.
        }
    }
    fo_widen(&c->code, outer_scope);
    c->bindings.count = outer_bindings;
    return result;
}

fo_term fo_compile_body(fo_compiler *c, const fo_syntax *block, bool may_give_value) {
    if (!fo_holds_statement(c, block, FO_SYNTAX_RETURN)) {
        return fo_compile_block(c, block, may_give_value);
    }
    fo_term outer_result = c->result;
    c->result = FO_NO_VALUE;
    fo_bind_builtin(c, FO_HAS_RETURNED, fo_scalar(FO_BOOL, FO_REF_ZERO));
    fo_bind_builtin(c, FO_RESULT, fo_vector(c, FO_REF_ZERO, FO_REF_ZERO, FO_REF_ZERO));
    fo_compile_block(c, block, may_give_value);
    fo_term result = c->result;
    if (result.form == FO_TERM_VALUE) {
        result = fo_from_cells(c, result.type, fo_look_up(c, FO_RESULT).binding->term.parts);
    }
    c->bindings.count -= 2;
    c->result = outer_result;
    return result;
}
