// A script as a tree.
#pragma once

#include "sim/model/game.h"

#include <string.h>

typedef enum fo_syntax_type {
    FO_SYNTAX_WRONG,    // It did not parse, and that has been reported.
    FO_SYNTAX_NUMBER,   // 2.5
    FO_SYNTAX_DURATION, // 0.4s
    FO_SYNTAX_TEXT,     // "name"
    FO_SYNTAX_WORD,     // name
    FO_SYNTAX_FIELD,    // first.name
    FO_SYNTAX_CALL,     // name(first, first->next, ...)
    FO_SYNTAX_UNARY,    // name first
    FO_SYNTAX_BINARY,   // first name second
    FO_SYNTAX_NAMED,    // name: first                 as an argument
    FO_SYNTAX_EACH,     // name in first[..second]     as an argument, or in a `for`
    FO_SYNTAX_INDEX,    // first[second]
    FO_SYNTAX_GROUP,    // first [within second [of third]] [where fourth]
    FO_SYNTAX_BLOCK,    // { first; first->next; ... }
    FO_SYNTAX_LET,      // let name = first
    FO_SYNTAX_ASSIGN,   // first name second           where name is =, += and so on
    FO_SYNTAX_IF,       // if first second [else third]
    FO_SYNTAX_FOR,      // for first second
    FO_SYNTAX_RETURN,   // return [first]
    FO_SYNTAX_BREAK,
} fo_syntax_type;

typedef struct fo_syntax {
    fo_syntax_type type;
    const char *name;
    fo_number number;
    struct fo_syntax *first, *second, *third, *fourth, *next;
    fo_where where;   // Of the name or operator, where a mistake is best pointed out.
    const char *text; // All of it as written, with no final zero.
    uint32_t size;
    bool is_unwritten; // It came from inside an alias, so the reader has not seen its text.
} fo_syntax;

// Whether its name or operator is spelt so.
static inline bool fo_is_named(const fo_syntax *node, const char *name) {
    return strcmp(node->name, name) == 0;
}

typedef enum fo_script_form { FO_STATEMENTS, FO_EXPRESSION, FO_GROUP } fo_script_form;

typedef struct fo_parsing {
    const fo_game *game; // For its tick rate and its format.
    fo_arena *arena;
    fo_report *report;
    bool has_was; // The second argument of was() is a time such as 1m30s, and is kept as text.
} fo_parsing;

// Statements give a block. Never NULL: after reporting a mistake, it gives FO_SYNTAX_WRONG.
fo_syntax *fo_parse(const fo_script *script, fo_script_form form, fo_parsing how);
