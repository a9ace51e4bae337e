// Recursive descent, with a table for the operators. After the first mistake every token reads as
// the end, so the descent unwinds with no checks of its own.
#include "sim/script/syntax.h"

#include "sim/number/decimal.h"
#include "sim/script/tokens.h"

#include <string.h>

enum { MAX_NESTING = 200 };

typedef enum strength { OR = 1, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN } strength;

static const struct {
    const char *spelling;
    strength strength;
} operators[] = {
    {"or", OR},        {"and", AND},       {"==", COMPARISON}, {"!=", COMPARISON},
    {"<", COMPARISON}, {"<=", COMPARISON}, {">", COMPARISON},  {">=", COMPARISON},
    {"+", SUM},        {"-", SUM},         {"*", PRODUCT},     {"/", PRODUCT},
    {"%", PRODUCT},
};

// `for` and `in` are told by their place, so a game may also use them as names.
static const char *const keywords[] = {"let", "if", "else", "and", "or", "not"};

// What people bring from other languages.
static const struct {
    const char *spelling, *advice;
} habits[] = {
    {"!", "write `not`"},
    {"&&", "write `and`"},
    {"||", "write `or`"},
    {"++", "write `+= 1`"},
    {"/=", "write `x = x / y`"},
    {"//", "a comment starts with #"},
    {"=", "to compare, write =="},
    {"[", "in a script a vector is written vec(1, 2)"},
    {",", "a decimal point is a dot, and statements are separated by a new line or ;"},
    {"\"", "its closing quote is missing"},
    {"'", "its closing quote is missing"},
};

typedef struct parser {
    const fo_script *script;
    const fo_game *game;
    bool has_was;
    fo_arena *arena;
    fo_report *report;
    fo_lexeme token;
    uint32_t last_end;
    unsigned nesting;
    unsigned brackets; // Inside any, lines may break freely.
    bool failed;
} parser;

static fo_where where_is(const parser *p, uint32_t offset) {
    fo_spot spot = p->script->spots[offset];
    return (fo_where){p->script->file, spot.line, spot.column};
}

static const char *token_text(const parser *p) {
    return fo_arena_text(p->arena, p->script->text + p->token.start, p->token.end - p->token.start);
}

static bool sees(const parser *p, const char *spelling) {
    return !p->failed && fo_token_is(p->script->text, p->token, spelling);
}

static void fail(parser *p, const char *message) {
    if (!p->failed) {
        fo_report_error(p->report, where_is(p, p->token.start), "%s", message);
    }
    p->failed = true;
    p->token.type = FO_TOKEN_END;
}

static const char *advice(const parser *p) {
    for (size_t i = 0; i < FO_COUNT(habits); i++) {
        if (sees(p, habits[i].spelling)) {
            return habits[i].advice;
        }
    }
    if (p->token.type == FO_TOKEN_END && p->brackets) {
        return "if this is inside {...} or [...], YAML cut it at a comma, so put it in quotes";
    }
    return p->script->is_folded ? "YAML joined these lines into one, so put | after the key" : NULL;
}

static void fail_expecting(parser *p, const char *expected) {
    const char *found = p->token.type == FO_TOKEN_END ? "the end of the script"
                        : p->token.type == FO_TOKEN_NEWLINE
                            ? "the end of the line"
                            : fo_arena_format(p->arena, "`%s`", token_text(p));
    const char *hint = advice(p);
    fail(p, fo_arena_format(p->arena, "expected %s, found %s%s%s", expected, found,
                            hint ? "; " : "", hint ? hint : ""));
}

static fo_lexeme past_newlines(const parser *p, fo_lexeme token) {
    while (token.type == FO_TOKEN_NEWLINE) {
        token = fo_read_token(p->script->text, token.end);
    }
    return token;
}

static void advance(parser *p) {
    if (!p->failed) {
        p->last_end = p->token.end;
        fo_lexeme next = fo_read_token(p->script->text, p->token.end);
        p->token = p->brackets ? past_newlines(p, next) : next;
    }
}

static bool accept(parser *p, const char *spelling) {
    bool is_there = sees(p, spelling);
    if (is_there) {
        advance(p);
    }
    return is_there;
}

static void expect(parser *p, const char *spelling) {
    if (!accept(p, spelling)) {
        fail_expecting(p, fo_arena_format(p->arena, "`%s`", spelling));
    }
}

// No statement starts with `else`, `and` or `or`, so a line that does continues the one before.
static void join_line_starting(parser *p, const char *word) {
    fo_lexeme next = past_newlines(p, p->token);
    if (!p->failed && fo_token_is(p->script->text, next, word)) {
        p->token = next;
    }
}

static bool sees_name(const parser *p) {
    for (size_t i = 0; i < FO_COUNT(keywords); i++) {
        if (sees(p, keywords[i])) {
            return false;
        }
    }
    return p->token.type == FO_TOKEN_WORD;
}

// Starts a node that is named by the current token, and consumes the token.
static fo_syntax *begin(parser *p, fo_syntax_type type) {
    fo_syntax *node = FO_NEW(p->arena, fo_syntax, 1);
    *node = (fo_syntax){.type = type,
                        .name = token_text(p),
                        .where = where_is(p, p->token.start),
                        .text = p->script->text + p->token.start,
                        .size = p->token.end - p->token.start};
    advance(p);
    return node;
}

static fo_syntax *begin_name(parser *p, fo_syntax_type type) {
    if (!sees_name(p)) {
        fail_expecting(p, "a name");
    }
    return begin(p, type);
}

// Stretches a node's text from `start` to the last token consumed.
static fo_syntax *finish(const parser *p, fo_syntax *node, const char *start) {
    node->text = start;
    node->size = p->failed ? 0 : (uint32_t)(p->script->text + p->last_end - start);
    return node;
}

static void nest(parser *p) {
    if (++p->nesting > MAX_NESTING) {
        fail(p, fo_arena_format(p->arena, "this is nested more than %d deep", MAX_NESTING));
    }
}

// Expressions ------------------------------------------------------------------------------------

static fo_syntax *expression(parser *p, strength weakest);

static fo_syntax *number(parser *p) {
    const char *text = token_text(p);
    fo_syntax_type type = FO_SYNTAX_NUMBER;
    fo_number value = 0;
    fo_parsed parsed = fo_parse_number(text, strlen(text), &value);
    if (parsed == FO_NOT_A_NUMBER) {
        type = FO_SYNTAX_DURATION;
        parsed = fo_parse_duration(text, strlen(text), p->game->tick_rate, &value);
    }
    if (parsed != FO_PARSED) {
        fail(p,
             fo_arena_format(p->arena, "%s is %s", text,
                             parsed == FO_OUT_OF_RANGE
                                 ? "past the largest number, 2147483647"
                                 : "neither a number nor a duration such as 0.4s, 250ms or 24t"));
    }
    fo_syntax *node = begin(p, type);
    node->number = value;
    return node;
}

static void require_format_2(parser *p, const char *what) {
    if (p->game->format < 2) {
        fail(p, fo_arena_format(p->arena, "%s " FO_NEEDS_FORMAT_2, what));
    }
}

// A name that `within` or `where` follows is a group, so a game may still use both words as names.
static fo_syntax *with_filter(parser *p, fo_syntax *group) {
    bool is_name = group->type == FO_SYNTAX_WORD || group->type == FO_SYNTAX_TEXT;
    if (!is_name || (!sees(p, "within") && !sees(p, "where"))) {
        return group;
    }
    require_format_2(p, "a group with a condition");
    fo_syntax *node = FO_NEW(p->arena, fo_syntax, 1);
    *node = (fo_syntax){FO_SYNTAX_GROUP, group->name, .first = group, .where = group->where};
    if (accept(p, "within")) {
        node->second = expression(p, SUM);
        node->third = accept(p, "of") ? expression(p, SUM) : NULL;
    }
    node->fourth = accept(p, "where") ? expression(p, OR) : NULL;
    if (sees(p, "within")) {
        fail(p, "write `within` before `where`");
    }
    return finish(p, node, group->text);
}

static fo_syntax *each(parser *p) {
    fo_syntax *node = begin_name(p, FO_SYNTAX_EACH);
    expect(p, "in");
    node->first = with_filter(p, expression(p, SUM));
    if (accept(p, "..")) {
        node->second = expression(p, SUM);
    }
    return finish(p, node, node->text);
}

static fo_syntax *argument(parser *p) {
    fo_lexeme next = fo_read_token(p->script->text, p->token.end);
    if (sees_name(p) && fo_token_is(p->script->text, next, "in")) {
        return each(p);
    }
    if (sees_name(p) && fo_token_is(p->script->text, next, ":")) {
        fo_syntax *node = begin(p, FO_SYNTAX_NAMED);
        advance(p);
        node->first = expression(p, OR);
        return node;
    }
    return with_filter(p, expression(p, OR));
}

// All the text up to the end of the argument.
static fo_syntax *raw_argument(parser *p) {
    fo_syntax *node = begin(p, FO_SYNTAX_TEXT);
    while (p->token.type != FO_TOKEN_END && !sees(p, ")") && !sees(p, ",")) {
        advance(p);
    }
    finish(p, node, node->text);
    node->name = fo_arena_text(p->arena, node->text, node->size);
    return node;
}

static void open_bracket(parser *p) {
    p->brackets++;
    advance(p);
}

static void close_bracket(parser *p, const char *bracket) {
    if (!sees(p, bracket)) {
        fail_expecting(p, fo_arena_format(p->arena, "`%s`", bracket));
    }
    p->brackets--;
    advance(p);
}

static fo_syntax *word_or_call(parser *p) {
    fo_syntax *node = begin(p, FO_SYNTAX_WORD);
    if (!sees(p, "(")) {
        return node;
    }
    node->type = FO_SYNTAX_CALL;
    open_bracket(p);
    for (fo_syntax **last = &node->first; !sees(p, ")"); last = &(*last)->next) {
        bool is_time = p->has_was && node->first && strcmp(node->name, "was") == 0;
        *last = is_time ? raw_argument(p) : argument(p);
        if (!accept(p, ",")) {
            break;
        }
    }
    close_bracket(p, ")");
    return finish(p, node, node->text);
}

static fo_syntax *primary(parser *p) {
    if (p->token.type == FO_TOKEN_NUMBER) {
        return number(p);
    }
    if (p->token.type == FO_TOKEN_TEXT) {
        fo_syntax *node = begin(p, FO_SYNTAX_TEXT);
        node->name = fo_arena_text(p->arena, node->text + 1, node->size - 2);
        return node;
    }
    if (sees_name(p)) {
        return word_or_call(p);
    }
    if (sees(p, "(")) {
        open_bracket(p);
        fo_syntax *node = expression(p, OR);
        close_bracket(p, ")");
        return node;
    }
    fail_expecting(p, "a value");
    return begin(p, FO_SYNTAX_WRONG);
}

static fo_syntax *subscript(parser *p) {
    require_format_2(p, "`[`, for a table or a list,");
    p->brackets++;
    fo_syntax *node = begin(p, FO_SYNTAX_INDEX);
    node->second = expression(p, OR);
    close_bracket(p, "]");
    return node;
}

static fo_syntax *operand(parser *p, strength weakest) {
    const char *start = p->script->text + p->token.start;
    bool is_not = weakest <= NOT && sees(p, "not");
    if (is_not || sees(p, "-") || sees(p, "+")) {
        fo_syntax *node = begin(p, FO_SYNTAX_UNARY);
        node->first = expression(p, is_not ? NOT : SIGN);
        // `+5t` is just a way to write `5t`. As an expression it would need a timer in the state.
        bool is_literal =
            node->first->type == FO_SYNTAX_NUMBER || node->first->type == FO_SYNTAX_DURATION;
        return *start == '+' && is_literal ? node->first : finish(p, node, start);
    }
    fo_syntax *node = primary(p);
    while (sees(p, ".") || sees(p, "[")) {
        fo_syntax *part = accept(p, ".") ? begin_name(p, FO_SYNTAX_FIELD) : subscript(p);
        part->first = node;
        node = finish(p, part, start);
    }
    return node;
}

static strength operator_ahead(parser *p) {
    join_line_starting(p, "and");
    join_line_starting(p, "or");
    for (size_t i = 0; i < FO_COUNT(operators); i++) {
        if (sees(p, operators[i].spelling)) {
            return operators[i].strength;
        }
    }
    return 0;
}

static fo_syntax *expression(parser *p, strength weakest) {
    nest(p);
    const char *start = p->script->text + p->token.start;
    fo_syntax *left = operand(p, weakest);
    for (strength found = operator_ahead(p), last = 0; found >= weakest;
         last = found, found = operator_ahead(p)) {
        if (found == COMPARISON && last == COMPARISON) {
            fail(p, "comparisons do not chain; join them with `and`");
        }
        fo_syntax *node = begin(p, FO_SYNTAX_BINARY);
        p->token = past_newlines(p, p->token);
        node->first = left;
        node->second = expression(p, found + 1);
        left = finish(p, node, start);
    }
    p->nesting--;
    return left;
}

// Statements -------------------------------------------------------------------------------------

static fo_syntax *statements(parser *p);

static fo_syntax *block(parser *p) {
    join_line_starting(p, "{");
    expect(p, "{");
    fo_syntax *node = statements(p);
    expect(p, "}");
    return node;
}

static fo_syntax *branch(parser *p) {
    nest(p);
    fo_syntax *node = begin(p, FO_SYNTAX_IF);
    node->first = expression(p, OR);
    node->second = block(p);
    join_line_starting(p, "else");
    if (accept(p, "else")) {
        node->third = sees(p, "if") ? branch(p) : block(p);
    }
    p->nesting--;
    return node;
}

static bool sees_separator(const parser *p) {
    return p->token.type == FO_TOKEN_NEWLINE || sees(p, ";");
}

static bool sees_last(const parser *p) {
    return p->token.type == FO_TOKEN_END || sees(p, "}");
}

static fo_syntax *jump(parser *p) {
    fo_syntax *node = begin(p, sees(p, "break") ? FO_SYNTAX_BREAK : FO_SYNTAX_RETURN);
    if (node->type == FO_SYNTAX_RETURN && !sees_separator(p) && !sees_last(p)) {
        node->first = expression(p, OR);
    }
    return finish(p, node, node->text);
}

static fo_syntax *statement(parser *p) {
    if (p->game->format >= 2 && (sees(p, "return") || sees(p, "break"))) {
        return jump(p);
    }
    if (sees(p, "if")) {
        return branch(p);
    }
    if (sees(p, "for") && fo_read_token(p->script->text, p->token.end).type == FO_TOKEN_WORD) {
        fo_syntax *node = begin(p, FO_SYNTAX_FOR);
        node->first = each(p);
        node->second = block(p);
        return node;
    }
    if (accept(p, "let")) {
        fo_syntax *node = begin_name(p, FO_SYNTAX_LET);
        expect(p, "=");
        node->first = expression(p, OR);
        return node;
    }
    fo_syntax *left = expression(p, OR);
    if (!sees(p, "=") && !sees(p, "+=") && !sees(p, "-=") && !sees(p, "*=")) {
        return left;
    }
    fo_syntax *node = begin(p, FO_SYNTAX_ASSIGN);
    p->token = past_newlines(p, p->token);
    node->first = left;
    node->second = expression(p, OR);
    return finish(p, node, left->text);
}

static fo_syntax *statements(parser *p) {
    nest(p);
    fo_syntax *node = FO_NEW(p->arena, fo_syntax, 1);
    *node = (fo_syntax){.type = FO_SYNTAX_BLOCK, .where = where_is(p, p->token.start)};
    fo_syntax **last = &node->first;
    while (!sees_last(p)) {
        if (sees_separator(p)) {
            advance(p);
            continue;
        }
        *last = statement(p);
        bool ends_in_brace = (*last)->type == FO_SYNTAX_IF || (*last)->type == FO_SYNTAX_FOR;
        if (!ends_in_brace && !sees_separator(p) && !sees_last(p)) {
            if ((*last)->type == FO_SYNTAX_WORD && strcmp((*last)->name, "return") == 0) {
                require_format_2(p, "`return`");
            }
            fail_expecting(p, "the end of the statement");
        }
        last = &(*last)->next;
    }
    p->nesting--;
    return node;
}

fo_syntax *fo_parse(const fo_script *script, fo_script_form form, fo_parsing how) {
    parser p = {script, how.game, how.has_was, how.arena, how.report};
    p.brackets = form != FO_STATEMENTS;
    advance(&p);
    fo_syntax *root = form == FO_STATEMENTS ? statements(&p) : expression(&p, OR);
    root = form == FO_GROUP ? with_filter(&p, root) : root;
    p.brackets = 0;
    if (p.token.type != FO_TOKEN_END) {
        fail_expecting(&p, form == FO_STATEMENTS ? "a statement" : "an operator or the end");
    }
    if (p.failed) {
        root->type = FO_SYNTAX_WRONG;
    }
    return root;
}
