// Literals and operators.
#include "sim/script/compiler.h"

#include <string.h>

enum { MAX_QUOTED = 400 };

bool fo_descend(fo_compiler *c, const fo_syntax *node) {
    if (c->work > FO_MAX_WORK) {
        return false;
    }
    if (c->depth >= FO_MAX_DEPTH) {
        fo_mistake(c, node, "this is nested more than %d deep, counting the functions it calls",
                   FO_MAX_DEPTH);
        return false;
    }
    c->depth++;
    c->work++;
    return true;
}

static fo_term unary(fo_compiler *c, const fo_syntax *node) {
    if (fo_is_named(node, "not")) {
        fo_term term = fo_compile_as(c, node->first, FO_BOOL, "what follows `not`");
        return term.form ? fo_scalar(FO_BOOL, fo_not(&c->code, term.parts[0])) : FO_WRONG;
    }
    fo_term term = fo_compile(c, node->first);
    if (term.type != FO_VEC) {
        term = fo_require(c, node->first, term, FO_NUMBER, "what follows a sign");
    }
    if (term.form == FO_TERM_WRONG || fo_is_named(node, "+")) {
        return term;
    }
    return fo_combine(c, FO_OP_SUBTRACT, fo_scalar(FO_NUMBER, FO_REF_ZERO), term);
}

// The right side runs only in the lanes that the left leaves open, as it may draw.
static fo_term logic(fo_compiler *c, const fo_syntax *node) {
    bool is_and = fo_is_named(node, "and");
    const char *what = is_and ? "each side of `and`" : "each side of `or`";
    fo_term left = fo_compile_as(c, node->first, FO_BOOL, what);
    uint32_t outer = fo_narrow(&c->code, is_and ? left.parts[0] : fo_not(&c->code, left.parts[0]));
    fo_term right = fo_compile_as(c, node->second, FO_BOOL, what);
    fo_widen(&c->code, outer);
    return left.form && right.form ? fo_combine(c, is_and ? FO_OP_AND : FO_OP_OR, left, right)
                                   : FO_WRONG;
}

static fo_term equality(fo_compiler *c, const fo_syntax *node, fo_term a, fo_term b) {
    fo_builder *code = &c->code;
    if (a.form == FO_TERM_NONE && b.type == FO_NAME) {
        a.type = FO_NAME;
    } else if (b.form == FO_TERM_NONE && a.type == FO_NAME) {
        b.type = FO_NAME;
    }
    if (a.type != b.type) {
        return fo_mistake(c, node, "cannot compare %s with %s", fo_describe_term(a),
                          fo_describe_term(b));
    }
    fo_ref same = fo_are_equal(c, a, b);
    return fo_scalar(FO_BOOL, fo_is_named(node, "==") ? same : fo_not(code, same));
}

static fo_term order(fo_compiler *c, const fo_syntax *node, fo_term a, fo_term b) {
    if (a.type != FO_NUMBER || b.type != FO_NUMBER) {
        return fo_mistake(c, node, "`%s` compares numbers, not %s and %s", node->name,
                          fo_describe_term(a), fo_describe_term(b));
    }
    bool is_swapped = fo_is_named(node, ">") || fo_is_named(node, "<=");
    fo_ref less = is_swapped ? FO_EMIT(&c->code, LESS, b.parts[0], a.parts[0])
                             : FO_EMIT(&c->code, LESS, a.parts[0], b.parts[0]);
    return fo_scalar(FO_BOOL, node->name[1] == '=' ? fo_not(&c->code, less) : less);
}

fo_term fo_compile_arithmetic(fo_compiler *c, const fo_syntax *node, fo_term a, fo_term b) {
    static const struct {
        char sign;
        fo_op op;
        fo_type a, b;
    } forms[] = {
        {'+', FO_OP_ADD, FO_NUMBER, FO_NUMBER},      {'+', FO_OP_ADD, FO_VEC, FO_VEC},
        {'-', FO_OP_SUBTRACT, FO_NUMBER, FO_NUMBER}, {'-', FO_OP_SUBTRACT, FO_VEC, FO_VEC},
        {'*', FO_OP_MULTIPLY, FO_NUMBER, FO_NUMBER}, {'*', FO_OP_MULTIPLY, FO_VEC, FO_NUMBER},
        {'*', FO_OP_MULTIPLY, FO_NUMBER, FO_VEC},    {'/', FO_OP_DIVIDE, FO_NUMBER, FO_NUMBER},
        {'/', FO_OP_DIVIDE, FO_VEC, FO_NUMBER},      {'%', FO_OP_REMAINDER, FO_NUMBER, FO_NUMBER},
    };
    if (a.form == FO_TERM_WRONG || b.form == FO_TERM_WRONG) {
        return FO_WRONG;
    }
    for (size_t i = 0; i < FO_COUNT(forms); i++) {
        if (forms[i].sign == node->name[0] && forms[i].a == a.type && forms[i].b == b.type) {
            return fo_combine(c, forms[i].op, a, b);
        }
    }
    return fo_mistake(c, node, "`%s` does not work on %s and %s", node->name, fo_describe_term(a),
                      fo_describe_term(b));
}

static bool is_player_or_none(fo_term term) {
    return term.form == FO_TERM_PLAYER || term.form == FO_TERM_NONE;
}

static fo_term binary(fo_compiler *c, const fo_syntax *node) {
    if (fo_is_named(node, "and") || fo_is_named(node, "or")) {
        return logic(c, node);
    }
    fo_term a = fo_compile_any(c, node->first);
    fo_term b = fo_compile_any(c, node->second);
    // Two players are compared as players, since neither may have an entity.
    if (!is_player_or_none(a) || !is_player_or_none(b)) {
        a = fo_as_value(c, node->first, a);
        b = fo_as_value(c, node->second, b);
    }
    if (a.form == FO_TERM_WRONG || b.form == FO_TERM_WRONG) {
        return FO_WRONG;
    }
    if (fo_is_named(node, "==") || fo_is_named(node, "!=")) {
        return equality(c, node, a, b);
    }
    bool is_order = node->name[0] == '<' || node->name[0] == '>';
    return is_order ? order(c, node, a, b) : fo_compile_arithmetic(c, node, a, b);
}

static fo_term dispatch(fo_compiler *c, const fo_syntax *node) {
    switch (node->type) {
    case FO_SYNTAX_NUMBER:
    case FO_SYNTAX_DURATION: {
        fo_term term = fo_scalar(FO_NUMBER, fo_constant(&c->code, node->number));
        term.bare = node->type == FO_SYNTAX_NUMBER ? &node->where : NULL;
        return term;
    }
    case FO_SYNTAX_TEXT:
        return fo_name_term(c, node, node->name);
    case FO_SYNTAX_WORD:
        return fo_compile_word(c, node);
    case FO_SYNTAX_FIELD:
        return fo_compile_field(c, node);
    case FO_SYNTAX_CALL:
        return fo_compile_call(c, node);
    case FO_SYNTAX_UNARY:
        return unary(c, node);
    case FO_SYNTAX_BINARY:
        return binary(c, node);
    case FO_SYNTAX_NAMED:
        return fo_mistake(c, node,
                          "only spawn(), send(), broadcast(), spend(), damage() and strike() take "
                          "arguments by name, after the others");
    case FO_SYNTAX_INDEX:
        return fo_compile_index(c, node);
    case FO_SYNTAX_GROUP:
        return fo_mistake(c, node,
                          "`within` and `where` go after a group, as in count(GROUP within 50)");
    case FO_SYNTAX_EACH:
        return fo_mistake(c, node, "only `for`, `all` and `any` take `%s in ...`", node->name);
    default:
        return FO_WRONG;
    }
}

const char *fo_quote(fo_compiler *c, const fo_syntax *node) {
    size_t size = fo_utf8_prefix(node->text, FO_MIN(node->size, MAX_QUOTED));
    return fo_arena_text(c->arena, node->text, size);
}

// A literal explains itself.
static bool is_worth_reporting(fo_compiler *c, const fo_syntax *node, fo_term term) {
    bool is_fixed = true;
    for (size_t i = 0; i < 3; i++) {
        is_fixed &= fo_is_constant(&c->code, term.parts[i], NULL);
    }
    bool is_setting = node->type == FO_SYNTAX_WORD && fo_look_up(c, node->name).what;
    return term.form == FO_TERM_VALUE && (!is_fixed || is_setting);
}

fo_term fo_as_value(fo_compiler *c, const fo_syntax *node, fo_term term) {
    static const char *const advice[] = {
        [FO_TERM_LIST] = "read an item with [ ], or use len(), contains() or `for`",
        [FO_TERM_TABLE] = "read an item with [ ], or use len() or `for`",
        [FO_TERM_ROW] = "read one of its columns, with a dot and the column's name",
        [FO_TERM_RAY] = "read its .found, .point, .normal or .entity"};
    if (term.form == FO_TERM_PLAYER) {
        return fo_read_player(c, term, FO_ENTITY, FO_PLAYER_ENTITY);
    }
    return advice[term.form]
               ? fo_mistake(c, node, "this is %s; %s", fo_describe_term(term), advice[term.form])
               : term;
}

fo_term fo_compile(fo_compiler *c, const fo_syntax *node) {
    return fo_as_value(c, node, fo_compile_any(c, node));
}

fo_term fo_compile_any(fo_compiler *c, const fo_syntax *node) {
    if (!fo_descend(c, node)) {
        return FO_WRONG;
    }
    fo_term term = dispatch(c, node);
    c->depth--;
    if (term.form == FO_TERM_NOTHING) {
        return fo_mistake(c, node, "`%s` has no value, so it can only stand as a statement",
                          node->name);
    }
    if (c->reports_values && !node->is_unwritten && is_worth_reporting(c, node, term)) {
        fo_note_value(c, FO_NOTE_VALUE, node->where, fo_quote(c, node), term);
    }
    return term;
}

fo_term fo_compile_as(fo_compiler *c, const fo_syntax *node, fo_type type, const char *what) {
    return fo_require(c, node, fo_compile(c, node), type, what);
}
