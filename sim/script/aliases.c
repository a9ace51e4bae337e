#include "sim/script/aliases.h"

#include <string.h>

enum { MAX_ALIAS_DEPTH = 16, MAX_EXPANDED_BYTES = 1 << 16 };

typedef struct expander {
    const fo_query_def *def;
    fo_parsing how;
    FO_LIST(const char *) loop_variables; // Those in scope, which hide aliases.
    unsigned depth;
    size_t bytes;
} expander;

// With `at`, every byte is said to stand there.
static fo_syntax *parse_text(const expander *e, const char *text, const fo_where *at) {
    size_t size = strlen(text);
    fo_spot *spots = FO_NEW(e->how.arena, fo_spot, size + 1);
    fo_spot spot = {1, 1};
    for (size_t i = 0; i <= size; i++) {
        spots[i] = at ? (fo_spot){at->line, at->column} : spot;
        if (text[i] == '\n') {
            spot = (fo_spot){spot.line + 1, 1};
        } else {
            spot.column += (text[i] & 0xc0) != 0x80;
        }
    }
    return fo_parse(&(fo_script){.text = text, .spots = spots}, FO_EXPRESSION, e->how);
}

static const fo_alias *find_alias(const expander *e, const char *name) {
    FO_EACH (variable, e->loop_variables) {
        if (strcmp(*variable, name) == 0) {
            return NULL;
        }
    }
    for (size_t i = e->def->alias_count; i-- > 0;) {
        if (strcmp(e->def->aliases[i].name, name) == 0) {
            return &e->def->aliases[i];
        }
    }
    return NULL;
}

static void expand(expander *e, fo_syntax *first);

static void replace_word(expander *e, fo_syntax *word, const fo_alias *alias) {
    e->bytes += strlen(alias->text);
    if (e->depth == MAX_ALIAS_DEPTH || e->bytes > MAX_EXPANDED_BYTES) {
        fo_report_error(e->how.report, word->where,
                        "this nests too deeply; does a name in `let` use itself?");
        word->type = FO_SYNTAX_WRONG;
        return;
    }
    fo_syntax written = *word, *tree = parse_text(e, alias->text, &word->where);
    e->depth++;
    expand(e, tree);
    e->depth--;
    // An explanation shows the alias's name with its value, and none of its parts.
    *word = *tree;
    word->next = written.next;
    word->text = written.text;
    word->size = written.size;
    word->is_unwritten = written.is_unwritten;
}

// Expands a node and the arguments that follow it. A chain of operators can be very long, and leans
// to the left, so that side is walked by a loop.
static void expand(expander *e, fo_syntax *first) {
    size_t outer_variables = e->loop_variables.count;
    for (fo_syntax *argument = first; argument; argument = argument->next) {
        fo_syntax *node = argument;
        for (; node->type == FO_SYNTAX_BINARY || node->type == FO_SYNTAX_FIELD ||
               node->type == FO_SYNTAX_INDEX;
             node = node->first) {
            node->is_unwritten = e->depth > 0;
            expand(e, node->second);
        }
        node->is_unwritten = e->depth > 0;
        const fo_alias *alias = node->type == FO_SYNTAX_WORD ? find_alias(e, node->name) : NULL;
        if (alias) {
            replace_word(e, node, alias);
        } else if (node->type != FO_SYNTAX_WRONG) {
            expand(e, node->first);
            expand(e, node->second);
            expand(e, node->third);
            expand(e, node->fourth);
        }
        if (node->type == FO_SYNTAX_EACH) {
            *FO_ADD(e->how.arena, e->loop_variables) = node->name;
        }
    }
    e->loop_variables.count = outer_variables;
}

const fo_syntax *fo_parse_with_aliases(const fo_query_def *def, fo_parsing how) {
    expander e = {def, how};
    fo_syntax *root = parse_text(&e, def->text, NULL);
    expand(&e, root);
    return root;
}
