// Calls: checking a built-in's arguments against its row, and inlining the game's own functions.
#include "sim/script/builtins.h"

#include <string.h>

static const fo_builtins *const tables[] = {&fo_math_functions,  &fo_query_functions,
                                            &fo_level_functions, &fo_group_functions,
                                            &fo_list_functions,  &fo_own_actions};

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
    return action && action->takes ? (fo_builtin){action->name, action->takes, FO_ACTION,
                                                  fo_compile_action, .format = action->format}
                                   : (fo_builtin){0};
}

static bool is_quantifier(const char *name) {
    return strcmp(name, "all") == 0 || strcmp(name, "any") == 0;
}

bool fo_is_builtin_function(const fo_game *game, const char *name) {
    fo_builtin builtin = find_builtin(name);
    return (builtin.name && builtin.format <= game->format) || is_quantifier(name);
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
    call->nodes[i] = node;
    switch (letter) {
    case 'g':
        return fo_compile_group(c, node, &call->indexes[i]);
    case 's':
        return fo_compile_signal(c, node, &call->indexes[i]);
    case 'h':
    case 'q':
    case 'w':
        return true;
    case 'G':
        return fo_compile_group_or_players(c, node, &call->indexes[i]);
    case 'k':
        *term = fo_compile_kind(c, node);
        break;
    case 'l':
        *term = fo_compile_any(c, node);
        break;
    case 'z':
        *term = fo_compile_zone(c, node);
        break;
    case 'a':
        *term = fo_compile_animation(c, node);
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
        if (argument->type == FO_SYNTAX_NAMED &&
            (strchr(takes, '*') || builtin->compile == fo_compile_action)) {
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
            arguments[count] =
                function->host_version ? fo_compile(c, argument) : fo_compile_any(c, argument);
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
    fo_term result = fo_compile_body(c, function->body.syntax, true);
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
            fo_guess_consider(&guess, known->format <= c->game->format ? known->name : NULL);
        }
    }
    FO_EACH (action, fo_all_actions) {
        fo_guess_consider(&guess,
                          action->takes && action->format <= c->game->format ? action->name : NULL);
    }
    return fo_mistake(c, node, "no function \"%s\"%s", node->name, fo_guess_hint(&guess));
}
