// Arguments that name something of the game: a group, a kind, a signal, a zone or an animation. A
// bare word there is the name itself, unless it is a param, a constant or a var that holds one.
#include "sim/script/builtins.h"

#include <stddef.h>
#include <string.h>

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
        *text = fo_game_spell(c->game, symbol);
        return true;
    }
    if (term.form != FO_TERM_WRONG) {
        fo_mistake(c, node,
                   "expected the name of a %s, written out or given by a param or constant", what);
    }
    return false;
}

static bool resolve(fo_compiler *c, const fo_syntax *node, fo_role role, fo_symbol *symbol) {
    const char *text;
    if (!fo_compile_fixed_name(c, node, fo_role_word(role), &text)) {
        return false;
    }
    *symbol = fo_find_symbol(c->game, text);
    if (fo_index_named(c->game, text, role) != FO_NO_INDEX) {
        return true;
    }
    fo_guess guess = fo_guess_name(c->game, text, role);
    fo_mistake(c, node, "no %s \"%s\"%s", fo_role_word(role), text, fo_guess_hint(&guess));
    return false;
}

// A kind or a tag of the game's own comes first.
static bool is_all_players(fo_compiler *c, const fo_syntax *node) {
    return fo_is_namespace(c, node, "players") &&
           fo_index_named(c->game, "players", FO_AS_GROUP) == FO_NO_INDEX;
}

bool fo_compile_group_or_players(fo_compiler *c, const fo_syntax *node, uint32_t *group) {
    *group = FO_ALL_PLAYERS;
    return (c->game->format >= 2 &&
            is_all_players(c, node->type == FO_SYNTAX_GROUP ? node->first : node)) ||
           fo_compile_group(c, node, group);
}

void fo_need_tree(fo_compiler *c, uint32_t group, fo_index_shape shape) {
    FO_EACH (kind, c->game->groups.items[group].kinds) {
        if (shape == FO_AS_BOXES) {
            fo_mark_vec_read(c, &c->game->kinds.items[*kind], FO_SIZE);
        }
    }
    FO_EACH (need, *c->needs) {
        need->shapes |= need->group == group ? 1U << shape : 0;
    }
}

bool fo_compile_group(fo_compiler *c, const fo_syntax *node, uint32_t *group) {
    fo_symbol symbol;
    node = node->type == FO_SYNTAX_GROUP ? node->first : node;
    if (is_all_players(c, node)) {
        fo_mistake(c, node, "%s",
                   c->game->format < 2 ? "`players` as a group " FO_NEEDS_FORMAT_2
                                       : "`players` can be counted, searched with first() and "
                                         "best(), and looped over; here, name a kind or tag");
        return false;
    }
    if (!resolve(c, node, FO_AS_GROUP, &symbol)) {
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
static fo_term chosen_name(fo_compiler *c, const fo_syntax *node, fo_role role) {
    bool is_word = node->type == FO_SYNTAX_WORD;
    fo_named named = is_word ? fo_look_up(c, node->name) : (fo_named){0};
    // A kind may be called `player` or `frame`. Those fields hold no name, so the kind is meant.
    bool is_field = is_word && fo_find_property(c, node->name).name &&
                    fo_find_property(c, node->name).type == FO_NAME;
    bool is_written = is_word && holds_name(c, node->name)
                          ? !named.binding && !named.column
                          : node->type == FO_SYNTAX_TEXT || (is_word && !is_field);
    if (!is_written) {
        return fo_compile_as(c, node, FO_NAME,
                             fo_arena_format(c->code.arena, "the %s", fo_role_word(role)));
    }
    fo_symbol symbol;
    return resolve(c, node, role, &symbol) ? fo_scalar(FO_NAME, fo_constant(&c->code, symbol))
                                           : FO_WRONG;
}

// In format 1 a kind must be known as the game loads. In format 2 any name will do, even none.
fo_term fo_compile_kind(fo_compiler *c, const fo_syntax *node) {
    fo_named named = node->type == FO_SYNTAX_WORD ? fo_look_up(c, node->name) : (fo_named){0};
    bool is_none = named.setting && !named.column && !named.setting->value.cell &&
                   named.setting->value.type >= FO_ENTITY;
    if (c->game->format >= 2) {
        return is_none ? fo_scalar(FO_NAME, FO_REF_ZERO) : chosen_name(c, node, FO_AS_KIND);
    }
    if (named.column && named.setting && named.setting->value.type == FO_NAME) {
        return fo_mistake(c, node,
                          "expected the name of a kind, written out or given by a param or "
                          "constant; to take it from a var " FO_NEEDS_FORMAT_2);
    }
    fo_symbol symbol;
    return resolve(c, node, FO_AS_KIND, &symbol) ? fo_scalar(FO_NAME, fo_constant(&c->code, symbol))
                                                 : FO_WRONG;
}

fo_term fo_compile_label(fo_compiler *c, const fo_syntax *node) {
    bool is_bare = node->type == FO_SYNTAX_WORD && !fo_look_up(c, node->name).what &&
                   !fo_find_property(c, node->name).name && strcmp(node->name, "none") != 0;
    return is_bare ? fo_name_term(c, node, node->name) : fo_compile_as(c, node, FO_NAME, "a label");
}

bool fo_compile_signal(fo_compiler *c, const fo_syntax *node, uint32_t *symbol) {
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

fo_term fo_compile_zone(fo_compiler *c, const fo_syntax *node) {
    return chosen_name(c, node, FO_AS_ZONE);
}

fo_term fo_compile_animation(fo_compiler *c, const fo_syntax *node) {
    return chosen_name(c, node, FO_AS_ANIMATION);
}
