// What may be a name, and finding what a name stands for.
#include "sim/load/loader.h"

#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static const char *identifier_fault(const char *text) {
    static const char *const keywords[] = {"let", "if",   "else",  "and", "or",
                                           "not", "true", "false", "none"};
    for (size_t i = 0; i < FO_COUNT(keywords); i++) {
        if (strcmp(text, keywords[i]) == 0) {
            return "it is a keyword in scripts";
        }
    }
    if (strspn(text, DIGITS) || text[strspn(text, LETTERS DIGITS)]) {
        return "scripts use it, so it takes only ASCII letters, digits and _, and no digit first";
    }
    return NULL;
}

// Labels become parts of paths such as "zones.crypt.waves.0".
static const char *label_fault(const char *text) {
    for (const char *c = text; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7f) {
            return "it holds a control character";
        }
    }
    if (strchr(text, '.')) {
        return "a dot separates the names in a path";
    }
    return text[strspn(text, DIGITS)] ? NULL : "it is all digits";
}

bool fo_check_name(fo_loader *loader, const fo_node *node, fo_naming naming) {
    if (node->shape != FO_SCALAR || !node->count) {
        return fo_refuse_shape(loader->reader, node, "a name");
    }
    if (node->count > FO_MAX_NAME_SIZE) {
        return fo_refuse(loader->reader, node, "a name has at most %d bytes", FO_MAX_NAME_SIZE);
    }
    const char *fault = naming == FO_LABEL ? label_fault(node->text) : identifier_fault(node->text);
    bool is_jump = strcmp(node->text, "return") == 0 || strcmp(node->text, "break") == 0;
    if (naming == FO_IDENTIFIER && is_jump && loader->game->format >= 2) {
        fault = "it is a keyword in scripts";
    }
    if (fault && strchr(node->text, ':')) {
        fault = "YAML needs a space after the colon";
    }
    return !fault ||
           fo_refuse(loader->reader, node, "\"%s\" cannot be a name: %s", node->text, fault);
}

const fo_node *fo_load_names(fo_loader *loader, const fo_node *map, const char *what,
                             fo_naming naming) {
    if (fo_count_of(map, FO_MAP) > FO_MAX_NAMES) {
        fo_refuse(loader->reader, map, "there are more than %d %s", FO_MAX_NAMES, what);
        return NULL;
    }
    FO_EACH_PAIR (pair, map) {
        fo_check_name(loader, &pair->key, naming);
    }
    return fo_read_map(loader->reader, map, what);
}

fo_symbol fo_load_label(fo_loader *loader, const fo_node *node) {
    return node && fo_check_name(loader, node, FO_LABEL) ? fo_intern(loader->game, node->text) : 0;
}

fo_symbol fo_load_signal(fo_loader *loader, const fo_node *node) {
    fo_symbol signal = fo_load_label(loader, node);
    if (fo_is_builtin_signal(loader->game, signal)) {
        fo_refuse(loader->reader, node, "\"%s\" is a built-in signal, which only the engine sends",
                  node->text);
    } else if (signal) {
        fo_meaning_to_edit(loader->game, signal)->is_sent = true;
    }
    return signal;
}

bool fo_refuse_unknown(fo_loader *loader, const fo_node *node, const char *what, fo_guess *guess) {
    return fo_refuse(loader->reader, node, "there is no %s \"%.128s\"%s", what, node->text,
                     fo_guess_hint(guess));
}

static bool is_text(fo_loader *loader, const fo_node *node) {
    return node && (node->shape == FO_SCALAR || fo_refuse_shape(loader->reader, node, "a name"));
}

uint32_t fo_load_key_index(fo_loader *loader, const fo_node *node, const fo_node *map,
                           const char *what) {
    if (!is_text(loader, node)) {
        return FO_NO_INDEX;
    }
    const fo_pair *found = fo_find_pair(map, node->text);
    if (found) {
        return (uint32_t)(found - map->pairs);
    }
    if (!fo_has_said_enough(loader->reader)) {
        fo_guess guess = {.wrong = node->text};
        FO_EACH_PAIR (pair, map) {
            fo_guess_consider(&guess, pair->key.text);
        }
        fo_refuse_unknown(loader, node, what, &guess);
    }
    return FO_NO_INDEX;
}

uint32_t fo_load_setting_index(fo_loader *loader, const fo_node *node, const fo_settings *settings,
                               const char *what) {
    if (!is_text(loader, node)) {
        return FO_NO_INDEX;
    }
    const fo_setting *found = fo_find_setting(settings, node->text);
    if (found) {
        return (uint32_t)(found - settings->items);
    }
    if (!fo_has_said_enough(loader->reader)) {
        fo_guess guess = {.wrong = node->text};
        FO_EACH (setting, *settings) {
            fo_guess_consider(&guess, setting->name);
        }
        fo_refuse_unknown(loader, node, what, &guess);
    }
    return FO_NO_INDEX;
}

uint32_t fo_load_index(fo_loader *loader, const fo_node *node, fo_role role) {
    if (!is_text(loader, node)) {
        return FO_NO_INDEX;
    }
    uint32_t index = fo_index_named(loader->game, node->text, role);
    const fo_node *value = index == FO_NO_INDEX ? fo_resolve(loader, node) : node;
    if (value != node && value && value->shape == FO_SCALAR) {
        index = fo_index_named(loader->game, value->text, role);
    }
    if (index == FO_NO_INDEX && !fo_has_said_enough(loader->reader)) {
        fo_guess guess = fo_guess_name(loader->game, node->text, role);
        fo_refuse_unknown(loader, node, fo_role_word(role), &guess);
    }
    return index;
}

void fo_check_bare_names(fo_loader *loader) {
    const fo_game *game = loader->game;
    FO_EACH (node, loader->bare_names) {
        if (fo_is_known_name(game, fo_find_symbol(game, node->text)) ||
            fo_has_said_enough(loader->reader)) {
            continue;
        }
        fo_guess guess = {.wrong = node->text};
        fo_guess_consider(&guess, "true");
        fo_guess_consider(&guess, "false");
        fo_guess_consider(&guess, "none");
        FO_EACH (constant, game->constants) {
            fo_guess_consider(&guess, constant->name);
        }
        for (fo_symbol symbol = 1; symbol < game->symbols.texts.count; symbol++) {
            if (fo_is_known_name(game, symbol)) {
                fo_guess_consider(&guess, fo_game_spell(game, symbol));
            }
        }
        fo_refuse(loader->reader, node,
                  "\"%s\" is no constant, kind, tag, zone, animation or signal%s (any other name "
                  "is written {name: %s}, and an empty one {name: none})",
                  node->text, fo_guess_hint(&guess), node->text);
    }
}
