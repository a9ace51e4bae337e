// Calls: checking a built-in's arguments against its row, and inlining the game's own functions.
#include "sim/script/builtins.h"

#include <stddef.h>
#include <string.h>

static const fo_builtins *const tables[] = {&fo_math_functions, &fo_query_functions,
                                            &fo_level_functions, &fo_own_actions};

// Its name is NULL if there is none.
static fo_builtin find_builtin(const char *name) {
    for (size_t i = 0; i < FO_COUNT(tables); i++) {
        FO_EACH (builtin, *tables[i]) {
            if (strcmp(builtin->name, name) == 0) {
                return *builtin;
            }
        }
    }
    const fo_action *action = fo_action_named(name);
    return action && action->takes
               ? (fo_builtin){action->name, action->takes, FO_ACTION, fo_compile_action}
               : (fo_builtin){0};
}

static bool is_quantifier(const char *name) {
    return strcmp(name, "all") == 0 || strcmp(name, "any") == 0;
}

bool fo_is_builtin_function(const char *name) {
    return find_builtin(name).name || is_quantifier(name);
}

// Names as arguments -----------------------------------------------------------------------------

// Whether a word is a param, constant, var or `let` that holds a name, rather than being the name.
static bool holds_name(fo_compiler *c, const char *word) {
    fo_named named = fo_look_up(c, word);
    if (named.binding) {
        return named.binding->term.type == FO_NAME || named.binding->term.form == FO_TERM_WRONG;
    }
    return named.setting && (named.setting->value.type == FO_NAME || named.setting->is_required);
}

bool fo_compile_fixed_name(fo_compiler *c, const fo_syntax *node, const char *what,
                           const char **text) {
    if (node->type == FO_SYNTAX_TEXT ||
        (node->type == FO_SYNTAX_WORD && !holds_name(c, node->name))) {
        *text = node->name;
        return true;
    }
    fo_term term = fo_compile(c, node);
    fo_cell symbol;
    if (term.type == FO_NAME && fo_is_constant(&c->code, term.parts[0], &symbol) && symbol) {
        *text = c->game->symbols.texts.items[symbol];
        return true;
    }
    if (term.form != FO_TERM_WRONG) {
        fo_mistake(c, node,
                   "expected the name of a %s, written out or given by a param or constant", what);
    }
    return false;
}

// `member` is the offset, within fo_meaning, of the sort of thing that the name must stand for.
static uint32_t meaning_at(const fo_game *game, size_t symbol, size_t member) {
    uint32_t index;
    memcpy(&index, (const char *)fo_meaning_of(game, (fo_cell)symbol) + member, sizeof index);
    return index;
}

static bool resolve(fo_compiler *c, const fo_syntax *node, const char *what, size_t member,
                    fo_symbol *symbol) {
    const char *text;
    if (!fo_compile_fixed_name(c, node, what, &text)) {
        return false;
    }
    *symbol = fo_find_symbol(c->game, text);
    if (*symbol && meaning_at(c->game, *symbol, member) != FO_NO_INDEX) {
        return true;
    }
    fo_guess guess = {.wrong = text};
    for (size_t i = 1; i < c->game->symbols.texts.count; i++) {
        if (meaning_at(c->game, i, member) != FO_NO_INDEX) {
            fo_guess_consider(&guess, c->game->symbols.texts.items[i]);
        }
    }
    fo_mistake(c, node, "no %s \"%s\"%s", what, text, fo_guess_hint(&guess));
    return false;
}

bool fo_compile_group(fo_compiler *c, const fo_syntax *node, uint32_t *group) {
    fo_symbol symbol;
    if (!resolve(c, node, "kind or tag", offsetof(fo_meaning, group), &symbol)) {
        return false;
    }
    *group = fo_meaning_of(c->game, symbol)->group;
    for (size_t i = 0; i < c->needs->count; i++) {
        if (c->needs->items[i].group == *group) {
            return true;
        }
    }
    FO_ADD(c->arena, *c->needs)->group = *group;
    return true;
}

// A zone or an animation may be worked out as the game runs, but one that is written is checked.
static fo_term chosen_name(fo_compiler *c, const fo_syntax *node, const char *what, size_t member) {
    bool is_word = node->type == FO_SYNTAX_WORD;
    fo_named named = is_word ? fo_look_up(c, node->name) : (fo_named){0};
    bool is_written =
        is_word && holds_name(c, node->name)
            ? !named.binding && !named.column
            : node->type == FO_SYNTAX_TEXT || (is_word && !fo_find_property(c, node->name).name);
    if (!is_written) {
        return fo_compile_as(c, node, FO_NAME, fo_arena_format(c->code.arena, "the %s", what));
    }
    fo_symbol symbol;
    return resolve(c, node, what, member, &symbol)
               ? fo_scalar(FO_NAME, fo_constant(&c->code, symbol))
               : FO_WRONG;
}

static bool compile_signal(fo_compiler *c, const fo_syntax *node, uint32_t *symbol) {
    const char *text;
    if (!fo_compile_fixed_name(c, node, "signal", &text)) {
        return false;
    }
    fo_cell cell;
    fo_is_constant(&c->code, fo_name_term(c, node, text).parts[0], &cell);
    *symbol = (uint32_t)cell;
    if (!*symbol || fo_is_builtin_signal(c->game, *symbol)) {
        fo_mistake(c, node, "\"%s\" is a built-in signal, which only the engine sends", text);
        return false;
    }
    if (c->first_pass) {
        c->first_pass->symbols.meanings.items[*symbol].is_sent = true;
    }
    return true;
}

// Built-ins --------------------------------------------------------------------------------------

static fo_type type_of_letter(char letter) {
    return strchr("vp", letter) ? FO_VEC
           : letter == 'b'      ? FO_BOOL
           : letter == 'e'      ? FO_ENTITY
                                : FO_NUMBER;
}

static bool compile_argument(fo_compiler *c, fo_call *call, char letter, const fo_syntax *node) {
    size_t i = call->count++;
    const char *what =
        fo_arena_format(c->code.arena, "argument %zu of %s()", i + 1, call->builtin->name);
    fo_term *term = &call->terms[i];
    fo_symbol kind;
    call->nodes[i] = node;
    switch (letter) {
    case 'g':
        return fo_compile_group(c, node, &call->indexes[i]);
    case 's':
        return compile_signal(c, node, &call->indexes[i]);
    case 'w':
        return true;
    case 'k':
        if (!resolve(c, node, "kind", offsetof(fo_meaning, kind), &kind)) {
            return false;
        }
        call->indexes[i] = fo_meaning_of(c->game, kind)->kind;
        return true;
    case 'z':
        *term = chosen_name(c, node, "zone", offsetof(fo_meaning, zone));
        break;
    case 'a':
        *term = chosen_name(c, node, "animation", offsetof(fo_meaning, animation));
        break;
    case 'd':
        *term = fo_require_duration(c, node, fo_compile(c, node), what);
        break;
    case 't':
    case 'x':
        *term = fo_compile(c, node);
        break;
    default:
        *term = fo_compile_as(c, node, type_of_letter(letter), what);
    }
    return term->form != FO_TERM_WRONG;
}

static fo_term wrong_count(fo_compiler *c, const fo_syntax *node, size_t least, size_t most) {
    size_t given = 0;
    for (const fo_syntax *argument = node->first; argument; argument = argument->next) {
        given++;
    }
    if (least == most) {
        return fo_mistake(c, node, "%s() takes %zu argument%s, not %zu", node->name, least,
                          least == 1 ? "" : "s", given);
    }
    return fo_mistake(c, node, "%s() takes %zu to %zu arguments, not %zu", node->name, least, most,
                      given);
}

static fo_term call_builtin(fo_compiler *c, const fo_syntax *node, const fo_builtin *builtin) {
    if (builtin->format > c->game->format) {
        return fo_mistake(c, node, "%s() " FO_NEEDS_FORMAT_2, node->name);
    }
    if ((builtin->place == FO_ACTION && !fo_may_act(c, node)) ||
        (builtin->place != FO_ANYWHERE && !fo_needs_self(c, node))) {
        return FO_WRONG;
    }
    const char *takes = builtin->takes;
    size_t least = strcspn(takes, "?*");
    size_t most = strcspn(takes, "*") - (strchr(takes, '?') != NULL);
    fo_call call = {.node = node, .builtin = builtin};
    bool is_right = true;
    for (const fo_syntax *argument = node->first; argument; argument = argument->next) {
        if (argument->type == FO_SYNTAX_NAMED && strchr(takes, '*')) {
            call.named = argument;
            break;
        }
        if (call.count == most) {
            return wrong_count(c, node, least, most);
        }
        is_right &= compile_argument(c, &call, takes[call.count + (call.count >= least)], argument);
    }
    if (call.count < least) {
        return wrong_count(c, node, least, most);
    }
    return is_right ? builtin->compile(c, &call) : FO_WRONG;
}

// The game's functions ---------------------------------------------------------------------------

static bool is_recursive(fo_compiler *c, const fo_syntax *node, const fo_function *function) {
    const char *chain = NULL;
    FO_EACH (caller, c->calls) {
        if (chain || *caller == function) {
            chain = fo_arena_format(c->code.arena, "%s%s -> ", chain ? chain : "", (*caller)->name);
        }
    }
    if (chain) {
        fo_mistake(c, node, "function %s is recursive (%s%s), so a tick might never end",
                   function->name, chain, function->name);
    }
    return chain;
}

// An instruction has too few inputs for all the arguments, so each is handed over by its own. They
// are linked, so that if the result is unused they all go.
fo_ref fo_pass_arguments(fo_compiler *c, const fo_term *arguments, size_t count) {
    fo_ref link = FO_REF_ZERO;
    for (uint32_t i = 0; i < count; i++) {
        fo_site *site = fo_site_at(c, (fo_where){0}, NULL);
        site->type = arguments[i].type;
        const fo_term cells = fo_to_cells(c, arguments[i]);
        link = fo_emit(&c->code, (fo_draft){FO_OP_ARGUMENT,
                                            {cells.parts[0], cells.parts[1], cells.parts[2], link},
                                            i,
                                            .site = site});
    }
    return link;
}

static fo_term call_host(fo_compiler *c, const fo_syntax *node, const fo_function *function,
                         fo_term *arguments) {
    size_t count = 0;
    bool is_right = true;
    for (const fo_syntax *argument = node->first; argument; argument = argument->next, count++) {
        const char *what =
            fo_arena_format(c->code.arena, "argument %zu of %s()", count + 1, function->name);
        arguments[count] = fo_require(c, argument, arguments[count], function->takes[count], what);
        is_right &= arguments[count].form != FO_TERM_WRONG;
    }
    if (!is_right) {
        return FO_WRONG;
    }
    fo_ref link = fo_pass_arguments(c, arguments, count);
    fo_ref value = fo_emit(&c->code, (fo_draft){FO_OP_CALL, {link}, .data = function});
    return fo_from_cells(c, function->gives, (fo_ref[3]){value, value + 1, value + 2});
}

static fo_term call_function(fo_compiler *c, const fo_syntax *node, const fo_function *function) {
    size_t count = 0, wanted = function->arguments.count;
    fo_term *arguments = FO_NEW(c->code.arena, fo_term, wanted);
    for (const fo_syntax *argument = node->first; argument; argument = argument->next, count++) {
        if (count < wanted) {
            arguments[count] = fo_compile(c, argument);
        }
    }
    if (count != wanted) {
        return wrong_count(c, node, wanted, wanted);
    }
    if (function->host_version) {
        return call_host(c, node, function, arguments);
    }
    if (!function->body.syntax || is_recursive(c, node, function) || !fo_descend(c, node)) {
        return FO_WRONG;
    }
    size_t first_visible = c->first_visible;
    bool reports_values = c->reports_values;
    c->first_visible = c->bindings.count;
    c->reports_values = false;
    *FO_ADD(c->code.arena, c->calls) = function;
    for (size_t i = 0; i < count; i++) {
        fo_bind(c, node, function->arguments.items[i], arguments[i]);
    }
    fo_term result = fo_compile_block(c, function->body.syntax, true);
    c->calls.count--;
    c->depth--;
    c->bindings.count = c->first_visible;
    c->first_visible = first_visible;
    c->reports_values = reports_values;
    return result;
}

fo_term fo_compile_call(fo_compiler *c, const fo_syntax *node) {
    if (c->query_def && c->query_def->read_time && !c->calls.count &&
        strcmp(node->name, "was") == 0) {
        return fo_compile_was(c, node);
    }
    // The game's come first, so that one is not broken by a later built-in of the same name.
    FO_EACH (function, c->game->functions) {
        if (strcmp(function->name, node->name) == 0) {
            return call_function(c, node, function);
        }
    }
    fo_builtin builtin = find_builtin(node->name);
    if (builtin.name) {
        return call_builtin(c, node, &builtin);
    }
    if (is_quantifier(node->name)) {
        return fo_compile_all_or_any(c, node);
    }
    fo_guess guess = {.wrong = node->name};
    FO_EACH (function, c->game->functions) {
        fo_guess_consider(&guess, function->name);
    }
    for (size_t i = 0; i < FO_COUNT(tables); i++) {
        FO_EACH (known, *tables[i]) {
            fo_guess_consider(&guess, known->name);
        }
    }
    FO_EACH (action, fo_all_actions) {
        fo_guess_consider(&guess, action->takes ? action->name : NULL);
    }
    return fo_mistake(c, node, "no function \"%s\"%s", node->name, fo_guess_hint(&guess));
}
