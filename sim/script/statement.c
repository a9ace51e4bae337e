// Blocks, `let` and `if`.
#include "sim/script/compiler.h"

static void compile_let(fo_compiler *c, const fo_syntax *node) {
    fo_term term = fo_compile_or_ray(c, node->first);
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
    c->reports_values = c->game->explains && c->kind && !c->condition;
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
    fo_term result = FO_NO_VALUE;
    for (const fo_syntax *node = block->first; node; node = node->next) {
        if (!may_give_value || node->next || is_statement(node)) {
            compile_statement(c, node);
        } else {
            result = compile_bare(c, node);
        }
    }
    c->bindings.count = outer_bindings;
    return result;
}
